package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// rework is what a change does to the tests that lose nothing, and the checks that it adds.
type rework struct {
	// adapted counts, by file, the tests whose claims are edited; allAdapted, those of all files; retired, the tests that went with their subject.
	adapted             map[string]int
	allAdapted, retired int
	// checks holds the new assertions that stand for nothing of the baseline, each with its row.
	checks map[[2]evidence.Place]bool
	// calls and inputs hold the functions that those are about, and the values that they are given.
	calls, inputs map[string]bool
	// offers holds the new claims of each test.
	offers map[evidence.Place][]*Fact
}

func (c *testComparison) rework(shortfalls []*shortfall) *rework {
	r := &rework{
		adapted: map[string]int{}, checks: map[[2]evidence.Place]bool{},
		calls: map[string]bool{}, inputs: map[string]bool{}, offers: map[evidence.Place][]*Fact{},
	}
	for _, p := range c.Pairs {
		for i := 0; p.After != nil && !p.after.skipped && i < len(p.after.all); i++ {
			r.add(p.after.all[i])
		}
	}
	losing := map[evidence.Place]bool{}
	for _, loss := range c.Losses {
		losing[loss.Before.Test.Place] = true
	}
	for _, s := range shortfalls {
		switch first := s.rows[0]; {
		case s.deleted(), losing[first.Before.Place]:
		case slices.ContainsFunc(s.rows, (*Pair).adapted):
			r.adapted[first.Before.File]++
			r.allAdapted++
		case first.WentWithSubject:
			r.retired++
		}
	}
	return r
}

func (r *rework) add(a *Fact) {
	if !a.offered() {
		return
	}
	if known := r.offers[a.Test.Place]; len(known) < maxAbout {
		r.offers[a.Test.Place] = append(known, a)
	}
	if a.standsFor == nil {
		r.checks[[2]evidence.Place{a.Caller, a.Row}], r.calls[a.lastCall()] = true, true
		for _, input := range a.inputTexts() {
			r.inputs[input] = true
		}
	}
}

// adapted reports whether a test has a claim that is edited, or has a stand-in.
func (p *Pair) adapted() bool {
	return slices.ContainsFunc(p.before.all, func(b *Fact) bool {
		return b.replaced || b.substantial() && !b.kept && b.successor != nil && b.successor.key != b.key
	})
}

// checksAnew reports whether a new assertion is about the function that a fact was about.
func (r *rework) checksAnew(b *Fact) bool { return b.lastCall() != "" && r.calls[b.lastCall()] }
