package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// History writes the alarms of each commit, then the counts by rule.
func History(w io.Writer, h report.History, p Palette) error {
	const perCommit = 5
	var out strings.Builder
	for _, commit := range h.Results {
		var alarms []string
		for _, f := range commit.Findings {
			if f.Reaches(finding.Review) {
				alarms = append(alarms, "  "+heading(f))
			}
		}
		if len(alarms) > perCommit {
			alarms = append(alarms[:perCommit], fmt.Sprintf("  … and %d more", len(alarms)-perCommit))
		}
		if len(alarms) > 0 {
			fmt.Fprintf(&out, "%s %s\n%s\n\n", p.paint(yellow, commit.ID[:12]), safe(commit.Subject), strings.Join(alarms, "\n"))
		}
	}
	share := func(n int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(max(h.Commits, 1))) }
	if len(h.Rules) > 0 {
		fmt.Fprintln(&out, p.paint(bold, fmt.Sprintf("%-30s %-7s %8s %8s %7s", "Rule", "Default", "Findings", "Commits", "Share")))
		for _, rule := range h.Rules {
			fmt.Fprintf(&out, "%-30s %-7s %8d %8d %7s\n", rule.Code, rule.Code.Severity(), rule.Findings, rule.Commits, share(rule.Commits))
		}
		fmt.Fprintln(&out)
	}
	fmt.Fprintf(&out, "%s: %d blocked (%s), %d more for review (%s)", text.Count(h.Commits, "commit"), h.Blocked, share(h.Blocked), h.Review, share(h.Review))
	if h.Errors > 0 {
		fmt.Fprintf(&out, ", %d not judged", h.Errors)
	}
	if h.Shallow {
		out.WriteString("\nThe clone's history ends here. For more: git fetch --unshallow")
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}
