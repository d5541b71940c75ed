package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// newMode reports whether a guard sets apart a case that changed code treats otherwise, and the test checks the same result there.
func (c *testComparison) newMode(b, a *Fact, guard evidence.Guard) bool {
	checked := a.checkedOtherwise(a.Subject, guard.Condition, min(a.Strength(), evidence.AcceptsPart))
	// A test that asks the result itself which way to go accepts both. Else the whole of it may be pinned in place of a part.
	if !checked && !asksResult(guard.Condition, a) {
		checked = slices.ContainsFunc(ancestors(a.Subject), func(whole *evidence.Term) bool {
			return a.checkedOtherwise(whole, guard.Condition, evidence.AcceptsOne)
		})
	}
	return checked && c.Subjects.Changed(b.Test)
}

// otherArm returns some of the checks that a test makes where a guard of a fails.
func otherArm(a *Fact, guard evidence.Guard) []*Fact {
	denies := func(g evidence.Guard) bool {
		return g.Place == guard.Place && g.Condition.Denies(guard.Condition)
	}
	return slices.DeleteFunc(slices.Clone(a.owner.all[:min(len(a.owner.all), maxRows)]), func(other *Fact) bool {
		return !other.counts() || other.Vacuous() && !a.Vacuous() || !slices.ContainsFunc(other.Guards, denies)
	})
}

// newArm reports whether a guard only sets apart a new case, with a check of its own: one more
// among the many that b was one of, one that a new parameter of the test chooses, or one that looks elsewhere for the same answer.
func newArm(b, a *Fact, guard evidence.Guard) bool {
	newCase := len(b.hurdles()) > 1 || asksNewParameter(guard.Condition, b.Test, a.Test)
	telling := a.Expected.Is(evidence.String) || a.Expected.Complete() && len(a.Expected.Args) > 0
	return slices.ContainsFunc(otherArm(a, guard), func(other *Fact) bool {
		sameAnswer := telling && other.Expected.Same(a.Expected) && other.Not == a.Not
		return newCase || sameAnswer && other.Subject.Has(evidence.Project) && other.Strength() >= a.Strength()
	})
}

// asksNewParameter reports whether all that a condition names is parameters which a test has gained.
func asksNewParameter(condition *evidence.Term, before, after *evidence.Test) bool {
	named := func(t *evidence.Term) bool {
		return t.Is(evidence.Symbol) || t.Is(evidence.Module) || t.Is(evidence.Call)
	}
	gained := func(t *evidence.Term) bool {
		return t.Is(evidence.Symbol) && slices.Contains(after.Parameters, t.Text) && !slices.Contains(before.Parameters, t.Text)
	}
	return count(condition, gained) > 0 && count(condition, gained) == count(condition, named)
}

// maySplit reports whether a guard may well split a test into two cases, each with a real check: as close a one
// of changed code, or any one for new rows. A test that asks the machine may only ever go one way.
func (c *testComparison) maySplit(b, a *Fact, guard evidence.Guard) bool {
	if asksMachine(guard.Condition) {
		return false
	}
	arm := slices.DeleteFunc(otherArm(a, guard), func(other *Fact) bool { return !other.novel })
	if len(arm) > 0 && !guard.Condition.Has(evidence.Project) && asksNewRow(b, a, guard) {
		return true
	}
	asClose := func(other *Fact) bool {
		aboutCode := other.Subject.Has(evidence.Project) || source(other.Subject).Same(source(a.Subject))
		return aboutCode && (b.scaffolding() || other.Strength() >= b.Strength() && !other.scaffolding())
	}
	return slices.ContainsFunc(arm, asClose) && c.Subjects.AltersBehavior()
}

// asksNewRow reports whether a guard goes by the row, and is put to one that b's test did not have.
func asksNewRow(b, a *Fact, guard evidence.Guard) bool {
	ofAnotherValue := func(g evidence.Guard) bool { return g.Place == guard.Place && !g.Condition.Same(guard.Condition) }
	return slices.ContainsFunc(a.owner.all[:min(len(a.owner.all), maxRows)], func(f *Fact) bool {
		return f.Place == a.Place && f.Row != a.Row && !b.owner.hasCase(f) && slices.ContainsFunc(f.Guards, ofAnotherValue)
	})
}

// asksResult reports whether a condition looks at what a fact is about, or at what that comes from.
func asksResult(condition *evidence.Term, f *Fact) bool {
	return condition.Mentions(source(f.Subject)) || slices.ContainsFunc(ancestors(f.Subject), condition.Mentions)
}
