package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// replacedSetup reports whether a fact only said that a library's function succeeded, as tests must
// where errors are values, and the test now does something else in place of calling it.
func replacedSetup(p *Pair, b *Fact) bool {
	call := source(b.Subject)
	return b.Test.ErrorValues && b.Relation == evidence.Equal && b.Expected.Is(evidence.Null) &&
		call.Is(evidence.Call) && !call.Args[0].Has(evidence.Project) && !p.after.takes(call) &&
		slices.ContainsFunc(p.After.Steps, func(step evidence.Step) bool { return !p.before.takes(step.Term) })
}

// noLongerThrows reports whether code that threw has changed, and the test now checks the error that it returns.
func (c *testComparison) noLongerThrows(p *Pair, b *Fact) bool {
	if b.Relation != evidence.Throws || b.Not {
		return false
	}
	index := p.after.live()
	return slices.ContainsFunc(slices.Concat(index.about[b.Subject.Hash], index.below[b.Subject.Hash]), func(a *Fact) bool {
		return a.Relation == evidence.Equal && a.Not && a.Expected.Is(evidence.Null) && a.Test.ErrorValues
	}) && c.Subjects.Changed(b.Test)
}
