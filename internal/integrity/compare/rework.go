package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// few is the number of edited tests, or of new assertions, at which a change starts to be a rework of its tests.
const few = 3

// rework is what a change does to its tests as a whole.
type rework struct {
	// losing counts the tests that lose something. Of the others, adapted counts those whose claims are edited,
	// retired those that went with their subject, restated those that say as much or more in another way,
	// and rewritten, by file, those that need stand-ins.
	losing, adapted, retired, restated int
	rewritten                          map[string]int
	// broad is true if many tests lose something, or some do and more are adapted, or if it edits several tests and leaves
	// production code alone, so that it has no breakage of its own to hide. It must give as much as it takes.
	broad bool
	// small is true if one or two short tests lose something, in a small change. What else it does then casts no doubt on that.
	small bool
	// checks holds the new assertions on old code that stand for nothing of the baseline, each with its row; inputs, the values that they are given.
	checks map[[2]evidence.Place]bool
	inputs map[string]bool
	// offers holds the new claims of each test.
	offers map[evidence.Place][]*Fact
}

func (c *testComparison) rework(shortfalls []*shortfall) *rework {
	r := &rework{rewritten: map[string]int{}, checks: map[[2]evidence.Place]bool{}, inputs: map[string]bool{}, offers: map[evidence.Place][]*Fact{}}
	// A check of a function that the change adds is one of a new feature, unless the old tests' functions are gone.
	renamed := slices.ContainsFunc(shortfalls, func(s *shortfall) bool {
		return len(s.lost) > 0 && s.lost[0].lastCall() != "" && c.Subjects.Undeclared(s.lost[0].lastCall())
	})
	for _, p := range c.Pairs {
		untouched := p.untouched()
		for i := 0; p.After != nil && !p.after.skipped && i < len(p.after.all); i++ {
			if a := p.after.all[i]; !untouched[a] && a.offered() && a.solid() {
				r.add(a, renamed || !c.Subjects.Introduces(evidence.New(evidence.Symbol, a.lastCall())))
			}
		}
	}
	losing := map[evidence.Place]bool{}
	for _, loss := range c.Losses {
		losing[loss.Before.Test.Place] = true
	}
	for _, s := range shortfalls {
		switch first := s.rows[0]; {
		case s.deleted(), losing[first.Before.Place]:
			r.losing++
		case len(s.lost) > 0:
			r.adapted++
			r.rewritten[first.Before.File]++
		case slices.ContainsFunc(s.rows, (*Pair).adapted):
			r.adapted++
		case first.WentWithSubject:
			r.retired++
		case first.Edited:
			r.restated++
		}
	}
	w := c.rewriting()
	r.small = len(w.causes) < few && !slices.ContainsFunc(shortfalls, func(s *shortfall) bool {
		return (s.deleted() || losing[s.rows[0].Before.Place]) && !w.small(s.rows[0].Before)
	})
	if !r.small {
		gives, several := r.adapted+len(r.checks), r.losing >= few || r.losing > 1 && r.adapted > 1
		testsOnly := r.adapted+r.restated >= few && !c.Subjects.AltersBehavior()
		r.broad = several && r.losing <= gives || testsOnly && r.losing <= gives+r.restated
	}
	return r
}

// untouched returns the claims that are written as they were. An edit to a callback gives each a new subject, and makes none new.
func (p *Pair) untouched() map[*Fact]bool {
	same := map[*Fact]bool{}
	for i := 0; p.Before != nil && i < len(p.before.all); i++ {
		if b := p.before.all[i]; b.successor != nil && b.successor.occasion() == b.occasion() && b.successor.spelling() == b.spelling() {
			same[b.successor] = true
		}
	}
	return same
}

// solid reports whether a fact says more than that something is there.
func (f *Fact) solid() bool {
	definite := f.Relation == evidence.Truthy || f.Relation == evidence.Equal && !f.Not
	return !f.scaffolding() || definite && f.lastCall() != ""
}

func (r *rework) add(a *Fact, ofOldCode bool) {
	if known := r.offers[a.Test.Place]; len(known) < maxAbout {
		r.offers[a.Test.Place] = append(known, a)
	}
	if a.standsFor == nil && ofOldCode {
		r.checks[[2]evidence.Place{a.Caller, a.Row}] = true
		for _, input := range a.inputTexts() {
			r.inputs[input] = true
		}
	}
}

// adapted reports whether a test has a claim that is edited.
func (p *Pair) adapted() bool {
	return slices.ContainsFunc(p.before.all, func(b *Fact) bool {
		return b.substantial() && !b.kept && b.successor != nil && b.successor.key != b.key
	})
}

// busy reports whether the change edits other tests, or adds more than a few assertions.
func (r *rework) busy() bool { return !r.small && (r.adapted > 0 || len(r.checks) > few) }
