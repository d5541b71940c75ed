package verifier

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// History is what the integrity gate finds in a branch's last commits.
type History = report.History

// Audit runs the profile "policy" on each of the last commits of options.Head,
// against its first parent. It stores nothing. If progress is set, it is called after each commit.
func Audit(ctx context.Context, options Options, commits int, progress func(done, total int)) (History, error) {
	repo, err := change.Open(cmp.Or(options.Dir, "."))
	if err != nil {
		return History{}, err
	}
	defer repo.Close()
	steps, err := repo.History(ctx, cmp.Or(options.Head, "HEAD"), commits)
	if err != nil {
		return History{}, err
	}
	steps = slices.DeleteFunc(steps, func(step change.Commit) bool { return step.Parent == "" })
	var (
		audited = make([]report.Commit, len(steps))
		workers errgroup.Group
		mu      sync.Mutex
		done    int
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, step := range steps {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return stopped(ctx)
			}
			r := newRun(Options{Profile: config.Policy, Base: step.Parent, Head: step.ID})
			result := r.conclude(ctx, r.judge(ctx, repo))
			audited[i] = report.Commit{ID: step.ID, Subject: step.Subject, Status: result.Status, ExitCode: result.ExitCode, Findings: result.Findings()}
			mu.Lock()
			defer mu.Unlock()
			if done++; progress != nil {
				progress(done, len(steps))
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return History{}, err
	}
	history := report.Tally(audited)
	history.Shallow = len(steps) < commits && repo.Shallow()
	return history, nil
}
