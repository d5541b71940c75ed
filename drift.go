package verifier

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

// checkDrift fails a run whose sources changed under its gates.
func (r *run) checkDrift(ctx context.Context) error {
	after := r.digestNow(ctx) // Taken first, so that any edit that it holds shows as drift.
	drift, err := r.subject.Change.Drift(ctx)
	var edited, created []string
	for _, file := range drift {
		switch {
		case r.isDeclaredOutput(file.Path):
		case file.Before == change.Absent && !r.joinsSources(file.Path):
			created = append(created, file.Path)
		default:
			edited = append(edited, file.Path)
		}
	}
	if len(edited) > 0 {
		r.findings = append(r.findings, Finding{
			Code: finding.WorktreeChanged, File: edited[0], Summary: text.Count(len(edited), "file") + " changed while the gates ran",
		})
	}
	if len(created) > 0 {
		r.report.NotChecked = append(r.report.NotChecked, finding.Unchecked{
			What: fmt.Sprintf("%s that appeared during the run", text.Count(len(created), "file")), File: created[0],
			Why: "not part of the change that was judged; if a gate writes such files, have git ignore them",
		})
	}
	if err == nil && len(edited)+len(created) == 0 && after != r.report.Tree.Digest {
		r.report.Tree.DigestAfter = after
	}
	return err
}

// digestNow returns the digest of the files on disk. Without one, the run only turns stale sooner.
func (r *run) digestNow(ctx context.Context) string {
	if r.report.Isolated {
		return ""
	}
	// The run's own repository hashes every file; this costs what git status does.
	repo, err := change.Open(r.subject.Repo.Root())
	if err != nil {
		return ""
	}
	defer repo.Close()
	now, err := repo.Worktree(ctx, r.subject.Tip)
	if err != nil {
		return ""
	}
	return now.Digest()
}

// isDeclaredOutput reports a file that the config has a command write, and that the baseline does not hold.
func (r *run) isDeclaredOutput(file string) bool {
	for _, command := range r.config.Commands {
		for _, name := range []string{command.Results, command.Coverage} {
			glob := path.Join(command.Cwd, name)
			if name != "" && (r.config.Matches(glob, file) || r.config.Matches(glob+"/**/*.xml", file)) {
				_, err := fs.Stat(r.subject.Change.Base, file)
				return err != nil
			}
		}
	}
	return false
}

// joinsSources tells a new source from a build's output: it is code, beside judged code of its kind.
func (r *run) joinsSources(file string) bool {
	if !coverage.WellKnown(coverage.Language(file)) {
		return false
	}
	beside, _ := fs.ReadDir(r.subject.Change.Head, path.Dir(file)) // A new folder holds nothing that was judged.
	return slices.ContainsFunc(beside, func(entry fs.DirEntry) bool { return path.Ext(entry.Name()) == path.Ext(file) })
}
