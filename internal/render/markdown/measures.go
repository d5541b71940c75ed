package markdown

import (
	"fmt"
	"math"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// maxRanges is the most ranges of uncovered lines that are named.
const maxRanges = 8

func (p *page) gates(gates []report.Gate) {
	if len(gates) == 0 {
		return
	}
	p.block("### Gates")
	p.block("| Gate | Result | Time | Note |\n| --- | --- | ---: | --- |")
	list(p, gates, func(g report.Gate) {
		mark, took := "⚠️", text.Duration(g.DurationMs)
		switch g.Status {
		case report.GatePassed:
			mark = "✅"
		case report.GateFailed:
			mark = "❌"
		case report.GateSkipped, report.GateBlocked:
			mark, took = "➖", ""
		}
		fmt.Fprintf(p, "| %s | %s %s | %s | %s |\n", cell(g.Name), mark, cell(string(g.Status)), took, cell(g.Reason))
	})
}

func (p *page) measures(r report.Report) {
	var lines []string
	if t := r.Tests; t != nil {
		lines = append(lines, fmt.Sprintf("**Tests run:** %d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped))
	}
	if t := r.TestChanges; t != nil {
		lines = append(lines, fmt.Sprintf("**Tests in this change:** %d added, %d edited, %d removed, %d skipped",
			t.Added, t.Edited, t.Removed, t.Skipped))
	}
	if n := len(r.Demonstrating); n > 0 {
		lines = append(lines, "**Failing on the old code, and so demonstrating the change:** "+text.Count(n, "new test"))
	}
	if c := r.Coverage; c != nil {
		lines = append(lines, fmt.Sprintf("**Coverage:** changed lines %s; all lines %s", ratio(c.ChangedLines), ratio(c.Lines)))
		if len(c.Uncovered) > 0 {
			lines = append(lines, "**Uncovered:** "+ranges(c.Uncovered))
		}
	}
	if len(lines) > 0 {
		p.block("- %s", strings.Join(lines, "\n- "))
	}
}

func ratio(r report.Ratio) string {
	if r.Total == 0 {
		return "none to cover"
	}
	// Rounding down keeps a figure just under its floor from reading as the floor.
	s := fmt.Sprintf("%g%% (%d of %d", math.Floor(float64(r.Covered)*1000/float64(r.Total))/10, r.Covered, r.Total)
	if r.Floor != nil {
		s += fmt.Sprintf(", floor %g%%", *r.Floor)
	}
	return s + ")"
}

func ranges(uncovered []report.Range) string {
	var names []string
	for _, r := range uncovered[:min(len(uncovered), maxRanges)] {
		name := fmt.Sprintf("%s:%d", r.File, r.Start)
		if r.End > r.Start {
			name += fmt.Sprintf("-%d", r.End)
		}
		names = append(names, code(name))
	}
	if rest := len(uncovered) - maxRanges; rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(names, ", ")
}

func (p *page) notChecked(r report.Report) {
	if len(r.NotChecked) == 0 {
		return
	}
	p.block("### Not checked\n")
	list(p, r.NotChecked, func(u finding.Unchecked) {
		what := prose(u.What)
		if u.File != "" {
			what += " in " + code(u.File)
		}
		fmt.Fprintf(p, "- %s: %s\n", what, prose(u.Why))
	})
}
