package change_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

type files = gittest.Files

func open(t *testing.T, dir string, options ...change.Option) *change.Repo {
	t.Helper()
	repo, err := change.Open(dir, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	return repo
}

func tryWorktree(t *testing.T, dir string, options ...change.Option) (*change.Change, error) {
	t.Helper()
	repo := open(t, dir, options...)
	base, err := repo.DefaultBranch()
	if err != nil {
		return nil, err
	}
	return repo.Worktree(t.Context(), base)
}

func worktree(t *testing.T, r *gittest.Repo, options ...change.Option) *change.Change {
	t.Helper()
	c, err := tryWorktree(t, r.Dir, options...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// letters describes files as `git diff --name-status` does.
func letters(changed []change.File) []string {
	var lines []string
	for _, f := range changed {
		letter := "T"
		switch {
		case f.Before == change.Absent:
			letter = "A"
		case f.After == change.Absent:
			letter = "D"
		case f.Before == f.After:
			letter = "M"
		}
		lines = append(lines, letter+" "+f.Path)
	}
	return lines
}

func wantFiles(t *testing.T, got []change.File, want ...string) {
	t.Helper()
	if !slices.Equal(letters(got), want) {
		t.Fatalf("got %q, want %q", letters(got), want)
	}
}

func wantContent(t *testing.T, fsys fs.FS, path, want string) {
	t.Helper()
	if got, err := fs.ReadFile(fsys, path); err != nil || string(got) != want {
		t.Fatalf("%s: got %q, %v; want %q", path, got, err, want)
	}
}

func wantError(t *testing.T, err error, code finding.Code, help string) {
	t.Helper()
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("got %v, want %s", err, code)
	}
	if f := finding.FromError(err); f.Code != code || !strings.Contains(f.Help, help) {
		t.Fatalf("got %s: %s (%s); want %s with help %q", f.Code, f.Summary, f.Help, code, help)
	}
}

func TestCommittedStagedUnstagedAndUntrackedWork(t *testing.T) {
	r := gittest.WithBaseline(t, files{"a/committed": "1", "a/staged": "1", "a.b/unstaged": "1", "gone/x": "1", "kept/x": "1", "undone": "1"})
	r.Git("checkout", "-q", "main")
	r.Write(files{"upstream": "1"})
	r.Commit("Move on")
	r.Git("checkout", "-q", "work")
	r.Write(files{"a/committed": "2", "undone": "2"})
	r.Commit("Edit")
	r.Write(files{"a/staged": "2"})
	r.Git("add", "-A")
	r.Write(files{"a.b/unstaged": "2", "new/deep/file": "2", "undone": "1", "kept/.verification/x": "", ".verification/y": ""})
	r.Remove("gone")

	c := worktree(t, r)
	wantFiles(t, c.Files, "M a.b/unstaged", "M a/committed", "M a/staged", "D gone/x", "A new/deep/file")
	wantContent(t, c.Base, "a/staged", "1")
	wantContent(t, c.Head, "a/staged", "2")
	if err := errors.Join(fstest.TestFS(c.Base, "gone/x", "kept/x"), fstest.TestFS(c.Head, "new/deep/file", "kept/x")); err != nil {
		t.Fatal(err)
	}

	r.Commit("Commit the rest")
	r.Git("gc", "-q")
	between, err := open(t, r.Dir).Between(t.Context(), "main", "work")
	if err != nil {
		t.Fatal(err)
	}
	wantFiles(t, between.Files, letters(c.Files)...)
	if between.Digest() != c.Digest() || worktree(t, r).Digest() != c.Digest() {
		t.Error("committing changed the digest")
	}
	r.Write(files{"a/staged": "3"})
	if worktree(t, r).Digest() == c.Digest() {
		t.Error("an edit left the digest as it was")
	}
}
