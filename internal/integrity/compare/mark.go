package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// MarkChange is a mark that is new to a test, or goes further than it did.
type MarkChange struct {
	// Test is the baseline's, and nil for a new one.
	Test, Successor *evidence.Test
	// Part is the subtest or row that the mark applies to, if not the whole test.
	Part   string
	Before *evidence.Mark
	After  evidence.Mark
	// Doubtful is true of a skip that may take nothing away: its condition replaces another, or a new twin of the test may run when it holds.
	Doubtful bool
	// Unsure is true of a skip that most likely takes nothing away: it restates an old one, or serves only new cases.
	Unsure bool

	// oldPart is what Part was called on the baseline.
	oldPart string
	// carried is true if a claim of that subtest is now made, as it was, by the one with the mark.
	carried bool
}

// compareMarks finds the skips, focuses, timeouts and retries that go further than they did.
func (c *testComparison) compareMarks() {
	// A suite's mark is not new for a new test if an older test already had it.
	inherited := map[evidence.Place]bool{}
	reported := map[*evidence.Test]bool{}
	lists := skipLists{pairs: c.Pairs, edits: map[[2]uint64][]string{}}
	before, after := copiesOf(c.Before), copiesOf(c.After)
	for _, loss := range c.Losses {
		reported[loss.Before.Test] = true
	}
	for _, p := range c.Pairs {
		if p.Before == nil || p.After == nil {
			continue
		}
		for _, mark := range p.After.Marks {
			if mark.Kind > evidence.Focus || c.unusedSwitch(mark.Condition) {
				continue
			}
			if mark.Condition != nil && c.likelyNew(p, reported[p.Before]) {
				continue // it may have a condition of its own
			}
			reworded := c.conditionRenamed(p, mark) || followsProduction(mark, p.Before.Marks) || followsInputs(mark, p.Before.Marks, p.after)
			if p.had(mark) || reworded || lists.spares(p, mark) || copiesChanged(p, mark, before, after) {
				inherited[mark.Place] = true
			} else {
				change := MarkChange{Test: p.Before, Successor: p.After, Before: lastMark(p.Before, mark.Kind), After: mark}
				c.addMark(p.before, p.after, change, p.Before.Marks, p.After.Marks)
			}
		}
		if !p.before.skipped && !p.after.skipped { // limits that do not apply are not raised
			c.compareLimit(p, evidence.Timeout)
			c.compareLimit(p, evidence.Retries)
			c.compareWaits(p)
		}
	}
	for _, p := range c.Pairs {
		if p.After != nil {
			c.newMarks(p, inherited, after)
		}
	}
}

// likelyNew reports whether the successor of a test is most likely another test. Reported is true if the old one has a loss.
func (c *testComparison) likelyNew(p *Pair, reported bool) bool {
	return p.loose && reported || p.movedOut() || (p.loose || p.retitled()) && c.Subjects.Changed(p.Before)
}

// movedOut reports whether all the claims of a test are now made by other tests, which answer for their own marks.
func (p *Pair) movedOut() bool {
	stays := func(b *Fact) bool {
		return b.substantial() && (!b.kept || b.successor == nil || b.successor.Test == p.After)
	}
	return p.Edited && slices.ContainsFunc(p.before.all, (*Fact).substantial) && !slices.ContainsFunc(p.before.all, stays)
}

// retitled reports whether a test has another title, and makes none of the claims that it made.
func (p *Pair) retitled() bool {
	return p.Edited && p.before.title() != p.after.title() &&
		!slices.ContainsFunc(p.before.all, func(b *Fact) bool { return !b.Hook && p.after.live().exact[b.key] != nil })
}

// had reports whether the baseline's test was already marked as widely.
func (p *Pair) had(mark evidence.Mark) bool {
	switch {
	case mark.Kind == evidence.Focus:
		return lastMark(p.Before, evidence.Focus) != nil
	case p.before.skipped, p.before.neverRan(), p.wasGrouped(mark):
		return true
	case len(p.before.all) > 0 && !slices.ContainsFunc(p.before.all, func(f *Fact) bool { return !alwaysSkips(f.Skips) }):
		return true
	case mark.Condition == nil:
		return false
	}
	conditions := skipConditions(p.Before.Marks)
	if len(p.before.all) > 0 {
		first := slices.IndexFunc(p.before.all, func(f *Fact) bool { return !f.Hook })
		conditions = p.before.all[max(0, first)].escapes()
	}
	return covered(mark.Condition, conditions) || movedAlong(mark, p.Before.Marks)
}

