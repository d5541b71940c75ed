// Package markdown renders a report as a job summary that a reviewer grasps in ten seconds.
package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const (
	// MaxBytes bounds what Write writes. It is GitHub's limit on a check run's summary, and well within a job summary's.
	MaxBytes = 65535
	// maxListed is the most entries of one list.
	maxListed = 200
)

// Write renders r. Long lists are shortened, and say so, until the whole fits in MaxBytes.
func Write(w io.Writer, r report.Report) error {
	for listed := maxListed; ; listed = listed * 2 / 3 {
		p := page{listed: listed}
		p.verdict(r)
		p.findings(r)
		p.gates(r.Gates)
		p.measures(r)
		p.notChecked(r)
		if p.Len() <= MaxBytes || listed == 0 {
			_, err := io.WriteString(w, p.String())
			return err
		}
	}
}

// page is a document of blocks.
type page struct {
	strings.Builder
	// listed is the most entries that one list shows.
	listed int
	// first is the primary failure, once it is on the page.
	first finding.Finding
}

func (p *page) block(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// list shows the first entries with show, and counts the rest.
func list[T any](p *page, entries []T, show func(T)) {
	for _, entry := range entries[:min(len(entries), p.listed)] {
		if p.Len() > MaxBytes {
			return
		}
		show(entry)
	}
	if rest := len(entries) - p.listed; rest > 0 {
		p.block("… and %d more in the report.", rest)
	}
}

func (p *page) verdict(r report.Report) {
	p.block("## %s agent-verifier: %s", icon(r), r.Headline())
	if r.Stale != "" {
		p.block("**Stale:** %s.", prose(r.Stale))
	}
	facts := []string{"**" + cell(string(r.Status)) + "**"}
	if r.Profile != "" {
		facts = append(facts, "profile "+code(r.Profile))
	}
	if commit := r.Baseline.Commit; commit != "" {
		facts = append(facts, fmt.Sprintf("%s changed against %s at %s",
			text.Count(r.Tree.ChangedFiles, "file"), code(r.Baseline.Ref), code(commit[:min(len(commit), 7)])))
	}
	if r.Isolated {
		facts = append(facts, "isolated")
	}
	if len(r.Warnings) > 0 {
		facts = append(facts, text.Count(len(r.Warnings), "warning"))
	}
	p.block("%s", strings.Join(append(facts, text.Duration(r.DurationMs)), " · "))
}

func icon(r report.Report) string {
	switch r.Status {
	case report.Pass:
		return "✅"
	case report.Fail:
		return "❌"
	case report.Partial:
		return "➖"
	}
	return "⚠️"
}
