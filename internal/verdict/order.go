package verdict

import (
	"cmp"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// causes lists codes with each before those that it can cause. The verifier's
// own errors come before all of them, and integrity findings after.
var causes = []finding.Code{
	finding.WorktreeChanged,
	finding.TypecheckFailed, finding.BuildFailed,
	finding.TestFailed, finding.BaselineTestFails, finding.NoTestsRan, finding.CommandFailed,
	finding.LintFailed, finding.FormatFailed,
	finding.CoverageUnavailable, finding.ChangedLinesUncovered, finding.CoverageBelowFloor,
}

// order puts the root cause first. Within one code of a check, a tool's own
// order stands: its first error is the one to fix.
func order(findings []finding.Finding) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if c := cmp.Or(slices.Compare(rank(a), rank(b)), cmp.Compare(a.Gate, b.Gate)); c != 0 || !a.Code.Negotiable() {
			return c
		}
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
}

func rank(f finding.Finding) []int {
	family := f.Code.Family()
	if family < finding.Check {
		if IsIncomplete(f) {
			return []int{int(family), 1}
		}
		return []int{int(family), 0}
	}
	cause := slices.Index(causes, f.Code)
	if cause < 0 {
		cause = len(causes)
	}
	return []int{int(finding.Check), slices.Index(finding.Severities, f.Severity), cause}
}
