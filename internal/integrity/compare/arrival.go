package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A conditional skip is honest on a new test. So it is reported only if it plainly reaches an old one:
// one with the same titles, or one that is renamed and gets a skip which the change writes.

// ownCondition reports whether a conditional mark belongs to a test or subtest that is not plainly the baseline's.
func (c *testComparison) ownCondition(before, after *facts, change MarkChange) bool {
	otherPart := change.oldPart != change.Part && change.Part != ""
	oldPartStays := change.oldPart != "" && after.hasCaseNamed(change.oldPart) && !change.carried
	switch {
	case otherPart && (oldPartStays || !c.arrives(change.After)):
		return true // the old subtest is still there, or the skip came with the new one
	case before.title() == after.title() || before.content == after.content:
		return change.byData() && !c.arrives(change.After)
	}
	return !c.arrives(change.After)
}

// byData reports whether a helper skips subtests that are made from data which the source does not show. It may never meet such data.
func (change MarkChange) byData() bool {
	return strings.Contains(change.Part, "*") && !change.Successor.Place.Holds(change.After.Place)
}

// arrives reports whether the tests have more skips that are written like a mark than they had, so that it has not only moved.
func (c *testComparison) arrives(mark evidence.Mark) bool {
	if c.arrived == nil {
		c.arrived = map[string]int{}
		c.countSkips(c.After, 1)
		c.countSkips(c.Before, -1)
	}
	return c.arrived[skipText(mark)] > 0
}

// handedDown reports whether a new test has the skip of one that is gone from its file, and the change writes no more of them.
func (c *testComparison) handedDown(test *evidence.Test, mark evidence.Mark) bool {
	return !c.arrives(mark) && c.skipShares().vacated[[2]string{test.File, skipText(mark)}]
}

// skippedAlready reports whether the baseline's test had the same claim in the same subtest, and always skipped it.
func skippedAlready(before *facts, a *Fact) bool {
	return slices.ContainsFunc(before.all, func(b *Fact) bool { return b.key == a.key && b.Part == a.Part && alwaysSkips(b.Skips) })
}

// countSkips counts each skip once for each test or subtest that is written with it.
func (c *testComparison) countSkips(tests []*evidence.Test, step int) {
	type use struct {
		test, mark evidence.Place
		part       string
	}
	seen, texts := map[use]bool{}, map[evidence.Place]string{}
	add := func(test *evidence.Test, part string, marks []evidence.Mark) {
		for _, mark := range marks {
			if at := (use{test.Place, mark.Place, part}); mark.Kind <= evidence.Exclude && !seen[at] {
				if _, known := texts[mark.Place]; !known || mark.Place.End == 0 {
					texts[mark.Place] = skipText(mark)
				}
				seen[at] = true
				c.arrived[texts[mark.Place]] += step
			}
		}
	}
	for _, test := range tests {
		add(test, "", test.Marks)
		for i := range test.Assertions {
			add(test, test.Assertions[i].Part, test.Assertions[i].Skips)
		}
	}
}

// skipText identifies a skip by how it is written or, for one that a file's name implies, by its condition.
func skipText(mark evidence.Mark) string {
	if mark.Place.End == 0 {
		return mark.Condition.String()
	}
	return strings.Join(wording(mark.Place), `"`)
}

// neverRan reports whether a test ended before its first step, as one that begins with a return does.
func (fs *facts) neverRan() bool {
	own := func(f *Fact) bool { return !f.Hook }
	ran := func(f *Fact) bool { return !f.Hook && (f.Dead == nil || f.Steps > 0) }
	return slices.ContainsFunc(fs.all, own) && !slices.ContainsFunc(fs.all, ran)
}

// carried reports whether a is a claim of substance, as it was, that b's own subtest no longer makes.
func carried(b, a *Fact) bool {
	stays := slices.ContainsFunc(a.owner.live().about[b.Subject.Hash], func(f *Fact) bool { return f.key == b.key && f.Part == b.Part })
	return b.key == a.key && !stays && !b.scaffolding() && a.Test.Place.Holds(a.Place)
}
