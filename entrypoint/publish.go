//go:build linux

package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/github"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/markdown"
	"github.com/vanmarkic/agent-verifier/internal/render/sarif"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

// maxShownLog is how much of the end of a gate's output goes in the step's log.
const maxShownLog = 512 << 10

// publish shows a verdict everywhere. What fails here is a warning, and never changes the verdict.
func (a *action) publish(ctx context.Context, r report.Report) {
	a.showLogs(ctx, r)
	a.log.Print(rendered(r, func(w io.Writer, r report.Report) error { return render.Human(w, r, render.Plain) }))

	primary := ""
	if r.PrimaryFailure != nil {
		primary = string(r.PrimaryFailure.Code)
	}
	a.output("status", string(r.Status))
	a.output("primary-failure", primary)
	a.keep("report", "report.json", rendered(r, func(w io.Writer, r report.Report) error { return report.WriteJSON(w, r) }))
	a.keep("sarif", "report.sarif", rendered(r, sarif.Write))

	summary, note := rendered(r, markdown.Write), ""
	if a.reportOnly {
		note = "\nThis run is `report-only`: whatever it finds, the job passes.\n"
	}
	if err := github.Append(os.Getenv("GITHUB_STEP_SUMMARY"), summary+note); err != nil {
		a.log.Warn("cannot write the job summary: %v", err)
	}
	a.post(ctx, r, summary)
}

func rendered(r report.Report, write func(io.Writer, report.Report) error) string {
	var out strings.Builder
	_ = write(&out, r) // A strings.Builder never fails.
	return out.String()
}

// showLogs prints what the gates that did not pass printed.
func (a *action) showLogs(ctx context.Context, r report.Report) {
	for _, gate := range r.Gates {
		if gate.Log == "" || gate.Status == report.GatePassed {
			continue
		}
		var out strings.Builder
		if err := store.Open(a.results).CopyLog(ctx, &out, r.RunID, gate.Name, false); err != nil {
			a.log.Warn("cannot read the output of %s: %v", gate.Name, err)
		} else if out.Len() > maxShownLog {
			a.log.Group("End of the output of "+gate.Name, out.String()[out.Len()-maxShownLog:])
		} else {
			a.log.Group("Output of "+gate.Name, out.String())
		}
	}
}

func (a *action) output(name, value string) {
	if err := github.Append(os.Getenv("GITHUB_OUTPUT"), github.Output(name, value)); err != nil {
		a.log.Warn("cannot set the output %s: %v", name, err)
	}
}

// keep writes a file of the results, and sets an output to its path as the runner sees it.
func (a *action) keep(output, name, content string) {
	if a.results == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(a.results, name), []byte(content), 0o644); err != nil {
		a.log.Warn("cannot write %s: %v", name, err)
		return
	}
	a.output(output, filepath.Join(cmp.Or(os.Getenv("AGENT_VERIFY_HOST_RESULTS"), a.results), name))
}

// post finishes the check run. Annotations that do not get there become workflow commands.
func (a *action) post(ctx context.Context, r report.Report, summary string) {
	annotations := github.Annotations(r)
	if a.check != nil {
		ctx, cancel := context.WithTimeout(ctx, github.Patience)
		defer cancel()
		title := r.Headline()
		if f := r.PrimaryFailure; f != nil {
			title += ": " + string(f.Code)
		}
		var err error
		annotations, err = a.check.Finish(ctx, github.Outcome{Conclusion: a.conclusion(r), Title: title, Summary: summary, Annotations: annotations})
		if err != nil {
			a.log.Print("The annotations are in this log, since the API refused them. A fork's token is read-only; any other needs `checks: write`.\n" + err.Error())
		}
	}
	for i := range annotations {
		if a.reportOnly && annotations[i].Level == github.Failure {
			annotations[i].Level = github.Warning
		}
	}
	a.log.Annotate(annotations)
}

func (a *action) conclusion(r report.Report) string {
	switch {
	case r.Status == report.Pass, r.Status == report.Partial && len(r.Only) > 0:
		return "success"
	case r.Status == report.Partial, a.reportOnly:
		return "neutral"
	}
	return "failure"
}
