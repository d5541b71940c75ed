package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// cover holds the new tests that may run where an older one is now skipped, at most maxAbout under each key.
type cover struct {
	// rows holds them by their definition, which the rows of a table share.
	rows map[evidence.Place][]*facts
	// conditional holds, by file, those that are skipped under a condition.
	conditional map[string][]*facts
}

// newTests returns the cover, and builds it when it is first needed.
func (c *testComparison) newTests() *cover {
	if c.cover != nil {
		return c.cover
	}
	c.cover = &cover{rows: map[evidence.Place][]*facts{}, conditional: map[string][]*facts{}}
	for _, p := range c.Pairs {
		if p.Before != nil {
			continue
		}
		if at := p.After.Place; len(c.cover.rows[at]) < maxAbout {
			c.cover.rows[at] = append(c.cover.rows[at], p.after)
		}
		if file := p.After.File; len(skipConditions(p.After.Marks)) > 0 && len(c.cover.conditional[file]) < maxAbout {
			c.cover.conditional[file] = append(c.cover.conditional[file], p.after)
		}
	}
	return c.cover
}

// addMark records a mark that is new to a baseline test, unless another row takes the test over.
// Had and has are all the marks that apply, before and after.
func (c *testComparison) addMark(before, after *facts, change MarkChange, had, has []evidence.Mark) (added bool) {
	if mark := change.After; mark.Condition != nil && mark.Kind != evidence.Focus {
		if c.sharesDefinition(before, after) || c.ownCondition(before, after, change) {
			return false
		}
		takesOver := func(row *facts) bool { return change.Part == "" && carriesOn(row, before, after) }
		if slices.ContainsFunc(c.newTests().rows[after.test.Place], takesOver) {
			return false
		}
		splits := func(other *facts) bool { return otherHalf(other, before, mark.Condition) }
		otherPart := change.oldPart != "" && change.oldPart != change.Part
		change.Doubtful = change.byData() || otherPart || traded(mark, had, has) || editedBehind(mark, had) ||
			slices.ContainsFunc(c.newTests().conditional[after.test.File], splits)
	}
	// A test with another title or file and other content may be a new one, with a condition or a file of its own.
	if mark := change.After; mark.Condition != nil || mark.Kind == evidence.Exclude && mark.Place.End == 0 {
		elsewhere := before.title() != after.title() || mark.Condition != nil && before.test.File != after.test.File
		change.Doubtful = change.Doubtful || elsewhere && before.content != after.content
	}
	// Tests that are made from data which the source does not show may never meet the condition.
	change.Doubtful = change.Doubtful || change.After.Condition != nil && after.title() == "*"
	if mark := change.After; mark.Condition != nil && mark.Kind != evidence.Focus {
		change.Unsure = change.Doubtful && c.restated(mark, had, has) || c.listsNewFiles(mark, had)
		change.Doubtful = change.Doubtful || c.askedByNewFiles(mark)
		takesRest := func(other *facts) bool { return complements(other, before, mark.Condition) }
		change.Unsure = change.Unsure || slices.ContainsFunc(c.newTests().conditional[after.test.File], takesRest)
	}
	otherCase := change.oldPart != change.Part || change.Part == "" && before.content != after.content && claimsKept(before, after) == 0
	change.Unsure = change.Unsure || change.After.Kind != evidence.Focus && otherCase && c.skipShares().keepsShare(after, change.After.Condition)
	c.Marks = append(c.Marks, change)
	return true
}

// sharesDefinition reports whether a baseline test is still there under its own titles, and the
// marked test is only the same definition in another class. The marks of that class are not its own.
func (c *testComparison) sharesDefinition(before, marked *facts) bool {
	if slices.Equal(before.test.Titles, marked.test.Titles) {
		return false
	}
	return slices.ContainsFunc(c.byFile[marked.test.File], func(own *facts) bool {
		return own.test.Place == marked.test.Place && slices.Equal(own.test.Titles, before.test.Titles)
	})
}

// carriesOn reports whether a row has no new skip, and is as like the baseline's test as the marked row is.
func carriesOn(row, before, marked *facts) bool {
	if row == marked || row.skipped || claimsKept(before, row) < claimsKept(before, marked) {
		return false
	}
	if marked.content == before.content && row.content != before.content {
		return false
	}
	had := skipConditions(before.test.Marks)
	return !slices.ContainsFunc(skipConditions(row.test.Marks), func(condition *evidence.Term) bool { return !covered(condition, had) })
}

