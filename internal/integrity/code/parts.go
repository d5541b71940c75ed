package code

import (
	"cmp"
	"go/build/constraint"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// block is the text of a test or a suite, and where it stands in what surrounds it.
type block struct {
	text     string
	position int
}

// layout is a stretch of a file, cut into its blocks and the frame around them.
type layout struct {
	spans  []tree.Span
	blocks []block
	frame  string
}

func layoutOf(unit *eval.Unit, within tree.Span) layout {
	l := layout{spans: unit.Language.Blocks(unit.Text[within.Start:within.End])}
	var frame strings.Builder
	add := func(text string) {
		for line := range strings.Lines(text) {
			if counts(strings.TrimSpace(line)) {
				frame.WriteString(strings.TrimSuffix(line, "\n"))
				frame.WriteByte('\n')
			}
		}
	}
	end := within.Start
	l.blocks = make([]block, len(l.spans))
	for i := range l.spans {
		span := &l.spans[i]
		span.Start, span.End = span.Start+within.Start, span.End+within.Start
		add(unit.Text[end:span.Start])
		l.blocks[i], end = block{unit.Text[span.Start:span.End], frame.Len()}, span.End
	}
	add(unit.Text[end:within.End])
	l.frame = frame.String()
	return l
}

// counts is false of an empty line and of a comment, unless that could end a longer one or a string, or is a build constraint.
func counts(line string) bool {
	return line != "" && (!strings.HasPrefix(line, "//") || strings.ContainsAny(line, "`*$") || constraint.IsGoBuild(line) || constraint.IsPlusBuild(line))
}

// editedParts lowers both sides of a file without the tests that they share. Tests cannot affect each
// other, so if all around them is the same, those are the same too. It returns nils if that is not certain.
func (r *reader) editedParts(before, after *eval.Unit) (was, now *tree.File) {
	if before == nil || after == nil || before.Role < eval.Tests || after.Role != before.Role || after.Language.Blocks == nil {
		return nil, nil
	}
	old, current := newExcerpt(before), newExcerpt(after)
	if !cutShared(old, current, tree.Span{Start: old.header, End: len(before.Text)}, tree.Span{Start: current.header, End: len(after.Text)}) ||
		len(current.cut) == 0 {
		return nil, nil
	}
	for _, e := range []*excerpt{old, current} {
		slices.SortFunc(e.cut, func(a, b tree.Span) int { return cmp.Compare(a.Start, b.Start) })
	}
	var pair syntax.Pair
	defer pair.Close()
	if was = old.lower(&pair, noOpening()); was != nil {
		now = current.lower(&pair, current.opening(old, was))
	}
	if now == nil || !r.importsAgree(old, current, was, now) {
		return nil, nil
	}
	return was, now
}

// cutShared cuts the blocks that two stretches share, and goes on inside each
// suite that both have. It reports whether their frames are the same.
func cutShared(old, current *excerpt, was, now tree.Span) bool {
	a, b := layoutOf(old.unit, was), layoutOf(current.unit, now)
	if a.frame != b.frame {
		return false
	}
	keptOld, keptNow := old.cutBlocks(a, b.blocks), current.cutBlocks(b, a.blocks)
	isGroup := current.unit.Language.IsGroup
	if isGroup == nil {
		return true
	}
	groups := map[block]tree.Span{}
	for _, i := range keptOld {
		if isGroup(a.blocks[i].text) {
			ends, body := a.open(i)
			groups[ends] = body
		}
	}
	for _, i := range keptNow {
		if !isGroup(b.blocks[i].text) {
			continue
		}
		ends, body := b.open(i)
		if oldBody, ok := groups[ends]; ok {
			delete(groups, ends)
			cutShared(old, current, oldBody, body)
		}
	}
	return true
}

// open splits a suite into its first and last lines, and the body between them.
func (l layout) open(i int) (ends block, body tree.Span) {
	text := strings.TrimSuffix(l.blocks[i].text, "\n")
	from, to := strings.IndexByte(text, '\n')+1, strings.LastIndexByte(text, '\n')+1
	return block{text[:from] + text[to:], l.blocks[i].position}, tree.Span{Start: l.spans[i].Start + from, End: l.spans[i].Start + to}
}
