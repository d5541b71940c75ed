package tree

import "github.com/vanmarkic/agent-verifier/internal/integrity/syntax"

// At makes a node that stands where a tree-sitter node does.
func At(at syntax.Node, kind Kind, text string, kids ...*Node) *Node {
	return &Node{Kind: kind, Text: text, Kids: kids, Start: int32(at.Start()), End: int32(at.End())}
}

// FileOf joins a lowered root with the comments and gaps of the tree that it came from.
func FileOf(parsed *syntax.Tree, root *Node) *File {
	return &File{Root: root, Comments: spans(parsed.Comments()), Gaps: spans(parsed.Gaps())}
}

func spans(nodes []syntax.Node) []Span {
	result := make([]Span, len(nodes))
	for i, n := range nodes {
		result[i] = Span{n.Start(), n.End()}
	}
	return result
}