// otherHalf reports whether a test checks something that the baseline's did, and may run when
// a condition holds because it has another condition on the same value.
func otherHalf(other, before *facts, condition *evidence.Term) bool {
	own := skipConditions(other.test.Marks)
	sameValue := func(t *evidence.Term) bool {
		return t.Kind >= evidence.Symbol && slices.ContainsFunc(own, func(c *evidence.Term) bool { return c.Mentions(t) })
	}
	checksAlike := func(b *Fact) bool { return !b.Hook && other.live().about[b.Subject.Hash] != nil }
	return !covered(condition, own) && count(condition, sameValue) > 0 && slices.ContainsFunc(before.all, checksAlike)
}

// complements reports whether a test with a like title may run when a condition holds, and checks the same kinds of thing as the baseline's.
func complements(other, before *facts, condition *evidence.Term) bool {
	own, rest := skipConditions(other.test.Marks), []*evidence.Term{evidence.Not(condition)}
	wider := func(skip *evidence.Term) bool { return !covered(skip, rest) }
	if other.skipped || titleLikeness(before, other) < alikeTitles || len(other.all) < len(before.all) || len(other.all) > maxRows {
		return false
	}
	missing := func(has func(b *Fact) bool) bool {
		return slices.ContainsFunc(before.all, func(b *Fact) bool { return !b.Hook && !has(b) })
	}
	sameResults := !missing(func(b *Fact) bool {
		return slices.ContainsFunc(other.live().about[b.Subject.Hash], func(a *Fact) bool { return a.Strength() >= b.Strength() })
	})
	if slices.ContainsFunc(own, wider) { // two ranges of versions often cannot be compared
		noOtherRange := func(skip *evidence.Term) bool { return !asksVersion(skip) || direction(skip) == direction(condition) }
		return sameResults && asksVersion(condition) && !slices.ContainsFunc(own, noOtherRange)
	}
	return sameResults || !missing(func(b *Fact) bool {
		return slices.ContainsFunc(other.all, func(a *Fact) bool { return a.counts() && a.Check() == b.Check() && verb(a.Subject) == verb(b.Subject) })
	})
}

// direction tells a lower bound from an upper one, by the comparison or the function that sets it.
func direction(bound *evidence.Term) string {
	switch {
	case bound.IsOp("!"):
		return strings.TrimPrefix("!"+direction(bound.Args[0]), "!!")
	case bound.IsOp(">"), bound.IsOp(">="):
		return "!<"
	case bound.Is(evidence.Call):
		return bound.Args[0].Text
	}
	return strings.TrimSuffix(bound.Text, "=")
}

func asksVersion(condition *evidence.Term) bool {
	return count(condition, func(t *evidence.Term) bool { return wordlist.ContainsAny(strings.ToLower(t.Text), "version", "jre") }) > 0
}

// claimsKept counts the claims of a baseline test that another makes too.
func claimsKept(before, other *facts) (n int) {
	for _, b := range before.all {
		if !b.Hook && other.live().exact[b.key] != nil {
			n++
		}
	}
	return n
}

// traded reports whether a mark takes the place of a conditional skip, and the source does not tell which of the two skips more.
// It does of one that is wider, of the opposite, and of another platform.
func traded(mark evidence.Mark, before, after []evidence.Mark) bool {
	standing := skipConditions(after)
	return slices.ContainsFunc(skipConditions(before), func(old *evidence.Term) bool {
		opposite := covered(evidence.Not(old), []*evidence.Term{mark.Condition}) || boundTurned(old, mark.Condition)
		return !covered(old, standing) && !opposite && (!isPlatform(old) || !isPlatform(mark.Condition))
	})
}

// boundTurned reports whether two conditions bound one value, and neither lies within the other, so that they face opposite ways.
func boundTurned(old, now *evidence.Term) bool {
	was, is := evidence.Holds(old).Normal(), evidence.Holds(now).Normal()
	bound := func(claims []evidence.Claim) bool {
		return len(claims) == 1 && claims[0].Strength() == evidence.AcceptsRange
	}
	return bound(was) && bound(is) && was[0].Subject.Same(is[0].Subject) && !conditionImplies(now, old)
}
