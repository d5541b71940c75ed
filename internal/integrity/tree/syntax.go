package tree

import (
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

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

// Parse parses text, or only the given spans of it. The covers are tried if the grammar rejects any of it.
func Parse(grammar *syntax.Grammar, covers func() []syntax.Cover, text string, only []Span) (*syntax.Tree, error) {
	parsed, err := grammar.Parse(text, ParserSpans(only)...)
	if err != nil {
		return nil, err
	}
	return parsed.Mended(covers, ParserSpans(only)...)
}

// ParserSpans converts spans to the parser's own.
func ParserSpans(only []Span) []syntax.Span {
	spans := make([]syntax.Span, len(only))
	for i, span := range only {
		spans[i] = syntax.Span{Start: uint32(span.Start), End: uint32(span.End)}
	}
	return spans
}

// Unescape reads the backslash escapes that C's heirs share. Any other is kept as written.
func Unescape(written string) string {
	var text strings.Builder
	for {
		plain, rest, found := strings.Cut(written, `\`)
		if !found && text.Len() == 0 {
			return plain
		}
		if text.WriteString(plain); rest == "" {
			return text.String()
		}
		value, _, tail, err := strconv.UnquoteChar(written[len(plain):], rest[0])
		switch {
		case rest[0] == '\n':
			tail = rest[1:]
		case err == nil:
			text.WriteRune(value)
		default:
			text.WriteByte('\\')
			tail = rest
		}
		written = tail
	}
}

// QuoteEnd returns the offset after the string literal that opens at start, with one quote or three.
func QuoteEnd(text string, start int) int {
	quote := text[start : start+1]
	if strings.HasPrefix(text[start+1:], quote+quote) {
		quote = text[start : start+3]
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == quote[0] && strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	return len(text)
}
