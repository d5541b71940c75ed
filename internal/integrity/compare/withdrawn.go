package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// testWentWithSubject reports whether a test with no successor went because what it tested did. The terms are all that it does and checks.
func (c *testComparison) testWentWithSubject(p *Pair, terms []*evidence.Term) bool {
	ownFile := evidence.Named(evidence.Symbol, "", p.Before.File, true)
	if c.Subjects.Removed(append(terms, ownFile)...) || c.retired(p, terms) {
		return true
	}
	mentions := mentionsOfTest(p, terms)
	return c.Subjects.Withdraws(p.Before, mentions) ||
		c.Subjects.Undoes(p.Before, mentions) && c.goesAlone(p) || // an input is too slight a tie to tell which of several went
		c.Subjects.Sheds(p.Before, mentions) ||
		c.Subjects.Reverts(p.Before, p.Before.Titles...) ||
		slices.ContainsFunc(p.before.all, func(f *Fact) bool { return !f.Hook && !f.Not && c.warningWithdrawn(f) })
}

// goesAlone reports whether no other test of its file is gone.
func (c *testComparison) goesAlone(p *Pair) bool {
	return !slices.ContainsFunc(c.Pairs, func(other *Pair) bool { return other != p && other.After == nil && other.Before.File == p.Before.File })
}

// claimWentWithSubject reports whether a claim with nothing in its place went because what it was about did.
func (c *testComparison) claimWentWithSubject(p *Pair, b *Fact) bool {
	if c.warningWithdrawn(b) {
		return true
	}
	if c.expectsRemoved(b) {
		return !c.errorCarriesOver(p, b)
	}
	if c.Subjects.Removed(b.Subject) {
		return !c.carriesOver(p, b)
	}
	if p.After != nil && (c.listShrank(p, b) || c.callerRemoved(p, b) || c.wentWithWarning(p, b)) {
		return true
	}
	mentions := mentionsOfClaim(p, b)
	return c.caseRemoved(p, b) || c.Subjects.Withdraws(b.Test, mentions) ||
		c.Subjects.Sheds(b.Test, mentions) ||
		c.Subjects.Reverts(b.Test, b.Place.Text(), b.Row.Text())
}

// carriesOver reports whether a test takes another of its claims over to what replaces all that b loses, so that b could have followed.
func (c *testComparison) carriesOver(p *Pair, b *Fact) bool {
	gone := c.Subjects.RemovedWords(b.Subject)
	return p.After != nil && slices.ContainsFunc(p.before.all[:min(len(p.before.all), maxAbout)], func(other *Fact) bool {
		a := other.successor
		follows := a != nil && a.counts() && a.Check() == other.Check() && (!other.scaffolding() || other.Assertion == b.Assertion)
		return follows && len(lacking(gone, c.Subjects.RemovedWords(other.Subject))) == 0
	})
}

// errorCarriesOver reports whether a call still fails, and another test of the file names the error that takes the place of a removed one.
func (c *testComparison) errorCarriesOver(p *Pair, b *Fact) bool {
	stillFails := slices.ContainsFunc(b.siblings, func(f *Fact) bool { return f.fails() && f.successor != nil && f.successor.key == f.key })
	if p.After == nil || !stillFails || slices.ContainsFunc(p.after.all, func(a *Fact) bool { return a.novel && a.counts() }) {
		return false
	}
	return slices.ContainsFunc(c.Pairs[:min(len(c.Pairs), maxRows)], func(other *Pair) bool {
		return other.Before != nil && other.Before.File == p.Before.File && slices.ContainsFunc(other.before.all[:min(len(other.before.all), maxAbout)], func(f *Fact) bool {
			return f.successor != nil && f.successor.counts() && f.successor.Relation == b.Relation && outline(f.Subject) == outline(b.Subject) &&
				constantOf(f.Expected) != nil && f.spelling() != f.successor.spelling()
		})
	})
}

// caseRemoved reports whether b goes with all the claims of its case, whose steps use something that the change removes.
func (c *testComparison) caseRemoved(p *Pair, b *Fact) bool {
	staysInCase := func(f *Fact) bool {
		return f.caseStart == b.caseStart && !f.Incidental && (f.kept || f.successor != nil)
	}
	return c.Subjects.Removed(droppedSteps(p, b)...) && !slices.ContainsFunc(p.before.all, staysInCase)
}

// retired reports whether a test that names no production code went with the application that it drove.
func (c *testComparison) retired(p *Pair, terms []*evidence.Term) bool {
	return !slices.ContainsFunc(terms, func(t *evidence.Term) bool { return t.Has(evidence.Project) }) && c.Subjects.Retired(p.Before.File)
}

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

// warningWithdrawn reports whether b is about a warning that the code under test stops giving.
func (c *testComparison) warningWithdrawn(b *Fact) bool {
	aboutWarning := b.Name == "warns" || count(b.Subject, namesWarning)+count(b.Expected, namesWarning) > 0
	return aboutWarning && c.Subjects.WarnsLess(b.Test, mentionsOf(b.siblings, nil).Messages)
}

func namesWarning(t *evidence.Term) bool {
	name := strings.ToLower(t.Text)
	return (t.Is(evidence.Op) || isName(t)) && (strings.Contains(name, "warn") || strings.Contains(name, "deprecat"))
}

// wentWithWarning reports whether b is about a call that was expected to warn, and that the test stops making as the warning goes.
func (c *testComparison) wentWithWarning(p *Pair, b *Fact) bool {
	return slices.ContainsFunc(p.before.all[:min(len(p.before.all), 10*maxAbout)], func(f *Fact) bool {
		return f.Name == "warns" && b.Subject.Mentions(f.Subject) && !p.after.takes(f.Subject) && c.warningWithdrawn(f)
	})
}
