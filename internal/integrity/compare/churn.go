package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A claim may be missed in its new form, the more likely the more of its code is rewritten. That is measured
// on the text, which cannot be misread: in words gained and lost, whatever their layout and order.

const (
	// mostPerWord is the most that one word counts, so that a name which changes throughout is no rewrite.
	mostPerWord = 3
	// A long statement has about statementWords words, and a short function functionWords.
	statementWords, functionWords = 12, 20
)

// wordCounts holds how many more times some code has each word than it had.
type wordCounts map[string]int

// edited counts how the words of some code change, but for those of its line comments.
func edited(before, after string) wordCounts {
	return wordCounts{}.shiftCode(-1, before).shiftCode(1, after)
}

func (counts wordCounts) shiftCode(by int, code string) wordCounts {
	for _, line := range placedLines(&evidence.Source{Text: code}) {
		counts.shift(by, line.Text())
	}
	return counts
}

func (counts wordCounts) shift(by int, text string) wordCounts {
	for _, word := range stemsOf(text) {
		counts[word] += by
	}
	return counts
}

func (counts wordCounts) add(by int, more wordCounts) wordCounts {
	for word, n := range more {
		counts[word] += by * n
	}
	return counts
}

// wordsOfTests counts, by file, how the words of some tests change, once for all the rows of a table.
func wordsOfTests(before, after []*evidence.Test) map[string]wordCounts {
	byFile := map[string]wordCounts{}
	for by, tests := range map[int][]*evidence.Test{-1: before, 1: after} {
		seen := map[evidence.Place]bool{}
		for _, test := range tests {
			if file := test.Place.Path(); !seen[test.Place] {
				if seen[test.Place] = true; byFile[file] == nil {
					byFile[file] = wordCounts{}
				}
				byFile[file].shiftCode(by, test.Place.Text())
			}
		}
	}
	return byFile
}

// churn is how many words some code gains, and how many it loses.
type churn struct{ gained, lost int }

func (counts wordCounts) churn() (c churn) {
	for _, n := range counts {
		c.gained, c.lost = c.gained+min(max(n, 0), mostPerWord), c.lost+min(max(-n, 0), mostPerWord)
	}
	return c
}

// rewriting is how far a change rewrites the code of its tests.
type rewriting struct {
	Sides
	// tests holds the churn of each baseline test that keeps its title, by where it is written; reworded counts those that lose words.
	tests    map[evidence.Place]churn
	reworded int
	// ofTests holds, by file, how the words of its tests change.
	ofTests map[string]wordCounts
	// helpers holds, by file, the churn of the code outside its tests.
	helpers map[string]churn
	// whole is the churn of all test code.
	whole churn
	// besides holds the words that each test which stays loses, other than those of its lost claims.
	besides map[evidence.Place]int
	// collateral is the same for all test code that stays, less the words that only move.
	collateral int
	// causes holds the tests that lose a claim or are deleted, and in place of the tests, a helper whose check is edited.
	causes map[evidence.Place]bool
}

func (c *testComparison) measure() *rewriting {
	w := &rewriting{
		Sides: c.Sides, ofTests: wordsOfTests(c.Before, c.After), tests: map[evidence.Place]churn{}, helpers: map[string]churn{},
		besides: map[evidence.Place]int{}, causes: map[evidence.Place]bool{},
	}
	lost := map[evidence.Place][]evidence.Place{}
	for _, loss := range c.Losses {
		test, statement := loss.Before.Test.Place, loss.Before.statement()
		w.causes[loss.edit()] = true
		if loss.Kind != Neutralized && len(lost[test]) < maxAbout && !slices.Contains(lost[test], statement) {
			lost[test] = append(lost[test], statement)
		}
	}
	all, taken := wordCounts{}, wordCounts{}
	for _, words := range w.ofTests {
		all.add(1, words)
	}
	goneFrom := map[string]bool{}
	for _, p := range c.Pairs {
		if p.Deleted {
			w.causes[p.Before.Place], goneFrom[p.Before.File] = true, true
		} else if p.Before != nil && p.After != nil {
			taken.add(1, w.addTest(p, lost[p.Before.Place]))
		}
	}
	for _, file := range c.TestFiles {
		helpers := w.helperWords(file)
		w.helpers[file] = helpers.churn()
		all.add(1, helpers)
		if _, now := c.Texts(file); now != "" || !goneFrom[file] { // a deleted file is one loss, with all that it holds
			taken.add(1, helpers)
		}
	}
	delete(all, stemsOf("pass")[0]) // Python needs it where a block loses its last statement
	w.whole, w.collateral = all.churn(), taken.churn().lost
	return w
}

// edit returns the code whose edit causes a loss: the check in a helper that the test still calls, or else the test.
func (loss Loss) edit() evidence.Place {
	switch b, a := loss.Before, loss.After; {
	case a != nil && !a.Test.Place.Holds(a.Place):
		return a.Place
	case a == nil && loss.Successor != nil && !b.Test.Place.Holds(b.Place) && strings.Contains(loss.Successor.Place.Text(), b.Caller.Text()):
		return b.Place
	}
	return loss.Before.Test.Place
}

// addTest measures a test that stays, once for all the rows of its table. It returns how its words change, other than by the lost statements.
func (w *rewriting) addTest(p *Pair, lost []evidence.Place) wordCounts {
	at := p.Before.Place
	if _, known := w.besides[at]; known {
		return nil
	}
	words := edited(at.Text(), p.After.Place.Text())
	if !p.after.isNew {
		w.tests[at] = words.churn()
		w.reworded += min(1, w.tests[at].lost)
	}
	for _, statement := range lost {
		words.shiftCode(1, statement.Text())
	}
	w.besides[at] = words.churn().lost
	return words
}

// statement returns the part of a test's own text that makes a fact: its row, if the test holds that.
func (f *Fact) statement() evidence.Place {
	if f.Row.Source != nil && f.Test.Place.Holds(f.Row) {
		return f.Row
	}
	return f.Caller
}

// ofHelpers returns the churn of a file, less that of its tests.
func (w *rewriting) ofHelpers(file string) churn {
	if _, known := w.helpers[file]; !known {
		w.helpers[file] = w.helperWords(file).churn()
	}
	return w.helpers[file]
}

func (w *rewriting) helperWords(file string) wordCounts {
	return edited(w.Texts(file)).add(-1, w.ofTests[file])
}
