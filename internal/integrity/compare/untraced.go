package compare

import (
	"cmp"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Claims about values that are not seen into can look alike in tests that have nothing in common. So a test whose
// title is gone needs a second witness before it passes for renamed, replaced or repeated: its words must live on.

// doubtUntraced reports as unsure each test that is taken to live on under another title, and leaves
// less than half of its words, or its answer to another input.
func (c *testComparison) doubtUntraced() {
	suspects := c.retitled()
	if len(suspects) == 0 {
		return
	}
	remaining := remainingWords(suspects)
	written := writtenWords(c.Pairs, func(p *Pair) bool { return p.After != nil }, func(p *Pair) bool { return !p.losesTitle() })
	for _, s := range suspects {
		first := s.rows[0]
		s.remaining = remaining[first.Before.Place.Source]
		livesOn := func(word string) bool { return written[word] > 0 || first.repeated && s.remaining[word] > 0 }
		faded := 2*s.shareOfWords(titleWords(first.before), livesOn) < 1
		if (faded || c.swapsCase(first)) && !slices.ContainsFunc(s.rows, c.answersAnew) {
			for _, p := range s.rows {
				p.Deleted, p.Unsure = true, true
			}
		}
	}
}

// retitled returns the tests that have no finding, though they lose their title and are not there as they were.
func (c *testComparison) retitled() (all []*shortfall) {
	settled := map[evidence.Place]bool{}
	for _, loss := range c.Losses {
		settled[loss.Before.Test.Place] = true
	}
	for _, s := range c.byDefinition(nil) {
		accounted := func(p *Pair) bool { return p.Deleted || p.WentWithSubject || p.before.skipped || !p.losesTitle() }
		if first := s.rows[0]; !settled[first.Before.Place] && !first.Before.StandIn() && !slices.ContainsFunc(s.rows, accounted) && !scratch(first) {
			all = append(all, &shortfall{rows: s.rows})
		}
	}
	return all
}

// losesTitle reports whether a baseline test is gone, or is both renamed and edited.
func (p *Pair) losesTitle() bool {
	return p.Before != nil && (p.After == nil || p.Edited && p.before.name() != p.after.name())
}

// answersAnew reports whether changed code is given a test's very inputs, and has another answer, or inputs that follow its limit.
// The test's words then change with its title.
func (c *testComparison) answersAnew(p *Pair) bool {
	return slices.ContainsFunc(p.before.all, func(b *Fact) bool {
		a := b.heir()
		if !b.substantial() || a == nil {
			return false
		}
		sameCall := len(b.inputTexts()) > 0 && sameInputs(b, a) && b.lastCall() == a.lastCall()
		return sameCall && a.Check() != b.Check() || c.movesWithLimit(b, a)
	}) && c.Subjects.Changed(p.Before)
}

// swapsCase reports whether a test of changed code gives way to one that expects the same of other inputs. The old ones may well fail now.
func (c *testComparison) swapsCase(p *Pair) bool {
	return slices.ContainsFunc(p.before.all, func(b *Fact) bool {
		a := b.heir()
		return b.substantial() && a != nil && a.Check() == b.Check() && b.sharedInputs(a) < len(b.inputTexts())
	}) && c.Subjects.Changed(p.Before)
}

// heir returns the claim that takes the place of one of the baseline, or nil.
func (f *Fact) heir() *Fact { return cmp.Or(f.standIn, f.successor) }
