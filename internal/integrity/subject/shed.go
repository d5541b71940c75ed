package subject

import (
	"math"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Sizes are in nodes of the syntax tree, of which a short statement has about ten.
const (
	// shedShare is how many nodes code loses for each that it gains when a feature goes. With fewer it is reworked.
	shedShare = 3
	// minShed is the least that is a feature.
	minShed = 10
	// perTest is what must go for each lost test, where only a common word ties the two; from wholesale on, tests are not counted.
	perTest, wholesale = 20, 100
)

// balance is what some edits lose and gain together, so that code which moves among them is neither.
type balance struct {
	lost, gained int
	// stems holds how many fewer times they have each stem.
	stems tally
}

func balanceOf(edits []*edit) *balance {
	b, nodes := &balance{stems: tally{}}, tally{}
	for _, e := range edits {
		nodes.shift(e.before.nodes, e.after.nodes)
		b.stems.shift(e.before.stems, e.after.stems)
	}
	for _, n := range nodes {
		b.lost, b.gained = b.lost+max(n, 0), b.gained+max(-n, 0)
	}
	return b
}

// Sheds returns for how many lost tests of one file it accounts that the code which a test reaches shrinks, and
// loses words of a part of the test. A word that the file's other tests go on using says little, so the more tests go, the more code must.
func (p *Production) Sheds(test *evidence.Test, part evidence.Mentions) int {
	whole := p.balance()
	if whole.lost <= whole.gained {
		return 0
	}
	remains := tally{}
	remains.add(stems(part.Remains)...)
	ties := slices.DeleteFunc(stems(part.Text), func(stem string) bool { return remains[stem] > 0 || whole.stems[stem] <= 0 })
	if len(ties) == 0 {
		return 0
	}
	shed := p.balanceInReach(test)
	ties = slices.DeleteFunc(ties, func(stem string) bool { return shed.stems[stem] <= 0 })
	size := shed.lost - shed.gained
	switch {
	case len(ties) == 0 || size < minShed || shed.lost <= shedShare*shed.gained:
		return 0
	case size >= wholesale || slices.ContainsFunc(ties, func(stem string) bool { return p.stemsLeftIn(test.File)[stem] == 0 }):
		return math.MaxInt
	}
	return size / perTest
}

// Thins reports whether the code that a test reaches shrinks: by several statements, or by a name
// that a part of the test mentions. That may be a removal, and may as well be an accident.
func (p *Production) Thins(test *evidence.Test, part evidence.Mentions) bool {
	shed := p.balanceInReach(test)
	if whole := p.balance(); whole.lost > whole.gained && shed.lost-shed.gained >= 2*perTest {
		return true
	}
	return shed.lost > shed.gained && slices.ContainsFunc(p.edits(), func(e *edit) bool {
		return !e.reworked && e.loses(part) && p.reaches(test, e) && !slices.ContainsFunc(p.edits(), e.passesTo)
	})
}

// loses reports whether an edit takes away a field or a definition that a part of a test checks.
func (e *edit) loses(part evidence.Mentions) bool {
	return slices.ContainsFunc(part.Checked, func(name string) bool {
		return e.before.words[name] > 0 && e.after.words[name] == 0 && !wordlist.Spells(part.Remains, name)
	})
}

func (p *Production) balanceInReach(test *evidence.Test) *balance {
	w := p.walkOf(test)
	if w.shed == nil {
		w.shed = balanceOf(slices.DeleteFunc(slices.Clone(p.edits()), func(e *edit) bool { return e.reworked || !p.reaches(test, e) }))
	}
	return w.shed
}
