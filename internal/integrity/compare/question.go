package compare

import (
	"math"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// otherSubject judges a claim whose successor is as strong, and about something else.
func (c *testComparison) otherSubject(p *Pair, b, a *Fact) (kind LossKind, lost bool) {
	sameCheck := b.Check() == a.Check()
	swaps, onlyInputs := substitutions(b.Subject, a.Subject)
	otherRow := b.Row.Source != nil && a.Row.Source != nil && b.Part != a.Part
	switch {
	case c.movesWithLimit(b, a):
		return 0, false
	case !sameCheck && b.Row.Source == nil && (!onlyInputs || !follows(b.Expected, a.Expected, swaps)) && c.easierCase(b, a):
		return Deleted, true
	case anotherCase(b, a) && (!sameCheck && !follows(b.Expected, a.Expected, swaps) || c.aboutNovelty(b, a) || c.asksOtherwise(b, a)):
		return Deleted, true
	case !onlyInputs:
		otherFunction := verb(b.Subject) != verb(a.Subject) && !c.Subjects.Introduces(evidence.New(evidence.Symbol, verb(a.Subject)))
		if !p.loose {
			return Deleted, !sameCheck && c.leavesOutFunction(b, a) && b.sharedInputs(a) < len(a.inputTexts())
		}
		return Deleted, (!sameCheck || otherFunction) && !c.Subjects.Changed(b.Test)
	case slices.ContainsFunc(swaps, loosensQuery):
		return Weakened, true
	case sameCheck && b.Relation == evidence.Truthy && lookedUp(b.Subject) && !p.loose && a.setup() == b.setup():
		// The text that is looked for is the expectation.
		return Rewritten, b.Subject.Is(evidence.Call) && effects(b) == effects(a) && !c.Subjects.Changed(b.Test)
	case follows(b.Expected, a.Expected, swaps) && !sameCheck:
		return 0, false // a sample value is renamed throughout
	case !p.loose && b.Row.Source != nil && a.Row.Source != nil && sameRow(b, a) && c.Subjects.Changed(b.Test):
		return 0, false // the row stays, and the test's body follows the code
	case p.loose, otherRow && !sameCheck:
		return Deleted, true
	case b.Row.Source == nil && a.Row.Source != nil: // it is not among the rows that it was merged with
		return Deleted, true
	case sameCheck && (b.Row.Source == nil || sameRow(b, a)):
		return 0, false
	case b.Row.Source != nil: // the row is traded for another, unless its input follows the code
		return Deleted, !c.Subjects.Changed(b.Test) || !slices.ContainsFunc(swaps, func(s swap) bool {
			return (!s.to.Primitive() || s.rewords() && searches(b.Subject)) && sameCheck || c.Subjects.Introduces(s.to) && (sameCheck || c.Subjects.Removed(s.from))
		})
	}
	return 0, false
}

// movesWithLimit reports whether a puts b's question to an input that follows a limit of changed code.
func (c *testComparison) movesWithLimit(b, a *Fact) bool {
	swaps, onlyInputs := substitutions(b.Subject, a.Subject)
	return onlyInputs && slices.ContainsFunc(swaps, c.followsLimit) && c.Subjects.Changed(b.Test)
}

// followsLimit reports whether an input moves to a number that the change brings into the code, or next to one.
func (c *testComparison) followsLimit(s swap) bool {
	to, isNumber := s.to.Float()
	return isNumber && s.from.Is(evidence.Number) && slices.ContainsFunc([]float64{to, to - 1, to + 1}, func(limit float64) bool {
		return math.Abs(limit) > 1 && c.Subjects.Introduces(evidence.New(evidence.Symbol, evidence.Num(limit).Text))
	})
}

// leavesOutFunction reports whether a does not call the function that b was about, though that is still there.
func (c *testComparison) leavesOutFunction(b, a *Fact) bool {
	function := verb(b.Subject)
	return function != "" && !slices.Contains(a.names(), function) && !c.Subjects.Undeclared(function)
}

// asksOtherwise reports whether a leaves out b's function, or gets the same answer without one of its inputs.
func (c *testComparison) asksOtherwise(b, a *Fact) bool {
	otherInput := b.sharedInputs(a) < max(1, len(b.inputTexts())) || otherInputs(b.Subject, a.Subject)
	return c.leavesOutFunction(b, a) || b.Check() == a.Check() && otherInput
}

// anotherCase reports whether two facts are made under different titles, so that a new input or set-up may be a new case.
func anotherCase(b, a *Fact) bool {
	return titleLikeness(b.owner, a.owner) < sameTitles || b.Row.Source == nil && a.Row.Source == nil && b.Part != a.Part
}

// sameRow reports whether two facts come from rows that are written alike.
func sameRow(b, a *Fact) bool {
	return b.rowSpelling() == a.rowSpelling()
}
