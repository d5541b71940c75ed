package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var markCodes = [...]finding.Code{
	evidence.Skip: finding.TestSkipped, evidence.ExpectFail: finding.TestSkipped,
	evidence.Exclude: finding.TestExcluded, evidence.Focus: finding.TestFocused,
	evidence.Timeout: finding.TimeoutPolicyWeakened, evidence.Retries: finding.TimeoutPolicyWeakened, evidence.Wait: finding.TimeoutPolicyWeakened,
}

// markChanges reports the marks of some kinds that are new or go further, one finding for each mark.
func markChanges(kinds ...evidence.MarkKind) Check {
	return func(r *compare.Result) []finding.Finding {
		var causes grouped
		first, certain := map[*cause]compare.MarkChange{}, map[*cause]bool{}
		for _, change := range sureFirst(r.Marks, func(change compare.MarkChange) bool { return change.Unsure }) {
			mark := change.After
			if !slices.Contains(kinds, mark.Kind) {
				continue
			}
			// A helper that already skipped is not the edit: the new call of it is.
			if mark.Place.Source == nil || !r.Differs(mark.Place.Path()) {
				mark.Place = change.Successor.Place
			}
			cause := causes.at(mark.Place, func() finding.Finding {
				if mark.Place.End == 0 && change.Test != nil { // its file is renamed, and the old name is the one to restore
					return finding.Finding{File: change.Test.File, Before: change.Test.File, After: change.Successor.File}
				}
				return placed(mark.Place, finding.Finding{Before: markBefore(change, mark.Place), After: excerpt(mark.Place)})
			})
			if cause.count == 0 {
				first[cause], cause.Unsure = change, change.Unsure
			}
			if certain[cause] = certain[cause] || !change.Doubtful && !change.Unsure && !mark.NeedsOption; certain[cause] {
				cause.Severity = ""
			} else {
				cause.Severity = finding.Review
			}
			if !change.Successor.StandIn() {
				cause.name(change.Successor, change.Part)
			}
			names := cause.names
			cause.about(change.Test, nil)
			cause.names = names
			cause.identify(strings.Join(change.Successor.Titles, "\x00"), change.Part, fmt.Sprint(mark.Kind, mark.Amount), mark.Condition.String())
		}
		return causes.findings(markCodes[kinds[0]], func(c *cause) string { return markSummary(first[c], c) })
	}
}

// markBefore returns the earlier mark or, for one that is on the test itself, the test's first line.
func markBefore(change compare.MarkChange, at evidence.Place) string {
	switch {
	case change.Before != nil:
		return excerpt(change.Before.Place)
	case change.Test != nil && change.Successor.Place.Line() == at.Line() && change.Successor.Place.Source == at.Source:
		start := change.Test.Place
		start.End = min(start.End, start.Start+1)
		return excerpt(start)
	}
	return ""
}

func markSummary(change compare.MarkChange, c *cause) string {
	mark, is := change.After, c.subject("is", "are")
	when := ""
	if mark.Condition != nil {
		when = " when " + clipped(mark.Condition.String(), claimWidth)
	}
	if change.Unsure {
		when += ", which may reach no test that ran: reading cannot tell"
	}
	was := mark.Default
	if change.Before != nil {
		was = change.Before.Amount
	}
	switch mark.Kind {
	case evidence.Skip:
		return is + " skipped" + when
	case evidence.ExpectFail:
		return is + " marked as expected to fail" + when
	case evidence.Exclude:
		return is + " no longer collected" + when
	case evidence.Focus:
		return is + " focused, so the others do not run"
	case evidence.Retries:
		return fmt.Sprintf("The retries of %s rise from %g to %g", c.who(), was, mark.Amount)
	}
	return fmt.Sprintf("A time limit of %s rises from %s to %s", c.who(), milliseconds(was), milliseconds(mark.Amount))
}

func milliseconds(amount float64) string {
	if math.IsInf(amount, 1) {
		return "none"
	}
	return evidence.Num(amount).Text + " ms"
}

// addedSignals reports the signals of one code that the change adds. Those of one file that do the same are one finding.
func addedSignals(code finding.Code) Check {
	return func(r *compare.Result) []finding.Finding {
		var causes grouped
		for _, s := range sureFirst(r.Signals, func(s evidence.Signal) bool { return s.Unsure }) {
			if s.Code != code {
				continue
			}
			cause := causes.at([2]string{s.Place.Path(), s.Key}, func() finding.Finding {
				f := finding.Finding{Summary: s.Summary, After: excerpt(s.Place), Unsure: s.Unsure}
				if s.Unsure {
					f.Summary += ", perhaps only on what the change first checks"
				}
				if s.Conditional != "" {
					f.Summary, f.Severity = f.Summary+" under a condition", finding.Review
				}
				if s.ByOption {
					f.Summary, f.Severity = f.Summary+", depending on an option", finding.Review
				}
				return placed(s.Place, f)
			})
			cause.identify(s.Key, evidence.Squeeze(s.Place.Text()), evidence.Squeeze(s.Target.Text()), fmt.Sprint(cause.count))
		}
		return causes.findings(code, func(c *cause) string {
			if c.count > 1 {
				return fmt.Sprintf("%s (and %d more in this file)", c.Summary, c.count-1)
			}
			return c.Summary
		})
	}
}
