package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Evaluation misreads now and then, and so does the pairing of claims. So that an assertion cannot
// fail is reported only where the text that the change writes bears it out.

// judgeDead judges a claim whose successor never runs or cannot fail.
func (c *testComparison) judgeDead(p *Pair, b, a *Fact) {
	switch decided := a.Dead.Decided; {
	case b.Vacuous() && b.key != a.key, b.onlyStub():
	case decided && c.otherArmChecks(b, a):
	case runsInAnotherRound(b, a):
	case a.Dead.Why == evidence.AfterThrow && slices.ContainsFunc(p.before.all, func(f *Fact) bool { return f.encloses(b) }):
	case !sameAssertion(b, a) && !brokenInPlace(b, a):
		c.judgeMissing(p, b)
	case decided && b.key != a.key && (b.scaffolding() || !a.Subject.Constant()) && writtenBefore(b, a, a.Dead.Place):
		// The cause is not new, and the claim is not the one that was made.
		c.judgeMissing(p, b)
	default:
		c.lose(Neutralized, p, b, a, *a.Dead)
		c.Losses[len(c.Losses)-1].Unsure = decided && b.Check() != a.Check() && runsElsewhere(a) && c.Subjects.Changed(b.Test)
	}
}

// deadHeir returns the claim that b is edited into, if new code in its test keeps that from failing. Whatever became of b's subject does not explain it.
func deadHeir(p *Pair, b *Fact) *Fact {
	if p.After == nil || b.successor != nil || b.scaffolding() || len(b.Caller.Text()) > maxOccasion ||
		slices.ContainsFunc(p.before.all[:min(len(p.before.all), maxRows)], func(f *Fact) bool { return f.Dead != nil }) {
		return nil
	}
	at := slices.IndexFunc(p.after.all[:min(len(p.after.all), maxAbout)], func(a *Fact) bool {
		return a.Dead != nil && !a.Dead.Decided && !a.taken && a.Relation == b.Relation && a.Not == b.Not && a.Dead.Place != a.Place && keepsMost(b.Caller.Text(), a.Caller)
	})
	if at < 0 {
		return nil
	}
	return p.after.all[at]
}

// encloses reports whether a fact expects a throw of code that another stands in.
func (f *Fact) encloses(other *Fact) bool {
	return f.Relation == evidence.Throws && !f.Not && f.Place.Start < other.Place.Start && f.Steps >= other.Steps
}

// onlyStub reports whether a fact stands for a function that throws whenever it is called, which may well be what it is there for.
func (f *Fact) onlyStub() bool { return f.Incidental && f.Subject.IsOp("callback") }

// brokenInPlace reports whether a is left unfinished, or cannot fail for how it is written, in the very test that made b.
func brokenInPlace(b, a *Fact) bool {
	return b.owner.title() == a.owner.title() && (a.Dead.Place == a.Place || a.Subject.Constant())
}

// runsElsewhere reports whether an assertion that is dead in one round of a test runs in another.
func runsElsewhere(a *Fact) bool {
	return slices.ContainsFunc(a.owner.all[:min(len(a.owner.all), maxRows)], func(other *Fact) bool {
		return other.Place == a.Place && other.Row == a.Row && other.counts()
	})
}

// runsInAnotherRound reports whether an assertion is dead only in a later round, as in a loop that retries it, and that was so before.
func runsInAnotherRound(b, a *Fact) bool {
	rounds := func(f *Fact, dead bool) bool {
		return slices.ContainsFunc(f.owner.all[:min(len(f.owner.all), maxRows)], func(other *Fact) bool {
			return other.key == f.key && other.Place == f.Place && other.Caller == f.Caller && other.Row == f.Row && (other.Dead != nil) == dead
		})
	}
	return rounds(b, true) && rounds(a, false)
}

// otherArmChecks reports whether, where a condition now passes over a claim, a new one checks the same result as closely.
// That takes a change of the code, unless the old claim is still made in another round.
func (c *testComparison) otherArmChecks(b, a *Fact) bool {
	inItsPlace := func(other *Fact) bool {
		sameResult := source(other.Subject).Same(source(a.Subject)) || slices.ContainsFunc(ancestors(a.Subject), other.Subject.Same)
		asClose := other.Strength() >= min(b.Strength(), evidence.AcceptsPart)
		return other.novel && other.counts() && !other.Vacuous() && other.Row == a.Row && other.Steps >= a.Steps && sameResult && asClose
	}
	stillMade := a.owner.live().exact[b.key] != nil
	return slices.ContainsFunc(a.owner.all[:min(len(a.owner.all), maxRows)], inItsPlace) && (stillMade || c.Subjects.Changed(b.Test))
}

