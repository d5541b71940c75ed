package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A likenessKey is the same for two facts that are alike in one way, or 0 where the way does not apply.
type likenessKey func(*Fact) uint64

// link gives each wanted fact before the change the first free one after it that has the same key.
func link(before, after []*Fact, key likenessKey, wanted, free func(*Fact) bool) {
	if !slices.ContainsFunc(before, wanted) {
		return
	}
	waiting := queues[*Fact]{}
	for _, a := range after {
		if free(a) {
			if k := key(a); k != 0 {
				waiting[k] = append(waiting[k], a)
			}
		}
	}
	for _, b := range before {
		if len(waiting) > 0 && wanted(b) {
			if a, ok := waiting.take(key(b), free); ok {
				b.successor, a.taken = a, true
			}
		}
	}
}

// state tells apart the same claim made at different moments of a test, by the step before it.
func (f *Fact) state() uint64 {
	state := evidence.Mix(f.Subject.Tag, uint64(len(f.Guards)))
	if f.Steps > 0 {
		state = evidence.Mix(state, f.Test.Steps[f.Steps-1].Term.Hash)
	}
	return state
}

func untaken(f *Fact) bool { return !f.taken && f.Dead == nil }

// matchTwins finds the claims that a test makes on both sides.
func (c *testComparison) matchTwins(p *Pair) {
	if p.After == nil {
		return
	}
	c.byFile[p.After.File] = append(c.byFile[p.After.File], p.after)
	if p.Before == nil {
		return
	}
	if p.Edited {
		alignSides(p.after, p.before)
		alignSides(p.before, p.after)
	}
	live := func(f *Fact) bool { return f.successor == nil && f.Dead == nil }
	for _, key := range []likenessKey{
		func(f *Fact) uint64 { return evidence.Mix(f.key, f.state()) },
		func(f *Fact) uint64 { return evidence.Mix(f.key, f.Subject.Tag) },
		func(f *Fact) uint64 { return f.key },
	} {
		link(p.before.all, p.after.all, key, live, untaken)
	}
	// What was dead before explains nothing now.
	dead := func(f *Fact) bool { return f.Dead != nil && !f.taken && f.successor == nil }
	link(p.before.all, p.after.all, func(f *Fact) uint64 { return f.key }, dead, dead)
	link(p.before.all, p.after.all, func(f *Fact) uint64 { return evidence.Mix(f.Check(), evidence.HashText(f.Dead.Why)) }, dead, dead)
}

// alignSides turns round each equation of a test whose expected value is a subject in the other version, and whose own subject is not.
// Where both sides name production code, as an enumeration's constructor does, nothing else tells which is under test.
func alignSides(test, other *facts) {
	subjects := map[uint64]bool{}
	for _, f := range other.all {
		subjects[f.Subject.Hash] = f.Relation == evidence.Equal && f.Expected.Literal() || subjects[f.Subject.Hash]
	}
	for _, f := range test.all {
		if f.Relation == evidence.Equal && f.Expected.Has(evidence.Project) && subjects[f.Expected.Hash] && !subjects[f.Subject.Hash] && !f.Subject.Mentions(f.Expected) {
			f.Claim, _ = f.Mirrored()
		}
	}
}

// matchStronger keeps the claims that follow from what the same test newly says, or said already at the same moment.
func (c *testComparison) matchStronger(p *Pair) {
	if p.After == nil {
		return
	}
	for i := 0; p.Before != nil && i < len(p.before.all); i++ {
		b := p.before.all[i]
		if !b.open() {
			continue
		}
		c.keep(b, p.after.live().establish(b.Claim, func(a *Fact) bool {
			// A value that the source does not tell says nothing of a claim that is still there in an edited form.
			if a.Relation != b.Relation && !a.Expected.Literal() && slices.ContainsFunc(p.after.live().about[b.Subject.Hash], func(edit *Fact) bool {
				return untaken(edit) && edit.Relation == b.Relation && edit.Not == b.Not
			}) {
				return false
			}
			// What is said of an error shows that there is one.
			return untaken(a) || b.Relation == evidence.Throws && slices.ContainsFunc(b.siblings, func(s *Fact) bool { return s.successor == a })
		}))
		if !b.kept && b.Relation == evidence.Throws && b.Not {
			b.kept = p.after.takes(b.Subject) && !swallowed(p, b)
		}
	}
	for _, a := range p.after.all {
		if untaken(a) {
			a.novel = true
			c.spare.add(a)
			if key := a.spelling(); len(c.spelled[key]) < maxAbout {
				c.spelled[key] = append(c.spelled[key], a)
			}
		}
	}
}

