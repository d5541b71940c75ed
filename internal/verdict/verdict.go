// Package verdict turns findings and gate outcomes into a report. It is pure.
package verdict

import (
	"fmt"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Decide completes r, which holds what a run judged and how its gates ended,
// with the findings in order, the primary failure, the status and the exit code.
func Decide(r report.Report, findings []finding.Finding) report.Report {
	r.SchemaVersion = report.SchemaVersion
	if r.FailOn == "" {
		r.FailOn = finding.Block
	}
	r.Gates = append([]report.Gate{}, r.Gates...)
	r.NotChecked = append([]finding.Unchecked{}, r.NotChecked...)
	r.Failures, r.Warnings = []finding.Finding{}, []finding.Finding{}
	for _, f := range findings {
		file(&r, f)
	}
	for i := range r.Gates {
		settle(&r, &r.Gates[i])
	}
	if has(r.Failures, finding.Unfinished) && !slices.ContainsFunc(r.Failures, IsIncomplete) {
		file(&r, Incomplete("", "a gate was stopped before it finished"))
	}
	order(r.Failures)
	order(r.Warnings)
	r.PrimaryFailure = nil
	if len(r.Failures) > 0 {
		r.PrimaryFailure = &r.Failures[0]
	}
	r.Status, r.ExitCode = status(r)
	return r
}

// Incomplete is the finding of a run that did not finish.
func Incomplete(gate, why string) finding.Finding {
	return finding.Finding{Code: finding.VerificationIncomplete, Gate: gate, Summary: "The run is incomplete: " + why}
}

// file fills in what f's producer left out, and lists it as a failure or a warning.
func file(r *report.Report, f finding.Finding) {
	if f.Severity == "" {
		f.Severity = f.Code.Severity()
	}
	if f.Help == "" {
		f.Help = catalog.Doc(f.Code).Help
	}
	if f.Gate == "" {
		f.Gate = report.NoGate
	}
	if f.Fingerprint == "" {
		f.Fingerprint = finding.Fingerprint(f.Code, f.File, f.Gate, f.Summary)
	}
	if f.Reaches(r.FailOn) {
		r.Failures = append(r.Failures, f)
	} else {
		r.Warnings = append(r.Warnings, f)
	}
}

// settle makes a gate and the findings agree: a gate with a failing finding
// did not pass, and a gate that did not pass never leaves the run passing.
func settle(r *report.Report, gate *report.Gate) {
	failures := 0
	for _, f := range r.Failures {
		if f.Gate == gate.Name {
			failures++
		}
	}
	why := fmt.Sprintf("gate %s ended as %s: %s", gate.Name, gate.Status, gate.Reason)
	switch {
	case gate.Status == report.GatePassed && failures > 0:
		gate.Status, gate.Reason = report.GateFailed, text.Count(failures, "finding")
	case gate.Status == report.GatePassed || gate.Status == report.GateSkipped || failures > 0:
	case gate.Status == report.GateFailed:
		file(r, finding.Finding{Code: finding.CommandFailed, Gate: gate.Name, Summary: why})
	case gate.Status == report.GateError:
		file(r, finding.Finding{Code: finding.InfrastructureFailed, Gate: gate.Name, Summary: why})
	case gate.Status == report.GateTimedOut || !anyFailure(*r):
		file(r, Incomplete(gate.Name, why))
	}
}

// anyFailure reports whether something accounts for a gate that was blocked or cancelled.
func anyFailure(r report.Report) bool {
	return len(r.Failures) > 0 || slices.ContainsFunc(r.Gates, func(g report.Gate) bool {
		return g.Status == report.GateFailed || g.Status == report.GateError
	})
}

func status(r report.Report) (report.Status, int) {
	switch {
	case has(r.Failures, finding.Misuse):
		return report.Error, report.ExitMisuse
	case has(r.Failures, finding.Unfinished):
		return report.Incomplete, report.ExitIncomplete
	case has(r.Failures, finding.Infrastructure):
		return report.Error, report.ExitInfrastructure
	case len(r.Failures) > 0:
		return report.Fail, report.ExitFail
	case len(r.Only) > 0, r.Tree.ChangedFiles == 0 && r.Tree.Head == r.Baseline.Commit:
		return report.Partial, report.ExitOK
	}
	return report.Pass, report.ExitOK
}

func has(findings []finding.Finding, family finding.Family) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code.Family() == family })
}

// IsIncomplete reports whether f says that the run did not finish.
func IsIncomplete(f finding.Finding) bool { return f.Code == finding.VerificationIncomplete }