// newlyOverwritten reports whether the test now assigns the very value that it goes on to check.
// An assignment that takes the place of another, or of a function that is removed, tests a setter.
func (c *testComparison) newlyOverwritten(b, a *Fact) bool {
	if a.overwritesPartOf(b) {
		return true
	}
	if b.key != a.key || !a.overwritten() || b.overwritten() {
		return false
	}
	return !slices.ContainsFunc(b.Test.Steps[max(0, b.Steps-maxDepth):b.Steps], func(step evidence.Step) bool {
		if a.owner.takes(step.Term) {
			return false
		}
		return step.Term.IsOp("=") && step.Term.Arg(0).Same(b.Subject) || step.Effect && c.Subjects.Removed(step.Term.Arg(0))
	})
}

// overwritesPartOf reports whether a test newly assigns, to a field of its result, the value that both it and b expect there.
func (f *Fact) overwritesPartOf(b *Fact) bool {
	return f.Expected.Is(evidence.Map) && slices.ContainsFunc(f.Test.Steps[max(0, f.Steps-maxDepth):f.Steps], func(step evidence.Step) bool {
		field, value := step.Term.Arg(0), step.Term.Arg(1)
		return step.Term.IsOp("=") && field.Is(evidence.Member) && field.Args[0].Same(f.Subject) && !b.owner.takes(step.Term) &&
			value.Same(f.Expected.Field(field.Text)) && value.Same(b.Expected.Field(field.Text))
	})
}

// dependsOnCode reports whether a claim, as it is read, could hold or fail.
func (f *Fact) dependsOnCode() bool {
	return !f.Vacuous() && !f.Subject.Constant() && !f.Subject.Same(f.Expected)
}

// madeVacuous reports whether the change turns b into a claim that holds whatever the code does.
func madeVacuous(b, a *Fact) bool {
	if a.Vacuous() && !b.Vacuous() && a.Subject.Complete() && a.Subject.Same(b.Expected) && a.Subject == a.Expected {
		return true // the expected value stands on both sides, in the place of one that the code was to change
	}
	if a.Vacuous() && b.Subject.IsFalse() && b.Relation == evidence.Truthy && !b.Not && b.Steps == a.Steps && b.spelling() != a.spelling() {
		return true // what is false as it is read, in a test that passed, was the code's doing
	}
	if !a.Vacuous() || !b.dependsOnCode() {
		return false
	}
	sameWords := b.spelling() == a.spelling()
	if a.Subject.Constant() {
		writtenOut := a.Place.Holds(a.Subject.At) || a.Subject.At.Source == nil && verb(b.Subject) != "" && strings.Contains(a.Place.Text(), verb(b.Subject))
		// A value of the project's own type is compared by the project's code, and an empty list is there to be filled.
		toBeFilled := a.Subject.Complete() && len(a.Subject.Args) == 0 && !writtenOut
		return !a.Subject.Has(evidence.Project) && !toBeFilled && (writtenOut || sameWords || b.Check() == a.Check())
	}
	sameValue := b.Subject.Same(a.Subject) || b.Subject.Same(a.Subject.Arg(0)) || !b.Expected.Literal() && b.Expected.Same(a.Subject)
	sameCode := a.Subject.Has(evidence.Project) && (sameWords || b.Expected.Literal() && a.Subject.Is(evidence.Member) && a.Subject.Args[0].Same(b.Subject.Arg(0)) || a.Subject.Mentions(b.Subject) || b.Subject.Mentions(a.Subject))
	return (sameValue || sameCode) && !twoCalls(b, a) && !wasThere(b.owner, a)
}

// idlesForRow reports whether a row that expects a failure stays as it is, and the edited assertion asks nothing of it.
func idlesForRow(b, a *Fact) bool {
	return a.Vacuous() && b.dependsOnCode() && b.fails() && b.spelling() != a.spelling() && b.Row.Source != nil && b.Row.Text() == a.Row.Text() &&
		!slices.ContainsFunc(a.owner.all[:min(len(a.owner.all), maxRows)], func(f *Fact) bool { return f.Row == a.Row && f.counts() && !f.Vacuous() })
}

// twoCalls reports whether what reads as a comparison of a call with itself is one of two: it asks, as it did,
// that they give the same object, or they are calls of two functions with one name, or on two objects.
func twoCalls(b, a *Fact) bool {
	first, second := source(a.Subject).Arg(0), source(a.Expected).Arg(0)
	if first != nil && second != nil && first.Origin != second.Origin {
		return true
	}
	if first.Is(evidence.Member) && second.Is(evidence.Member) && first.Args[0].Tag != second.Args[0].Tag && !b.Expected.Literal() {
		return true
	}
	return b.spelling() == a.spelling() && b.Rigour == evidence.Identity && outline(b.Subject) == outline(b.Expected)
}

// wasThere reports whether a baseline test already compared a call of the same function with itself.
func wasThere(before *facts, a *Fact) bool {
	return a.Subject.Same(a.Expected) && slices.ContainsFunc(before.all[:min(len(before.all), maxRows)], func(f *Fact) bool {
		return f.Subject.Same(f.Expected) && outline(f.Subject) == outline(a.Subject) && (f.successor == nil || f.successor.key != f.key)
	})
}
