package code

import (
	"go/build/constraint"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// block is a test's text, and where it stands in what surrounds the tests.
type block struct {
	text     string
	position int
}

// layout is a file cut into its tests and the frame around them.
type layout struct {
	unit   *eval.Unit
	spans  []tree.Span
	blocks []block
	frame  string
}

func layoutOf(unit *eval.Unit) layout {
	l := layout{unit: unit, spans: unit.Language.Blocks(unit.Text)}
	var frame strings.Builder
	add := func(text string) {
		for line := range strings.Lines(text) {
			// A comment that could end a longer one, or a string, is part of the frame, and so is a build constraint.
			if code := strings.TrimSpace(line); code != "" && (!strings.HasPrefix(code, "//") || strings.ContainsAny(code, "`*$") || constraint.IsGoBuild(code) || constraint.IsPlusBuild(code)) {
				frame.WriteString(line)
			}
		}
	}
	end := 0
	for _, span := range l.spans {
		add(unit.Text[end:span.Start])
		l.blocks, end = append(l.blocks, block{unit.Text[span.Start:span.End], frame.Len()}), span.End
	}
	add(unit.Text[end:])
	l.frame = frame.String()
	return l
}

// editedParts lowers both sides of a file without the tests that they share. Tests cannot affect each
// other, so if all around them is the same, those are the same too. It returns nils if that is not certain.
func editedParts(before, after *eval.Unit) (was, now *tree.File) {
	if before == nil || after == nil || before.Role < eval.Tests || after.Role != before.Role || after.Language.Blocks == nil {
		return nil, nil
	}
	old, current := layoutOf(before), layoutOf(after)
	if old.frame != current.frame || len(old.blocks) == 0 {
		return nil, nil
	}
	if was = old.lowerWithout(current.blocks); was != nil {
		now = current.lowerWithout(old.blocks)
	}
	if now == nil {
		return nil, nil
	}
	return was, now
}

// lowerWithout returns nil unless each test that it keeps turns out to be one whole call or declaration, which
// shows that none of them opens a comment or a string around those left out.
func (l layout) lowerWithout(others []block) *tree.File {
	shared := make(map[block]int, len(others))
	for _, b := range others {
		shared[b]++
	}
	var spans []tree.Span
	kept, start := map[tree.Span]bool{}, 0
	for i, b := range l.blocks {
		span := l.spans[i]
		if shared[b] == 0 {
			indent := len(b.text) - len(strings.TrimLeft(b.text, " \t"))
			kept[tree.Span{Start: span.Start + indent, End: span.Start + len(strings.TrimRight(b.text, "; \n"))}] = true
			continue
		}
		shared[b]--
		if strings.TrimSpace(l.unit.Text[start:span.Start]) != "" {
			spans = append(spans, tree.Span{Start: start, End: span.Start})
		}
		start = span.End
	}
	lowered, err := l.unit.Language.Lower(l.unit.Source, append(spans, tree.Span{Start: start, End: len(l.unit.Text)}))
	if err != nil || len(lowered.Gaps) > 0 {
		return nil
	}
	for n := range lowered.Root.Walk() {
		if n.Is(tree.Call) || n.Is(tree.Declare) || n.Has(tree.Quoted) {
			delete(kept, tree.Span{Start: int(n.Start), End: int(n.End)})
		}
	}
	if len(kept) > 0 {
		return nil
	}
	return lowered
}
