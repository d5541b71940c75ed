package compare

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// judgeGuards reports, and returns, whether the change puts an assertion under a condition that lets the test pass without it.
func (c *testComparison) judgeGuards(p *Pair, b, a *Fact) bool {
	if len(a.Guards) == 0 || !sameAssertion(b, a) || b.hollow() || b.aboutSetup() || b.Incidental && len(b.Guards) > 0 {
		return false
	}
	// Most guards are as they were, and that is quick to see.
	if slices.EqualFunc(b.Guards, a.Guards, func(was, now evidence.Guard) bool { return was.Condition.Same(now.Condition) }) {
		return false
	}
	hurdles := a.hurdles()
	if len(hurdles) <= len(b.hurdles()) {
		return false
	}
	added := slices.DeleteFunc(slices.Clone(hurdles), func(guard evidence.Guard) bool {
		return c.oldGuard(b, a, guard) || c.newMode(b, a, guard) || newArm(b, a, guard) || c.unusedSwitch(evidence.Not(guard.Condition))
	})
	if len(added) == 0 {
		return false
	}
	// A test that asks the result which way to go accepts both.
	sure := slices.IndexFunc(added, func(guard evidence.Guard) bool {
		return asksResult(guard.Condition, a) || !c.maySplit(b, a, guard) && !c.followsChange(b, a) && !heldBefore(b, a, guard)
	})
	c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now runs only under a condition", Place: added[max(0, sure)].Place})
	c.Losses[len(c.Losses)-1].Unsure = sure < 0
	return true
}

// heldBefore reports whether b stood in the block of a condition that is written like a's guard, but for its names.
// That one was known to hold, and this one is only no longer seen through.
func heldBefore(b, a *Fact, guard evidence.Guard) bool {
	was, now := openingLine(b.Place), openingLine(a.Place)
	shape := func(line evidence.Place) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsSpace(r) || r == '_' {
				return -1
			}
			return r
		}, line.Text())
	}
	bothIf := wordlist.Spells(was.Text(), "if") && wordlist.Spells(now.Text(), "if")
	return bothIf && now.Holds(guard.Place) && shape(was) == shape(now) && !asksMachine(guard.Condition) &&
		!slices.ContainsFunc(b.Guards, func(old evidence.Guard) bool { return was.Holds(old.Place) })
}

// openingLine returns the first line of the statement whose block holds a place.
func openingLine(at evidence.Place) evidence.Place {
	if at.Source == nil {
		return at
	}
	start := openerOf(at)
	return at.Source.Span(start, start).WholeLines()
}

// followsChange reports whether a expects, of changed code, another answer than b did. It needs no condition to pass, then.
func (c *testComparison) followsChange(b, a *Fact) bool {
	return !b.kept && !b.Expected.Same(a.Expected) && a.Expected.Literal() && a.Strength() >= b.Strength() && c.Subjects.Changed(b.Test)
}

// sameAssertion reports whether a is plainly what became of b, and not only the likeliest of several.
func sameAssertion(b, a *Fact) bool {
	sameTest := b.owner.title() == a.owner.title()
	// Checks that there is no error are all alike, and so are those of one helper.
	commonplace := b.Test.ErrorValues && b.scaffolding() && len(b.owner.all) > 1 || a.Place.Path() != a.Test.File && b.Place.Path() != b.Test.File
	switch {
	case b.kept || b.key == a.key:
		return !commonplace || titleLikeness(b.owner, a.owner) >= sameTitles || b.owner.content == a.owner.content
	case b.Test.ErrorValues && b.Expected.Is(evidence.Null):
		return sameTest && outline(b.Subject) == outline(a.Subject)
	}
	if !a.Test.Place.Holds(a.Place) { // a helper that takes over has ways of its own to compare
		return sameTest && b.spelling() == a.spelling()
	}
	related := a.Subject.Mentions(b.Subject) || b.Subject.Mentions(a.Subject)
	sameAnswer := b.Check() == a.Check() && (b.Expected != nil || len(a.owner.all) <= len(b.owner.all))
	alike := b.spelling() == a.spelling() || sameAnswer || b.Subject.Has(evidence.Project) && outline(b.Subject) == outline(a.Subject)
	return related && !b.Subject.Literal() || sameTest && alike
}

// aboutSetup reports whether a fact only says that a call of a library gave no error.
func (f *Fact) aboutSetup() bool {
	return f.Test.ErrorValues && f.Expected.Is(evidence.Null) && f.scaffolding() && !f.Subject.Has(evidence.Project) && source(f.Subject).Is(evidence.Call)
}

