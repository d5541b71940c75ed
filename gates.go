package verifier

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

// runGates runs the plan's commands, then the proofs, and checks that all of them saw the same sources.
func (r *run) runGates(ctx context.Context) (err error) {
	if r.subject.Change.Sparse {
		r.report.NotChecked = append(r.report.NotChecked, finding.Unchecked{
			What: "files outside the sparse checkout", Why: "they are not on disk, so no command sees them",
		})
	}
	space, err := r.openSpace(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, space.Close()) }()
	r.save(r.report.Gates)
	result := gate.Run(ctx, gate.Request{
		Config: *r.config, Change: r.subject.Change, Plan: r.plan, Space: space, Isolated: r.report.Isolated,
		Jobs: cmp.Or(r.Jobs, r.config.Concurrency), FailFast: r.FailFast, Preview: max(cmp.Or(r.Preview, DefaultPreview), 0),
		LogDir: r.record.Dir, Secrets: r.secrets(), OnEvent: r.observe,
	})
	r.add(result.Gates, result.Findings, result.NotChecked)
	r.report.Tests, r.report.Coverage = result.Tests, result.Coverage
	r.prove(ctx, space, result)
	return r.checkDrift(ctx)
}

func (r *run) openSpace(ctx context.Context) (sandbox.Space, error) {
	root := r.subject.Repo.Root()
	runsCommand := slices.ContainsFunc(r.plan.Gates, func(d plan.Decision) bool { return d.Selected && d.Command != "" })
	if r.Isolation == nil || !runsCommand {
		return sandbox.Direct(root)
	}
	space, err := sandbox.Isolate(ctx, sandbox.IsolateOptions{
		Tree: r.subject.Change.Head, Repo: root, Checkout: r.Isolation.Checkout, Env: r.Isolation.Env,
		Carry: r.Isolation.Carry, CacheDir: r.Isolation.CacheDir, Protect: append([]string{r.ResultsDir}, r.Isolation.Protect...),
	})
	r.report.Isolated = err == nil
	return space, err
}

func (r *run) add(gates []Gate, findings []Finding, unchecked []finding.Unchecked) {
	r.report.Gates = append(r.report.Gates, gates...)
	r.findings = append(r.findings, findings...)
	r.report.NotChecked = append(r.report.NotChecked, unchecked...)
}

// observe passes an event on, and notes each gate's end in the stored record for those who follow its log.
func (r *run) observe(event Event) {
	if r.Observe != nil {
		r.Observe(event)
	}
	if event.Done {
		r.ended = append(r.ended, Gate{Name: event.Gate.Name, Status: event.Gate.Status, DurationMs: event.Gate.DurationMs, Log: event.Gate.Log})
		r.save(slices.Concat(r.report.Gates[:1], r.ended))
	}
}

func (r *run) save(gates []Gate) {
	record := r.running()
	record.Gates = gates
	_ = r.record.Update(record) // The record stays RUNNING, and Finish reports a store that still fails.
}

// secrets returns the values of the variables that are passed to gates by name.
func (r *run) secrets() []string {
	if r.Isolation == nil {
		return gate.Secrets(r.config)
	}
	return gate.Secrets(r.config, r.Isolation.Env...)
}
