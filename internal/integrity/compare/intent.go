package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A check that goes while its code changes reads the same whether the change of behaviour is meant or hidden.
// The code alone cannot tell them apart, so the loss is unsure only if something else shows that it is meant.

// answers holds the new claims of a change, by the function that they ask.
type answers map[string][]*Fact

// doubtIntended marks as unsure the deletions that go with a change of behaviour which is plainly meant, and those that are made up for in place.
func (c *testComparison) doubtIntended() {
	given, gains, pairs := answers{}, map[*evidence.Test]bool{}, map[*evidence.Test]*Pair{}
	for _, p := range c.Pairs {
		pairs[p.Before] = p
		untouched := p.untouched()
		for i := 0; p.After != nil && !p.after.skipped && i < len(p.after.all); i++ {
			if a := p.after.all[i]; a.offered() && !untouched[a] && !a.Hook {
				if gains[p.After] = true; len(given[a.lastCall()]) < maxAbout {
					given[a.lastCall()] = append(given[a.lastCall()], a)
				}
			}
		}
	}
	delete(given, "")
	for _, p := range c.Pairs {
		if p.Deleted && !p.Unsure {
			p.Unsure = c.isMeant(given, p.Before, p.before.all, p.Before.Place)
		}
	}
	weighed := map[*evidence.Test]int{}
	for i, loss := range c.Losses {
		b := loss.Before
		if loss.Kind != Deleted || loss.Unsure {
			continue
		}
		if weighed[b.Test]++; weighed[b.Test] <= maxAbout {
			c.Losses[i].Unsure = gains[loss.Successor] && c.madeUpFor(pairs[b.Test], b) || c.isMeant(given, b.Test, []*Fact{b}, b.statement())
		}
	}
}

// isMeant reports whether the code of some lost claims changes, and the docs, other checks of the same function or the edit itself show why they go.
func (c *testComparison) isMeant(given answers, test *evidence.Test, lost []*Fact, code evidence.Place) bool {
	if !c.Subjects.Changed(test) {
		return false
	}
	small, part := c.rewriting().small(test), evidence.Mentions{Text: code.Text()}
	answered := func(b *Fact) bool {
		return b.substantial() && slices.ContainsFunc(given[b.lastCall()], func(a *Fact) bool {
			sameCase := len(b.inputTexts()) == 0 || carries(b.inputTexts(), a.inputTexts())
			return a.fails() != b.fails() && sameCase || a.taken && !small
		})
	}
	lost = lost[:min(len(lost), maxAbout)]
	for _, b := range lost {
		part.Checked = append(part.Checked, b.names()...)
	}
	return slices.ContainsFunc(lost, answered) || c.Subjects.Announces(part) || !small && c.Subjects.Shrinks(test, part)
}

// madeUpFor reports whether a test gains a check about as strong as b, which may be in its place. In a large change, it asks b's function
// or changed code. In a small one it rewords b, or asks b's function while code changes that the test does not name.
func (c *testComparison) madeUpFor(p *Pair, b *Fact) bool {
	if p.After == nil || p.after.isNew {
		return false
	}
	small, changed := c.rewriting().small(b.Test), c.Subjects.Changed(b.Test)
	return slices.ContainsFunc(p.after.all[:min(len(p.after.all), maxRows)], func(a *Fact) bool {
		if !a.offered() || a.Strength() < min(b.Strength(), evidence.AcceptsTruthy) {
			return false
		}
		reworded := a.Relation == b.Relation && a.Not == b.Not && b.Row.Source == nil && keepsMost(b.Caller.Text(), a.Caller) && p.editsInto(b)
		sameCall := a.lastCall() == b.lastCall()
		return !changed && reworded || !small && (sameCall || changed) ||
			changed && sameCall && statementsOf(p.after) >= statementsOf(p.before) && !c.Subjects.NamesEdit(b.Test)
	})
}