// oldGuard reports whether b already depended on a guard of a, whether or not its value was known then.
func (c *testComparison) oldGuard(b, a *Fact, guard evidence.Guard) bool {
	if covered(evidence.Not(guard.Condition), b.escapes()) || b.under(guard.Place) || twinsUnder(b, a, guard.Place) || c.rowMeetsOldGuard(b, a, guard) {
		return true
	}
	if guard.Condition.IsOp(evidence.CalledInTime) && b.inCallback() && a.inCallback() {
		return true // it was in a listener, and only the one that ends the test is another
	}
	text := evidence.Squeeze(guard.Place.Text())
	if b.failure() != 0 && strings.HasPrefix(opening(b), text+"&&") {
		return true // one condition of a failure is now written as two
	}
	// A flag that was simply true may now be read from the environment.
	outside := func(t *evidence.Term) bool {
		return (t.Is(evidence.Symbol) || t.Is(evidence.Module)) && !t.Has(evidence.Project)
	}
	// The condition may have led to a failure, or have held back other claims alone.
	otherUse := func(f *Fact) bool {
		return f.under(guard.Place) || f.failure() != 0 && strings.Contains(opening(f), text)
	}
	return count(guard.Condition, outside) == 0 && writtenBefore(b, a, guard.Place) &&
		!slices.ContainsFunc(b.owner.all[:min(len(b.owner.all), maxAbout)], otherUse)
}

// leadUp bounds the text before an assertion that is searched for a condition.
const leadUp = 2 << 10

// opening returns the start of an assertion's text, squeezed.
func opening(f *Fact) string {
	text := f.Place.Text()
	return evidence.Squeeze(text[:min(len(text), leadUp)])
}

// writtenBefore reports whether a condition that leads up to a led up to b as often.
func writtenBefore(b, a *Fact, condition evidence.Place) bool {
	text, inTest := evidence.Squeeze(condition.Text()), a.Test.Place.Holds(condition)
	times := func(f *Fact) int {
		at, floor := f.Place, int32(0)
		if inTest && f.Test.Place.Holds(f.Caller) {
			at, floor = f.Caller, f.Test.Place.Start
		}
		end := at.Start
		if a.Place.Holds(condition) { // a check by hand starts with its condition
			end = min(at.End, at.Start+leadUp)
		}
		at.Start, at.End = max(floor, at.Start-leadUp), end
		return strings.Count(evidence.Squeeze(at.Text()), text)
	}
	now := times(a)
	return text != "" && now > 0 && now <= times(b)
}

// under reports whether a fact already depended on a condition that is written like another.
func (f *Fact) under(condition evidence.Place) bool {
	text := evidence.Squeeze(condition.Text())
	return text != "" && slices.ContainsFunc(f.Guards, func(old evidence.Guard) bool { return evidence.Squeeze(old.Place.Text()) == text })
}

// twinsUnder reports whether a test makes a claim several times, and as few of those depend on a condition as did.
// Which became which is then a guess.
func twinsUnder(b, a *Fact, condition evidence.Place) bool {
	twins := func(f *Fact) (n int) {
		for _, twin := range f.owner.live().about[f.Subject.Hash] {
			if twin.key == f.key && twin.under(condition) {
				n++
			}
		}
		return n
	}
	had := twins(b)
	return had > 0 && twins(a) <= had
}

// rowMeetsOldGuard reports whether a condition was there before, and is only no longer decided because a row follows the code.
func (c *testComparison) rowMeetsOldGuard(b, a *Fact, guard evidence.Guard) bool {
	text := b.Test.Place.Text()
	return b.Row.Source != nil && a.Row.Source != nil && !sameRow(b, a) && len(text) < maxSearched &&
		strings.Contains(text, guard.Place.Text()) && c.Subjects.Changed(b.Test)
}

// ruledOut reports whether b ran only in a case that the test now fails in, as when a check only chose the words of a failure.
func ruledOut(p *Pair, b *Fact) bool {
	return slices.ContainsFunc(b.Guards, func(guard evidence.Guard) bool {
		opposite := evidence.Holds(evidence.Not(guard.Condition)).Normal()
		lessGuarded := func(f *Fact) bool { return len(f.Guards) < len(b.Guards) }
		return len(opposite) == 1 && p.after.live().establish(opposite[0], lessGuarded) != nil && p.before.live().establish(opposite[0], lessGuarded) == nil
	})
}
