package verifier

import (
	"cmp"
	"context"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
)

// Selection says which gates a run needs, and why. Its Matrix feeds a CI job matrix.
type Selection = plan.Plan

// Plan returns the gates that [Verify] would run with the same options. It runs and stores nothing.
func Plan(ctx context.Context, options Options) (Selection, error) {
	repo, err := change.Open(cmp.Or(options.Dir, "."))
	if err != nil {
		return Selection{}, err
	}
	defer repo.Close()
	r := newRun(options)
	err = r.prepare(ctx, repo)
	return r.plan, err
}
