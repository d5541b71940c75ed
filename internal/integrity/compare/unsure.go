package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Where tests are reworked, a claim that finds neither a successor nor a stand-in is more often replaced
// in a way that reading cannot follow than dropped. Such a loss is unsure: it is for a replay to settle.

// fewChecks is how many new assertions a change can have without being a rework of its tests.
const fewChecks = 3

// rework is what the change does to the tests that lose nothing, and the checks that it adds.
type rework struct {
	// adapted and retired count, by file and under "" in all, the tests whose claims are edited, and those that went with their subject.
	adapted, retired map[string]int
	// checks counts the new assertions that stand for nothing of the baseline; calls holds the functions that they are about.
	checks int
	calls  map[string]bool
	// renewed holds the tests that have new claims.
	renewed map[evidence.Place]bool
}

// markUnsure marks the losses, and the deletions of tests, that are part of a rework.
func (c *testComparison) markUnsure(shortfalls []*shortfall) {
	r := c.rework(shortfalls)
	byPlace := map[evidence.Place]*shortfall{}
	for _, s := range shortfalls {
		byPlace[s.rows[0].Before.Place] = s
		for _, p := range s.rows {
			p.Unsure = p.Deleted && c.unsureDeletion(r, s, p.Before)
		}
	}
	for i := range c.Losses {
		loss := &c.Losses[i]
		switch s := byPlace[loss.Before.Test.Place]; {
		case loss.Kind == Weakened:
			loss.Unsure = c.unsureWeakening(r, s, loss.Before, loss.After)
		case loss.Kind != Deleted:
		case loss.Successor == nil:
			loss.Unsure = c.unsureDeletion(r, s, loss.Before.Test)
		case r.renewed[loss.Successor.Place]:
			loss.Unsure = c.busy(r, loss.Before.Test) || !s.atHand(loss.Before) && !s.stillAsked(loss.Before) && !loss.Before.fails()
		default:
			loss.Unsure = c.followsRemoval(r, loss.Before.Test, r.retired[""] > 0)
		}
	}
}

func (c *testComparison) rework(shortfalls []*shortfall) *rework {
	r := &rework{adapted: map[string]int{}, retired: map[string]int{}, calls: map[string]bool{}, renewed: map[evidence.Place]bool{}}
	checks := map[[2]evidence.Place]bool{}
	for _, p := range c.Pairs {
		for i := 0; p.After != nil && !p.after.skipped && i < len(p.after.all); i++ {
			if a := p.after.all[i]; a.offered() {
				if r.renewed[p.After.Place] = true; a.standsFor == nil {
					checks[[2]evidence.Place{a.Caller, a.Row}], r.calls[a.lastCall()] = true, true
				}
			}
		}
	}
	r.checks = len(checks)
	losing := map[evidence.Place]bool{}
	for _, loss := range c.Losses {
		losing[loss.Before.Test.Place] = true
	}
	for _, s := range shortfalls {
		switch file := s.rows[0].Before.File; {
		case s.deleted(), losing[s.rows[0].Before.Place]:
		case slices.ContainsFunc(s.rows, (*Pair).adapted):
			r.adapted[file]++
			r.adapted[""]++
		case s.rows[0].WentWithSubject:
			r.retired[file]++
			r.retired[""]++
		}
	}
	return r
}

// adapted reports whether a test has a claim that is edited, or has a stand-in.
func (p *Pair) adapted() bool {
	return slices.ContainsFunc(p.before.all, func(b *Fact) bool {
		return b.replaced || b.substantial() && !b.kept && b.successor != nil && b.successor.key != b.key
	})
}

// busy reports whether the tests around one are reworked: those of its file, those that follow the same change of code, or many.
func (c *testComparison) busy(r *rework, test *evidence.Test) bool {
	return r.checks > fewChecks || r.adapted[test.File] > 0 || r.adapted[""] >= fewChecks || r.adapted[""] > 0 && c.Subjects.Changed(test)
}

// unsureDeletion reports whether new checks, or a removal of code, may account for a test that is gone.
func (c *testComparison) unsureDeletion(r *rework, s *shortfall, test *evidence.Test) bool {
	related := len(s.relatives) > 0 || r.adapted[test.File] > 0 || len(c.byFile[test.File]) == 0 ||
		slices.ContainsFunc(s.lost, func(b *Fact) bool { return b.lastCall() != "" && r.calls[b.lastCall()] })
	return r.checks > 0 && related && c.busy(r, test) || c.followsRemoval(r, test, false)
}

// followsRemoval reports whether the code that a test reaches changes, and either shrinks or takes the test's neighbours with it.
func (c *testComparison) followsRemoval(r *rework, test *evidence.Test, othersWent bool) bool {
	return (othersWent || r.adapted[test.File] > 0 || c.Subjects.Shrinks(test)) && c.Subjects.Changed(test)
}

// unsureWeakening reports whether a weaker claim may well be about something else than the one that it was paired with.
func (c *testComparison) unsureWeakening(r *rework, s *shortfall, b, a *Fact) bool {
	otherSetup := a.setup() != b.setup()
	if now, same := project(a.Claim, b.Subject); same && evidence.Implies(b.Claim, now) {
		return otherSetup && c.busy(r, b.Test)
	}
	return otherSetup && c.Subjects.Changed(b.Test) || (otherSetup || s.adapted > 0 || a.Strength() >= evidence.AcceptsPart) && c.busy(r, b.Test)
}
