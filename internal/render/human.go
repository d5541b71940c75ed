// Package render writes a report for a person, an agent or a script.
package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// How much of a report a person is shown; the JSON has all of it.
const (
	maxFailures   = 25
	maxWarnings   = 15
	maxSnippet    = 8
	maxLineLen    = 300
	briefEvidence = 3
)

// Human writes the gates, the findings and, last, the verdict.
func Human(w io.Writer, r report.Report, p Palette) error {
	var sections []string
	add := func(lines []string) {
		if len(lines) > 0 {
			sections = append(sections, strings.Join(lines, "\n")+"\n")
		}
	}
	add(gateLines(r, p))
	for i, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		// One fault often fails many tests: after a gate's first failure, the start of the evidence is enough.
		if lines := strings.SplitAfterN(f.Evidence, "\n", briefEvidence+1); i > 0 && r.Failures[i-1].Gate == f.Gate && len(lines) > briefEvidence {
			f.Evidence = strings.Join(lines[:briefEvidence], "") + "…"
		}
		add(findingLines(f, p, red, i == 0 || r.Failures[i-1].Help != f.Help))
	}
	add(more(len(r.Failures)-maxFailures, "failure", r))
	add(warningLines(r, p))
	add(uncheckedLines(r.NotChecked, p))
	add(verdictLines(r, p))
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

// Trial writes how gates ended and what failed, with no verdict.
func Trial(w io.Writer, gates []report.Gate, failures []finding.Finding, p Palette) error {
	if _, err := fmt.Fprintf(w, "\n%s\n\n", strings.Join(gateLines(report.Report{Gates: gates}, p), "\n")); err != nil || len(failures) == 0 {
		return err
	}
	return Errors(w, failures[:min(len(failures), maxFailures)], p)
}

