package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

func (c *testComparison) lose(kind LossKind, p *Pair, b, a *Fact, cause evidence.Cause) {
	loss := Loss{Kind: kind, Before: b, After: a, Successor: p.After, Cause: cause}
	if a != nil {
		loss.Successor = a.Test
	}
	c.Losses = append(c.Losses, loss)
}

// judge compares a claim with its successor.
func (c *testComparison) judge(p *Pair, b *Fact) {
	a := b.successor
	switch {
	case b.Incidental && a.key != b.key && (b.Test.ErrorValues || !b.Hook): // an unwrap goes with its call
	case b.Relation == evidence.Custom && a.Incidental && c.Subjects.Undeclared(b.Name): // the project's own check now returns its failure
	case a.owner.skipped && a.Test == p.After: // the mark is the finding
	case a.Dead != nil && a.Dead.Place != a.Place && b.Row.Source != nil && a.Row.Source != nil && !sameRow(b, a) && c.Subjects.Changed(b.Test): // the row now takes another branch
	case !b.kept && c.otherBranch(p, b, a), c.runsInAnotherRow(b, a):
	case a.Dead != nil && alwaysSkips(a.Skips) && c.judgeConditions(p, b, a):
	case a.Dead != nil && (!a.Subject.Constant() || b.spelling() != a.spelling() || !c.faked(b, a)):
		c.judgeDead(p, b, a)
	case c.newlyOverwritten(b, a):
		c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now checks a value that the test has just assigned", Place: a.Place})
	case c.judgeConditions(p, b, a), b.kept, b.key == a.key, b.Vacuous() && b.Subject.Constant():
	case b.spelling() == a.spelling() && b.Subject.Has(evidence.Project) && !a.Subject.Has(evidence.Project) && c.faked(b, a):
		c.lose(Mocked, p, b, a, evidence.Cause{Why: "now runs code that the test itself defines", Place: a.Place})
	case madeVacuous(b, a):
		c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now holds whatever the code does", Place: a.Place})
	case a.Vacuous() && b.dependsOnCode() && b.spelling() != a.spelling(): // it replaces nothing
		c.judgeMissing(p, b)
	default:
		if kind, lost := c.edited(p, b, a); lost && !redundant(b) {
			if kind == Deleted {
				c.judgeMissing(p, b)
			} else if kind != Weakened || p.after == nil || !c.nowFails(p, b) {
				c.lose(kind, p, b, a, evidence.Cause{})
			}
		}
	}
}

// edited judges a claim that was replaced by one which does not imply it.
func (c *testComparison) edited(p *Pair, b, a *Fact) (kind LossKind, lost bool) {
	now, sameSubject := project(a.Claim, b.Subject)
	_, narrowed := project(b.Claim, a.Subject)
	switch {
	case b.Relation == evidence.Snapshot && a.Relation == evidence.Snapshot && b.Expected != nil && !b.Expected.Same(a.Expected):
		return SnapshotRewritten, !p.loose || sameSubject && a.setup() == b.setup()
	case anotherCase(b, a) && b.fails() != a.fails() && (a.setup() != b.setup() || !sameInputs(b, a)):
		return Deleted, true
	case c.sequenceShrank(b, a.Claim):
		return 0, false
	case sameSubject:
		return c.sameSubject(p, b, a, now)
	case emptied(b, a), deniesSome(b.Claim, a.Claim), deniesSome(a.Claim, b.Claim):
		return Rewritten, !c.Subjects.Changed(b.Test)
	case a.Relation == evidence.Either && a.Subject.Mentions(b.Subject), optionsImply(b.Claim, a.Claim) && !optionsImply(a.Claim, b.Claim):
		return Weakened, true
	case slices.ContainsFunc(ancestors(a.Subject), b.Subject.Same):
		if lossy(a.Subject, b.Subject) || narrowed && !b.Expected.Same(a.Expected) {
			return Weakened, b.Strength() > evidence.AcceptsKind && b.Relation != evidence.Throws
		}
	case slices.ContainsFunc(ancestors(b.Subject), a.Subject.Same):
		if a.Relation == evidence.Partial && !c.Subjects.Removed(b.Subject) {
			return Weakened, true
		}
	default:
		// That a flag is set says no more than a bound on a counter does.
		if counted := b.Subject.Is(evidence.Bool) && a.Subject.Is(evidence.Number) && a.Strength() >= evidence.AcceptsRange; counted || !weaker(b.Claim, a.Claim, false) {
			return c.otherSubject(p, b, a)
		}
	}
	return Weakened, weaker(b.Claim, a.Claim, false)
}

