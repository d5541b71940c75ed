package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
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
	case idlesForRow(b, a):
		c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now asks nothing of a row that expects a failure", Place: a.Place})
	case a.Dead != nil && a.Dead.Place != a.Place && b.Row.Source != nil && a.Row.Source != nil && !sameRow(b, a) && a.owner.checksRow(a.Row) && c.Subjects.Changed(b.Test): // the row now takes another branch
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
	case c.sequenceShrank(b, a.Claim), gainsError(b, a):
		return 0, false
	case sameSubject:
		return c.sameSubject(p, b, a, now)
	case emptied(b, a), deniesSome(b.Claim, a.Claim), deniesSome(a.Claim, b.Claim):
		return Rewritten, !c.Subjects.Changed(b.Test)
	case passesWhenEmpty(b, a), a.Relation == evidence.Either && a.Subject.Mentions(b.Subject), optionsImply(b.Claim, a.Claim) && !optionsImply(a.Claim, b.Claim):
		return Weakened, true
	case slices.ContainsFunc(ancestors(a.Subject), b.Subject.Same):
		if lossy(a.Subject, b.Subject) && b.Relation != evidence.Custom || narrowed && !b.Expected.Same(a.Expected) {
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

// passesWhenEmpty reports whether a list that was written out is now checked element by element, and nothing says how many it has.
func passesWhenEmpty(b, a *Fact) bool {
	listed := b.Relation == evidence.Equal && !b.Not && b.Expected.Is(evidence.List) && len(b.Expected.Args) > 0
	return listed && a.Subject.IsOp("each") && a.Subject.Args[0].Same(b.Subject) && a.owner.live().about[evidence.Len(b.Subject).Hash] == nil
}

// gainsError reports whether a is only the check of an error that b's call now returns too, and b is made of the first result.
func gainsError(b, a *Fact) bool {
	first := b.Claim
	first.Subject = evidence.Select(b.Subject, "0")
	return b.Test.ErrorValues && b.Subject.Is(evidence.Call) && a.scaffolding() && a.owner.live().exact[first.Key()] != nil
}
