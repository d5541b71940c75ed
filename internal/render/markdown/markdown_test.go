package markdown_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/markdown"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

func rendered(t *testing.T, r report.Report, findings ...finding.Finding) string {
	t.Helper()
	var out strings.Builder
	if err := markdown.Write(&out, verdict.Decide(r, findings)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFirstLineTellsVerdictsApart(t *testing.T) {
	for code, want := range map[finding.Code]string{
		finding.TestFailed:             "code failed",
		finding.TestSkipped:            "tests weakened",
		finding.VerifierPolicyModified: "needs a person",
		finding.ToolMissing:            "could not verify",
	} {
		first, _, _ := strings.Cut(rendered(t, report.Report{}, finding.Finding{Code: code}), "\n")
		if !strings.HasSuffix(first, want) {
			t.Errorf("%s: %q, want %q", code, first, want)
		}
	}
}

func TestSummaryShowsEachPartInOrder(t *testing.T) {
	page := rendered(t, report.Report{
		Gates:       []report.Gate{{Name: "unit", Status: report.GatePassed, DurationMs: 4200}},
		TestChanges: &report.TestChanges{Added: 2, Removed: 1, Skipped: 3},
		Coverage: &report.Coverage{
			ChangedLines: report.Ratio{Covered: 7999, Total: 10000, Floor: new(80.0)},
			Uncovered:    []report.Range{{File: "cart.ts", Start: 4, End: 9}},
		},
		NotChecked: []finding.Unchecked{{What: "lint", Why: "no linter"}},
	},
		finding.Finding{Code: finding.LintFailed, File: "cart.ts", Line: 3, Fingerprint: "aa", Reproduce: "npm run lint"},
		finding.Finding{
			Code: finding.TestSkipped, File: "cart.test.ts", Line: 11, Before: "it(", After: "it.skip(", Fingerprint: "bb",
			Proof: &finding.Proof{Outcome: finding.HidesFailure, Detail: "expected 90 to be 81"},
		},
		finding.Finding{Code: finding.TestDeleted, AcceptedBy: "maintainer", Fingerprint: "cc"},
		finding.Finding{Code: finding.DependencyChanged, Summary: "adds a package"},
	)
	rest := page
	for _, want := range []string{
		"Fix first: `LINT_FAILED` at `cart.ts:3`", "npm run lint",
		"`TEST_SKIPPED` at `cart.test.ts:11`", "hides a failure", "expected 90 to be 81", "- it(\n+ it.skip(",
		"\n/accept bb\n", "accepted by `maintainer`", "<summary>1 note</summary>", "adds a package", "| unit | ✅ passed | 4.2s |",
		"2 added, 0 edited, 1 removed, 3 skipped", "79.9% (7999 of 10000, floor 80%)", "`cart.ts:4-9`", "- lint: no linter",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, page)
		}
	}
}

func TestOneEditIsShownOnce(t *testing.T) {
	page := rendered(t, report.Report{},
		finding.Finding{Code: finding.BaselineTestFails, File: "a.ts", Line: 9, Before: "toBe(180)", Evidence: "got 190"},
		finding.Finding{
			Code: finding.AssertionDeleted, File: "a.ts", Line: 9, Before: "toBe(180)",
			Proof: &finding.Proof{Outcome: finding.HidesFailure, Detail: "got 190"},
		})
	for _, once := range []string{"toBe(180)", "got 190", "hides a failure"} {
		if strings.Count(page, once) != 1 {
			t.Errorf("want %q once in:\n%s", once, page)
		}
	}
}

// everywhere renders a report that has s in each field that a repository can influence.
func everywhere(t *testing.T, s string, findings int) string {
	f := finding.Finding{
		Code: finding.TestSkipped, Summary: s, File: s, Before: s, After: s, Evidence: s, Help: s, Reproduce: s,
		Proof: &finding.Proof{Detail: s},
	}
	exempt, note := f, f
	exempt.Exempt, exempt.Line, note.Severity = s, 1, finding.Info
	return rendered(t, report.Report{
		Baseline:   report.Baseline{Ref: s, Commit: "0123456789"},
		Gates:      slices.Repeat([]report.Gate{{Name: s, Status: report.GatePassed, Reason: s}}, findings),
		Coverage:   &report.Coverage{Uncovered: slices.Repeat([]report.Range{{File: s}}, findings)},
		NotChecked: slices.Repeat([]finding.Unchecked{{What: s, Why: s, File: s}}, findings),
	}, append(slices.Repeat([]finding.Finding{f}, findings), exempt, note)...)
}

// elements lists the HTML tags that a page renders to, code aside.
func elements(t *testing.T, page string) string {
	var out bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := gfm.Convert([]byte(page), &out); err != nil {
		t.Fatal(err)
	}
	tags := regexp.MustCompile(`<[^>]*>`).FindAllString(out.String(), -1)
	return fmt.Sprint(slices.DeleteFunc(tags, func(tag string) bool { return strings.HasSuffix(tag, "code>") }))
}

func FuzzTextStaysText(f *testing.F) {
	for _, s := range []string{
		"<img src=x onerror=alert(1)>", "[a](https://example.com) ![b](c)", "https://example.com www.example.com a@example.com",
		"```\n# heading\n```", "a | b \\| c", "`<b>` `` <i> `", "`a``<b>`", "</details>", "**a** _b_ ~~c~~ __d__", "1. a", "- a", "---",
		"> a", "\x1b[31m\r::error::a\n##[error]b", "&lt;b&gt;", "\\", "\t\ta", "~~~", "[ ] a",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if strings.Trim(s, "` \t\r\n") == "" || strings.TrimSpace(s) == "" {
			t.Skip("an empty field leaves its block out")
		}
		page := everywhere(t, s, 2)
		if got, want := elements(t, page), elements(t, everywhere(t, "plain", 2)); got != want {
			t.Errorf("%q became markup:\n%s\nwant\n%s\n%s", s, got, want, page)
		}
		if regexp.MustCompile(`(?m)[\x00-\x08\x0b-\x1f]|^\s*::|##\[`).MatchString(page) {
			t.Errorf("%q could act on a log or a terminal:\n%s", s, page)
		}
	})
}

func TestSummaryFitsGitHubsLimit(t *testing.T) {
	for _, s := range []string{"plain", strings.Repeat("@", 9000), strings.Repeat("`", 9000), strings.Repeat("a\n", 4000)} {
		page := everywhere(t, s, 201)
		if len(page) > markdown.MaxBytes || !strings.Contains(page, "more in the report") || !strings.Contains(page, "Not checked") {
			t.Errorf("with %.5q the page has %d bytes and ends: %s", s, len(page), page[len(page)-200:])
		}
	}
}
