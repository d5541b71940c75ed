package compare

import (
	"maps"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// When production code renames something, every claim about it changes, and a lost one would pass for having gone
// with its subject. So the tests after the change are given the old names again before they are compared.

// undoRenames does that to the tests that are new or edited, and reports whether there was anything to undo.
func (c *testComparison) undoRenames() bool {
	var before, after []*facts
	for _, p := range c.Pairs {
		if p.Before != nil && (p.After == nil || p.Edited) {
			before = append(before, p.before)
		}
		if p.After != nil && (p.Before == nil || p.Edited) {
			after = append(after, p.after)
		}
	}
	if len(before) == 0 || len(after) == 0 || !c.Subjects.EditsCode() {
		return false
	}
	was, now := ownNames(before), ownNames(after)
	gone := selected(was, now, func(name string, use *evidence.Term) bool {
		return c.Subjects.Undeclared(name) || c.Subjects.Removed(evidence.Select(use, name)) // as a symbol, or as a member
	})
	if len(gone) == 0 {
		return false
	}
	arrived := selected(now, was, func(name string, use *evidence.Term) bool {
		return c.Subjects.Declares(name) || c.Subjects.Introduces(use)
	})
	oldNames := matchNames(usesOf(before, gone), usesOf(after, arrived))
	renaming := evidence.NewRenaming(oldNames)
	for _, test := range after {
		renaming.Test(test.test)
	}
	c.Subjects.Renames(slices.Collect(maps.Values(oldNames)))
	return len(oldNames) > 0
}

// selected returns the wanted names that are not among some others.
func selected(names, others map[string]bool, wanted func(name string, use *evidence.Term) bool) map[string]bool {
	chosen := maps.Clone(names)
	maps.DeleteFunc(chosen, func(name string, _ bool) bool {
		return others[name] || !wanted(name, evidence.Named(evidence.Symbol, name, "", true))
	})
	return chosen
}

// namesIn returns the names of production code that a term itself has: its own, and the keys of a struct.
func namesIn(t *evidence.Term) (names []string) {
	if !t.OwnName() {
		return nil
	}
	for _, arg := range t.Args {
		if arg.Is(evidence.Pair) {
			names = append(names, arg.Args[0].Text)
		}
	}
	return append(names, t.Text)
}

func ownNames(tests []*facts) map[string]bool {
	names, seen := map[string]bool{}, map[uint64]bool{}
	for _, test := range tests {
		for _, use := range test.uses() {
			use.Visit(seen, func(t *evidence.Term) {
				for _, name := range namesIn(t) {
					names[name] = true
				}
			})
		}
	}
	return names
}

// uses returns the steps of a test, and each of its claims as one term.
func (fs *facts) uses() (terms []*evidence.Term) {
	for _, step := range fs.test.Steps {
		terms = append(terms, step.Term)
	}
	for _, f := range fs.all {
		if f.Expected != nil {
			terms = append(terms, evidence.New(evidence.List, "", f.Subject, f.Expected))
		}
	}
	return terms
}

// maxUse bounds the parts of a step or claim that are read for its names.
const maxUse = 64

// usesOf returns, for each step and claim that has some of the names, those names in order. Its key is the same whatever they are.
// It leaves out a key that comes with different names.
func usesOf(tests []*facts, names map[string]bool) map[uint64][]string {
	uses := map[uint64][]string{}
	for _, test := range tests {
		for _, use := range test.uses() {
			var key uint64
			var found []string
			for queue, i := []*evidence.Term{use}, 0; i < min(len(queue), maxUse); i++ {
				t := queue[i]
				if key = evidence.Mix(key, uint64(t.Kind)); names[t.Text] {
					found = append(found, t.Text)
				} else {
					key = evidence.Mix(key, evidence.HashText(t.Text))
				}
				queue = append(queue, t.Args[:min(len(t.Args), maxUse)]...)
			}
			if earlier, met := uses[key]; met && !slices.Equal(earlier, found) {
				found = nil
			}
			uses[key] = found
		}
	}
	return uses
}

// matchNames returns the old name of each new one. At least half of the old one's uses must be there again with it, and none with another.
func matchNames(before, after map[uint64][]string) map[string]string {
	uses, votes := map[string]int{}, map[[2]string]int{}
	for key, olds := range before {
		for i, old := range olds {
			uses[old]++
			if len(after[key]) == len(olds) {
				votes[[2]string{old, after[key][i]}]++
			}
		}
	}
	rivals := map[string]int{}
	for pair := range votes {
		rivals[pair[0]]++
		rivals[pair[1]]++
	}
	oldNames := map[string]string{}
	for pair, n := range votes {
		if rivals[pair[0]] == 1 && rivals[pair[1]] == 1 && 2*n >= uses[pair[0]] {
			oldNames[pair[1]] = pair[0]
		}
	}
	return oldNames
}
