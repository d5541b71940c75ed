package compare

import (
	"cmp"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A test that is rewritten cannot be compared claim by claim. What it loses is excused if each assertion
// has a stand-in: a new one, as strong, that is plainly about the same case.

// excuseReplaced drops the losses, and the deletions of tests, that have stand-ins.
func (c *testComparison) excuseReplaced(shortfalls []*shortfall) {
	shortfalls = slices.DeleteFunc(slices.Clone(shortfalls), func(s *shortfall) bool { return len(s.lost) == 0 && !s.deleted() })
	pool := c.candidates(shortfalls)
	for _, s := range shortfalls {
		c.findStandIns(s, pool)
	}
	c.Losses = slices.DeleteFunc(c.Losses, func(loss Loss) bool { return loss.Before.replaced && loss.excusable() })
	for _, s := range shortfalls {
		for _, p := range s.rows {
			p.Deleted = p.Deleted && !s.settled(p)
		}
	}
}

// findStandIns finds stand-ins for the lost claims of one test, the strongest first.
func (c *testComparison) findStandIns(s *shortfall, pool *candidates) {
	s.findKin(pool)
	s.traced = pool.takesUp(s)
	s.rowKept = s.rowKept || slices.ContainsFunc(s.rows, (*Pair).keepsRow)
	slices.SortStableFunc(s.lost, func(a, b *Fact) int { return cmp.Compare(b.Strength(), a.Strength()) })
	for _, b := range s.lost {
		switch a := c.standIn(s, b, pool); {
		case a == nil:
		case !s.tied(b, a) && !c.movesWithLimit(b, a):
			s.guessed = true
		default:
			b.replaced, b.standIn = true, a
			s.adapted++
			if !covers(a, b) {
				a.standsFor = append(a.standsFor, b)
			}
		}
	}
	for _, b := range s.lost {
		b.replaced = b.replaced || c.wentWithTheRest(s, b) || c.outcomeReversed(s, b)
	}
}

// tied reports whether more than chance joins a claim and its stand-in: their test, the words of the lost code, or their values.
func (s *shortfall) tied(b, a *Fact) bool {
	values := slices.Concat(b.inputTexts(), b.expects())
	return s.kinOf(b, a) == successor || s.traced || particular(values) && carries(values, slices.Concat(a.inputTexts(), a.expects())) ||
		len(b.inputTexts()) > 0 && sameInputs(b, a) && b.lastCall() == a.lastCall()
}

// wentWithTheRest reports whether a test is for the most part adapted, and b has nothing left to be about.
func (c *testComparison) wentWithTheRest(s *shortfall, b *Fact) bool {
	switch {
	case s.adapted == 0, b.fails(), b.Row.Source != nil && s.rowKept, c.Subjects.Removed(b.Subject) && c.carriesOver(s.rows[0], b):
		return false
	case b.scaffolding():
		isZero := b.Expected.Is(evidence.Number) && !b.Subject.IsOp("len") // that is an answer like any other
		return !s.atHand(b) || !isZero && s.adapted > s.kept && c.Subjects.Changed(b.Test)
	}
	return s.adapted > s.kept && !s.atHand(b) && !s.stillAsked(b) && c.Subjects.Changed(b.Test)
}

// standIn returns a new claim that takes the place of b, or nil. One that shows what b expected is preferred.
func (c *testComparison) standIn(s *shortfall, b *Fact, pool *candidates) (found *Fact) {
	for _, a := range pool.near(s, b) {
		if !s.available(b, a) || len(s.rows) == 1 && s.rows[0].holdsBack(b, a) || !c.fit(b, a) || !c.sameGround(s, b, a) {
			continue
		}
		if carries(b.expects(), a.expects()) {
			return a
		}
		found = cmp.Or(found, a)
	}
	return found
}

// available reports whether a can stand for one more claim. A test that is written anew may need fewer than it had.
func (s *shortfall) available(b, a *Fact) bool {
	const mostMerged = 3
	anew := s.kept == 0 && !s.wordingKept && !s.ported && s.kinOf(b, a) == successor && len(a.standsFor) < mostMerged
	return len(a.standsFor) == 0 || covers(a, b) || anew && !s.tradesCase(b, a) && !s.atHand(b)
}

// covers reports whether a claim that already stands for another can stand for b too:
// both were one assertion, or it spells out a whole of which b checked a part.
func covers(a, b *Fact) bool {
	switch {
	case len(a.standsFor) == 0:
		return false
	case slices.ContainsFunc(a.standsFor, func(first *Fact) bool {
		return first.Assertion == b.Assertion || first.key == b.key && first.Place == b.Place
	}):
		return true
	case a.used && b.Strength() == evidence.AcceptsOne:
		return false
	case a.Relation == evidence.Snapshot && a.Expected == nil:
		return b.Strength() < a.Strength()
	}
	return a.Strength() == evidence.AcceptsOne && !a.Expected.Same(b.Expected) && !b.Not && carries(b.expects(), a.expects())
}

// fit reports whether a demands as much as b did, of real code, and whenever b did.
func (c *testComparison) fit(b, a *Fact) bool {
	switch {
	case a.Hook && !b.Hook, len(a.hurdles()) > len(b.hurdles()), len(a.escapes())-len(a.Guards) > len(b.escapes())-len(b.Guards):
		return false
	case selfReferring(a.Claim) && !selfReferring(b.Claim), a.runsDouble() && !b.runsDouble():
		return false
	case a.Relation == evidence.Snapshot && b.Relation != evidence.Snapshot && a.Expected == nil && c.Subjects.Changed(b.Test):
		return false // a new snapshot records whatever the changed code does
	case b.lastCall() != "" && a.lastCall() == "" && !a.Subject.Has(evidence.Project):
		return false
	case c.reversed(b, a):
		return true
	case b.Relation == evidence.Throws && !b.Not:
		return a.fails() || a.Strength() >= evidence.AcceptsPart
	case b.Strength() == evidence.AcceptsOne && b.Expected.Is(evidence.String) && (a.Relation == evidence.Prefix || a.Relation == evidence.Suffix):
		return false
	case b.Strength() == evidence.AcceptsAlmostAll:
		return true
	case b.Expected.Is(evidence.Bool), b.Expected.Is(evidence.Null):
		return a.Strength() >= evidence.AcceptsTruthy || a.fails()
	}
	return a.Strength() >= min(b.Strength(), evidence.AcceptsPart) && (!outlinedAlike(b, a) || a.Strength() >= b.Strength())
}

// reversed reports whether changed code now fails where it gave a result, or the other way round.
func (c *testComparison) reversed(b, a *Fact) bool {
	return b.fails() != a.fails() && (a.fails() || a.Strength() >= evidence.AcceptsTruthy) && c.Subjects.Changed(b.Test)
}

// outcomeReversed reports whether b describes a failure, and the same case now gives a result, which the test checks.
func (c *testComparison) outcomeReversed(s *shortfall, b *Fact) bool {
	if !b.fails() || len(s.relatives) == 0 || s.kin[s.relatives[0].test.Place] != successor {
		return false
	}
	now := s.relatives[0].all
	return !slices.ContainsFunc(now, (*Fact).fails) && slices.ContainsFunc(now, func(a *Fact) bool { return a.novel && a.counts() && !a.scaffolding() && c.reversed(b, a) })
}
