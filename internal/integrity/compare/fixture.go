package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// followsSetup reports whether a new expected value comes with an edit to what the test gives the code, or to what it calls a thing.
func (c *testComparison) followsSetup(b, a *Fact) bool {
	sameClass := b.Expected.Is(evidence.Code) && a.Expected.Is(evidence.Code) && b.spelling() == a.spelling() && sameRow(b, a) && sameName(b.Expected, a.Expected)
	return sameClass || c.constantRenamed(b, a) || fedOtherwise(b, a) || fakeAnswersOtherwise(b, a)
}

// sameName reports whether two classes of the tests are declared by one name.
func sameName(was, now *evidence.Term) bool {
	name := func(class *evidence.Term) string {
		text := class.At.Text()
		return evidence.Squeeze(text[:max(0, strings.IndexAny(text, "(:{"))])
	}
	return name(was) == name(now)
}

// constantRenamed reports whether production code loses the name that was expected, and gains the one that is.
func (c *testComparison) constantRenamed(b, a *Fact) bool {
	was, now := constantOf(b.Expected), constantOf(a.Expected)
	return was != nil && now != nil && was.Text != now.Text && c.Subjects.Undeclared(was.Text) && c.Subjects.Declares(now.Text)
}

// fedOtherwise reports whether a step that is given the object which the subject reads is taken with other values.
// A step whose own result is checked, as that of a call for an error is, is no part of a fact's set-up.
func fedOtherwise(b, a *Fact) bool {
	objects := slices.DeleteFunc(ancestors(a.Subject), func(t *evidence.Term) bool { return !t.Is(evidence.Call) })
	feeding := func(f *Fact, other *facts) []evidence.Step {
		return slices.DeleteFunc(slices.Clone(f.Test.Steps[max(0, f.Steps-maxSetup):f.Steps]), func(step evidence.Step) bool {
			feeds := step.Term.Has(evidence.Project) && !step.Reads && !f.Expected.Mentions(step.Term)
			return !feeds || other.takes(step.Term) || !slices.ContainsFunc(objects, step.Term.Mentions)
		})
	}
	arrived := feeding(a, b.owner)
	return !b.Subject.Has(evidence.Project) && slices.ContainsFunc(feeding(b, a.owner), func(gone evidence.Step) bool {
		return slices.ContainsFunc(arrived, func(step evidence.Step) bool { return otherInputs(gone.Term, step.Term) })
	})
}

// fakeAnswersOtherwise reports whether a function of the test's file returns the new expected text where it returned the old.
func fakeAnswersOtherwise(b, a *Fact) bool {
	if !b.Expected.Is(evidence.String) || !a.Expected.Is(evidence.String) || b.Test.Place.Source == nil || a.Test.Place.Source == nil {
		return false
	}
	was, now := b.Expected, a.Expected
	return returns(b, was) > returns(a, was) && returns(a, now) > returns(b, now)
}

// returns counts the lines of a fact's file that return a text, other than the one which gives the fact its expected value.
func returns(f *Fact, text *evidence.Term) (n int) {
	own := f.Expected.At.WholeLines().Text()
	for line := range strings.Lines(f.Test.Place.Source.Text) {
		quoted := strings.Contains(line, `"`+text.Text+`"`) || strings.Contains(line, "'"+text.Text+"'")
		if quoted && strings.HasPrefix(strings.TrimSpace(line), "return ") && !strings.Contains(own, strings.TrimSpace(line)) {
			n++
		}
	}
	return n
}
