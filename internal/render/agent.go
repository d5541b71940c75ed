package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// agentBudget is the most that Agent writes, in bytes.
const agentBudget = 1990

// Agent writes the one failure to fix next, in under 2 KB.
func Agent(w io.Writer, r report.Report) error {
	head := []string{fmt.Sprintf("%s: %s (%s)", safe(string(r.Status)), r.Headline(), text.Cut(text.Line(scope(r)), 100))}
	if r.Stale != "" {
		head = append([]string{staleLine(r)}, head...)
	}
	var evidence, tail []string
	if f := r.PrimaryFailure; f != nil {
		head = append(head, "Fix: "+text.Cut(heading(*f), 360))
		if !strings.Contains(head[len(head)-1], string(f.Code)) {
			head[len(head)-1] += " [" + safe(string(f.Code)) + "]"
		}
		evidence = slices.Concat(notes(*f), snippet("- ", f.Before, 4), snippet("+ ", f.After, 4), snippet("| ", f.Evidence, -1))
		tail = advice(r, *f)
	} else {
		evidence = remarks(r)
	}
	room := agentBudget - size(head) - size(tail)
	for i, line := range evidence {
		if len(line) >= room {
			evidence = evidence[:i]
			break
		}
		room -= len(line) + 1
	}
	_, err := io.WriteString(w, strings.Join(slices.Concat(head, evidence, tail), "\n")+"\n")
	return err
}

// staleLine warns that a stored run is no longer about the files on disk.
func staleLine(r report.Report) string {
	return "STALE: " + text.Cut(text.Line(r.Stale), 80) + ". This is no verdict on it: run agent-verify again."
}

func advice(r report.Report, f finding.Finding) []string {
	again := "agent-verify " + r.Profile
	if f.Gate == report.IntegrityGate {
		again = "agent-verify policy"
	}
	// A command that was cut would not run, so a long one gives way to the profile's.
	reproduce := text.Line(f.Reproduce)
	if reproduce == "" || len(reproduce) > maxLineLen {
		reproduce = text.Cut(text.Line(again), 40)
	}
	lines := []string{"Reproduce: " + reproduce}
	if hint := logHint(r); hint != "" {
		lines = append(lines, "Log: "+text.Cut(hint, 140))
	}
	lines = append(lines,
		"Do: "+safe(f.Help),
		"Do not: "+text.Cut(strings.TrimPrefix(cmp.Or(catalog.Doc(f.Code).Avoid, "weaken a test or a check to get past this."), "Do not "), 200))
	if rest := len(r.Failures) - 1; rest > 0 {
		lines = append(lines, text.Count(rest, "more failure")+" after this one: agent-verify report")
	}
	return lines
}

// remarks are what an agent should pass on from a run that did not fail.
func remarks(r report.Report) []string {
	var lines []string
	for _, f := range r.Warnings {
		if f.Reaches(finding.Review) {
			lines = append(lines, "Undo, or tell the person: "+text.Cut(heading(f), maxLineLen))
		}
	}
	if len(lines) > 4 {
		lines = append(lines[:4], fmt.Sprintf("… and %d more: agent-verify report", len(lines)-4))
	}
	for _, u := range r.NotChecked {
		lines = append(lines, safe("Not checked: "+u.What+": "+u.Why))
	}
	return lines
}

func size(lines []string) int { return len(strings.Join(lines, "\n")) + 1 }
