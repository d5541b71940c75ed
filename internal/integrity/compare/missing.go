package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// judgeMissing judges a claim with nothing in its place.
func (c *testComparison) judgeMissing(p *Pair, b *Fact) {
	if b.recast || b.Incidental || b.hollow() || b.bookkeeping() || redundant(b) || p.After != nil && c.needless(p, b) {
		return
	}
	if a := deadHeir(p, b); a != nil {
		c.lose(Neutralized, p, b, a, *a.Dead)
		return
	}
	if matcherGone := b.Relation == evidence.Custom && b.Name != "" && c.Subjects.Undeclared(b.Name); matcherGone || c.claimWentWithSubject(p, b) {
		return
	}
	for _, sibling := range b.siblings {
		if a := sibling.successor; a != nil && b.successor == nil && !anotherCase(b, a) {
			replaced := slices.ContainsFunc(a.siblings, func(f *Fact) bool { return !f.taken && !f.used })
			alike := a.Relation == sibling.Relation && a.Not == sibling.Not && !nowSucceeds(b, a)
			if a.Dead == nil && alike && (!replaced || !c.Subjects.Changed(b.Test)) {
				c.lose(Weakened, p, b, a, evidence.Cause{})
			}
			return
		}
	}
	if disarmed(p, b) {
		c.lose(Neutralized, p, b, nil, evidence.Cause{Why: "is still written, and no longer checks anything"})
		return
	}
	c.lose(Deleted, p, b, nil, evidence.Cause{})
}

// nowSucceeds reports whether a gives the exact result of the call whose error b gave. The claim that it fails answers for that.
func nowSucceeds(b, a *Fact) bool {
	exact := a.Relation == evidence.Equal && !a.Not && a.Expected.Literal() && !a.Expected.Is(evidence.Null)
	return exact && b.Test.ErrorValues && b.Subject.IsOp("error") && b.Subject.Args[0].Same(a.Subject)
}

// disarmed reports whether a test is written as it was and now makes no claim of its own, as when its assertion function is shadowed.
func disarmed(p *Pair, b *Fact) bool {
	own := func(f *Fact) bool { return !f.Hook }
	return p.After != nil && p.Before.Place.Holds(b.Place) && b.Row.Source == nil && !slices.ContainsFunc(p.after.all, own) &&
		p.Before.Place.Text() == p.After.Place.Text()
}

// bookkeeping reports whether a fact is a helper's check of a flag of its own.
func (f *Fact) bookkeeping() bool {
	return f.Subject.Literal() && f.Relation == evidence.Truthy && f.Place.Path() != f.Test.File
}

// needless reports whether the test, as it is now, has no use for a claim.
func (c *testComparison) needless(p *Pair, b *Fact) bool {
	return p.after.skipped || // the mark is the finding
		stillWritten(p, b) || ruledOut(p, b) || nowCertain(p, b) || otherArmStays(p, b) ||
		onlyNoError(p, b) || replacedSetup(p, b) || stillCalled(p, b) || leftCallback(p, b) ||
		c.nowFails(p, b) || c.noLongerThrows(p, b) || c.nowPresent(p, b)
}

// nowPresent reports whether changed code has what a claim said was absent, and the test says what that is.
func (c *testComparison) nowPresent(p *Pair, b *Fact) bool {
	absent := b.Relation == evidence.Equal && !b.Not && b.Expected.Is(evidence.Null) && b.Subject.Is(evidence.Member) && !b.Test.ErrorValues
	return absent && slices.ContainsFunc(p.after.live().below[b.Subject.Hash], func(a *Fact) bool {
		return a.offered() && !a.Not && a.Strength() >= evidence.AcceptsPart
	}) && c.Subjects.Changed(b.Test)
}

// stillWritten reports whether a claim that found no successor is written, and can fail, as often as it was.
func stillWritten(p *Pair, b *Fact) bool {
	times := func(test *facts) (n int) {
		for _, f := range test.all {
			hasTwin := test == p.after && !f.novel || f.successor != nil && f.successor.key == f.key
			if !hasTwin && f.spelling() == b.spelling() && f.counts() && !f.Vacuous() && f.Strength() >= b.Strength() && sameRow(f, b) {
				n++
			}
		}
		return n
	}
	return b.successor == nil && len(p.before.all)+len(p.after.all) < maxRows && times(p.after) >= max(1, times(p.before))
}

