package syntax

import "strings"

// Pair parses two versions of a text, and builds the second tree from what it
// shares with the first. The zero Pair is ready for use, and must be closed.
// It does not suit a grammar that looks at columns, such as Python's.
type Pair struct {
	first   *Tree
	spans   []Span
	scratch *scratch
	kept    kept
}

// Parse is Grammar.Parse. Only its second call has an earlier tree to build on.
func (p *Pair) Parse(g *Grammar, source string, spans ...Span) (tree *Tree, err error) {
	switch {
	case p.scratch == nil:
		p.scratch, p.spans = scratches.Get().(*scratch), spans
		p.first, p.kept, err = g.parse(source, spans, p.scratch, kept{}, nil)
		return p.first, err
	case p.first != nil && p.first.grammar == g && p.kept.tree != 0:
		edits := editsBetween(p.first.Source, source, p.spans, spans)
		p.first = nil
		// How the parser recovers from an error depends on what it reuses.
		if tree, _, err = g.parse(source, spans, p.scratch, p.kept, edits); err == nil && len(tree.Gaps()) == 0 {
			return tree, nil
		}
	}
	return g.Parse(source, spans...)
}

// Close lets go of the first tree.
func (p *Pair) Close() {
	if p.scratch != nil {
		scratches.Put(p.scratch)
	}
	*p = Pair{}
}

// edit mirrors Edit in flatten.h: the old bytes from start up to end become length others.
type edit struct{ start, end, length uint32 }

// editsBetween returns, in order, edits that cover all but some lines which both texts' spans hold.
// Any such lines will do: finding fewer than there are only costs time.
func editsBetween(old, now string, oldSpans, nowSpans []Span) (edits []edit) {
	// reach is how many old lines may go in one edit.
	const reach = 40
	oldLines := linesIn(old, oldSpans)
	var oldEnd, nowEnd uint32
	skipTo := func(oldStart, nowStart uint32) {
		if oldStart > oldEnd || nowStart > nowEnd {
			edits = append(edits, edit{oldEnd, oldStart, nowStart - nowEnd})
		}
	}
	for _, line := range linesIn(now, nowSpans) {
		text := now[line.Start:line.End]
		for i, was := range oldLines[:min(len(oldLines), reach)] {
			// A line with no word, such as a closing bracket, is too common to be looked for further on.
			if old[was.Start:was.End] == text && (i == 0 || strings.Trim(text, " \t\n{}[]();,") != "") {
				skipTo(was.Start, line.Start)
				oldLines, oldEnd, nowEnd = oldLines[i+1:], was.End, line.End
				break
			}
		}
	}
	skipTo(uint32(len(old)), uint32(len(now)))
	return edits
}

func linesIn(text string, spans []Span) []Span {
	if len(spans) == 0 {
		spans = []Span{{End: uint32(len(text))}}
	}
	lines := make([]Span, 0, 64)
	for _, span := range spans {
		start := span.Start
		for line := range strings.Lines(text[span.Start:span.End]) {
			lines = append(lines, Span{start, start + uint32(len(line))})
			start += uint32(len(line))
		}
	}
	return lines
}
