package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// maxRows bounds the new claims of a file that are tried for one lost claim.
const maxRows = 400

// retabled reports whether a claim that was written out went into a table, which checks the same case in other words.
// A new row must run the same function on most of the same values, and accept no more. Each of its claims stands for one.
func (c *testComparison) retabled(p *Pair, b *Fact) bool {
	if b.Row.Source != nil || b.Hook {
		return false
	}
	rows, function := c.newRows(b.Test.File), b.lastCall()
	for i, a := range rows[:min(len(rows), maxRows)] {
		if a.used || a.Strength() < b.Strength() || a.owner.callsOf(function) == 0 || !sameAnswer(b, a) || !sharesInputs(b, a) || a.Test == p.After && a.taken && b.successor != a {
			continue
		}
		a.used, rows[i] = true, rows[0]
		c.rows[b.Test.File] = rows[1:]
		return true
	}
	return false
}

// newRows returns the claims that the rows of a file's tables newly make whenever they run.
func (c *testComparison) newRows(file string) []*Fact {
	rows, known := c.rows[file]
	if !known {
		for _, fs := range c.byFile[file] {
			for _, a := range fs.all {
				if a.Row.Source != nil && a.novel && !a.used && !fs.skipped && a.counts() && !a.Vacuous() && len(skipConditions(a.Skips)) == 0 && len(a.hurdles()) == 0 {
					rows = append(rows, a)
				}
			}
		}
		c.rows[file] = rows
	}
	return rows
}

// lastCall returns the name of the production function that a fact is about, or that ran last before it.
func (f *Fact) lastCall() string {
	name := verb(f.Subject)
	for i := f.Steps - 1; name == "" && i >= max(0, f.Steps-maxSetup); i-- {
		name = verb(f.Test.Steps[i].Term)
	}
	return name
}

// sameAnswer reports whether a expects what b did, or a text that holds it, or anything definite where b asked for next to nothing.
func sameAnswer(b, a *Fact) bool {
	switch {
	case b.Check() == a.Check():
		return b.Expected.Is(evidence.String) && b.Expected.Text != "" || outline(b.Subject) == outline(a.Subject) || verb(b.Subject) == verb(a.Subject) && b.Expected.Is(evidence.Null)
	case b.Strength() <= evidence.AcceptsRange:
		return a.Strength() == evidence.AcceptsOne && !a.Expected.Is(evidence.Null) && source(b.Subject).Is(evidence.Call) &&
			count(a.Subject, func(t *evidence.Term) bool {
				return t.Is(evidence.Call) && t.Args[0].Text == source(b.Subject).Args[0].Text
			}) > 0
	}
	const telling = 3
	return !b.Not && !a.Not && b.Expected.Primitive() && a.Expected.Is(evidence.String) && len(b.Expected.Text) >= telling &&
		outline(b.Subject) != outline(a.Subject) && strings.Contains(a.Expected.Text, b.Expected.Text)
}

// sharesInputs reports whether a is given most of what b was. The same call must be given all of it.
func sharesInputs(b, a *Fact) bool {
	if swaps, onlyInputs := substitutions(b.Subject, a.Subject); onlyInputs && len(swaps) > 0 {
		return false
	}
	shared := 0
	for input := range b.inputs() {
		if a.inputs()[input] {
			shared++
		}
	}
	return 3*shared >= 2*len(b.inputs())
}

// otherBranch reports whether a test now takes another of its old branches: a stricter one, or one that checks what changed code now does.
func (c *testComparison) otherBranch(p *Pair, b, a *Fact) bool {
	if p.After == nil || b.key == a.key && a.Dead == nil {
		return false
	}
	if a.Dead == nil {
		flips := b.Row.Source != nil && a.Row.Source != nil && a.Not != b.Not && b.spelling() != a.spelling() && !sameRow(b, a)
		return flips && p.before.spells(a) && p.after.spells(b) && c.Subjects.Changed(b.Test)
	}
	return b.Strength() < evidence.AcceptsOne && slices.ContainsFunc(p.after.revived(p.before), func(other *Fact) bool {
		return other.Strength() > b.Strength() && (b.Subject.Mentions(other.Subject) || b.Expected.Mentions(other.Subject) || c.Subjects.Changed(b.Test))
	})
}

// spells reports whether a test has an assertion that is written like a fact's.
func (fs *facts) spells(f *Fact) bool {
	return slices.ContainsFunc(fs.all[:min(len(fs.all), maxRows)], func(other *Fact) bool { return other.spelling() == f.spelling() })
}

// revived returns some of the facts that run now, and that an earlier form of the test wrote and never ran.
func (fs *facts) revived(earlier *facts) (all []*Fact) {
	for _, old := range earlier.all[:min(len(earlier.all), maxRows)] {
		if f := fs.live().exact[old.key]; f != nil && old.Dead != nil && earlier.live().exact[old.key] == nil {
			all = append(all, f)
		}
	}
	return all
}
