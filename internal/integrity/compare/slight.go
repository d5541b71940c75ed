package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Some losses are unsure whatever else the change does to its tests: the claim said little, or the code shows why it went.

// slight reports whether a deleted claim is one of those.
func (c *testComparison) slight(s *shortfall, p *Pair, b *Fact) bool {
	return guardsHelper(s, b) || outOfSight(p, b) || repeats(b) || stoodTwice(b) && !c.Subjects.Changed(b.Test) || extendsRow(b) && c.Subjects.Changed(b.Test) || c.respellsRow(b)
}

// respellsRow reports whether a row keeps most of its words and its answer, for code that stays as it is.
func (c *testComparison) respellsRow(b *Fact) bool {
	a := b.successor
	return a != nil && b.Row.Source != nil && b.Check() == a.Check() && keepsMost(b.Row.Text(), a.Row) && !c.Subjects.AltersBehavior()
}

// checkWords are in the names of the helpers that a test calls for their checks.
const checkWords = "assert assertion expect want check verify test must should require ensure validate then equal eq same compare match is has"

// guardsHelper reports whether b is a check that a helper makes on its own way, in a test whose point is kept.
func guardsHelper(s *shortfall, b *Fact) bool {
	if b.Test.Place.Holds(b.Place) || b.Hook || b.Row.Holds(b.Place) || s.kept+s.adapted == 0 {
		return false
	}
	return !slices.ContainsFunc(stemsOf(b.helper()), func(word string) bool { return wordlist.Has(checkWords, word) }) && !isOutcome(b)
}

// outOfSight reports whether the test still calls the helper that made a claim, which is no longer seen into.
func outOfSight(p *Pair, b *Fact) bool {
	name := b.helper()
	return p.After != nil && !b.Test.Place.Holds(b.Place) && p.before.callsOf(name) == 0 && p.after.callsOf(name) > 0
}

// helper returns the name of the first function that a fact's statement calls.
func (f *Fact) helper() string {
	head, _, _ := strings.Cut(f.Caller.Text(), "(")
	return head[strings.LastIndexAny(head, " .:=")+1:]
}

// isOutcome reports whether a fact holds production code to a value that is written out.
func isOutcome(b *Fact) bool {
	return (b.Subject.Has(evidence.Project) || b.inCallback()) && b.Expected.Literal() && !b.scaffolding()
}

// repeats reports whether one statement made a claim several times, as a loop or a fixture has it do, and still makes it.
func repeats(b *Fact) bool {
	return !b.Subject.Literal() && slices.ContainsFunc(b.owner.live().about[b.Subject.Hash], func(other *Fact) bool {
		sameStatement := other.Place == b.Place && other.Caller == b.Caller && sameRow(b, other)
		return sameStatement && other.key == b.key && other.successor != nil && other.successor.key == b.key
	})
}

// stoodTwice reports whether a claim that stays is made by a copy of b's row, or of b's statement right next to it.
func stoodTwice(b *Fact) bool {
	own := b.statement()
	return slices.ContainsFunc(b.owner.live().about[b.Subject.Hash], func(other *Fact) bool {
		twin := other.statement()
		if twin == own || twin.Source != own.Source || other.key != b.key || other.successor == nil || other.successor.key != b.key {
			return false
		}
		from, to := min(own.End, twin.End), max(own.Start, twin.Start)
		adjacent := from <= to && strings.Trim(own.Source.Text[from:to], "; \t\r\n") == ""
		return (adjacent || b.Row.Source != nil) && evidence.Squeeze(twin.Text()) == evidence.Squeeze(own.Text())
	})
}

// notUnderstood reports whether b was a check that is not known, and a has all its operands. Nothing shows that a accepts more, then.
func notUnderstood(b, a *Fact) bool {
	return b.Relation == evidence.Custom && a.Relation != evidence.Custom && wordlist.Spells(b.Place.Text(), b.Name) && edited(b.Place.Text(), a.Place.Text()).churn().lost <= 1
}

// keepsCheck reports whether the assertion of a also makes b's check of a value that comes from b's subject.
func keepsCheck(b, a *Fact) bool {
	return slices.ContainsFunc(a.siblings, func(other *Fact) bool {
		return other != a && other.novel && other.Check() == b.Check() && other.Subject.Mentions(b.Subject)
	})
}

// onlyPrepares reports whether a, which is weaker than b, leads up to a new and exact claim about the same result.
func onlyPrepares(r *rework, b, a *Fact) bool {
	if a.Strength() > evidence.AcceptsKind || a.Relation == evidence.Either || b.Expected.Is(evidence.Map) || b.Expected.Is(evidence.Bool) {
		return false
	}
	return slices.ContainsFunc(r.offers[a.Test.Place], func(other *Fact) bool {
		exact := other.Strength() == evidence.AcceptsOne && !other.scaffolding() && !other.Expected.Is(evidence.Bool)
		describesFailure := a.Relation == evidence.Throws && other.Strength() >= evidence.AcceptsPart
		return (exact || describesFailure) && other.fresh() && other.Subject.Mentions(source(a.Subject))
	})
}

// followsWording reports whether a looks for less than b did, and the code loses a word that is no longer looked for.
func (c *testComparison) followsWording(b, a *Fact) bool {
	if b.Relation != a.Relation || b.Strength() != evidence.AcceptsPart {
		return false
	}
	return c.Subjects.Drops(b.Test, evidence.Mentions{Text: b.Place.Text(), Remains: a.Place.Text()})
}

// extendsRow reports whether b's row is still there with all its words, and has more.
func extendsRow(b *Fact) bool {
	if b.Row.Source == nil || b.successor == nil {
		return false
	}
	row := edited(b.Row.Text(), b.successor.Row.Text()).churn()
	return row.lost == 0 && row.gained > 0 && len(stemsOf(b.Row.Text())) > statementWords
}
