package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// matchRecast finds the cases that are set up another way, as when a test becomes a row of a table:
// a new claim of the same file asks the same of the same function, and is given all the same values.
func (c *testComparison) matchRecast() {
	if !slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return p.Before != nil && slices.ContainsFunc(p.before.all, (*Fact).open) }) {
		return
	}
	key := func(f *Fact) uint64 {
		return evidence.Mix(evidence.HashText(f.Test.File), evidence.Mix(f.Check(), outline(f.Subject)))
	}
	fresh := map[uint64][]*Fact{}
	for _, p := range c.Pairs {
		for i := 0; p.After != nil && !p.after.skipped && i < len(p.after.all); i++ {
			if a := p.after.all[i]; a.fresh() && !a.Hook {
				fresh[key(a)] = append(fresh[key(a)], a)
			}
		}
	}
	for _, p := range c.Pairs {
		for i := 0; p.Before != nil && i < len(p.before.all); i++ {
			b := p.before.all[i]
			if !b.open() || b.Hook || len(fresh[key(b)]) == 0 {
				continue
			}
			candidates := fresh[key(b)]
			if at := slices.IndexFunc(candidates[:min(len(candidates), maxAbout)], func(a *Fact) bool { return p.mayMove(b, a) && c.sameCase(b, a) }); at >= 0 {
				b.successor, b.recast, candidates[at].taken = candidates[at], true, true
				candidates[at] = candidates[0]
				fresh[key(b)] = candidates[1:]
			}
		}
	}
}

// fresh reports whether a fact after the change is live, can fail, and stands for nothing of the baseline yet.
func (f *Fact) fresh() bool { return !f.taken && !f.used && f.counts() && !f.Vacuous() }

// sameCase reports whether a, which makes the same check as b, runs the same code on all of b's values.
func (c *testComparison) sameCase(b, a *Fact) bool {
	if b.Subject.Has(evidence.Project) != a.Subject.Has(evidence.Project) {
		return false
	}
	if had := len(b.inputTexts()); had == 0 || b.sharedInputs(a) < had {
		return false
	}
	// The same call on more values, or on the same in another order, is another case unless the code asks for it.
	if otherInputs(b.Subject, a.Subject) || b.Row.Source != nil && b.spelling() == a.spelling() {
		return (!anotherCase(b, a) || !swapsValue(b, a)) && c.Subjects.Changed(b.Test)
	}
	return slices.ContainsFunc(a.Test.Steps[max(0, a.Steps-maxSetup):a.Steps], func(step evidence.Step) bool { return step.Term.Has(evidence.Project) })
}