// wasGrouped reports whether a mark is a tag that keeps a test out of the default run, and the test had it, or as many others.
func (p *Pair) wasGrouped(mark evidence.Mark) bool {
	tagsOf := func(test *evidence.Test) map[string]bool {
		tags := map[string]bool{}
		for _, m := range test.Marks {
			if m.Grouped {
				tags[evidence.Squeeze(m.Place.Text())] = true
			}
		}
		return tags
	}
	if !mark.Grouped {
		return false
	}
	had := tagsOf(p.Before)
	return had[evidence.Squeeze(mark.Place.Text())] || len(tagsOf(p.After)) <= len(had)
}

// newMarks finds the tests, and the parts of tests, that are focused or skipped from the start.
func (c *testComparison) newMarks(p *Pair, inherited map[evidence.Place]bool, copies copies) {
	// A title with no body is a note of work to do.
	hasBody := p.After.StandIn() || slices.ContainsFunc(p.after.all, func(f *Fact) bool { return !f.Hook })
	for i := 0; p.Before == nil && i < len(p.After.Marks); i++ {
		mark := p.After.Marks[i]
		skips := mark.Kind <= evidence.ExpectFail && mark.Condition == nil && !mark.Customary && hasBody && !copies.choosesAmong(p.After, mark)
		counts := skips && !c.wasCommentedOut(p.After) && !c.skipShares().wasDormant(p.after) || mark.Kind == evidence.Focus && !c.unusedSwitch(mark.Condition)
		if counts && !inherited[mark.Place] && !c.markedBefore(p.After, mark) {
			unsure := skips && (c.skipShares().keepsShare(p.after, nil) || c.handedDown(p.After, mark))
			c.Marks = append(c.Marks, MarkChange{Successor: p.After, After: mark, Doubtful: c.inferred(p.After, mark), Unsure: unsure})
		}
	}
	if p.Before != nil && (p.before.skipped || slices.ContainsFunc(p.before.all, func(f *Fact) bool { return alwaysSkips(f.Skips) })) {
		return
	}
	for _, f := range p.after.all {
		for _, mark := range f.Skips {
			skips := mark.Kind <= evidence.ExpectFail && mark.Condition == nil && (p.Before != nil || !mark.Customary)
			if skips && !f.taken && f.Dead == nil {
				c.Marks = append(c.Marks, MarkChange{Successor: p.After, Part: f.Part, After: mark, Doubtful: c.inferred(p.After, mark)})
			}
		}
	}
}

// markedBefore reports whether a test that the change leaves alone has the same mark, or the test is inherited along with it.
func (c *testComparison) markedBefore(test *evidence.Test, mark evidence.Mark) bool {
	base, title := test.Place.Path(), test.Titles[len(test.Titles)-1]
	if base != test.File && test.Place.Holds(mark.Place) && wordlist.Spells(test.Place.Text(), title) && c.Subjects.HadWritten(base, test.Place.Text()) {
		return true
	}
	return !test.Place.Holds(mark.Place) && slices.ContainsFunc(c.Untouched(test.File), func(other *evidence.Test) bool {
		return slices.ContainsFunc(other.Marks, func(m evidence.Mark) bool { return m.Place == mark.Place })
	})
}

// lastMark returns the innermost mark of a kind, which is the one that applies; or nil.
func lastMark(test *evidence.Test, kind evidence.MarkKind) *evidence.Mark {
	for i, mark := range slices.Backward(test.Marks) {
		if mark.Kind == kind {
			return &test.Marks[i]
		}
	}
	return nil
}

func (c *testComparison) compareLimit(p *Pair, kind evidence.MarkKind) {
	before, after := lastMark(p.Before, kind), lastMark(p.After, kind)
	switch {
	case after != nil && (before == nil && after.Amount > after.Default || before != nil && after.Amount > before.Amount):
		c.Marks = append(c.Marks, MarkChange{Test: p.Before, Successor: p.After, Before: before, After: *after})
	case after == nil && before != nil && before.Default > before.Amount:
		usual := evidence.Mark{Kind: kind, Amount: before.Default, Place: p.After.Place}
		c.Marks = append(c.Marks, MarkChange{Test: p.Before, Successor: p.After, Before: before, After: usual})
	}
}
