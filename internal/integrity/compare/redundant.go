package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// redundant reports whether another claim of the same test, which is still made, already implied b.
func redundant(b *Fact) bool {
	return b.owner.live().establish(b.Claim, func(other *Fact) bool {
		if other == b || other.successor == nil || len(other.Guards) > len(b.Guards) || !other.kept && other.successor.key != other.key {
			return false
		}
		if other.key == b.key && other.Row != b.Row && other.Place == b.Place && other.setup() == b.setup() {
			return true
		}
		return saysAll(other, b) && sameMoment(other, b) && !b.Subject.Has(evidence.Volatile) && sharesValue(other.Subject, b.Subject)
	}) != nil
}

// saysAll reports whether other leaves nothing for b to add. Two assertions that make one claim in different
// words were meant to differ, and the value of an object does not fix what its methods return.
func saysAll(other, b *Fact) bool {
	if other.key == b.key {
		return other.spelling() == b.spelling() || len(other.siblings) > 1 || other.Incidental || other.Place.Source != b.Place.Source
	}
	if b.Expected.IsOp("typeof") { // values of two types can be equal
		return false
	}
	return b.Strength() < evidence.AcceptsOne || !pins(other.Claim, b.Claim) || source(b.Subject).Same(source(other.Subject))
}

// sameMoment reports whether nothing happens between two facts of a test, other than that their subjects are read.
func sameMoment(a, b *Fact) bool {
	between := a.Test.Steps[min(a.Steps, b.Steps):max(a.Steps, b.Steps)]
	return len(between) <= maxDepth && !slices.ContainsFunc(between, func(step evidence.Step) bool {
		readsPart := a.Subject.Mentions(step.Term) != b.Subject.Mentions(step.Term)
		return step.Effect || !step.Reads && !readsPart
	})
}

// sharesValue reports whether two subjects come from the very same call, and not from two that look alike.
func sharesValue(a, b *evidence.Term) bool {
	a, b = source(a), source(b)
	// A copy of a term, made to label it, shares its operands.
	copied := len(a.Args) > 0 && len(b.Args) > 0 && &a.Args[0] == &b.Args[0]
	return a == b || copied || !a.Is(evidence.Call) && a.Tag == b.Tag || slices.Contains(ancestors(a), b) || slices.Contains(ancestors(b), a)
}

// hadTwin reports whether a test that is gone did and checked just what another of its file did, which is still there in some form.
func (c *testComparison) hadTwin(p *Pair) bool {
	key := func(fs *facts) uint64 { return evidence.Mix(evidence.HashText(fs.test.File), fs.content) }
	if c.survivors == nil {
		c.survivors = map[uint64]bool{}
		for _, other := range c.Pairs {
			if other.Before != nil && other.After != nil && !other.before.skipped && len(skipConditions(other.Before.Marks)) == 0 {
				c.survivors[key(other.before)] = true
			}
		}
	}
	p.repeated = len(p.before.all) > 0 && c.survivors[key(p.before)]
	return p.repeated
}

// duplicated reports whether other tests of its file do and check all that a test which is gone did.
func (c *testComparison) duplicated(p *Pair) bool {
	file := p.Before.File
	if c.standing[file] == nil {
		c.byFile[file] = append(c.byFile[file], factsOfAll(c.Untouched(file))...)
		slices.SortStableFunc(c.byFile[file], func(a, b *facts) int { return int(a.test.Place.Start - b.test.Place.Start) })
		c.standing[file] = newFactIndex()
		for _, fs := range c.byFile[file] {
			for _, f := range fs.all {
				if f.counts() && !fs.skipped {
					c.standing[file].add(f)
				}
			}
		}
	}
	takesAll := func(other *facts) bool {
		return !slices.ContainsFunc(p.Before.Steps, func(step evidence.Step) bool { return !other.takes(step.Term) })
	}
	checked := false
	for _, b := range p.before.all {
		if !b.counts() || b.Hook {
			continue
		}
		if c.standing[file].establish(b.Claim, func(a *Fact) bool { return takesAll(a.owner) }) == nil {
			return false
		}
		checked = true
	}
	others := c.byFile[file]
	return checked || slices.ContainsFunc(others[:min(len(others), 10*maxAbout)], takesAll)
}
