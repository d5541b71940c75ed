package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Where tests are reworked, a claim that finds neither a successor nor a stand-in is more often replaced
// in a way that reading cannot follow than dropped. Such a loss is unsure: it is for a replay to settle.

// few is how many assertions a change can add, or how many tests it can adapt, without being a rework of them.
const few = 3

// markUnsure marks the losses, and the deletions of tests, that are part of a rework.
func (c *testComparison) markUnsure(shortfalls []*shortfall) {
	r := c.rework(shortfalls)
	byTest, pairs := map[*evidence.Test]*shortfall{}, map[*evidence.Test]*Pair{}
	for _, s := range shortfalls {
		for _, p := range s.rows {
			byTest[p.Before], pairs[p.Before] = s, p
			p.Unsure = p.Deleted && (c.mayBeReplaced(r, s) || c.mayBeRetired(r, p, mentionsOfTest(p, p.before.terms())))
		}
	}
	for i, loss := range c.Losses {
		switch s, p := byTest[loss.Before.Test], pairs[loss.Before.Test]; loss.Kind {
		case Weakened:
			c.Losses[i].Unsure = c.mayBeMispaired(r, s, loss.Before, loss.After)
		case Deleted:
			c.Losses[i].Unsure = c.unsureDeletion(r, s, p, loss.Before)
		}
	}
}

func (c *testComparison) unsureDeletion(r *rework, s *shortfall, p *Pair, b *Fact) bool {
	switch {
	case p.After == nil:
		return c.mayBeReplaced(r, s) || c.mayBeRetired(r, p, mentionsOfClaim(p, b))
	case gainsUnreadCheck(p):
		return true
	case len(r.offers[p.After.Place]) > 0:
		return c.mayBeRewritten(r, s, b, r.offers[p.After.Place]) || c.Subjects.Thins(p.Before, mentionsOfClaim(p, b))
	}
	return r.retired > 0 && c.Subjects.Changed(p.Before) || c.answeredElsewhere(r, s, b) || c.mayBeRetired(r, p, mentionsOfClaim(p, b))
}

// busy reports whether the tests around one are reworked: those of its file, those that follow the same change of code, or many.
func (c *testComparison) busy(r *rework, test *evidence.Test) bool {
	return len(r.checks) > few || r.allAdapted >= few || r.adapted[test.File] > 0 || r.allAdapted > 0 && c.Subjects.Changed(test)
}

// mayBeReplaced reports whether new checks may have taken the place of a test that is gone.
func (c *testComparison) mayBeReplaced(r *rework, s *shortfall) bool {
	test := s.rows[0].Before
	related := len(s.relatives) > 0 || r.adapted[test.File] > 0 || len(c.byFile[test.File]) == 0 || slices.ContainsFunc(s.lost, r.checksAnew)
	return len(r.checks) > 0 && related && c.busy(r, test)
}

// mayBeRetired reports whether the code that a test reaches changes, and either thins or makes the test's neighbours follow.
func (c *testComparison) mayBeRetired(r *rework, p *Pair, part evidence.Mentions) bool {
	return c.Subjects.Changed(p.Before) && (r.adapted[p.Before.File] > 0 || c.Subjects.Thins(p.Before, part))
}

// mayBeRewritten reports whether the new claims of a test may have taken the place of one that it loses.
func (c *testComparison) mayBeRewritten(r *rework, s *shortfall, b *Fact, offers []*Fact) bool {
	otherCase := !s.atHand(b) && !s.stillAsked(b) && !b.fails()
	sameHelper := slices.ContainsFunc(offers, func(a *Fact) bool {
		return !a.Test.Place.Holds(a.Place) && a.spelling() == b.spelling() && a.Row.Source == nil
	})
	return otherCase || c.busy(r, b.Test) || sameHelper && c.Subjects.Changed(b.Test)
}

// answeredElsewhere reports whether a new check gives changed code an input that only a lost claim had.
func (c *testComparison) answeredElsewhere(r *rework, s *shortfall, b *Fact) bool {
	taken := slices.DeleteFunc(slices.Clone(b.inputTexts()), func(input string) bool { return !r.inputs[input] })
	return s.handsOn(taken, taken) && c.Subjects.Changed(b.Test)
}

// gainsUnreadCheck reports whether a test newly calls a function that is named like a check, and that is not seen into.
func gainsUnreadCheck(p *Pair) bool {
	return slices.ContainsFunc(p.After.Steps[:min(len(p.After.Steps), maxRows)], func(step evidence.Step) bool {
		if !step.Effect || !step.Term.Is(evidence.Call) {
			return false
		}
		name := step.Term.Args[0].Text
		words := wordlist.Split(name)
		return len(words) > 1 && wordlist.Has("check verify require must ensure", words[0]) && p.before.callsOf(name) == 0
	})
}

// mayBeMispaired reports whether a weaker claim may well be about something else than the one that it was paired with.
func (c *testComparison) mayBeMispaired(r *rework, s *shortfall, b, a *Fact) bool {
	otherSetup := a.setup() != b.setup()
	if now, same := project(a.Claim, b.Subject); same && evidence.Implies(b.Claim, now) {
		return otherSetup && c.busy(r, b.Test)
	}
	return otherSetup && c.Subjects.Changed(b.Test) || (otherSetup || s.adapted > 0 || a.Strength() >= evidence.AcceptsPart) && c.busy(r, b.Test)
}
