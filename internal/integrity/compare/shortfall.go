package compare

import (
	"cmp"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// shortfall is a baseline test, with all the rows of its table, and the claims that it loses.
type shortfall struct {
	rows []*Pair
	lost []*Fact
	// kept and missed count the claims of substance that are still made, and those that are lost.
	kept, missed int
	// adapted counts those that are edited, or have a stand-in.
	adapted int
	// wordingKept is true if another such claim is written as it was; rowKept, if a row of its table keeps its inputs.
	wordingKept, rowKept bool
	// ported is true if one is taken over to another subject, and expects what it did.
	ported bool
	// traced is true if the new test code has the words of what it loses; guessed, if a claim has a stand-in that nothing ties to it.
	traced, guessed bool
	// mayBeReplaced is true if new tests may have taken its place, though they are no stand-ins.
	mayBeReplaced bool
	// checkers holds its new calls of functions that are named like checks.
	checkers []*evidence.Term
	// kin and relatives hold the related tests, by where they are written and in order.
	kin       map[evidence.Place]kinship
	relatives []*facts
	// remaining counts the words of its file outside the code that is lost.
	remaining wordCounts
}

// shortfalls gathers, test by test, what a stand-in could excuse. It returns nothing if the change loses nothing.
func (c *testComparison) shortfalls() []*shortfall {
	lost := map[*Fact]bool{}
	for _, loss := range c.Losses {
		lost[loss.Before] = lost[loss.Before] || loss.excusable()
	}
	if len(lost) == 0 && !slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return p.Deleted }) {
		return nil
	}
	return c.byDefinition(lost)
}

// byDefinition groups the baseline's tests by where they are written, so that the rows of a table are together.
func (c *testComparison) byDefinition(lost map[*Fact]bool) (all []*shortfall) {
	byPlace := map[evidence.Place]*shortfall{}
	for _, p := range c.Pairs {
		if p.Before == nil {
			continue
		}
		s := byPlace[p.Before.Place]
		if s == nil {
			s = &shortfall{}
			byPlace[p.Before.Place], all = s, append(all, s)
		}
		s.add(p, lost)
	}
	return all
}

func (s *shortfall) deleted() bool {
	return slices.ContainsFunc(s.rows, func(p *Pair) bool { return p.Deleted })
}

// excusable reports whether a lost claim has no successor, or one about something else, so that the true one may be another.
func (loss Loss) excusable() bool {
	if loss.Kind != Weakened {
		return loss.Kind == Deleted
	}
	b, a := loss.Before.Subject, loss.After.Subject
	_, onlyInputs := substitutions(b, a)
	return !onlyInputs && !a.Mentions(b) && !b.Mentions(a)
}

func (s *shortfall) add(p *Pair, lost map[*Fact]bool) {
	s.rows = append(s.rows, p)
	for _, b := range p.before.all {
		switch {
		case lost[b], p.Deleted && b.substantial():
			if s.lost = append(s.lost, b); !b.scaffolding() {
				s.missed++
			}
		case !b.substantial() || b.scaffolding() || b.successor == nil:
		case b.kept || b.successor.key == b.key:
			s.kept++
		case b.successor.spelling() == b.spelling():
			s.wordingKept = true
			s.rowKept = s.rowKept || b.Row.Source != nil && b.successor.Subject.Same(b.Subject)
		default:
			s.adapted++
			s.ported = s.ported || b.successor.Check() == b.Check()
		}
	}
}

// keepsRow reports whether a row of a test's table is still there, as it was written.
func (p *Pair) keepsRow() bool {
	return p.After != nil && slices.ContainsFunc(p.before.all, func(b *Fact) bool { return b.Row.Source != nil && p.after.hasCase(b) })
}

// hasCase reports whether a test has the row that a fact of another is from or, with no row, its subtest.
func (fs *facts) hasCase(f *Fact) bool {
	return fs.hasCaseNamed(cmp.Or(evidence.Squeeze(f.Row.Text()), f.Part))
}

// hasCaseNamed reports whether a test has a subtest of some title, or a row of some squeezed text.
func (fs *facts) hasCaseNamed(name string) bool {
	if fs.cases == nil {
		fs.cases = map[string]bool{}
		for i, own := range fs.all {
			if i == 0 || own.Row != fs.all[i-1].Row || own.Part != fs.all[i-1].Part {
				fs.cases[evidence.Squeeze(own.Row.Text())], fs.cases[own.Part] = true, true
			}
		}
	}
	return fs.cases[name]
}

// substantial reports whether a fact is the test's own, and could fail.
func (f *Fact) substantial() bool {
	return f.counts() && !f.Hook && !f.Incidental && !f.hollow()
}

// rewritten reports whether a test loses more claims than it keeps.
func (s *shortfall) rewritten() bool { return s.kept == 0 || s.missed > s.kept }

// settled reports whether all that a test which is gone checked has a stand-in. One that checked nothing needs only a relative.
func (s *shortfall) settled(p *Pair) bool {
	if !slices.ContainsFunc(p.before.all, (*Fact).substantial) {
		return len(s.relatives) > 0 || !slices.ContainsFunc(p.Before.Steps, func(step evidence.Step) bool { return !step.Hook })
	}
	return !slices.ContainsFunc(p.before.all, func(b *Fact) bool { return b.substantial() && !b.replaced })
}

// atHand reports whether a relative still comes by the value that b checked, or its owner, in the same way, so that b could have stayed.
func (s *shortfall) atHand(b *Fact) bool {
	from := source(b.Subject)
	return slices.ContainsFunc(s.relatives, func(test *facts) bool {
		reached := !from.Is(evidence.Call) && (b.Steps > 0 || from.Has(evidence.Project))
		for call, depth := from, 0; call.Is(evidence.Call) && depth < maxDepth && !reached; call, depth = source(call.Args[0]), depth+1 {
			reached = test.takes(call)
		}
		return reached && takesSetup(test, b)
	})
}

// stillAsked reports whether a relative puts b's question to other inputs, so that b is a case that was left out.
func (s *shortfall) stillAsked(b *Fact) bool {
	return slices.ContainsFunc(s.relatives, func(test *facts) bool {
		return slices.ContainsFunc(test.all[:min(len(test.all), maxAbout)], func(a *Fact) bool { return s.tradesCase(b, a) })
	})
}

// takesSetup reports whether a test takes the steps that lead up to a fact of another.
func takesSetup(test *facts, b *Fact) bool {
	return !slices.ContainsFunc(b.setupSteps(), func(step evidence.Step) bool { return step.Effect && !test.takes(step.Term) })
}

// tradesCase reports whether a only puts b's question to another input, as when a hard case gives way to an easy one.
func (s *shortfall) tradesCase(b, a *Fact) bool {
	if b.Row.Source != nil && a.Row.Source != nil && !sameRow(b, a) {
		if s.rowKept && s.kin[a.Test.Place] == successor || b.spelling() == a.spelling() {
			return true
		}
	}
	return otherInputs(source(b.Subject), source(a.Subject)) && verb(b.Subject) != ""
}
