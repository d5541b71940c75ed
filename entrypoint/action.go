//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/github"
	"github.com/vanmarkic/agent-verifier/internal/github/scratch"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// action is one run of the Action.
type action struct {
	inputs
	log     github.Log
	results string
	event   github.Event
	// client and check are nil where the API cannot be used.
	client *github.Client
	check  *github.Check
}

// act gives the verdict on a workflow's event, publishes it and returns the exit code.
func act(ctx context.Context) int {
	a := &action{log: github.Log{To: os.Stdout}}
	started := time.Now()
	r, err := a.judge(ctx)
	if err != nil {
		findings := finding.AllFromError(err)
		if ctx.Err() != nil {
			findings = []finding.Finding{verdict.Incomplete("", context.Cause(ctx).Error())}
		}
		r = verdict.Decide(report.Report{
			Profile: a.profile, Version: report.OwnVersion(), StartedAt: started.UTC(), DurationMs: time.Since(started).Milliseconds(),
		}, findings)
	}
	if r.Status == "" {
		a.output("status", string(report.Partial))
		return report.ExitOK
	}
	// A cancelled job still closes its check.
	a.publish(context.WithoutCancel(ctx), r)
	if a.reportOnly {
		return report.ExitOK
	}
	return r.ExitCode
}

// judge returns a report with no status where there is no verdict to give.
func (a *action) judge(ctx context.Context) (r report.Report, err error) {
	if err := a.start(ctx); err != nil {
		return r, err
	}
	switch {
	case a.event.Deleted:
		a.log.Print("The branch or tag was deleted, so there is nothing to verify.")
		return r, nil
	case a.merge != "":
		return mergeReports(a.merge, a.event.Head, a.profile)
	}
	temp, err := os.MkdirTemp("", "agent-verify-head-")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(temp)
	options, err := a.prepare(ctx, temp)
	if err != nil {
		return r, err
	}
	if a.plan {
		return r, a.listGates(ctx, options)
	}
	progress := render.NewProgress(a.log.To, 0)
	defer progress.Close()
	options.Observe = progress.Observe
	r, _ = verifier.Verify(ctx, options) // The report holds the error too.
	return r, nil
}

// start reads what the workflow asks for, and opens the check.
func (a *action) start(ctx context.Context) (err error) {
	var misuse error
	a.inputs, misuse = readInputs()
	if a.results = os.Getenv(resultsVariable); a.results == "" {
		if a.results, err = os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "agent-verifier-"); err != nil {
			return err
		}
	}
	payload, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err != nil {
		return errors.Join(misuse, usage("GITHUB_EVENT_PATH: %w", err))
	}
	if a.event, err = github.ParseEvent(os.Getenv("GITHUB_EVENT_NAME"), change.Text(payload), os.Getenv("GITHUB_SHA")); err != nil {
		return errors.Join(misuse, err)
	}
	if a.event.Privileged && a.runsCommands() {
		return finding.Errorf(finding.UsageInvalid, "Use the pull_request event, or `profile: policy`, which runs nothing.",
			"no gate runs under pull_request_target, where a fork's code would have the repository's secrets and caches")
	}
	if a.client, err = github.NewClient(os.Getenv("GITHUB_API_URL"), os.Getenv("GITHUB_REPOSITORY"), a.token); err != nil {
		a.log.Print(fmt.Sprintf("No check run is posted and no review is read: %v.", err))
	} else if !a.event.Deleted && !a.plan {
		a.check = a.client.StartCheck(ctx, a.checkName(a.event), a.event.Head)
	}
	return misuse
}

// prepare checks the event's head out in temp, and says how to verify it.
func (a *action) prepare(ctx context.Context, temp string) (verifier.Options, error) {
	project, err := inside(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."), a.directory)
	if err != nil {
		return verifier.Options{}, err
	}
	checkout, err := change.Open(project)
	if err != nil {
		return verifier.Options{}, finding.Errorf(finding.BaselineUnavailable, "Put actions/checkout before this step.", "no checkout: %w", err)
	}
	defer checkout.Close()
	source := scratch.Source{
		Checkout: checkout, ServerURL: os.Getenv("GITHUB_SERVER_URL"), Repository: os.Getenv("GITHUB_REPOSITORY"), Token: a.token,
	}
	head, err := scratch.Prepare(ctx, temp, source, a.event, a.base)
	if err != nil {
		return verifier.Options{}, err
	}
	options := verifier.Options{
		Profile: a.profile, Base: head.Base, Gates: a.gates, ResultsDir: a.results,
		Isolation: &verifier.Isolation{Env: a.env, Carry: a.carry, CacheDir: a.cache, Checkout: checkout.Root(), Protect: runnerFiles()},
	}
	if a.client != nil {
		options.Acceptances = func(ctx context.Context, allowAuthor bool) (map[string]string, error) {
			ctx, cancel := context.WithTimeout(ctx, github.Patience)
			defer cancel()
			return a.client.Acceptances(ctx, a.event, head.Commits, allowAuthor)
		}
	}
	options.Dir, err = inside(temp, checkout.Prefix())
	return options, err
}

// inside returns a folder of root. It refuses a link, with which a change could have another project judged.
func inside(root, folder string) (string, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, folder)
	if target, err := filepath.EvalSymlinks(dir); err != nil || target != dir {
		return "", usage("the working-directory %s is missing, or a link", folder)
	}
	return dir, nil
}

// runnerFiles lists the files through which a step commands the runner.
func runnerFiles() []string {
	var files []string
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE"} {
		// One that is missing is made now, or a gate might make it first.
		if file := os.Getenv(name); file != "" && file != os.DevNull && github.Append(file, "") == nil {
			files = append(files, file)
		}
	}
	return files
}

func (a *action) listGates(ctx context.Context, options verifier.Options) error {
	selection, err := verifier.Plan(ctx, options)
	if err != nil {
		return err
	}
	matrix, err := json.Marshal(selection.Matrix)
	a.log.Print("Job matrix: " + string(matrix))
	a.output("matrix", string(matrix))
	return err
}