// Quiet writes nothing for a run that exits 0, and one line for any other.
func Quiet(w io.Writer, r report.Report) error {
	if r.ExitCode == report.ExitOK && r.Stale == "" {
		return nil
	}
	line := safe(string(r.Status))
	if r.Stale != "" {
		line = "STALE " + line
	}
	if f := r.PrimaryFailure; f != nil {
		line += " " + heading(*f)
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

func gateLines(r report.Report, p Palette) []string {
	width := 0
	for _, gate := range r.Gates {
		width = max(width, len(gate.Name))
	}
	var lines []string
	for _, gate := range r.Gates {
		lines = append(lines, gateLine(gate, width, p))
	}
	return lines
}

// gateLine is a gate's outcome on one line, with its name padded to a width.
func gateLine(gate report.Gate, width int, p Palette) string {
	colour, took := red, text.Duration(gate.DurationMs)
	switch gate.Status {
	case report.GatePassed:
		colour = green
	case report.GateSkipped, report.GateBlocked:
		colour, took = faint, ""
	}
	line := fmt.Sprintf("%s %-*s %7s  %s", p.paint(colour, fmt.Sprintf("%-9s", safe(string(gate.Status)))), width, safe(gate.Name), took, p.paint(faint, safe(gate.Reason)))
	return strings.TrimRight(line, " ")
}

func heading(f finding.Finding) string {
	line := fmt.Sprintf("%s [%s]", text.Cut(f.Summary, 2*maxLineLen), f.Code)
	if f.File != "" {
		line = f.Place() + ": " + line
	}
	return text.Line(line)
}

func findingLines(f finding.Finding, p Palette, colour style, withHelp bool) []string {
	lines := []string{p.paint(colour, heading(f))}
	lines = append(lines, p.paintAll(red, snippet("    - ", f.Before, maxSnippet))...)
	lines = append(lines, p.paintAll(green, snippet("    + ", f.After, maxSnippet))...)
	lines = append(lines, snippet("    | ", f.Evidence, -1)...)
	for _, note := range notes(f) {
		lines = append(lines, "    "+note)
	}
	if withHelp {
		lines = append(lines, snippet("    help: ", f.Help, -1)...)
		if f.Reproduce != "" {
			lines = append(lines, "    run:  "+text.Line(f.Reproduce))
		}
	}
	return lines
}

// notes are what else the run knows about a finding.
func notes(f finding.Finding) []string {
	var lines []string
	if f.Proof != nil {
		detail, _, _ := strings.Cut(f.Proof.Detail, "\n")
		lines = append(lines, safe(strings.TrimSuffix(fmt.Sprintf("replay: %s: %s", f.Proof.Outcome, detail), ": ")))
	}
	if f.Exempt != "" {
		lines = append(lines, safe("exempt: "+f.Exempt))
	}
	if f.AcceptedBy != "" {
		lines = append(lines, safe("accepted by "+f.AcceptedBy))
	}
	if f.Repeats > 0 {
		lines = append(lines, fmt.Sprintf("the same failure, %d runs in a row", f.Repeats+1))
	}
	return lines
}

func warningLines(r report.Report, p Palette) []string {
	if len(r.Warnings) == 0 {
		return nil
	}
	lines := []string{p.paint(bold, "Warnings, which do not fail this run:")}
	for i, f := range r.Warnings[:min(len(r.Warnings), maxWarnings)] {
		if f.Severity == finding.Info && f.Proof == nil && !f.Waived() {
			lines = append(lines, heading(f))
		} else {
			lines = append(lines, findingLines(f, p, yellow, !f.Waived() && (i == 0 || r.Warnings[i-1].Help != f.Help))...)
		}
	}
	return append(lines, more(len(r.Warnings)-maxWarnings, "warning", r)...)
}

func uncheckedLines(unchecked []finding.Unchecked, p Palette) []string {
	if len(unchecked) == 0 {
		return nil
	}
	lines := []string{p.paint(bold, "Not checked:")}
	for _, u := range unchecked[:min(len(unchecked), maxWarnings)] {
		line := u.What + ": " + u.Why
		if u.File != "" && !strings.Contains(line, u.File) {
			line = u.File + ": " + line
		}
		lines = append(lines, "  "+safe(line))
	}
	if rest := len(unchecked) - maxWarnings; rest > 0 {
		lines = append(lines, fmt.Sprintf("  … and %d more", rest))
	}
	return lines
}

func verdictLines(r report.Report, p Palette) []string {
	colour := red
	switch r.Status {
	case report.Pass:
		colour = green
	case report.Partial, report.Running:
		colour = yellow
	}
	lines := []string{p.paint(colour, safe(string(r.Status))+": "+r.Headline()) + p.paint(faint, " ("+safe(scope(r))+")")}
	if r.Stale != "" {
		lines = append(lines, p.paint(yellow, staleLine(r)))
	}
	if f := r.PrimaryFailure; f != nil && len(r.Failures) > 1 {
		lines = append(lines, "Fix first: "+heading(*f))
	}
	if hint := logHint(r); hint != "" {
		lines = append(lines, "Whole output: "+hint)
	}
	return lines
}

// scope says what a run judged.
func scope(r report.Report) string {
	parts := []string{r.Profile}
	if r.Baseline.Commit != "" {
		parts = append(parts, fmt.Sprintf("%s against %s", text.Count(r.Tree.ChangedFiles, "changed file"), r.Baseline.Ref))
	}
	if r.Tests != nil {
		parts = append(parts, text.Count(r.Tests.Total, "test"))
	}
	return strings.TrimPrefix(strings.Join(append(parts, text.Duration(r.DurationMs)), ", "), ", ")
}

// logHint is the command that prints the log behind the primary failure. It
// names the run, so it still holds after a newer one has started.
func logHint(r report.Report) string {
	for _, gate := range r.Gates {
		if f := r.PrimaryFailure; f != nil && gate.Name == f.Gate && gate.Log != "" && r.RunID != "" {
			return safe(fmt.Sprintf("agent-verify logs %s --run %s", gate.Name, r.RunID))
		}
	}
	return ""
}

func more(n int, noun string, r report.Report) []string {
	if n <= 0 {
		return nil
	}
	line := "… and " + text.Count(n, "more "+noun)
	if r.RunID != "" {
		line += safe(": agent-verify report --format=json --run " + r.RunID)
	}
	return []string{line}
}

// snippet prefixes each line of s, and keeps the first limit lines unless limit is negative.
func snippet(prefix, s string, limit int) []string {
	lines := text.Lines(s)
	if limit >= 0 && len(lines) > limit {
		lines = append(lines[:limit], "…")
	}
	for i, line := range lines {
		lines[i] = prefix + text.Cut(line, 2*maxLineLen)
	}
	return lines
}

func safe(s string) string { return text.Cut(text.Line(s), maxLineLen) }

// Errors writes the errors of a command that gives no verdict.
func Errors(w io.Writer, errors []finding.Finding, p Palette) error {
	var lines []string
	for i, f := range errors {
		lines = append(lines, findingLines(f, p, red, i == len(errors)-1 || errors[i+1].Help != f.Help)...)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
