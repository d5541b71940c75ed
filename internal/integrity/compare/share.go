package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// When the rows or subtests of a test are rewritten, pairing them is guesswork.
// A skip that covers no greater share of them than it did has most likely stayed with its own.

// shares holds the tests on each side by their address, which the rows of a table have in common.
type shares struct {
	before, after map[uint64][]*facts
	// kept holds the answers of keepsShare, by address and condition.
	kept map[[2]uint64]bool
	// dormant holds the keys of the claims that the baseline always skipped, and that leave their test.
	dormant map[uint64]bool
	// vacated holds, by file and text, the skips of the tests that are gone.
	vacated map[[2]string]bool
}

// skipShares returns the shares, and builds them when they are first needed.
func (c *testComparison) skipShares() *shares {
	if c.shares != nil {
		return c.shares
	}
	s := &shares{map[uint64][]*facts{}, map[uint64][]*facts{}, map[[2]uint64]bool{}, map[uint64]bool{}, map[[2]string]bool{}}
	for _, p := range c.Pairs {
		if p.After != nil {
			s.after[p.after.address()] = append(s.after[p.after.address()], p.after)
		}
		if p.Before == nil {
			continue
		}
		s.before[p.before.address()] = append(s.before[p.before.address()], p.before)
		for _, mark := range p.Before.Marks {
			if p.After == nil && p.before.skipped {
				s.vacated[[2]string{p.Before.File, skipText(mark)}] = true
			}
		}
		stays := map[uint64]bool{}
		for i := 0; p.After != nil && i < len(p.after.all); i++ {
			stays[p.after.all[i].key] = true
		}
		for _, f := range p.before.all {
			s.dormant[f.key] = s.dormant[f.key] || !stays[f.key] && (p.before.skipped || alwaysSkips(f.Skips))
		}
	}
	c.shares = s
	return s
}

// keepsShare reports whether a skip under a condition, or nil for always, already spared part of a test, and now spares as much or more.
func (s *shares) keepsShare(test *facts, condition *evidence.Term) bool {
	key := [2]uint64{test.address(), evidence.OrVoid(condition).Hash}
	if _, known := s.kept[key]; !known {
		was, before := skippedCases(s.before[key[0]], condition)
		now, after := skippedCases(s.after[key[0]], condition)
		s.kept[key] = was > 0 && now*before <= was*after
	}
	return s.kept[key]
}

// skippedCases counts the rows and subtests that do not run when a condition holds, and all of them.
func skippedCases(rows []*facts, condition *evidence.Term) (skipped, all int) {
	for _, row := range rows {
		seen := map[string]bool{}
		for _, f := range row.all {
			if f.Hook || f.Dead != nil || seen[f.Part] {
				continue
			}
			seen[f.Part] = true
			marks := slices.Concat(row.test.Marks, f.Skips)
			if all++; alwaysSkips(marks) || condition != nil && covered(condition, skipConditions(marks)) {
				skipped++
			}
		}
	}
	return skipped, all
}

// wasDormant reports whether a test makes only claims that the baseline already skipped, as a part of a skipped test that is split does.
func (s *shares) wasDormant(test *facts) bool {
	own := func(f *Fact) bool { return !f.Hook }
	return slices.ContainsFunc(test.all, own) && !slices.ContainsFunc(test.all, func(f *Fact) bool { return own(f) && !s.dormant[f.key] })
}
