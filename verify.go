// Package verifier gives a deterministic verdict on a change written by a
// coding agent. It reports each edit that weakens the tests or checks, runs
// the project's own checks, and names the one failure to fix next.
//
// The command agent-verify and the GitHub Action are renderers over [Verify].
package verifier

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// Verify judges a change, stores the run and returns its report.
//
// The report is whole whatever happens: read its Status. The error is nil
// unless that is [Error], when it repeats the primary failure. Cancelling ctx
// stops the gates and gives [Incomplete].
func Verify(ctx context.Context, options Options) (Report, error) {
	r := newRun(options)
	var opts []change.Option
	if r.Profile != config.Policy {
		opts = append(opts, change.Rehash())
	}
	repo, err := change.Open(cmp.Or(r.Dir, "."), opts...)
	if err == nil {
		defer repo.Close()
	}
	if r.ResultsDir = baseline.ResultsDir(repo, r.ResultsDir); r.ResultsDir == "" {
		if err == nil {
			err = r.judge(ctx, repo)
		}
		return withError(r.conclude(ctx, err))
	}
	results, running := store.Open(r.ResultsDir, store.OwnedLike(r.checkout())), r.running()
	begin := sync.OnceValues(func() (*store.Run, error) { return results.Begin(running) })
	if r.Profile == config.Policy && filepath.Base(r.ResultsDir) == store.Folder {
		// No gate waits for the record, and the walk never looks at it, so it is written meanwhile.
		go begin() //nolint:errcheck // The call below returns the same.
	} else if err == nil {
		r.record, err = begin()
	}
	if err == nil {
		err = r.judge(ctx, repo)
	}
	record, storeErr := begin()
	if storeErr != nil {
		return withError(r.conclude(ctx, storeErr))
	}
	r.report.RunID = record.ID
	result := r.conclude(ctx, err)
	countRepeats(&result, results)
	if err := record.Finish(result); err != nil {
		result = verdict.Decide(result, append(result.Findings(), finding.FromError(err)))
	}
	return withError(result)
}

// Merge gives one verdict from the reports of runs with [Options.Gates]. It
// refuses reports on different trees or configs, and is [Incomplete] when a gate is missing.
func Merge(reports ...Report) Report { return verdict.Merge(reports) }

func newRun(options Options) *run {
	options.Profile = cmp.Or(options.Profile, config.Agent)
	return &run{Options: options, report: Report{
		Profile: options.Profile, Version: report.OwnVersion(), StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Only: options.Gates,
	}}
}

// countRepeats compares with the last finished run that judged the primary failure's gate.
func countRepeats(r *Report, results *store.Store) {
	if r.PrimaryFailure == nil {
		return
	}
	for previous := range results.Recent() {
		if previous.RunID != r.RunID && previous.Status != report.Running && previous.Judged(r.PrimaryFailure.Gate) {
			verdict.CountRepeats(r, previous)
			return
		}
	}
}

func withError(r Report) (Report, error) {
	if r.Status == Error {
		return r, fmt.Errorf("%s: %s", r.PrimaryFailure.Code, r.PrimaryFailure.Summary)
	}
	return r, nil
}

// checkout is the user's own folder, whose owner the stored runs get.
func (o Options) checkout() string {
	if o.Isolation != nil && o.Isolation.Checkout != "" {
		return o.Isolation.Checkout
	}
	return cmp.Or(o.Dir, ".")
}
