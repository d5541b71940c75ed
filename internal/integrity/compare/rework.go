package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// few is how many assertions a change can add without being a rework of its tests.
const few = 3

// rework is what a change does to its tests as a whole.
type rework struct {
	// losing counts the tests that lose something. Of the others, adapted counts those whose claims are edited,
	// retired those that went with their subject, and rewritten, by file, those that need stand-ins.
	losing, adapted, retired int
	rewritten                map[string]int
	// checks holds the new assertions that stand for nothing of the baseline, each with its row; inputs, the values that they are given.
	checks map[[2]evidence.Place]bool
	inputs map[string]bool
	// offers holds the new claims of each test.
	offers map[evidence.Place][]*Fact
	// written holds how many more times the files with new claims have each word, apart from the code that they lose.
	written map[string]int
}

func (c *testComparison) rework(shortfalls []*shortfall) *rework {
	r := &rework{rewritten: map[string]int{}, checks: map[[2]evidence.Place]bool{}, inputs: map[string]bool{}, offers: map[evidence.Place][]*Fact{}}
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
			r.losing++
		case len(s.lost) > 0:
			r.adapted++
			r.rewritten[first.Before.File]++
		case slices.ContainsFunc(s.rows, (*Pair).adapted):
			r.adapted++
		case first.WentWithSubject:
			r.retired++
		}
	}
	r.countWords(shortfalls)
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
		r.checks[[2]evidence.Place{a.Caller, a.Row}] = true
		for _, input := range a.inputTexts() {
			r.inputs[input] = true
		}
	}
}

// countWords takes the words of the tests that have new claims, less those that they had already and do not lose.
func (r *rework) countWords(shortfalls []*shortfall) {
	r.written = map[string]int{}
	shift := func(by int, places ...evidence.Place) {
		for _, place := range places {
			for _, word := range stemsOf(place.Text()) {
				r.written[word] += by
			}
		}
	}
	for test := range r.offers {
		shift(1, test)
	}
	for _, s := range shortfalls {
		if slices.ContainsFunc(s.rows, func(p *Pair) bool { return p.After != nil && !p.after.isNew && r.offers[p.After.Place] != nil }) {
			shift(-1, s.rows[0].Before.Place)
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
func (r *rework) busy() bool { return r.adapted > 0 || len(r.checks) > few }

// takesUp reports whether the new test code has two thirds of the words that a test loses. The rarer a word is in the test's file, the more it counts.
func (r *rework) takesUp(s *shortfall) bool {
	var words []string
	for _, place := range s.lostCode() {
		words = append(words, stemsOf(place.Text())...)
	}
	slices.Sort(words)
	var taken, all float64
	for _, word := range slices.Compact(words) {
		weight := 1 / float64(1+max(0, s.remaining[word]))
		if all += weight; r.written[word] > 0 {
			taken += weight
		}
	}
	return taken > 0 && 3*taken >= 2*all
}
