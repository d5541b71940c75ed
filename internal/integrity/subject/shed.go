package subject

import (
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

// Sheds reports whether the code that a test reaches is cut back, and loses a word which in the test's file only a part of that test had.
func (p *Production) Sheds(test *evidence.Test, part evidence.Mentions) bool {
	return p.cutBack(test, minShed) && p.DropsOwn(test, part)
}

// Shrinks reports whether the code that a test reaches loses more than it gains, or a word that a part of the test has, and none of it is only reworked.
func (p *Production) Shrinks(test *evidence.Test, part evidence.Mentions) bool {
	shed := p.balanceInReach(test)
	return (shed.lost > shed.gained || p.Drops(test, part)) && !slices.ContainsFunc(p.edits(), func(e *edit) bool { return e.reworked && p.reaches(test, e) })
}

// NamesEdit reports whether a test's own text names a declaration that it reaches and that is edited.
func (p *Production) NamesEdit(test *evidence.Test) bool {
	return slices.ContainsFunc(p.edits(), func(e *edit) bool {
		return e.name != "" && len(e.was) > 0 && wordlist.Spells(test.Place.Text(), e.name) && p.reaches(test, e)
	})
}

// EditSize is how many nodes all production code gains and loses.
func (p *Production) EditSize() int { return p.balance().lost + p.balance().gained }

// Thins reports whether the code that a test reaches shrinks: by several statements, or by a word or a name
// that a part of the test mentions. That may be a removal, and may as well be an accident.
func (p *Production) Thins(test *evidence.Test, part evidence.Mentions) bool {
	shed := p.balanceInReach(test)
	if whole := p.balance(); whole.lost > whole.gained && shed.lost-shed.gained >= 4*minShed || p.cutBack(test, 2*minShed) && p.Drops(test, part) {
		return true
	}
	return shed.lost > shed.gained && slices.ContainsFunc(p.edits(), func(e *edit) bool {
		return !e.reworked && !p.isRenamed(e) && e.loses(part) && p.reaches(test, e) && !slices.ContainsFunc(p.edits(), e.passesTo)
	})
}

// Drops reports whether the code that a test reaches has one of the words less often that a part of the test loses.
func (p *Production) Drops(test *evidence.Test, part evidence.Mentions) bool {
	return len(p.dropped(test, part)) > 0
}

// DropsOwn is Drops for the words that the test's file has nowhere else.
func (p *Production) DropsOwn(test *evidence.Test, part evidence.Mentions) bool {
	return slices.ContainsFunc(p.dropped(test, part), func(stem string) bool { return p.stemsLeftIn(test.File)[stem] == 0 })
}

func (p *Production) dropped(test *evidence.Test, part evidence.Mentions) []string {
	remains := tally{}
	remains.add(stems(part.Remains)...)
	return slices.DeleteFunc(stems(part.Text), func(stem string) bool {
		return remains[stem] > 0 || p.balance().stems[stem] <= 0 || p.balanceInReach(test).stems[stem] <= 0
	})
}

// cutBack reports whether production code shrinks, and that which a test reaches loses at least some size and gains little.
func (p *Production) cutBack(test *evidence.Test, size int) bool {
	if whole := p.balance(); whole.lost <= whole.gained {
		return false
	}
	shed := p.balanceInReach(test)
	return shed.lost-shed.gained >= size && shed.lost > shedShare*shed.gained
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
		w.shed = balanceOf(slices.DeleteFunc(slices.Clone(p.edits()), func(e *edit) bool { return e.reworked || p.isRenamed(e) || !p.reaches(test, e) }))
	}
	return w.shed
}
