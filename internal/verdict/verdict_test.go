package verdict

import (
	"slices"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

func run(gates ...report.Gate) report.Report {
	return report.Report{
		Profile: config.Agent, Gates: gates, Required: []string{"integrity", "unit"},
		Baseline: report.Baseline{Commit: "a"}, Tree: report.Tree{Head: "b", Digest: "d", ChangedFiles: 1},
	}
}

func found(codes ...finding.Code) []finding.Finding {
	var findings []finding.Finding
	for _, code := range codes {
		findings = append(findings, finding.Finding{Code: code})
	}
	return findings
}

func TestRootCauseAndExitCode(t *testing.T) {
	// Each code outranks all that come before it.
	ladder := []struct {
		code finding.Code
		exit int
	}{
		{finding.TestSkipped, 1}, {finding.CoverageBelowFloor, 1}, {finding.ChangedLinesUncovered, 1}, {finding.FormatFailed, 1},
		{finding.LintFailed, 1}, {finding.BaselineTestFails, 1}, {finding.TestFailed, 1}, {finding.BuildFailed, 1},
		{finding.TypecheckFailed, 1}, {finding.ToolMissing, 4}, {finding.VerificationIncomplete, 5}, {finding.ProcessHang, 5},
		{finding.ConfigInvalid, 3},
	}
	var codes []finding.Code
	for _, step := range ladder {
		codes = append(codes, step.code)
		if r := Decide(run(), found(codes...)); r.PrimaryFailure.Code != step.code || r.ExitCode != step.exit {
			t.Errorf("%v: primary %s, exit %d", codes, r.PrimaryFailure.Code, r.ExitCode)
		}
	}
}

func TestAGateThatDidNotPassIsNeverAPass(t *testing.T) {
	for status, want := range map[report.GateStatus]int{
		report.GatePassed: 0, report.GateSkipped: 0, report.GateFailed: 1, report.GateError: 4,
		report.GateBlocked: 5, report.GateCancelled: 5, report.GateTimedOut: 5, "": 5,
	} {
		if r := Decide(run(report.Gate{Name: "unit", Status: status}), nil); r.ExitCode != want {
			t.Errorf("%q: exit %d, want %d", status, r.ExitCode, want)
		}
	}
	failFast := run(report.Gate{Name: "lint", Status: report.GateCancelled}, report.Gate{Name: "unit", Status: report.GateFailed})
	if r := Decide(failFast, nil); r.Status != report.Fail {
		t.Errorf("--fail-fast: %s", r.Status)
	}
}

func TestADeadlineCarriesIncomplete(t *testing.T) {
	if r := Decide(run(), found(finding.ProcessTimeout)); !slices.ContainsFunc(r.Failures, IsIncomplete) {
		t.Errorf("%+v", r.Failures)
	}
}

func TestRate(t *testing.T) {
	cfg := config.Merge(".", config.Preset{}, config.File{
		Policy: config.Severities{finding.TestDeleted: finding.Block, finding.TestFocused: finding.Off},
		Exempt: []config.Exemption{{Code: finding.TestSkipped, Paths: []config.Glob{"old/**"}, Reason: "legacy"}},
	})
	r := Decide(run(), Rate([]finding.Finding{
		{Code: finding.TestDeleted, Fingerprint: "raised"},
		{Code: finding.TestFocused, Fingerprint: "off"},
		{Code: finding.TestSkipped, Fingerprint: "exempt", File: "old/a.test.ts"},
		{Code: finding.TestSkipped, Fingerprint: "accepted", File: "new/a.test.ts"},
		{Code: finding.AssertionDeleted, Fingerprint: "mild"},
		{Code: finding.TestFailed, Fingerprint: "gate"},
	}, cfg, map[string]string{"accepted": "reviewer", "gate": "reviewer"}))
	var got []string
	for _, f := range r.Findings() {
		got = append(got, f.Fingerprint)
	}
	if want := []string{"gate", "raised", "accepted", "exempt", "mild"}; !slices.Equal(got, want) || len(r.Failures) != 2 {
		t.Errorf("got %v with %d failures", got, len(r.Failures))
	}
}

func TestMerge(t *testing.T) {
	job := func(gate string, findings []finding.Finding, edit func(*report.Report)) report.Report {
		r := run(report.Gate{Name: "integrity", Status: report.GateSkipped}, report.Gate{Name: "unit", Status: report.GateSkipped})
		r.Only = []string{gate}
		r.Gates[slices.Index(r.Required, gate)].Status = report.GatePassed
		r = Decide(r, findings)
		if edit != nil {
			edit(&r)
		}
		return r
	}
	integrity := job("integrity", nil, nil)
	for name, c := range map[string]struct {
		other report.Report
		exit  int
	}{
		"whole":        {job("unit", nil, nil), 0},
		"failed":       {job("unit", found(finding.TestFailed), nil), 1},
		"missing gate": {integrity, 5},
		"killed":       {job("unit", nil, func(r *report.Report) { r.Status = report.Running }), 5},
		"other tree":   {job("unit", nil, func(r *report.Report) { r.Tree.Digest = "e" }), 3},
		"other config": {job("unit", nil, func(r *report.Report) { r.Config.Digest = "e" }), 3},
		"no report":    {report.Report{}, 3},
	} {
		if r := Merge([]report.Report{integrity, c.other}); r.ExitCode != c.exit || c.exit == 0 && r.Status != report.Pass {
			t.Errorf("%s: %s, exit %d", name, r.Status, r.ExitCode)
		}
	}
}