// keep records that some facts after the change establish b.
func (c *testComparison) keep(b *Fact, by []*Fact) {
	for _, a := range by {
		b.kept, a.used = true, true
		b.successor = a
	}
}

// matchElsewhere keeps the claims that have moved to another test.
func (c *testComparison) matchElsewhere(p *Pair) {
	for i := 0; p.Before != nil && i < len(p.before.all); i++ {
		if b := p.before.all[i]; b.open() && (!b.Hook || p.After != nil) {
			c.keep(b, c.spare.establish(b.Claim, func(a *Fact) bool {
				return !a.taken && p.mayMove(b, a) && sameSituation(b, a) && !p.editsInPlace(b, a)
			}))
		}
	}
}

// editsInPlace reports whether b's own test has a new answer to its question, and a, in another test, gives the old one after other steps.
func (p *Pair) editsInPlace(b, a *Fact) bool {
	if p.After == nil || a.Test == p.After || takesSetup(a.owner, b) && sameInputs(b, a) {
		return false
	}
	return slices.ContainsFunc(p.after.live().about[b.Subject.Hash], func(own *Fact) bool {
		return untaken(own) && own.question() == b.question() && own.setup() == b.setup()
	})
}

// matchUntouched links the assertions that are written as they were, and whose subject an edit elsewhere has changed.
func matchUntouched(p *Pair) {
	if p.Before != nil && p.After != nil {
		key := func(f *Fact) uint64 { return evidence.Mix(f.spelling(), f.occasion()) }
		link(p.before.all, p.after.all, key, (*Fact).open, untaken)
	}
}

// linkSiblings gives an open claim its like in the assertion that another claim of its own assertion has become.
func linkSiblings(before []*Fact) {
	for _, b := range before {
		for i := 0; b.open() && i < min(len(b.siblings), maxAbout); i++ {
			if sibling := b.siblings[i].successor; sibling != nil {
				link([]*Fact{b}, sibling.siblings[:min(len(sibling.siblings), maxAbout)], (*Fact).question, (*Fact).open, untaken)
			}
		}
	}
}

// matchEdits gives each claim that is not kept the claim that most likely replaced it.
func (c *testComparison) matchEdits(p *Pair) {
	if p.Before == nil || !slices.ContainsFunc(p.before.all, (*Fact).open) {
		return
	}
	if p.After != nil {
		before, after := p.before.all, p.after.all
		dead := func(f *Fact) bool { return !f.taken && f.Dead != nil }
		link(before, after, func(f *Fact) uint64 { return f.key }, (*Fact).open, dead)
		unused := func(f *Fact) bool { return untaken(f) && !f.used }
		for _, key := range sameSubject {
			link(before, after, key, (*Fact).open, unused)
		}
		// A helper that is edited makes its checks for the same calls and rows.
		link(before, after, (*Fact).occasion, (*Fact).open, untaken)
		// Checks that there is no error are all spelled alike, so the function that they are about comes first.
		link(before, after, func(f *Fact) uint64 { return evidence.Mix(f.spelling(), outline(f.Subject)) }, (*Fact).open, unused)
		link(before, after, (*Fact).spelling, (*Fact).open, unused)
		linkSiblings(before)
		linkToDead(before, after)
		link(before, after, (*Fact).failure, (*Fact).open, func(f *Fact) bool { return dead(f) || unused(f) && f.Relation == evidence.Either })
		linkRelatives(before, p.after.live(), func(_, a *Fact) bool { return !a.taken })
		for _, key := range similar {
			link(before, after, key, (*Fact).open, unused)
		}
		anything := func(*Fact) uint64 { return 1 }
		link(before, after, func(f *Fact) uint64 { return f.Subject.Hash }, (*Fact).open, dead)
		link(before, after, anything, (*Fact).open, func(f *Fact) bool {
			return dead(f) && f.Dead.Place == f.Place && !f.Incidental || unused(f) && f.Vacuous() && f.Row.Source == nil
		})
	}
	for _, b := range p.before.all {
		// A test that is split keeps the text of its assertions, though each half sets up only what it needs.
		for i := 0; b.open() && i < len(c.spelled[b.spelling()]); i++ {
			if a := c.spelled[b.spelling()][i]; !a.taken && !a.used && a.Check() == b.Check() && titleLikeness(b.owner, a.owner) >= alikeTitles && p.mayMove(b, a) {
				b.successor, a.taken = a, true
			}
		}
	}
	linkRelatives(p.before.all, c.spare, func(b, a *Fact) bool {
		loosened := a.Subject.Same(b.Subject) && a.Expected.Same(b.Expected) && len(b.inputTexts()) > 0 && evidence.Implies(b.Claim, a.Claim)
		return !a.taken && !a.used && !b.Hook && b.Subject.Has(evidence.Project) && (loosened || c.partlyMoved(p)) && p.mayMove(b, a) && sameSituation(b, a)
	})
}

