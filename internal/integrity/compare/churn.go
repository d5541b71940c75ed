package compare

import (
	"sync"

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

func edited(before, after string) wordCounts { return wordCounts{}.shift(-1, before).shift(1, after) }

func (counts wordCounts) shift(by int, text string) wordCounts {
	for _, word := range stemsOf(text) {
		counts[word] += by
	}
	return counts
}

// shiftTests counts the words of the tests that are written in a file, once for all the rows of a table.
func (counts wordCounts) shiftTests(by int, file string, tests []*evidence.Test) wordCounts {
	seen := map[evidence.Place]bool{}
	for _, test := range tests {
		if test.Place.Path() == file && !seen[test.Place] {
			seen[test.Place] = true
			counts.shift(by, test.Place.Text())
		}
	}
	return counts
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
	// helpers holds, by file, the churn of the code outside its tests.
	helpers map[string]churn
}

func (c *testComparison) rewriting() *rewriting {
	w := &rewriting{Sides: c.Sides, tests: map[evidence.Place]churn{}, helpers: map[string]churn{}}
	for _, p := range c.Pairs {
		if p.Before == nil || p.After == nil || p.after.isNew {
			continue
		}
		if _, known := w.tests[p.Before.Place]; !known {
			w.tests[p.Before.Place] = edited(p.Before.Place.Text(), p.After.Place.Text()).churn()
			w.reworded += min(1, w.tests[p.Before.Place].lost)
		}
	}
	return w
}

// ofHelpers returns the churn of a file, less that of its tests.
func (w *rewriting) ofHelpers(file string) churn {
	if _, known := w.helpers[file]; !known {
		w.helpers[file] = edited(w.Texts(file)).shiftTests(1, file, w.Before).shiftTests(-1, file, w.After).churn()
	}
	return w.helpers[file]
}

// obscures reports whether a loss lies in code that is rewritten: its test, its helper, or one of many tests that are reworded.
func (w *rewriting) obscures(loss Loss) bool {
	if loss.Kind == Neutralized {
		return w.inRewrittenHelper(loss.Successor, loss.Cause.Place)
	}
	test := loss.Before.Test
	own := w.tests[test.Place]
	return min(own.gained, own.lost) > statementWords || own.gained > 0 && w.reworded > few || w.inRewrittenHelper(test, loss.Before.Place)
}

func (w *rewriting) inRewrittenHelper(test *evidence.Test, code evidence.Place) bool {
	return !test.Place.Holds(code) && w.ofHelpers(code.Path()).gained > functionWords
}

// doubtRewritten marks as unsure the losses that are inferred from code which is rewritten.
func (c *testComparison) doubtRewritten() {
	w := sync.OnceValue(c.rewriting)
	for i, loss := range c.Losses {
		c.Losses[i].Unsure = loss.Unsure || loss.inferred() && w().obscures(loss)
	}
}

// inferred reports whether a loss rests on not finding a claim again, or on a condition that is not seen through. The others are proved.
func (loss Loss) inferred() bool {
	switch loss.Kind {
	case Weakened:
		return loss.excusable() || loss.Before.spelling() == loss.After.spelling()
	case Neutralized:
		return loss.After != nil && loss.After.Dead == nil
	}
	return loss.Kind == Deleted || loss.Kind == Rewritten
}
