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
