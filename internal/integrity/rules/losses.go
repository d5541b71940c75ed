package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var lossCodes = [...]finding.Code{
	compare.Deleted:           finding.AssertionDeleted,
	compare.Weakened:          finding.AssertionWeakeningSuspected,
	compare.Neutralized:       finding.AssertionNeutralized,
	compare.Rewritten:         finding.ExpectationRewritten,
	compare.SnapshotRewritten: finding.SnapshotReplaced,
	compare.Mocked:            finding.SubjectMocked,
}

// losses reports the claims that were lost in one way, one finding for each edit.
func losses(kind compare.LossKind) Check {
	return func(r *compare.Result) []finding.Finding {
		var causes grouped
		first := map[*cause]compare.Loss{}
		for _, loss := range sureFirst(r.Losses, func(loss compare.Loss) bool { return loss.Unsure }) {
			if loss.Kind != kind {
				continue
			}
			before, after := lossPlaces(loss, r.Differs)
			var key any = after
			if kind == compare.Deleted {
				key = lossOwner(loss, before)
			} else if kind == compare.Mocked && after == loss.After.Place {
				key = after.Source
			}
			cause := causes.at(key, func() finding.Finding { return lossFinding(loss, before, after) })
			if cause.count == 0 {
				first[cause] = loss
			}
			cause.about(loss.Before.Test, loss.Before)
			cause.identify(loss.Before.String(), lossSuccessor(loss), evidence.Squeeze(loss.Cause.Place.Text()))
		}
		return causes.findings(lossCodes[kind], func(c *cause) string { return lossSummary(first[c], c) })
	}
}

func lossSuccessor(loss compare.Loss) string {
	if loss.After == nil {
		return ""
	}
	return loss.After.String()
}

// lossOwner groups the deletions from one test, or of one assertion from a helper that several share.
func lossOwner(loss compare.Loss, before evidence.Place) any {
	if before == loss.Before.Place && !loss.Before.Test.Place.Holds(before) {
		return before
	}
	return loss.Before.Test.Place // the rows of a table share it
}

// lossPlaces finds what was edited: the assertion, the call of the helper that holds it, its row or its expected value.
func lossPlaces(loss compare.Loss, differs func(string) bool) (before, after evidence.Place) {
	b, a := loss.Before, loss.After
	edited := func(before, after evidence.Place) bool {
		return after.Source != nil && differs(after.Path()) && evidence.Squeeze(before.Text()) != evidence.Squeeze(after.Text())
	}
	switch {
	case a == nil && b.Row.Source != nil && stillHolds(loss.Successor, b.Caller):
		return b.Row, evidence.Place{}
	case a == nil && (!differs(b.Place.Path()) || !b.Hook && !stillHolds(loss.Successor, b.Caller)):
		return b.Caller, evidence.Place{}
	case a == nil:
		return b.Place, evidence.Place{}
	case loss.Cause.Place.Source != nil && differs(loss.Cause.Place.Path()):
		return b.Place, loss.Cause.Place
	case edited(b.Place, a.Place):
		return b.Place, a.Place
	case edited(b.Caller, a.Caller):
		return b.Caller, a.Caller
	case edited(b.Row, a.Row):
		return b.Row, a.Row
	case b.Expected != nil && a.Expected != nil && edited(b.Expected.At, a.Expected.At):
		return b.Expected.At, a.Expected.At
	case differs(a.Place.Path()):
		return b.Place, a.Place
	}
	return b.Caller, a.Caller
}

// stillHolds reports whether a test's text still has what stood at a place.
func stillHolds(test *evidence.Test, was evidence.Place) bool {
	const longest = 1 << 14 // a longer test is not searched once for each of its rows
	if test == nil {
		return false
	}
	text := test.Place.Text()
	return len(text) > longest || strings.Contains(evidence.Squeeze(text), evidence.Squeeze(was.Text()))
}

func lossFinding(loss compare.Loss, before, after evidence.Place) finding.Finding {
	f := finding.Finding{Before: excerpt(before), After: excerpt(after), Unsure: loss.Unsure}
	switch successor := loss.Successor; {
	case after.Source != nil:
		return placed(after, f)
	case successor != nil && (before.Path() == loss.Before.Test.File || successor.File != loss.Before.Test.File) && successor.Place.Path() == successor.File:
		return placed(successor.Place, f)
	}
	f.File = cmp.Or(before.Path(), loss.Before.Test.File)
	return f
}

// claimWidth is how much of a claim a summary shows.
const claimWidth = 110

func lossSummary(loss compare.Loss, c *cause) string {
	before := brief(loss.Before.Claim)
	more := ""
	if c.count > 1 && len(c.names) <= 1 {
		more = fmt.Sprintf(" (and %d more)", c.count-1)
	}
	if loss.Unsure && loss.Kind == compare.Neutralized {
		return fmt.Sprintf("An assertion in %s %s%s, which may hide nothing: reading cannot tell", c.who(), loss.Cause.Why, more)
	}
	if loss.Unsure {
		return fmt.Sprintf("%s that %s%s, %s", c.subject("checked", "checked"), before, more, unsureNote)
	}
	switch loss.Kind {
	case compare.Deleted:
		return fmt.Sprintf("%s that %s%s", c.subject("no longer checks", "no longer check"), before, more)
	case compare.Weakened:
		return fmt.Sprintf("An assertion in %s accepts more: it checked that %s, and now that %s", c.who(), before, brief(loss.After.Claim))
	case compare.Rewritten:
		return fmt.Sprintf("An assertion in %s checked that %s, and now that %s, while the code under test is the same", c.who(), before, brief(loss.After.Claim))
	case compare.SnapshotRewritten:
		return fmt.Sprintf("An inline snapshot in %s is rewritten", c.who())
	}
	return fmt.Sprintf("An assertion in %s %s%s", c.who(), loss.Cause.Why, more)
}

// brief shortens the two halves of a claim, so that its verb still shows.
func brief(claim evidence.Claim) string {
	shorten := func(t *evidence.Term) *evidence.Term {
		text := []rune(t.String())
		if half := claimWidth / 4; len(text) > 2*half+3 {
			return evidence.New(evidence.Symbol, string(text[:half])+"..."+string(text[len(text)-half:]))
		}
		return t
	}
	claim.Subject, claim.Expected = shorten(claim.Subject), shorten(claim.Expected)
	return claim.String()
}