// otherArmStays reports whether b ran in one arm of a condition, and what the other arm checked of the same result is now checked in both cases.
func otherArmStays(p *Pair, b *Fact) bool {
	last := len(b.Guards) - 1
	return last >= 0 && slices.ContainsFunc(p.before.all[:min(len(p.before.all), maxRows)], func(other *Fact) bool {
		otherArm := len(other.Guards) == len(b.Guards) && opposite(other.Guards[last], b.Guards[last])
		now := other.successor
		return otherArm && now != nil && now.key == other.key && now.counts() && len(now.Guards) <= last && source(other.Subject).Same(source(b.Subject))
	})
}

// opposite reports whether two guards are the arms of one condition, or deny one another.
func opposite(a, b evidence.Guard) bool {
	return a.Place == b.Place && !a.Condition.Same(b.Condition) || a.Condition.Denies(b.Condition)
}

// nowCertain reports whether a claim that may never have been made is now made for sure.
func nowCertain(p *Pair, b *Fact) bool {
	a := p.after.live().exact[b.key]
	return a != nil && len(b.Guards) > 0 && len(a.Guards) == 0 && a.spelling() == b.spelling()
}

// leftCallback reports whether a value that was checked inside a callback is now expected by a new
// claim outside it: on a spy's calls, or on what is awaited.
func leftCallback(p *Pair, b *Fact) bool {
	if b.Not || b.Relation != evidence.Equal || b.Expected == nil || !b.inCallback() {
		return false
	}
	return slices.ContainsFunc(p.after.all[:min(len(p.after.all), 10*maxAbout)], func(a *Fact) bool {
		return a.counts() && !a.Not && !a.inCallback() && !a.Vacuous() && a.Strength() >= evidence.AcceptsPart &&
			p.before.live().exact[a.key] == nil && (!a.taken || !b.Expected.Is(evidence.Null)) && (a.Expected.Same(b.Expected) || a.Expected.Mentions(b.Expected))
	})
}

// onlyNoError reports whether a fact only says that a handler or callback got no error, and the test no longer has it.
func onlyNoError(p *Pair, b *Fact) bool {
	none := b.Relation == evidence.Truthy && b.Not || b.Relation == evidence.Equal && !b.Not && b.Expected.Is(evidence.Null)
	return none && (b.Subject.IsOp("thrown") || b.Subject.IsOp("argument0") && callbackGone(p, b.Subject))
}

// isArgument reports whether a term stands for what unknown code passes to a callback.
func isArgument(t *evidence.Term) bool {
	return t.Is(evidence.Op) && strings.HasPrefix(t.Text, "argument")
}

// callbackGone reports whether the test hands fewer callbacks to the function that gave a callback an argument.
func callbackGone(p *Pair, argument *evidence.Term) bool {
	if argument.Arg(0) == nil {
		return false
	}
	name := withCallback + argument.Args[0].Text
	return p.after.callsOf(name) < p.before.callsOf(name)
}

// stillCalled reports whether a claim only said that a call does not throw, and the call is a library's, or the test makes it as often as it did.
func stillCalled(p *Pair, b *Fact) bool {
	if b.Relation != evidence.Throws || !b.Not || swallowed(p, b) {
		return false
	}
	return !b.Subject.Is(evidence.Call) || !b.Subject.Has(evidence.Project) || p.after.callsOf(b.Subject.Args[0].Text) >= p.before.callsOf(b.Subject.Args[0].Text)
}

// swallowed reports whether a call that was not to throw now stands under a handler that lets it.
func swallowed(p *Pair, b *Fact) bool {
	return slices.ContainsFunc(p.after.all[:min(len(p.after.all), 10*maxAbout)], func(a *Fact) bool { return a.Dead != nil && a.key == b.key })
}

// source returns the call whose result a subject is, or is a part of.
func source(subject *evidence.Term) *evidence.Term {
	for (subject.Is(evidence.Member) || subject.Is(evidence.Op)) && len(subject.Args) > 0 {
		subject = subject.Args[0]
	}
	return subject
}
