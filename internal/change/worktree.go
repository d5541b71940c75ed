package change

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Worktree compares everything on disk with the merge-base of baseTip and HEAD.
func (r *Repo) Worktree(ctx context.Context, baseTip string) (*Change, error) {
	if r.bare {
		return nil, finding.Errorf(finding.UsageInvalid, "Run this in a worktree, or judge a commit with `policy --head REF`.",
			"%s has no worktree", r.root)
	}
	base, head, err := r.span(ctx, baseTip, "HEAD")
	if err != nil {
		return nil, err
	}
	staged, err := index.Read(r.objects.Format, r.gitDir)
	if err != nil {
		return nil, &finding.Error{Code: finding.InfrastructureFailed, Err: err,
			Help: "Make the index readable. If it is corrupt, delete it and run `git reset`, which keeps the files on disk."}
	}
	w := newWalker(r.snapshotOf(base), r.snapshotOf(head))
	w.doubtAfter, w.rehash = doubtAfter(staged), r.options.rehash
	c, err := w.compareWith(ctx, w.base, *staged)
	if err != nil {
		return nil, err
	}
	c.MergeBase, c.HeadCommit, c.Sparse = base.ID.String(), head.ID.String(), w.sparse.Load()
	return c, nil
}

// Drift lists what differs on disk now from Head, at about the cost of `git
// status`. A file that was only touched, or written with the same bytes, has not
// drifted, nor has a tool's untracked output. Before is Absent for a new file.
func (c *Change) Drift(ctx context.Context) ([]File, error) {
	judged, ok := c.Head.(*snapshot)
	if !ok || !judged.onDisk {
		return nil, nil
	}
	head, err := judged.repo.commit(c.HeadCommit)
	if err != nil {
		return nil, err
	}
	w := newWalker(c.Base.(*snapshot), judged.repo.snapshotOf(head))
	drift, err := w.compareWith(ctx, judged, judged.root)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(drift.Files, func(f File) bool { return w.isUncommittedOutput(f.Path) }), nil
}

// isUncommittedOutput reports a path in a tool's output that no rule ignores, and that each run rewrites.
func (w *walker) isUncommittedOutput(path string) bool {
	end := 0
	for name := range strings.SplitSeq(path, "/") {
		if end += len(name) + 1; isToolOutput(name, end <= len(path)) {
			if _, err := w.committed.lookup("stat", path[:end-1]); errors.Is(err, fs.ErrNotExist) {
				return true
			}
		}
	}
	return false
}
