package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// listShrank reports whether b is about an element past the end of a list, whose new length the test checks.
func (c *testComparison) listShrank(p *Pair, b *Fact) bool {
	return slices.ContainsFunc(append(ancestors(b.Subject), b.Subject), func(element *evidence.Term) bool {
		absent := evidence.Claim{Subject: element, Expected: evidence.Void()}
		return p.after.live().pastTheEnd(absent) != nil && p.before.live().pastTheEnd(absent) == nil
	}) && c.Subjects.Changed(b.Test)
}

// callerRemoved reports whether b reads a variable of the test, and the change removes a function that the test gave a callback to.
func (c *testComparison) callerRemoved(p *Pair, b *Fact) bool {
	return b.Subject.Literal() && slices.ContainsFunc(b.Test.Steps[max(0, b.Steps-maxAbout):b.Steps], func(step evidence.Step) bool {
		return !step.Hook && step.Term.Is(evidence.Call) && step.Term.Args[len(step.Term.Args)-1].Is(evidence.Code) &&
			!p.after.takes(step.Term) && c.Subjects.Removed(step.Term.Args[0])
	})
}

// warningWithdrawn reports whether b expects a warning that the code under test stops giving.
func (c *testComparison) warningWithdrawn(b *Fact) bool {
	aboutWarning := b.Name == "warns" || count(b.Subject, func(t *evidence.Term) bool {
		return t.IsOp("warning") || t.Is(evidence.Symbol) && strings.HasSuffix(t.Text, "Warning")
	}) > 0
	return aboutWarning && !b.Not && c.Subjects.WarnsLess() && c.Subjects.Changed(b.Test)
}
