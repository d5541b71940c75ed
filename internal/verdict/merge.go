package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Merge gives one verdict from runs of single gates. It refuses reports on
// different trees, configs or profiles; a gate that none of them ran makes it incomplete.
func Merge(reports []report.Report) report.Report {
	if len(reports) == 0 {
		return Decide(report.Report{}, []finding.Finding{Incomplete("", "there is no report to merge")})
	}
	// A run that ended before it knew its gates has only its failure to add.
	first := reports[max(slices.IndexFunc(reports, planned), 0)]
	merged := report.Report{
		Profile: first.Profile, Version: first.Version, StartedAt: first.StartedAt, Isolated: true,
		FailOn: first.FailOn, Baseline: first.Baseline, Tree: first.Tree, Config: first.Config,
	}
	var findings []finding.Finding
	for i, r := range reports {
		if what := mismatch(first, r); what != "" {
			return Decide(merged, []finding.Finding{{
				Code: finding.UsageInvalid, Summary: fmt.Sprintf("Report %d is on another %s than the rest", i+1, what),
				Help: "Merge only reports of one profile, on one checkout, with the same flags.",
			}})
		}
		if r.Status == report.Running || len(r.Failures) == 0 && (r.ExitCode != report.ExitOK || !planned(r)) {
			findings = append(findings, Incomplete("", fmt.Sprintf("the run of report %d did not finish", i+1)))
		}
		findings = unite(findings, r.Findings(), first.FailOn)
		absorb(&merged, r)
	}
	for _, name := range merged.Required {
		if !slices.ContainsFunc(reports, func(r report.Report) bool { return ran(r, name) }) {
			findings = append(findings, Incomplete(name, "no report covers gate "+name))
		}
	}
	return Decide(merged, findings)
}

// unite adds one report's findings to the others'. A dependency runs in each job
// that needs it, and so repeats its findings: the copy that fails the run stands.
func unite(findings, more []finding.Finding, failOn finding.Severity) []finding.Finding {
	known := map[string]int{}
	for i, f := range findings {
		known[f.Fingerprint] = i
	}
	for _, f := range more {
		i, repeated := known[f.Fingerprint]
		if !repeated {
			findings = append(findings, f)
			continue
		}
		proof := cmp.Or(findings[i].Proof, f.Proof)
		if f.Reaches(failOn) && !findings[i].Reaches(failOn) {
			findings[i] = f
		}
		findings[i].Proof = proof
	}
	return findings
}

func planned(r report.Report) bool { return len(r.Required) > 0 }

func mismatch(a, b report.Report) string {
	switch {
	case b.SchemaVersion != report.SchemaVersion:
		return "report format"
	case !planned(b):
		return ""
	case a.Tree.Digest != b.Tree.Digest || a.Baseline.Commit != b.Baseline.Commit:
		return "tree"
	case a.Config.Digest != b.Config.Digest || a.FailOn != b.FailOn:
		return "config"
	case a.Profile != b.Profile:
		return "profile"
	}
	return ""
}

// ran reports whether r judged the gate. One that it was asked for may have had nothing to do.
func ran(r report.Report, name string) bool {
	asked := slices.Contains(r.Only, name) || len(r.Only) == 0 && slices.Contains(r.Required, name)
	return slices.ContainsFunc(r.Gates, func(g report.Gate) bool {
		return g.Name == name && (asked || g.Status != report.GateSkipped)
	})
}

// outcomes orders gate statuses: where two runs differ on a gate, the later entry stands.
var outcomes = []report.GateStatus{
	report.GateSkipped, report.GatePassed, report.GateCancelled, report.GateBlocked,
	report.GateFailed, report.GateError, report.GateTimedOut,
}

func absorb(merged *report.Report, r report.Report) {
	merged.Isolated = merged.Isolated && r.Isolated
	merged.Stale = cmp.Or(merged.Stale, r.Stale)
	merged.DurationMs = max(merged.DurationMs, r.DurationMs)
	merged.Required = union(merged.Required, r.Required)
	merged.NotChecked = union(merged.NotChecked, r.NotChecked)
	if r.TestChanges != nil {
		merged.TestChanges = r.TestChanges
	}
	if r.Coverage != nil {
		merged.Coverage = r.Coverage
	}
	if r.Demonstrating != nil {
		merged.Demonstrating = r.Demonstrating
	}
	for _, gate := range r.Gates {
		gate.Log = "" // It stays with the job that ran the gate.
		i := slices.IndexFunc(merged.Gates, func(g report.Gate) bool { return g.Name == gate.Name })
		if i < 0 {
			merged.Gates = append(merged.Gates, gate)
		} else if slices.Index(outcomes, gate.Status) > slices.Index(outcomes, merged.Gates[i].Status) {
			merged.Gates[i] = gate
		}
	}
	// Jobs overlap in the tests that they ran, so the largest count is the one that is sure.
	if r.Tests != nil && (merged.Tests == nil || r.Tests.Total > merged.Tests.Total) {
		merged.Tests = r.Tests
	}
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
