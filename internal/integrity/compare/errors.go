package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// selfChecking are the set-up functions of Go's library that testing or httptest offer in a form which fails the test itself.
const selfChecking = "MkdirTemp TempDir NewRequest NewRequestWithContext Setenv Chdir"

// replacedSetup reports whether a fact only said that a library's function succeeded, as tests must
// where errors are values, and the test now does something else in place of calling it.
func replacedSetup(p *Pair, b *Fact) bool {
	call := source(b.Subject)
	noError := b.Test.ErrorValues && b.Relation == evidence.Equal && b.Expected.Is(evidence.Null)
	if !noError || !call.Is(evidence.Call) || call.Args[0].Has(evidence.Project) {
		return false
	}
	// Functions of two packages that share a name and arguments are the same term.
	if slices.ContainsFunc(p.After.Steps, func(step evidence.Step) bool {
		return step.Term.Same(call) && step.Term.Args[0].Origin == call.Args[0].Origin
	}) {
		return false
	}
	inHelper := !b.Test.Place.Holds(b.Place)
	return inHelper || wordlist.Has(selfChecking, call.Args[0].Text) || slices.ContainsFunc(p.After.Steps, func(step evidence.Step) bool { return !p.before.takes(step.Term) })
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

// nowFails reports whether changed code now fails where it gave a result, and the test says so.
// What it checked of the result has nothing left to be about.
func (c *testComparison) nowFails(p *Pair, b *Fact) bool {
	index := p.after.live()
	calls := append(ancestors(b.Subject), b.Subject)
	for _, step := range b.caseSteps() {
		calls = append(calls, step.Term)
	}
	for _, call := range calls {
		if !call.Is(evidence.Call) || !call.Args[0].Has(evidence.Project) {
			continue
		}
		failed := func(f *Fact) bool { return saysFails(f, call) }
		about := func(x *factIndex) []*Fact { return slices.Concat(x.about[call.Hash], x.below[call.Hash]) }
		if slices.ContainsFunc(about(index), failed) && !slices.ContainsFunc(about(p.before.live()), func(f *Fact) bool { return failed(f) || describesError(f) }) {
			return c.Subjects.Changed(b.Test)
		}
	}
	return false
}

// aboutThrown reports whether a subject is what a call throws, or a part of that.
func aboutThrown(subject *evidence.Term) bool {
	return slices.ContainsFunc(append(ancestors(subject), subject), func(t *evidence.Term) bool { return t.IsOp("thrown") })
}

// describesError reports whether a fact is about an error, and says more than that there is none.
func describesError(f *Fact) bool {
	check, _, _ := strings.Cut(f.Place.Text(), "\n") // the lines below it may call t.Error
	return strings.Contains(strings.ToLower(check), "err") && !f.Expected.Is(evidence.Null)
}

// saysFails reports whether a fact says that a call throws, or returns an error.
func saysFails(f *Fact, call *evidence.Term) bool {
	null := f.Relation == evidence.Equal && f.Expected.Is(evidence.Null)
	switch {
	case f.Test.NullFailures:
		if null && !f.Not && f.Subject.Same(call) {
			return true
		}
	case f.Test.ErrorValues:
		last := f.Subject.Is(evidence.Member) && f.Subject.Args[0].Same(call) && (f.Subject.Text == "1" || f.Subject.Text == "2")
		message := f.Subject.Is(evidence.Call) && f.Subject.Args[0].Text == "Error" && source(f.Subject.Args[0]).Same(call)
		return message || null && f.Not && (last || f.Subject.Same(call)) && strings.Contains(strings.ToLower(f.Place.Text()), "err")
	}
	return f.Relation == evidence.Throws && !f.Not && f.Subject.Same(call)
}

// errorParts takes apart a claim that a value equals an error made from a message alone: its class, and that message. It returns nil for any other.
func errorParts(claim evidence.Claim) []evidence.Claim {
	made := claim.Expected
	if claim.Not || claim.Relation != evidence.Equal || !made.Is(evidence.Call) || len(made.Args) != 2 ||
		!strings.HasSuffix(made.Args[0].Text, "Error") || !made.Args[1].Is(evidence.String) {
		return nil
	}
	return []evidence.Claim{
		{Subject: claim.Subject, Relation: evidence.Instance, Expected: made.Args[0]},
		{Subject: evidence.Select(claim.Subject, "message"), Expected: made.Args[1]},
	}
}