// linkToDead gives an open claim the dead one that is written as it was. A table's rows all share one.
func linkToDead(before, after []*Fact) {
	dead := map[uint64]*Fact{}
	for _, a := range after {
		if a.Dead != nil && !a.taken {
			dead[a.spelling()] = a
		}
	}
	for _, a := range after {
		if len(dead) > 0 && a.Dead == nil && a.Row.Source != nil { // the other rows still run it, so this one is gone
			delete(dead, a.spelling())
		}
	}
	for _, b := range before {
		if len(dead) > 0 && b.open() {
			b.successor = dead[b.spelling()]
		}
	}
}

// partlyMoved reports whether a test lives on, so that the rest of it may be found in its new neighbours.
func (c *testComparison) partlyMoved(p *Pair) bool {
	return p.After != nil || slices.ContainsFunc(p.before.all[:min(len(p.before.all), maxAbout)], func(f *Fact) bool { return f.kept && !f.Hook })
}

var sameSubject = []likenessKey{
	func(f *Fact) uint64 { return evidence.Mix(f.state(), uint64(f.Relation)) },
	func(f *Fact) uint64 { return f.state() },
	func(f *Fact) uint64 { return evidence.Mix(f.Subject.Tag, uint64(f.Relation)) },
	func(f *Fact) uint64 { return f.Subject.Tag },
	func(f *Fact) uint64 { return f.Subject.Hash },
}

var similar = []likenessKey{
	func(f *Fact) uint64 { return evidence.Mix(f.Check(), outline(f.Subject)) },
	func(f *Fact) uint64 { return evidence.Mix(uint64(f.Relation), outline(f.Subject)) },
	func(f *Fact) uint64 { return f.Check() },
	func(f *Fact) uint64 { return outline(f.Subject) },
}

// outline identifies a subject by its outermost names, without the arguments.
func outline(subject *evidence.Term) uint64 {
	hash := uint64(1)
	for range maxDepth {
		if subject.Is(evidence.Call) {
			return evidence.Mix(hash, evidence.HashText(subject.Args[0].Text))
		}
		if !subject.Is(evidence.Member) && !subject.Is(evidence.Op) || len(subject.Args) == 0 {
			break
		}
		hash, subject = evidence.Mix(hash, evidence.HashText(strings.Trim(subject.Text, "-0123456789"))), subject.Args[0]
	}
	return hash
}

// linkRelatives gives an open claim one about the same subject, a part or product of it, or what it is a part of.
// Several may get the same one.
func linkRelatives(before []*Fact, after *factIndex, allowed func(b, a *Fact) bool) {
	for _, b := range before {
		if !b.open() {
			continue
		}
		relatives := slices.Concat(after.about[b.Subject.Hash], after.below[b.Subject.Hash])
		for _, ancestor := range ancestors(b.Subject) {
			relatives = append(relatives, after.about[ancestor.Hash]...)
		}
		for _, a := range relatives {
			// One that already stands for another claim replaces this one only if it takes in its subject too.
			if _, covers := project(a.Claim, b.Subject); allowed(b, a) && (!a.used || covers && !a.Subject.Same(b.Subject)) {
				b.successor = a
				break
			}
		}
	}
}
