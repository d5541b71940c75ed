// Package scratch checks an event's head commit out beside a workflow's
// checkout, and fetches there the history that the checkout lacks. The
// checkout is only read, and nothing in its config is run.
package scratch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/github"
)

// Source says where history comes from.
type Source struct {
	Checkout *change.Repo
	// ServerURL and Repository are GITHUB_SERVER_URL and GITHUB_REPOSITORY. Token goes to that server alone.
	ServerURL, Repository, Token string
}

// maxLanded is how many commits of one push are searched for their pull requests.
const maxLanded = 100

// Worktree is a repository whose files are those of the head commit.
type Worktree struct {
	// Base is a revision in it: the baseline's tip.
	Base string
	// Commits are those whose pull requests may have accepted findings, the newest first.
	Commits []string
}

// Prepare makes dir the worktree of e's head. Base, if set, replaces e's baseline: a branch, a tag or a commit id.
func Prepare(ctx context.Context, dir string, source Source, e github.Event, base string) (Worktree, error) {
	checkout := source.Checkout
	// A manual run that checked out another commit would otherwise pass for the wrong one.
	if at, _ := checkout.Resolve("HEAD"); e.Manual && at != e.Head {
		return Worktree{}, finding.Errorf(finding.UsageInvalid, "Leave `ref` out of the checkout step, and start the workflow on the branch to verify.",
			"the checkout is at %.12s, and the event is about %.12s", at, e.Head)
	}
	r, err := borrow(ctx, dir, checkout, source, e.Head)
	if err != nil {
		return Worktree{}, err
	}
	if err := r.git(ctx, "config", "remote.origin.url", remote(r.origin, source)); err != nil {
		return Worktree{}, err
	}
	name, tip, err := r.baseline(ctx, checkout, e, base)
	if err != nil {
		return Worktree{}, err
	}
	mergeBase, err := r.connect(ctx, tip, e.Head)
	if err != nil {
		return Worktree{}, err
	}
	if err := r.checkOut(ctx, checkout, source, e.Head); err != nil {
		return Worktree{}, err
	}
	w := Worktree{Base: tip, Commits: []string{e.Head}}
	// A name reads better in a report than an id, and tools in the gates look for it.
	if name != "" && r.git(ctx, "update-ref", "refs/remotes/origin/"+name, tip) == nil {
		w.Base = "origin/" + name
	}
	if e.Landed {
		listed, err := r.output(ctx, "rev-list", "--first-parent", fmt.Sprint("--max-count=", maxLanded), mergeBase+".."+e.Head)
		w.Commits = strings.Fields(listed)
		return w, err
	}
	return w, nil
}

// baseline returns the commit of the baseline's tip, and its name if it has one.
func (r *repository) baseline(ctx context.Context, checkout *change.Repo, e github.Event, base string) (name, tip string, err error) {
	switch {
	case github.IsCommitID(base):
		return "", base, nil
	case base == "" && e.Base != "":
		// The payload's base can lag behind its branch. The first parent of GitHub's merge commit does not.
		if parents := r.parents(ctx, e.Merge); len(parents) == 2 && parents[1] == e.Head {
			return e.Branch, parents[0], nil
		}
		return e.Branch, e.Base, nil
	}
	name = strings.TrimPrefix(strings.TrimPrefix(cmp.Or(base, e.Branch), "refs/heads/"), "origin/")
	if strings.HasPrefix(name, "-") || r.git(ctx, "check-ref-format", "refs/heads/"+name) != nil {
		return "", "", finding.Errorf(finding.UsageInvalid, "Give `base` a branch, a tag or a whole commit id.", "%q cannot be a baseline", name)
	}
	// Each place is named in full, or a tag could stand in for the default branch.
	places := []struct{ there, here string }{{"refs/heads/", "refs/remotes/origin/"}}
	if r.origin == "" {
		places[0].here = "refs/heads/"
	}
	if base != "" {
		places = append(places, struct{ there, here string }{"refs/tags/", "refs/tags/"})
	}
	for _, place := range places {
		// A whole checkout has just fetched every branch. A shallow one may keep stale ones from an earlier job.
		if tip, err := checkout.Resolve(place.here + name); err == nil && !checkout.Shallow() {
			return name, tip, nil
		}
	}
	for _, place := range places {
		failure := r.fetch(ctx, depths[0], place.there+name)
		if failure == nil {
			tip, err = r.output(ctx, "rev-parse", "FETCH_HEAD^{commit}")
			return name, tip, err
		}
		err = cmp.Or(err, failure)
	}
	return "", "", err
}

// parents reads them from the commit itself, since a shallow repository hides them. A missing commit has none.
func (r *repository) parents(ctx context.Context, commit string) []string {
	content, _ := r.output(ctx, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(content, "\n\n")
	var parents []string
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return parents
}

// depths are tried in turn. The last is git's own for a whole history.
var depths = []int{16, 128, 1024, 1<<31 - 1}

// connect fetches until the merge-base of two commits is certain, and returns it.
func (r *repository) connect(ctx context.Context, tip, head string) (string, error) {
	for round := 0; ; round++ {
		repo, err := change.Open(r.dir)
		if err != nil {
			return "", err
		}
		mergeBase, err := repo.MergeBase(ctx, tip, head)
		repo.Close()
		present := func() bool { return r.has(ctx, tip) && r.has(ctx, head) }
		if err == nil || round == len(depths) || !errors.Is(err, change.ErrMissing) && present() {
			return mergeBase, err
		}
		if err := r.fetch(ctx, depths[round], slices.Compact([]string{tip, head})...); err != nil {
			return "", err
		}
	}
}

// checkOut lays out a commit, with the submodules that the checkout has.
func (r *repository) checkOut(ctx context.Context, checkout *change.Repo, source Source, commit string) error {
	if err := r.git(ctx, "-c", "checkout.workers=0", "checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	entries, err := r.output(ctx, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(entries, "\x00") {
		if link, isSubmodule := strings.CutPrefix(entry, "160000 "); isSubmodule {
			id, _, _ := strings.Cut(link, " ")
			_, path, _ := strings.Cut(link, "\t")
			if err := checkOutSubmodule(ctx, filepath.Join(checkout.Root(), path), filepath.Join(r.dir, path), source, id); err != nil {
				return fmt.Errorf("submodule %s: %w", path, err)
			}
		}
	}
	return err
}

func checkOutSubmodule(ctx context.Context, from, to string, source Source, commit string) error {
	if _, err := os.Lstat(filepath.Join(from, ".git")); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	checkout, err := change.Open(from)
	if err != nil {
		return err
	}
	defer checkout.Close()
	inner, err := borrow(ctx, to, checkout, source, commit)
	if err != nil {
		return err
	}
	// The checkout has the merge commit's version, which may be the base's newer one.
	if !inner.has(ctx, commit) {
		if err := cmp.Or(inner.git(ctx, "config", "remote.origin.url", inner.origin), inner.fetch(ctx, 1, commit)); err != nil {
			return err
		}
	}
	return inner.checkOut(ctx, checkout, source, commit)
}
