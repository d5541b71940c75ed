package syntax

import (
	"slices"
	"strings"
	"sync"
)

// Tree is a parsed file. It is safe for concurrent use.
type Tree struct {
	Source string

	grammar *Grammar
	records []record
	indexed sync.Once
	lines   Lines
}

// Root returns the node that holds the whole file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Gaps returns the places that the grammar rejected, innermost only, in order.
// The parser recovers inside them, so their children are still worth reading.
func (t *Tree) Gaps() []Node {
	var gaps []Node
	for i := range t.records {
		if t.records[i].flags&flagGap == 0 {
			continue
		}
		if last := len(gaps) - 1; last >= 0 && gaps[last].record().after > uint32(i) {
			gaps = gaps[:last]
		}
		gaps = append(gaps, Node{t, uint32(i)})
	}
	return gaps
}

// Comments returns the comments, in order.
func (t *Tree) Comments() []Node {
	var comments []Node
	for i := 0; i < len(t.records); i++ {
		if n := (Node{t, uint32(i)}); t.records[i].flags&flagExtra != 0 && strings.HasSuffix(n.Kind(), "comment") {
			comments = append(comments, n)
			i = int(t.records[i].after) - 1
		}
	}
	return comments
}

// Line returns the line, from 1, that holds the byte at offset.
func (t *Tree) Line(offset int) int {
	t.indexed.Do(func() { t.lines = IndexLines(t.Source) })
	return t.lines.Line(offset)
}

// BreakAtCR is for a language in which a lone carriage return ends a line, and so a comment. Offsets stay as they are.
func BreakAtCR(text string) string { return strings.ReplaceAll(text, "\r", "\n") }

// Lines holds the offset at which each line of a text starts.
type Lines []int

// IndexLines finds the lines of text.
func IndexLines(text string) Lines {
	lines := make(Lines, 0, strings.Count(text, "\n")+1)
	for start := 0; ; {
		lines = append(lines, start)
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return lines
		}
		start += length + 1
	}
}

// Line returns the line, from 1, that holds the byte at offset.
func (l Lines) Line(offset int) int {
	line, _ := slices.BinarySearch(l, offset+1)
	return line
}
