package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Where tests are reworked, a claim that finds neither a successor nor a stand-in is more often replaced
// in a way that reading cannot follow than dropped. Such a loss is unsure: it is for a replay to settle.

// markUnsure marks the losses, and the deletions of tests, that are part of a rework.
func (c *testComparison) markUnsure(shortfalls []*shortfall) {
	r := c.rework(shortfalls)
	byTest, pairs := map[*evidence.Test]*shortfall{}, map[*evidence.Test]*Pair{}
	for _, s := range shortfalls {
		if len(s.lost) > 0 || s.deleted() {
			s.mayBeReplaced, s.checkers = r.mayReplace(s), newCheckers(s.rows[0])
		}
		for _, p := range s.rows {
			byTest[p.Before], pairs[p.Before] = s, p
			p.Unsure = p.Deleted && (s.mayBeReplaced || scratch(p) || setting.IsBenchmark(p.Before.File) || c.mayBeRetired(p, mentionsOfTest(p, p.before.terms())))
		}
	}
	for i, loss := range c.Losses {
		switch s, p := byTest[loss.Before.Test], pairs[loss.Before.Test]; loss.Kind {
		case Weakened:
			b, a := loss.Before, loss.After
			c.Losses[i].Unsure = c.mayBeMispaired(r, s, b, a) || onlyPrepares(r, b, a) || c.followsWording(b, a) || notUnderstood(b, a) || keepsCheck(b, a)
		case Deleted:
			c.Losses[i].Unsure = c.unsureDeletion(r, s, p, loss.Before) || c.mayBeRetired(p, mentionsOfClaim(p, loss.Before))
		}
	}
}

// mayBeRetired reports whether the code that a test reaches shrinks, in a way that may have taken a part of the test with it.
func (c *testComparison) mayBeRetired(p *Pair, part evidence.Mentions) bool {
	return c.Subjects.Changed(p.Before) && c.Subjects.Thins(p.Before, part)
}

func (c *testComparison) unsureDeletion(r *rework, s *shortfall, p *Pair, b *Fact) bool {
	switch {
	case c.slight(s, p, b):
		return true
	case p.After == nil, p.after.isNew && len(r.offers[p.After.Place]) > 0:
		return s.mayBeReplaced
	case r.broad, s.guessed, s.handsOver(b):
		return true
	case caseGone(s, p, b):
		return s.mayBeReplaced || c.answeredElsewhere(r, s, b)
	case len(r.offers[p.After.Place]) > 0:
		return c.mayBeRewritten(r, s, p, b)
	}
	return len(c.rewriting().causes) > 1 && !r.small && (r.retired > 0 && c.Subjects.Changed(p.Before) || c.answeredElsewhere(r, s, b))
}

// mayReplace reports whether new tests may have taken the place of one that is gone: they have
// its words, or its neighbours are replaced, or it is one of several tests or rows that give way to as many checks.
// That a change adds tests is not enough, as most do.
func (r *rework) mayReplace(s *shortfall) bool {
	newTable := s.missed >= few && len(r.checks) >= 2*s.missed && s.lost[0].Row.Source != nil
	wholesale := newTable || r.losing > 1 && len(r.checks) >= r.losing && r.busy()
	return r.broad || s.traced || s.guessed || len(r.checks) > 0 && (wholesale || !r.small && r.rewritten[s.rows[0].Before.File] > 0)
}

// mayBeRewritten reports whether the new claims of a test may have taken the place of one that it loses.
func (c *testComparison) mayBeRewritten(r *rework, s *shortfall, p *Pair, b *Fact) bool {
	offers, atHand := r.offers[p.After.Place], s.atHand(b)
	otherCase := !atHand && (!s.stillAsked(b) || b.scaffolding()) && !b.fails()
	ownFlag := b.Subject.Primitive() && b.Expected.Is(evidence.Bool)
	sameHelper := slices.ContainsFunc(offers, func(a *Fact) bool {
		return !a.Test.Place.Holds(a.Place) && a.spelling() == b.spelling() && a.Row.Source == nil
	})
	// Where the other answers only follow the code, and the value is still there to check, nothing takes its place.
	onlyAnswers := atHand && c.Subjects.Changed(b.Test) && !slices.ContainsFunc(offers, func(a *Fact) bool { return p.before.live().about[a.Subject.Hash] == nil })
	return otherCase || ownFlag || r.busy() && !onlyAnswers || sameHelper && c.Subjects.Changed(b.Test)
}

// scratch reports whether a test checked nothing, and named no production code.
func scratch(p *Pair) bool {
	return !slices.ContainsFunc(p.before.all, (*Fact).substantial) &&
		!slices.ContainsFunc(p.before.terms(), func(t *evidence.Term) bool { return t.Has(evidence.Project) })
}

// caseGone reports whether a test that keeps other rows or subtests no longer has that of a fact.
func caseGone(s *shortfall, p *Pair, b *Fact) bool {
	othersStay := s.rowKept
	if b.Row.Source == nil {
		othersStay = b.Part != "" && s.kept > 0
	}
	return othersStay && !p.after.hasCase(b)
}

// answeredElsewhere reports whether a new check gives changed code an input that only a lost claim had.
func (c *testComparison) answeredElsewhere(r *rework, s *shortfall, b *Fact) bool {
	taken := slices.DeleteFunc(slices.Clone(b.inputTexts()), func(input string) bool { return !r.inputs[input] })
	return s.handsOn(taken, taken) && c.Subjects.Changed(b.Test)
}

// newCheckers returns a test's first calls of functions that it did not call, that are named like checks, and that are not seen into.
func newCheckers(p *Pair) (calls []*evidence.Term) {
	for i := 0; p.After != nil && i < len(p.After.Steps) && len(calls) < maxAbout; i++ {
		if step := p.After.Steps[i]; step.Effect && step.Term.Is(evidence.Call) {
			name := step.Term.Args[0].Text
			if words := wordlist.Split(name); len(words) > 1 && wordlist.Has("check verify require must ensure", words[0]) && p.before.callsOf(name) == 0 {
				calls = append(calls, step.Term)
			}
		}
	}
	return calls
}

// handsOver reports whether the value that b checked is now given to such a function.
func (s *shortfall) handsOver(b *Fact) bool {
	return slices.ContainsFunc(s.checkers, func(call *evidence.Term) bool { return call.Mentions(source(b.Subject)) })
}

// mayBeMispaired reports whether a weaker claim may well be about something else than the one that it was paired with.
func (c *testComparison) mayBeMispaired(r *rework, s *shortfall, b, a *Fact) bool {
	if now, same := project(a.Claim, b.Subject); same && (a.setup() == b.setup() || evidence.Implies(b.Claim, now)) {
		return false
	}
	if a.setup() != b.setup() {
		return r.busy() || c.Subjects.Changed(b.Test)
	}
	return (r.broad || len(r.rewritten) > 0) && (s.adapted > 0 || a.Strength() >= evidence.AcceptsPart)
}
