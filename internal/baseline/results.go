package baseline

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

// ResultsDir returns where runs are kept: in the given folder, else beside the
// nearest config on disk, else at the root. It needs no baseline, since a run
// that finds none is stored too. Without a worktree or a given folder, it is "".
func ResultsDir(repo *change.Repo, given string) string {
	if given != "" || repo == nil || repo.Bare() {
		return given
	}
	folder := path.Clean(repo.Prefix())
	for ; folder != "."; folder = path.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(repo.Root(), folder, config.Dir)); err == nil {
			break
		}
	}
	return filepath.Join(repo.Root(), folder, store.Folder)
}

// Staleness says why a stored run is not about the files now on disk, or "" if it is.
func Staleness(ctx context.Context, repo *change.Repo, r report.Report) string {
	if r.Tree.Digest == "" {
		return ""
	}
	if repo != nil && !repo.Bare() {
		if now, err := repo.Worktree(ctx, r.Baseline.Tip); err == nil && (now.Digest() == r.Tree.Digest || now.Digest() == r.Tree.DigestAfter) {
			return ""
		} else if err == nil {
			return "the tree has changed since this run"
		}
	}
	return "the tree cannot be compared with this run's"
}
