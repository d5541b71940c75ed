package rules

import (
	"fmt"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var snapshotReplaced = Rule{
	Doc: finding.Doc{
		Code:  finding.SnapshotReplaced,
		Title: "A snapshot or golden file is rewritten",
		Text: "An existing snapshot, inline snapshot or golden file gets new content. Regenerating one accepts whatever the " +
			"code now does, so this is reported even when the code changes too. New snapshots are silent, and so are those " +
			"that only move, or go with their test. A golden file that only gains lines, as does the input file of the same name or the table that names its entries, is `unsure` and INFO.",
		Before: "exports[`receipt 1`] = `\"12.50 EUR\"`;",
		After:  "exports[`receipt 1`] = `\"12.00 EUR\"`;",
		Help:   "Read the difference. If it is a bug, restore the snapshot and fix the code; if it is intended, ask a person to accept it.",
		Avoid:  "Do not regenerate snapshots to make a failing test pass.",
	},
	Checks: []Check{losses(compare.SnapshotRewritten), storedSnapshots},
}

func storedSnapshots(r *compare.Result) []finding.Finding {
	var causes grouped
	for _, s := range r.Snapshots {
		cause := causes.at(s.After.Place.Path(), func() finding.Finding {
			before, after := firstDifference(s.Before.Place, s.After.Place)
			return placed(after, finding.Finding{Before: excerpt(before), After: excerpt(after), Unsure: s.Extended})
		})
		cause.about(s.Test, nil)
		cause.identify(s.After.Key, s.After.Value)
		if cause.Summary = fmt.Sprintf("The snapshot %q is rewritten", s.After.Key); s.Extended {
			cause.Summary = "The recorded output only gains lines, as does its input, which may hide nothing: reading cannot tell"
		} else if s.After.Key == "" {
			cause.Summary = "The recorded output is rewritten"
		} else if s.After.Value == "" {
			cause.Summary = fmt.Sprintf("The snapshot %q is deleted while its test stays, so the next run rewrites it", s.After.Key)
		}
	}
	return causes.findings(finding.SnapshotReplaced, func(c *cause) string {
		if c.count > 1 {
			return fmt.Sprintf("%d snapshots are rewritten", c.count)
		}
		return c.Summary
	})
}

// firstDifference narrows two places to start at the first line that differs.
func firstDifference(before, after evidence.Place) (evidence.Place, evidence.Place) {
	for line := range strings.Lines(before.Text()) {
		if !strings.HasPrefix(after.Text(), line) || len(line) == len(after.Text()) || !strings.HasSuffix(line, "\n") {
			break
		}
		before.Start += int32(len(line))
		after.Start += int32(len(line))
	}
	return before, after
}
