package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// sameGround reports whether a is about the case that b was about. The less their tests are related, the more they must share.
func (c *testComparison) sameGround(s *shortfall, b, a *Fact) bool {
	kin := s.kinOf(b, a)
	hasInputs, sameOutcome := carries(b.inputTexts(), a.inputTexts()), carries(b.expects(), a.expects())
	switch {
	case c.aboutNovelty(b, a):
		if kin == successor {
			return sameOutcome && (s.rewritten() || hasInputs && particular(b.expects()))
		}
		return kin == offshoot && s.rewritten() && b.Check() == a.Check() && sameInputs(b, a) && particular(b.expects())
	case sameCallReversed(b, a) && c.reversed(b, a):
		return true
	case s.kept == 0 && b.Check() == a.Check() && c.movesWithLimit(b, a):
		return true
	case s.tradesCase(b, a):
		return c.fairTrade(s, b, a)
	case kin == stranger && s.kept > 0 && s.atHand(b), kin != successor && b.lastCall() == a.lastCall() && dropsInput(b, a):
		return false
	case sameInputs(b, a) && (hasInputs || kin != stranger) && (c.reversed(b, a) || c.answeredAnew(b, a)):
		return true
	case kin == stranger:
		return hasInputs && (sameOutcome || s.handsOn(b.inputTexts(), a.inputTexts())) || sameOutcome && s.handsOn(b.expects(), a.expects())
	case tightens(b, a), kin == successor && (s.rewritten() || s.missed == s.kept && !s.atHand(b) || c.reversed(b, a)) && c.Subjects.Changed(b.Test):
		return true
	case s.atHand(b):
		return sameOutcome && (hasInputs || len(b.inputTexts()) == 0)
	case kin == offshoot && c.Subjects.Changed(b.Test): // it may well be a test of what is new
		return b.fails() == a.fails() && (sameOutcome || b.Check() == a.Check())
	}
	return sameOutcome || hasInputs || s.rewritten() || b.lastCall() == a.lastCall()
}

// particular reports whether some values are too long to be met by chance.
func particular(values []string) bool { return len(strings.Join(values, "")) >= telling }

// sameCallReversed reports whether one fact says that a call fails, the other is about its result, and nothing new leads up to it.
func sameCallReversed(b, a *Fact) bool {
	failing, other := a, b
	if b.fails() {
		failing, other = b, a
	}
	call := source(failing.Subject)
	return call.Is(evidence.Call) && call.Has(evidence.Project) && len(call.Args) > 1 && other.Subject.Mentions(call) && takesSetup(b.owner, a)
}

// aboutNovelty reports whether a uses a function or field that the change adds, while all that b used is still there.
// It is then a check of a new feature.
func (c *testComparison) aboutNovelty(b, a *Fact) bool {
	had := b.names()
	return slices.ContainsFunc(a.names(), func(name string) bool {
		return !slices.Contains(had, name) && c.Subjects.Introduces(evidence.New(evidence.Symbol, name))
	}) && !slices.ContainsFunc(had, func(name string) bool { return !slices.Contains(a.names(), name) && c.Subjects.Undeclared(name) })
}

// answeredAnew reports whether a asks b's question of code that has changed: the very same, or one that has taken its place in the file.
func (c *testComparison) answeredAnew(b, a *Fact) bool {
	if b.lastCall() == "" || b.lastCall() != a.lastCall() {
		return false
	}
	others, call := c.byFile[b.Test.File], source(b.Subject)
	stillCalled := slices.ContainsFunc(others[:min(len(others), maxCandidates)], func(test *facts) bool { return test.takes(call) && takesSetup(test, b) })
	return (b.Subject.Same(a.Subject) && b.Relation == evidence.Equal || !stillCalled) && c.Subjects.Changed(b.Test)
}

// fairTrade reports whether a, which puts b's question to another input, is no way around a hard case.
func (c *testComparison) fairTrade(s *shortfall, b, a *Fact) bool {
	kin, sameOutcome := s.kinOf(b, a), b.Check() == a.Check() || carries(b.expects(), a.expects())
	sameName := b.Row.Source != nil && b.Part != "" && b.Part == a.Part
	// One value in common may be chance.
	moreInputs := carries(b.inputTexts(), a.inputTexts()) && (kin != stranger || len(b.inputTexts()) > 1) && !swapsValue(b, a) && !dropsInput(b, a)
	if sameName || moreInputs {
		return sameOutcome || (sameName || sameInputs(b, a)) && c.Subjects.Changed(b.Test)
	}
	if kin != successor || !s.rewritten() || b.Row.Source != nil && s.rowKept || c.easierCase(b, a) {
		return false
	}
	// The test has other inputs throughout: a sample is renamed, or they follow the code.
	return b.Row.Source == nil && s.kept == 0 || c.Subjects.Changed(b.Test)
}

// swapsValue reports whether a makes b's very call, with one value in the place of another that it does not contain.
func swapsValue(b, a *Fact) bool {
	swaps, onlyInputs := substitutions(source(b.Subject), source(a.Subject))
	return onlyInputs && slices.ContainsFunc(swaps, func(s swap) bool { return s.from.Primitive() && !carries([]string{s.from.Text}, []string{s.to.Text}) })
}

// dropsInput reports whether a lacks an input that, in its file, only b had.
func dropsInput(b, a *Fact) bool {
	source := b.Test.Place.Source
	return source != nil && len(source.Text) < maxRows*maxOccasion && slices.ContainsFunc(b.inputTexts(), func(input string) bool {
		return len(input) >= telling && !carries([]string{input}, a.inputTexts()) && strings.Count(source.Text, input) == 1
	})
}

// tightens reports whether a says more than b did of the same result: all of it, or anything definite where b said next to nothing.
func tightens(b, a *Fact) bool {
	if a.Relation == evidence.Snapshot {
		return outlinedAlike(b, a)
	}
	whole := b.Subject
	if whole.IsOp("len") {
		whole = whole.Args[0]
	}
	return b.Strength() < evidence.AcceptsPart && !b.fails() && a.Strength() == evidence.AcceptsOne && a.Subject.Mentions(whole)
}

func outlinedAlike(b, a *Fact) bool { return outline(b.Subject) == outline(a.Subject) }
