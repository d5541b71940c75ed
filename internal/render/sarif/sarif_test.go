package sarif_test

import (
	"bytes"
	"testing"

	library "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/sarif"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

func rendered(t *testing.T, findings ...finding.Finding) *library.Run {
	t.Helper()
	var out bytes.Buffer
	if err := sarif.Write(&out, verdict.Decide(report.Report{Version: "v1.0.0"}, findings)); err != nil {
		t.Fatal(err)
	}
	parsed, err := library.FromBytes(out.Bytes())
	if err == nil {
		err = parsed.Validate()
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return parsed.Runs[0]
}

func TestFindingsBecomeResults(t *testing.T) {
	run := rendered(t,
		finding.Finding{Code: finding.TestFailed, File: "a b/ü#1.ts", Line: 7, Column: 3, Summary: "see [this](https://example.com)"},
		finding.Finding{Code: finding.TestDeleted, File: "c:gone.ts", Summary: "deleted"},
		finding.Finding{Code: finding.TestSkipped, File: "z.ts", Line: 2, Summary: "skipped", AcceptedBy: "reviewer"},
	)
	want := map[string]struct {
		level, uri string
		line       int
		suppressed bool
	}{
		"TEST_FAILED":  {"error", "a%20b/%C3%BC%231.ts", 7, false},
		"TEST_DELETED": {"warning", "./c:gone.ts", 1, false},
		"TEST_SKIPPED": {"note", "z.ts", 2, true},
	}
	if len(run.Results) != len(want) {
		t.Fatalf("%d results, want %d", len(run.Results), len(want))
	}
	for _, result := range run.Results {
		w, place := want[*result.RuleID], result.Locations[0].PhysicalLocation
		if result.Level != w.level || *place.ArtifactLocation.URI != w.uri || *place.Region.StartLine != w.line ||
			len(result.Suppressions) > 0 != w.suppressed {
			t.Errorf("%s is %s at %s:%d, want %+v", *result.RuleID, result.Level, *place.ArtifactLocation.URI, *place.Region.StartLine, w)
		}
		if rule := run.Tool.Driver.Rules[result.RuleIndex]; *rule.ID != *result.RuleID {
			t.Errorf("%s points at rule %s", *result.RuleID, *rule.ID)
		}
	}
	if got := *run.Results[0].Message.Text; got != `see [this] (https://example.com)` {
		t.Errorf("the message embeds a link: %s", got)
	}
}

func TestAnErrorIsNoCleanRun(t *testing.T) {
	run := rendered(t, finding.Finding{Code: finding.BaselineUnavailable, Summary: "no baseline"})
	invocation := run.Invocations[0]
	if len(run.Results) != 0 || *invocation.ExecutionSuccessful || len(invocation.ToolExecutionNotifications) != 1 {
		t.Errorf("results %v, invocation %+v", run.Results, invocation)
	}
}
