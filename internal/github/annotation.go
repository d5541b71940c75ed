package github

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// The levels of an annotation, as the Checks API names them.
const (
	Failure = "failure"
	Warning = "warning"
	Notice  = "notice"
)

const (
	// maxTitle is the Checks API's limit.
	maxTitle = 255
	// maxMessage is the runner's limit on a workflow command. The Checks API takes 64 KB.
	maxMessage = 4096
	// maxUncovered is how many ranges of uncovered lines are marked: the longest.
	maxUncovered = 5
)

// Annotation is a remark on lines of the head commit. With no Path it is about the whole run.
type Annotation struct {
	Level, Title, Message string
	Path                  string
	Line, EndLine, Column int
}

// Annotations lists the primary failure, the integrity findings, the other
// failures and a few uncovered ranges, in that order. Old debt is left out.
func Annotations(r report.Report) []Annotation {
	var first, rest []Annotation
	for i, f := range r.Findings() {
		switch fails := i < len(r.Failures); {
		case fails && i == 0, f.Code.Negotiable():
			first = append(first, annotate(f, fails))
		case fails:
			rest = append(rest, annotate(f, fails))
		}
	}
	all := slices.Concat(first, rest)
	if r.Coverage == nil {
		return all
	}
	ranges := slices.Clone(r.Coverage.Uncovered)
	slices.SortStableFunc(ranges, func(a, b report.Range) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	for _, lines := range ranges[:min(len(ranges), maxUncovered)] {
		marked := slices.ContainsFunc(r.Failures, func(f finding.Finding) bool {
			return f.Code == finding.ChangedLinesUncovered && f.File == lines.File && f.Line == lines.Start
		})
		if !marked {
			all = append(all, Annotation{
				Level: Notice, Title: "Not covered", Message: "No test runs these added lines.",
				Path: lines.File, Line: lines.Start, EndLine: lines.End,
			})
		}
	}
	return all
}

func annotate(f finding.Finding, fails bool) Annotation {
	a := Annotation{Level: Warning, Title: text.Cut(string(f.Code), maxTitle), Path: f.File, Line: max(f.Line, 1)}
	if a.EndLine = max(f.EndLine, a.Line); a.EndLine == a.Line {
		a.Column = f.Column
	}
	lines := text.Lines(f.Summary)
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, text.Lines(label+text.Cut(value, maxMessage/6))...)
		}
	}
	add("Accepted by: ", f.AcceptedBy)
	add("Exempt: ", f.Exempt)
	add("Before: ", f.Before)
	add("After: ", f.After)
	if f.Proof != nil {
		add("Proof by running: ", strings.TrimSpace(string(f.Proof.Outcome)+"\n"+f.Proof.Detail))
	}
	add("", f.Evidence)
	add("", f.Help)
	switch {
	case fails:
		a.Level = Failure
		if f.Code.Negotiable() {
			add("If this is intended, a reviewer can write: /accept ", f.Fingerprint)
		}
	case f.Waived() || f.Severity == finding.Info:
		a.Level = Notice
	}
	a.Message = cmp.Or(text.Cut(strings.Join(lines, "\n"), maxMessage), a.Title)
	return a
}
