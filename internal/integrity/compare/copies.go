package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// copies counts, on one side of the change, the tests that one definition makes, as a loop or a function that is called for each configuration does.
type copies struct {
	// all counts them by their definition, and marked by that and the text of a skip.
	all    map[evidence.Place]int
	marked map[markedCopy]int
}

type markedCopy struct {
	definition evidence.Place
	mark       string
}

func copyOf(test *evidence.Test, mark evidence.Mark) markedCopy {
	return markedCopy{test.Place, evidence.Squeeze(mark.Place.Text())}
}

func copiesOf(tests []*evidence.Test) copies {
	c := copies{all: map[evidence.Place]int{}, marked: map[markedCopy]int{}}
	for _, test := range tests {
		c.all[test.Place]++
		for i, mark := range test.Marks {
			samePlace := func(earlier evidence.Mark) bool { return earlier.Place == mark.Place }
			if mark.Kind <= evidence.Exclude && !slices.ContainsFunc(test.Marks[:min(i, maxAbout)], samePlace) {
				c.marked[copyOf(test, mark)]++
			}
		}
	}
	return c
}

// spared counts the copies of a test that a mark, or one that is written like it, leaves alone.
func (c copies) spared(test *evidence.Test, mark evidence.Mark) int {
	return c.all[test.Place] - c.marked[copyOf(test, mark)]
}

// choosesAmong reports whether a mark is a condition that says for which configurations a test is declared, or goes on.
func (c copies) choosesAmong(test *evidence.Test, mark evidence.Mark) bool {
	return c.all[test.Place] > 1 &&
		(mark.Undeclared || test.Place.Holds(mark.Place) && strings.Contains(mark.Place.Text(), "assum") && c.spared(test, mark) > 0)
}

// onlyGrows reports whether a test makes all the claims that it made, and more.
func (p *Pair) onlyGrows() bool {
	was, now := p.before.all, p.after.all
	return len(was) > 0 && len(now) > len(was) && !slices.ContainsFunc(was, func(b *Fact) bool { return p.after.live().exact[b.key] == nil })
}

// copiesChanged reports whether a skip was there for some copies of a test, and is new to this one only because the copies are others now.
func copiesChanged(p *Pair, mark evidence.Mark, before, after copies) bool {
	if before.all[p.Before.Place] < 2 || before.marked[copyOf(p.Before, mark)] == 0 {
		return false
	}
	was, now := before.spared(p.Before, mark), after.spared(p.After, mark)
	otherCopy := !slices.Equal(p.Before.Titles, p.After.Titles) || p.Edited && now > 0 && !p.onlyGrows()
	return now >= was && otherCopy
}
