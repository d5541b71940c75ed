package syntax

import (
	"iter"
	"slices"
)

// record mirrors FlatNode in flatten.h.
type record struct {
	start, end, parent, after uint32
	symbol                    uint16
	field, flags              uint8
}

const (
	flagNamed = 1 << iota
	flagExtra
	flagGap
)

// Node is a place in a Tree. The zero Node is "no node": every method accepts
// it, so that look-ups chain without checks.
type Node struct {
	tree  *Tree
	index uint32
}

func (n Node) record() record {
	if n.tree == nil {
		return record{}
	}
	return n.tree.records[n.index]
}

// Exists reports whether n is a node.
func (n Node) Exists() bool { return n.tree != nil }

// Kind is the grammar's name for the node: "call_expression", "(" or "ERROR".
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.record().symbol); symbol < len(n.tree.grammar.kinds) {
		return n.tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// Named reports whether the node is more than a keyword or a punctuation mark.
func (n Node) Named() bool { return n.record().flags&flagNamed != 0 }

// Start is the offset of the node's first byte.
func (n Node) Start() int { return int(n.record().start) }

// End is the offset that follows the node's last byte.
func (n Node) End() int { return int(n.record().end) }

// Text is the node's source.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Source[n.Start():n.End()]
}

// Line is the line, from 1, on which the node starts.
func (n Node) Line() int {
	if n.tree == nil {
		return 0
	}
	return n.tree.Line(n.Start())
}

// EndLine is the line on which the node ends.
func (n Node) EndLine() int {
	if n.tree == nil {
		return 0
	}
	return n.tree.Line(max(n.Start(), n.End()-1))
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.record().parent}
}

// Role is the field that n fills in its parent, or "".
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.fields[n.record().field]
}

// All yields the children, keywords and punctuation included, but no comment.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index+1, n.record().after; i < after; i = n.tree.records[i].after {
			if n.tree.records[i].flags&flagExtra == 0 && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Children yields the named children, but no comment.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.All() {
			if child.Named() && !yield(child) {
				return
			}
		}
	}
}

// List returns what Children yields.
func (n Node) List() []Node { return slices.Collect(n.Children()) }

// Child returns the named child at position i, from 0.
func (n Node) Child(i int) Node {
	for child := range n.Children() {
		if i == 0 {
			return child
		}
		i--
	}
	return Node{}
}

// Field returns the first child that fills the named field.
func (n Node) Field(name string) Node {
	for child := range n.All() {
		if child.Role() == name {
			return child
		}
	}
	return Node{}
}

// Find returns the first child of a kind, which may be a keyword.
func (n Node) Find(kind string) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Descendants yields n and all that it holds, in source order, but no comment.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index, n.record().after; i < after; i++ {
			if r := &n.tree.records[i]; r.flags&flagExtra != 0 {
				i = r.after - 1
			} else if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Tokens yields the leaves under n, in source order, but no comment.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for d := range n.Descendants() {
			if d.record().after == d.index+1 && !yield(d) {
				return
			}
		}
	}
}