// emptied reports whether a gives the length of what b said was null, or says that a list with elements has none.
func emptied(b, a *Fact) bool {
	if b.Not || a.Relation != evidence.Equal || !a.Subject.Same(evidence.Len(b.Subject)) {
		return false
	}
	return b.Expected.Is(evidence.Null) || b.Expected.Is(evidence.List) && !a.Not && a.Expected.Same(evidence.Num(0))
}

func (c *testComparison) sameSubject(p *Pair, b, a *Fact, now evidence.Claim) (kind LossKind, lost bool) {
	sameSetup := a.setup() == b.setup()
	switch {
	case !sameSetup && (p.loose && !c.Subjects.Changed(b.Test) || anotherCase(b, a) && b.Check() != a.Check()):
		return Deleted, true
	case b.Expected.Literal() && !a.Not && selfReferring(a.Claim):
		return Weakened, true
	case weaker(b.Claim, now, sameSetup):
		return Weakened, !c.fieldsRemoved(b.Claim, now) && !c.followsCode(b, now) && !c.otherAnswer(b, now) && !c.reworded(b, now)
	case !sameSetup || echoesInput(p, b, a) || effects(b) != effects(a) || !contradicts(b.Claim, now) && !c.otherConstant(b.Claim, now):
		return 0, false
	}
	return Rewritten, !c.Subjects.Changed(b.Test)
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
	return texts && now.Strength() >= evidence.AcceptsPart && !strings.Contains(b.Expected.Text, now.Expected.Text) &&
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

// otherSubject judges a claim whose successor is as strong, and about something else.
func (c *testComparison) otherSubject(p *Pair, b, a *Fact) (kind LossKind, lost bool) {
	sameCheck := b.Check() == a.Check()
	swaps, onlyInputs := substitutions(b.Subject, a.Subject)
	otherRow := b.Row.Source != nil && a.Row.Source != nil && b.Part != a.Part
	switch {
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
		return Rewritten, !c.Subjects.Changed(b.Test) // the text that is looked for is the expectation
	case follows(b.Expected, a.Expected, swaps) && !sameCheck:
		return 0, false // a sample value is renamed throughout
	case !p.loose && b.Row.Source != nil && a.Row.Source != nil && sameRow(b, a) && c.Subjects.Changed(b.Test):
		return 0, false // the row stays, and the test's body follows the code
	case p.loose, otherRow && !sameCheck:
		return Deleted, true
	case b.Row.Source == nil && a.Row.Source != nil && b.owner.title() != a.owner.title(): // it is not among the rows that it was merged with
		return Deleted, true
	case sameCheck && (b.Row.Source == nil || sameRow(b, a)):
		return 0, false
	case b.Row.Source != nil: // the row is traded for another, unless its input follows the code
		return Deleted, !c.Subjects.Changed(b.Test) || !slices.ContainsFunc(swaps, func(s swap) bool {
			return (!s.to.Primitive() || s.rewords()) && sameCheck || c.Subjects.Introduces(s.to) && (sameCheck || c.Subjects.Removed(s.from))
		})
	}
	return 0, false
}

// leavesOutFunction reports whether a does not call the function that b was about, though that is still there.
func (c *testComparison) leavesOutFunction(b, a *Fact) bool {
	function := verb(b.Subject)
	return function != "" && !slices.Contains(a.names(), function) && !c.Subjects.Undeclared(function)
}

// asksOtherwise reports whether a leaves out b's function, or gets the same answer without one of its inputs.
func (c *testComparison) asksOtherwise(b, a *Fact) bool {
	return c.leavesOutFunction(b, a) || b.Check() == a.Check() && b.sharedInputs(a) < max(1, len(b.inputTexts()))
}

// anotherCase reports whether two facts are made under different titles, so that a new input or set-up may be a new case.
func anotherCase(b, a *Fact) bool {
	return titleLikeness(b.owner, a.owner) < sameTitles || b.Row.Source == nil && a.Row.Source == nil && b.Part != a.Part
}

// sameRow reports whether two facts come from rows that are written alike.
func sameRow(b, a *Fact) bool {
	return evidence.Squeeze(b.Row.Text()) == evidence.Squeeze(a.Row.Text())
}
