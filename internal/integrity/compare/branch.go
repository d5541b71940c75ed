package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// maxRows bounds the claims of a test that are searched for another branch.
const maxRows = 400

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

// runsInAnotherRow reports whether an assertion that a row leaves out is made for another row: of the same subject, or as a new claim.
func (c *testComparison) runsInAnotherRow(b, a *Fact) bool {
	if a.Dead == nil || a.Row.Source == nil || sameRow(b, a) && b.key == a.key && !b.under(a.Dead.Place) {
		return false
	}
	takesOver := func(f *Fact) bool {
		return f.Place == a.Place && f.counts() && (f.Subject.Same(b.Subject) && f.Check() == b.Check() || b.key != a.key && f.novel)
	}
	tests := c.byFile[a.Test.File]
	return slices.ContainsFunc(tests[:min(len(tests), maxRows)], func(row *facts) bool {
		return row.test.Place == a.Test.Place && !row.skipped && slices.ContainsFunc(row.all[:min(len(row.all), maxRows)], takesOver)
	})
}

// checksRow reports whether a test makes any check for a row.
func (fs *facts) checksRow(row evidence.Place) bool {
	if fs.rows == nil {
		fs.rows = map[evidence.Place]bool{}
		for _, f := range fs.all {
			fs.rows[f.Row] = fs.rows[f.Row] || f.counts()
		}
	}
	return fs.rows[row]
}
