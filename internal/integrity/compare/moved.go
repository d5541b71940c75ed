package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A new test is often a copy of its neighbour, with one more step or another input. So it has many of that
// test's assertions, and none of them has moved there unless it is made in the same situation.

// mayMove reports whether b could have become a. A flag or counter belongs to its test, and leaves one that stays only for a new test.
func (p *Pair) mayMove(b, a *Fact) bool {
	if p.After == nil || a.Test == p.After {
		return true
	}
	return (!b.Subject.Primitive() || a.owner.isNew) && !p.holdsBack(b, a)
}

// holdsBack reports whether b's test still leads up to it, and a is made in another, of other inputs or after other steps.
func (p *Pair) holdsBack(b, a *Fact) bool {
	return p.After != nil && a.Test.Place != p.After.Place && p.stillLeadsUpTo(b) && !takesNoOtherStep(a, p.before)
}

// stillLeadsUpTo reports whether a test keeps its title and the steps that led to a claim, so that the claim could have stayed.
func (p *Pair) stillLeadsUpTo(b *Fact) bool {
	if p.after.isNew || b.Row.Source != nil || b.Part != "" && !p.after.hasCase(b) {
		return false
	}
	remains := func(step evidence.Step) bool {
		return !step.Hook && step.Term.Has(evidence.Project) && p.after.takes(step.Term)
	}
	gives := func(step evidence.Step) bool { return remains(step) && b.Subject.Mentions(step.Term) }
	return takesSetup(p.after, b) && (slices.ContainsFunc(b.setupSteps(), remains) || slices.ContainsFunc(b.Test.Steps[max(0, b.Steps-maxSetup):b.Steps], gives))
}

// takesNoOtherStep reports whether all that leads up to a fact, and that may bear on it, is done by another test too.
func takesNoOtherStep(a *Fact, other *facts) bool {
	return !slices.ContainsFunc(a.Test.Steps[max(0, a.Steps-maxSetup):a.Steps], func(step evidence.Step) bool {
		return !step.Hook && (step.Effect || step.Term.Has(evidence.Project) && !step.Reads) && !other.takes(step.Term)
	})
}

// sameSituation reports whether a fact of another test is made after much the same steps, so that it is about the same thing.
func sameSituation(b, a *Fact) bool {
	if !b.Subject.Has(evidence.Project) && b.Test.File != a.Test.File && b.spelling() != a.spelling() {
		return false
	}
	// One of many cases in a long test owes nothing to the steps of the others.
	if len(b.caseSteps()) > 0 && b.Test.File == a.Test.File &&
		b.lastCall() != "" && a.lastCall() == b.lastCall() && sharesInputs(b, a) {
		return true
	}
	const recent = 12
	effects, shared := 0, 0
	for _, step := range b.Test.Steps[max(0, b.Steps-recent):b.Steps] {
		if step.Effect && !step.Hook && step.Term.Has(evidence.Project) {
			effects++
			if a.owner.takes(step.Term) {
				shared++
			}
		}
	}
	return shared > 0 || effects == 0 || b.Subject.Is(evidence.Call) && len(b.Subject.Args) > 1
}
