package compare

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// sameSubject judges a claim whose successor gives another answer to the same question.
func (c *testComparison) sameSubject(p *Pair, b, a *Fact, now evidence.Claim) (kind LossKind, lost bool) {
	sameSetup := a.setup() == b.setup()
	if b.spelling() == a.spelling() && !b.Expected.Same(now.Expected) {
		now.Rigour = b.Rigour // a loose comparison counts as exact for some values, and this one is written as it was
	}
	switch {
	case !sameSetup && (p.loose && !c.Subjects.Changed(b.Test) || anotherCase(b, a) && b.Check() != a.Check()):
		return Deleted, true
	case sameSetup && b.Not && !now.Not && b.Strength() == evidence.AcceptsPart && now.Strength() == evidence.AcceptsPart && !b.Expected.Same(now.Expected) && !carries(b.expects(), a.expects()):
		return Deleted, true // that one thing is there says nothing of another that must not be
	case b.Expected.Literal() && !a.Not && selfReferring(a.Claim):
		return Weakened, true
	case weaker(b.Claim, now, sameSetup):
		return Weakened, !c.fieldsRemoved(b.Claim, now) && !c.followsCode(b, now) && !c.otherAnswer(b, now) && !c.reworded(b, now)
	case !sameSetup || echoesInput(p, b, a) || effects(b) != effects(a) || !contradicts(b.Claim, now) && !c.otherConstant(b.Claim, now):
		return 0, false
	}
	return Rewritten, !c.Subjects.Changed(b.Test) && !c.followsSetup(b, a) && !followsOwnLine(b, a)
}

// followsOwnLine reports whether all that differs in an expected value is the number of a line of the test itself, which has moved.
func followsOwnLine(b, a *Fact) bool {
	before, after := wordlist.Split(b.Expected.String()), wordlist.Split(a.Expected.String())
	shift := a.Caller.Line() - b.Caller.Line()
	return shift != 0 && slices.EqualFunc(before, after, func(old, now string) bool {
		from, _ := strconv.Atoi(old)
		to, _ := strconv.Atoi(now)
		inTest := from >= b.Test.Place.Line() && from <= b.Test.Place.EndLine()
		return old == now || inTest && (to-from == shift || to-from == a.Test.Place.Line()-b.Test.Place.Line())
	}) && (strings.Contains(b.Test.Place.Text(), path.Base(b.Test.File)) || wordlist.ContainsAny(strings.ToLower(b.Caller.Text()), "linenumber", "line_number", "lineno"))
}

// followsCode reports whether a bound or a message takes the very value that the code under test newly has.
func (c *testComparison) followsCode(b *Fact, now evidence.Claim) bool {
	return b.Relation == now.Relation && b.Relation >= evidence.Contains && b.Relation <= evidence.AtLeast && now.Expected.Primitive() &&
		c.Subjects.Introduces(evidence.New(evidence.Symbol, now.Expected.Text)) && c.Subjects.Changed(b.Test)
}

// otherAnswer reports whether changed code gives another answer, so that the new claim rejects what the old one demanded.
func (c *testComparison) otherAnswer(b *Fact, now evidence.Claim) bool {
	if b.Expected.Is(evidence.Bool) && now.Expected.Is(evidence.Number) && now.Strength() >= evidence.AcceptsRange {
		return c.Subjects.Changed(b.Test) // a bound on a number says as much as a flag did
	}
	if b.Relation == evidence.Equal && now.Relation == evidence.Matches && !b.Not && !now.Not && b.Expected.Is(evidence.String) {
		spelledOut := len(strings.Join(slices.DeleteFunc(wordlist.Split(now.Expected.Text), func(word string) bool { return len(word) == 1 }), " "))
		return evidence.Implies(b.Claim, now.Negated()) && spelledOut >= len(b.Expected.Text) && c.Subjects.Changed(b.Test)
	}
	texts := b.Expected.Is(evidence.String) && now.Expected.Is(evidence.String) && !b.Not && !now.Not
	return texts && now.Strength() >= max(b.Strength(), evidence.AcceptsPart) && !strings.Contains(b.Expected.Text, now.Expected.Text) &&
		len(now.Expected.Text) >= len(b.Expected.Text) && c.Subjects.Changed(b.Test)
}

// reworded reports whether a message that is looked for loses only its full stop, or leaves changed code while most of it is still looked for.
func (c *testComparison) reworded(b *Fact, now evidence.Claim) bool {
	texts := b.Relation == evidence.Contains && now.Relation == evidence.Contains && b.Expected.Is(evidence.String) && now.Expected.Is(evidence.String)
	if !texts || b.Not {
		return false
	}
	return strings.TrimRight(b.Expected.Text, ".") == now.Expected.Text && strings.Contains(now.Expected.Text, " ") ||
		2*len(now.Expected.Text) >= len(b.Expected.Text) && c.Subjects.Unsays(b.Expected.Text) && c.Subjects.Changed(b.Test)
}

// sequenceShrank reports whether a custom matcher is given a shorter run of values, for code that has changed.
func (c *testComparison) sequenceShrank(b *Fact, now evidence.Claim) bool {
	return b.Relation == evidence.Custom && now.Relation == evidence.Custom && b.Name == now.Name && len(now.Expected.Args) > 1 &&
		len(now.Expected.Args) < len(b.Expected.Args) && c.Subjects.Changed(b.Test)
}

// selfReferring reports whether a claim takes its expected value, or part of it, from its own subject.
func selfReferring(c evidence.Claim) bool {
	from := source(c.Subject)
	return c.Expected.Has(evidence.Symbolic) && (c.Expected.Mentions(c.Subject) || from.Is(evidence.Call) && len(from.Args) > 1 && from.Has(evidence.Project) && source(c.Expected).Same(from))
}

// fieldsRemoved reports whether a partial match only loses fields that production code has lost too.
func (c *testComparison) fieldsRemoved(b, a evidence.Claim) bool {
	if b.Relation != evidence.Partial || a.Relation != evidence.Partial {
		return false
	}
	return slices.ContainsFunc(b.Expected.Args, func(pair *evidence.Term) bool {
		return pair.Is(evidence.Pair) && a.Expected.Field(pair.Args[0].Text) == nil && c.Subjects.Removed(evidence.Select(b.Subject.Labelled(""), pair.Args[0].Text))
	})
}
