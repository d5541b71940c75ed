package compare

import (
	"slices"
	"strings"
)

// doubtStruck reports as unsure each assertion that is struck from a test of changed code, and passes for replaced by one
// about something else, though the test still leads up to it. Whether it would fail now is for a replay to show.
func (c *testComparison) doubtStruck() {
	lost := map[*Fact]bool{}
	for _, loss := range c.Losses {
		lost[loss.Before] = true
	}
	for _, p := range c.Pairs {
		if p.Before == nil || p.After == nil || !p.Edited || len(p.before.all) > maxRows {
			continue
		}
		for _, b := range p.before.all {
			if !slices.ContainsFunc(b.siblings, func(f *Fact) bool { return lost[f] }) && p.strikes(b) && c.Subjects.Changed(b.Test) && !c.Subjects.Removed(b.Subject, b.Expected) {
				c.Losses = append(c.Losses, Loss{Kind: Deleted, Before: b, Successor: p.After, Unsure: true})
			}
		}
	}
}

// strikes reports whether a test loses the statement that made b, keeps what led up to it, and has an heir for it with another subject.
func (p *Pair) strikes(b *Fact) bool {
	a := b.heir()
	if a == nil || b.kept || b.recast || !b.substantial() || b.scaffolding() || b.fails() || a.fails() && (b.Test.ErrorValues || !slices.ContainsFunc(p.before.all, (*Fact).fails)) {
		return false
	}
	if a.Subject.Mentions(b.Subject) || b.Subject.Mentions(a.Subject) {
		return false
	}
	return p.stillLeadsUpTo(b) && !strings.Contains(p.After.Place.Text(), b.Caller.Text()) && !p.editsInto(b)
}
