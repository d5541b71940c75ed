// Package baseline settles what a run judges, and by which config: the
// baseline's, never one that the change made laxer.
package baseline

import (
	"context"
	"errors"
	"path"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Case is a change together with what judges it.
type Case struct {
	Repo     *change.Repo
	Ref, Tip string
	Change   *change.Change
	// Config is the one in force.
	Config *config.Config

	source, file string
	tip          project
	introduced   *introduction
}

// The sources of the config in force.
const (
	FromBaseline = "baseline"
	FromChange   = "change"
	Detected     = "detected"
)

// Load compares head, or the files on disk if head is "", with the baseline.
// An empty base asks for the default. With an invalid config it returns the
// Case, which then has no Config, beside the error.
func Load(ctx context.Context, repo *change.Repo, base, head string) (*Case, error) {
	c := &Case{Repo: repo, Ref: base}
	if err := c.findTip(); err != nil {
		return nil, err
	}
	var (
		reading   sync.WaitGroup
		configErr error
		detected  = sync.OnceValues(func() (*config.Config, error) { return c.tip.detect() })
	)
	if c.Config == nil {
		reading.Go(func() {
			if c.Config, c.file, configErr = c.tip.load(c.tip.tree); c.Config == nil {
				_, _ = detected() // in a workspace this takes as long as the walk; the caller below gets any error
			}
		})
	}
	err := c.compare(ctx, head)
	reading.Wait()
	if err != nil {
		return nil, err
	}
	c.source = FromBaseline
	faults, invalid := errors.AsType[config.Invalid](configErr)
	if c.Config != nil || configErr != nil && !invalid {
		return c, configErr
	}
	if invalid && !c.mayMend() {
		for i := range faults {
			faults[i].Help = "This is the file on " + c.Ref + ", which is newer than yours. Merge that branch and mend it."
		}
		return c, faults
	}
	return c, c.withoutConfig(invalid, detected)
}

// findTip resolves the baseline ref. It keeps the config, if it had to read the right one on the way.
func (c *Case) findTip() (err error) {
	if c.Ref != "" {
		return c.moveTo(c.Ref)
	}
	if c.Ref, err = c.Repo.DefaultBranch(); err != nil {
		return err
	}
	if err := c.moveTo(c.Ref); err != nil {
		return err
	}
	// An invalid config names no branch. Its errors are reported when it is read again.
	cfg, file, _ := c.tip.load(c.tip.tree)
	if cfg == nil || cfg.Branch == "" || c.Ref == cfg.Branch || c.Ref == "origin/"+cfg.Branch {
		c.Config, c.file = cfg, file
		return nil
	}
	if c.moveTo("origin/"+cfg.Branch) == nil {
		return nil
	}
	return c.moveTo(cfg.Branch)
}

func (c *Case) moveTo(ref string) (err error) {
	if c.Tip, err = c.Repo.Resolve(ref); err != nil {
		return err
	}
	c.Ref, c.tip.workdir = ref, path.Clean(c.Repo.Prefix())
	c.tip.tree, err = c.Repo.Tree(c.Tip)
	return err
}

func (c *Case) compare(ctx context.Context, head string) (err error) {
	if head == "" {
		c.Change, err = c.Repo.Worktree(ctx, c.Tip)
		return err
	}
	if head, err = c.Repo.Resolve(head); err == nil {
		c.Change, err = c.Repo.Between(ctx, c.Tip, head)
	}
	return err
}

// Describe fills in what a report says of the baseline, the tree and the config.
func (c *Case) Describe(r *report.Report) {
	r.Baseline = report.Baseline{Ref: c.Ref, Commit: c.Change.MergeBase, Tip: c.Tip}
	r.Tree = report.Tree{Digest: c.Change.Digest(), Head: c.Change.HeadCommit, ChangedFiles: len(c.Change.Files)}
	if c.Config != nil {
		r.Config = report.Config{Source: c.source, File: c.file, Preset: c.Config.Preset, Digest: c.Config.Digest()}
	}
}
