package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A test that is replaced leaves a trace: the new code has the words that were particular to it.

// takingUp returns the tests whose new claims use most of the words that, in its file, only the lost code had.
func (pool *candidates) takingUp(s *shortfall) (all []*facts) {
	particular := slices.DeleteFunc(s.lostWords(), func(word string) bool { return s.remaining[word] > 0 })
	taken := 0
	for _, word := range particular {
		all = append(all, pool.byWord[word]...)
		taken += min(1, len(pool.byWord[word]))
	}
	if 3*taken < 2*len(particular) {
		return nil
	}
	return all
}

// handsOn reports whether some values have words that, in their file, only the lost code had, and all such values are among the others.
func (s *shortfall) handsOn(values, others []string) bool {
	own := slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return len(value) < telling || !slices.ContainsFunc(stemsOf(value[:min(len(value), longestWorded)]), func(word string) bool { return s.remaining[word] <= 0 })
	})
	return len(own) > 0 && !slices.ContainsFunc(own, func(value string) bool { return !carries([]string{value}, others) })
}

// lostCode returns where the lost claims are written: the whole test, if it keeps none.
func (s *shortfall) lostCode() (places []evidence.Place) {
	whole := s.rows[0].Before.Place
	if s.kept == 0 {
		return []evidence.Place{whole}
	}
	for _, b := range s.lost[:min(len(s.lost), maxAbout)] {
		place := b.Caller
		if b.Row.Source != nil {
			place = b.Row
		}
		if place.Source == whole.Source && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// lostWords returns the words of the lost claims and, if the test keeps none, those of its title.
func (s *shortfall) lostWords() (words []string) {
	if s.kept == 0 {
		words = slices.Clone(titleWords(s.rows[0].before))
	}
	for _, b := range s.lost[:min(len(s.lost), maxAbout)] {
		words = append(words, b.words()...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// remainingWords counts, in each file that loses claims, the words outside the lost code.
func remainingWords(shortfalls []*shortfall) map[*evidence.Source]wordCounts {
	remaining := map[*evidence.Source]wordCounts{}
	for _, s := range shortfalls {
		source := s.rows[0].Before.Place.Source
		if source == nil {
			continue
		}
		if remaining[source] == nil {
			remaining[source] = wordCounts{}.shift(1, source.Text)
		}
		for _, place := range s.lostCode() {
			remaining[source].shift(-1, place.Text())
		}
	}
	return remaining
}

// writtenWords counts the words of some tests after the change, less those that the old ones among them had already.
func writtenWords(pairs []*Pair, wanted, old func(*Pair) bool) wordCounts {
	// A file that does not change has the same places on both sides.
	written, counted := wordCounts{}, map[int]map[evidence.Place]bool{1: {}, -1: {}}
	count := func(by int, code evidence.Place) {
		if !counted[by][code] {
			counted[by][code] = true
			written.shift(by, code.Text())
		}
	}
	shift := func(by int, test *evidence.Test) {
		count(by, test.Place)
		for _, a := range test.Assertions {
			if !test.Place.Holds(a.Row) {
				count(by, a.Row)
			}
		}
	}
	for _, p := range pairs {
		if wanted(p) {
			if shift(1, p.After); p.Before != nil && old(p) {
				shift(-1, p.Before)
			}
		}
	}
	return written
}

// takesUp reports whether the new test code has two thirds of the words that a test loses.
func (pool *candidates) takesUp(s *shortfall) bool {
	return 3*s.shareOfWords(nil, func(word string) bool { return pool.written[word] > 0 }) >= 2
}

// shareOfWords returns how much of the lost code's words, other than some, meets a test. The rarer a word is in its file, the more it counts.
func (s *shortfall) shareOfWords(except []string, meets func(word string) bool) float64 {
	var words []string
	for _, place := range s.lostCode() {
		words = append(words, stemsOf(place.Text())...)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(except, word) })
	slices.Sort(words)
	var met, all float64
	for _, word := range slices.Compact(words) {
		weight := 1 / float64(1+max(0, s.remaining[word]))
		if all += weight; meets(word) {
			met += weight
		}
	}
	if all == 0 {
		return 0
	}
	return met / all
}
