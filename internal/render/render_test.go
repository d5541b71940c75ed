package render

import (
	"bytes"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// filled is a failed run with the same text in every field that a repository can write.
func filled(code finding.Code, s string) report.Report {
	f := finding.Finding{
		Code: code, Gate: "unit", Summary: s, File: s, Line: 3, Before: s, After: s, Evidence: s, Help: s, Reproduce: s,
		Exempt: s, AcceptedBy: s, Proof: &finding.Proof{Detail: s}, Repeats: 2,
	}
	return report.Report{
		Status: report.Fail, ExitCode: 1, Profile: "agent", RunID: s, Stale: s, Baseline: report.Baseline{Ref: s, Commit: "a"},
		PrimaryFailure: &f, Failures: []finding.Finding{f, f}, Warnings: []finding.Finding{f},
		Gates: []report.Gate{{Name: "unit", Reason: s, Log: s}}, NotChecked: []finding.Unchecked{{What: s, Why: s, File: s}},
	}
}

func TestRepositoryTextStaysText(t *testing.T) {
	r := filled(finding.TestFailed, "::error::a\n::error::b\r::error::c ##[error] \x1b[2J \u009b \u202e")
	var out bytes.Buffer
	for _, err := range []error{Human(&out, r, Plain), Agent(&out, r), Quiet(&out, r), report.WriteJSON(&out, r)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(out.String()) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.ContainsAny(line, "\r\x1b\u009b\u202e") {
			t.Errorf("%q", line)
		}
	}
}

func TestAgentStaysUnder2KB(t *testing.T) {
	for _, code := range finding.Codes() {
		for _, s := range []string{strings.Repeat("é", 149), strings.Repeat("語", 5000), strings.Repeat("line\n", 5000)} {
			var out bytes.Buffer
			if err := Agent(&out, filled(code, s)); err != nil {
				t.Fatal(err)
			}
			if out.Len() >= 2000 || !strings.Contains(out.String(), string(code)) || !strings.Contains(out.String(), "Do not: ") {
				t.Fatalf("%d bytes:\n%s", out.Len(), &out)
			}
		}
	}
}

func TestProgress(t *testing.T) {
	for columns, want := range map[int]string{
		0:  "unit: started\nunit: passed in 1.5s\n",
		80: eraseLine + "running unit 0s",
	} {
		var out bytes.Buffer
		p := NewProgress(&out, columns)
		p.Observe(report.Event{Gate: report.Gate{Name: "unit"}})
		p.Observe(report.Event{Gate: report.Gate{Name: "unit", Status: report.GatePassed, DurationMs: 1500}, Done: true})
		p.Close()
		if got := out.String(); !strings.HasPrefix(got, want) || strings.HasSuffix(got, eraseLine) != (columns > 0) {
			t.Errorf("%d columns: %q", columns, got)
		}
	}
}

func TestOnlyAGatesFirstFailureShowsAllItsEvidence(t *testing.T) {
	f := finding.Finding{Gate: "unit", Evidence: "1\n2\n3\n4\n5"}
	var out bytes.Buffer
	if err := Human(&out, report.Report{Failures: []finding.Finding{f, f}}, Plain); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.Count(got, "| 3") != 2 || strings.Count(got, "| 4") != 1 {
		t.Error(got)
	}
}
