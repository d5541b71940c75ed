package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// kinship says how a test after the change is related to one before it.
type kinship uint8

const (
	stranger kinship = iota
	// An offshoot is a test that the old one may have been renamed to, or split or merged into.
	offshoot
	// A successor has its title, or nearly.
	successor
)

const (
	// Titles that share this part of their words are taken to be about one thing.
	kindredTitles = 0.5
	// longestWorded bounds the part of a value that is split into words.
	longestWorded = 1 << 8
)

// findKin notes the test's successors, and then its offshoots: the tests that take over some of its claims,
// have much the same title, or take up what was particular to it.
func (s *shortfall) findKin(pool *candidates) {
	s.kin, s.remaining = map[evidence.Place]kinship{}, pool.remaining[s.rows[0].Before.Place.Source]
	for _, p := range s.rows {
		if p.After != nil && p.after.isNew {
			s.relate(offshoot, p.after)
		} else if p.After != nil {
			s.relate(successor, p.after)
		}
	}
	for _, p := range s.rows {
		for _, b := range p.before.all {
			if a := b.successor; a != nil && a.owner.isNew && b.substantial() && !b.scaffolding() {
				s.relate(offshoot, a.owner)
			}
		}
	}
	if first := s.rows[0]; first.After == nil || first.after.isNew || s.rewritten() {
		s.relate(offshoot, pool.titledLike(first.before)...)
	}
	s.relate(offshoot, pool.takingUp(s)...)
}

// kinOf says how the tests of two facts are related. One subtest is at most an offshoot of another.
func (s *shortfall) kinOf(b, a *Fact) kinship {
	if b.Part != "" && a.Part != "" && anotherCase(b, a) {
		return min(offshoot, s.kin[a.Test.Place])
	}
	return s.kin[a.Test.Place]
}

func (s *shortfall) relate(kin kinship, tests ...*facts) {
	for _, test := range tests {
		if s.kin[test.test.Place] == stranger && len(s.relatives) < maxAbout {
			s.kin[test.test.Place], s.relatives = kin, append(s.relatives, test)
		}
	}
}

// titledLike returns the new tests whose titles are much like that of an old one.
func (pool *candidates) titledLike(old *facts) (all []*facts) {
	for _, word := range titleWords(old) {
		for _, test := range pool.byWord[word] {
			enough := kindredTitles
			if test.test.File != old.test.File {
				enough = sameTitles
			}
			if test.isNew && titleLikeness(old, test) >= enough {
				all = append(all, test)
			}
		}
	}
	return all
}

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
func remainingWords(shortfalls []*shortfall) map[*evidence.Source]map[string]int {
	remaining := map[*evidence.Source]map[string]int{}
	for _, s := range shortfalls {
		source := s.rows[0].Before.Place.Source
		if source == nil {
			continue
		}
		if remaining[source] == nil {
			remaining[source] = map[string]int{}
			for _, word := range stemsOf(source.Text) {
				remaining[source][word]++
			}
		}
		for _, place := range s.lostCode() {
			for _, word := range stemsOf(place.Text()) {
				remaining[source][word]--
			}
		}
	}
	return remaining
}

// words returns those of a fact's values, of the names in its subject, and of its row's name.
func (f *Fact) words() []string {
	texts := slices.Concat(f.inputTexts(), f.expects(), []string{f.Part}, textsOf([]*evidence.Term{f.Subject}, isName))
	for i, text := range texts {
		texts[i] = text[:min(len(text), longestWorded)]
	}
	return stemsOf(strings.Join(texts, " "))
}

// stemsOf returns the words of a text, in the singular.
func stemsOf(text string) []string {
	words := wordlist.Split(text)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}
