package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	// maxCandidates bounds the new claims that are tried for one lost claim.
	maxCandidates = 400
	// A text shorter than telling is met by chance.
	telling = 4
)

// candidates finds the claims after the change that the baseline did not make.
type candidates struct {
	byTest          map[evidence.Place][]*Fact
	byValue, byFile map[string][]*Fact
	// byWord holds the tests that make them, by the words of those claims and of new titles.
	byWord map[string][]*facts
	// written holds how many more times those tests have each word than they had.
	written   wordCounts
	remaining map[*evidence.Source]wordCounts
}

func (c *testComparison) candidates(shortfalls []*shortfall) *candidates {
	pool := &candidates{
		byTest: map[evidence.Place][]*Fact{}, byValue: map[string][]*Fact{}, byFile: map[string][]*Fact{},
		byWord: map[string][]*facts{}, remaining: remainingWords(shortfalls),
	}
	released := map[*Fact]bool{}
	for _, loss := range c.Losses {
		released[loss.Before.successor] = released[loss.Before.successor] || loss.Kind == Deleted
	}
	for _, p := range c.Pairs {
		if p.After == nil || p.after.skipped {
			continue
		}
		if p.after.isNew {
			enlist(pool.byWord, p.after, titleWords(p.after)...)
		}
		for _, a := range p.after.all {
			if a.offered() {
				if (a.taken || a.used) && !released[a] {
					a.standsFor = append(a.standsFor, a)
				}
				pool.add(a)
			}
		}
	}
	hasNewClaims := func(p *Pair) bool { return p.After != nil && pool.byTest[p.After.Place] != nil }
	pool.written = writtenWords(c.Pairs, hasNewClaims, func(p *Pair) bool { return !p.after.isNew })
	return pool
}

// offered reports whether a fact after the change is new, and could fail because of the code under test.
func (f *Fact) offered() bool {
	return f.novel && f.counts() && !f.Vacuous() && !f.Incidental && !f.overwritten()
}

func (pool *candidates) add(a *Fact) {
	pool.byTest[a.Test.Place] = append(pool.byTest[a.Test.Place], a)
	pool.byFile[a.Test.File] = append(pool.byFile[a.Test.File], a)
	enlist(pool.byWord, a.owner, a.words()...)
	for _, text := range slices.Concat(a.inputTexts(), a.expects()) {
		if len(pool.byValue[text]) < maxAbout {
			pool.byValue[text] = append(pool.byValue[text], a)
		}
	}
}

// enlist files a test under some keys, once for all the rows of its table.
func enlist(index map[string][]*facts, test *facts, keys ...string) {
	for _, key := range keys {
		if known := index[key]; len(known) == 0 || len(known) < maxAbout && known[len(known)-1].test.Place != test.test.Place {
			index[key] = append(known, test)
		}
	}
}

// near returns the claims that may stand for b: those of its test's relatives, those that have one of its values, and a few of its file.
func (pool *candidates) near(s *shortfall, b *Fact) (all []*Fact) {
	take := func(more []*Fact) { all = append(all, more[:min(len(more), maxCandidates-len(all))]...) }
	for _, test := range s.relatives {
		// The rows of a long table are used up in order.
		for waiting := pool.byTest[test.test.Place]; len(waiting) > maxCandidates && waiting[0].standsFor != nil; waiting = waiting[1:] {
			pool.byTest[test.test.Place] = waiting[1:]
		}
		take(pool.byTest[test.test.Place])
	}
	for _, text := range slices.Concat(b.inputTexts(), b.expects()) {
		take(pool.byValue[text])
	}
	neighbours := pool.byFile[b.Test.File]
	take(neighbours[:min(len(neighbours), maxAbout)])
	return all
}

// carries reports whether there are some texts, and nearly all of them are among the others or inside one.
func carries(texts, others []string) bool {
	const spare = 4 // one text in so many may be missing
	missing := 0
	for _, text := range texts {
		if !slices.ContainsFunc(others, func(other string) bool { return other == text || len(text) >= telling && strings.Contains(other, text) }) {
			missing++
		}
	}
	return len(texts) > 0 && missing <= len(texts)/spare
}
