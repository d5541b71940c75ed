//go:build unix

package change_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

func TestLinksAreNeverFollowed(t *testing.T) {
	outside := t.TempDir()
	gittest.At(t, outside).Write(files{"a": "1"})
	r := gittest.New(t)
	r.Write(files{"file": "1", "dir/a": "1", "run.sh": "#!/bin/sh", "pipe": "1", "becomes-dir": "1"})
	r.Symlink("link", "file")
	r.Symlink("dangling", "nowhere")
	r.Commit("Baseline")
	r.Remove("file", "dir", "link", "pipe", "becomes-dir")
	r.Symlink("file", filepath.Join(outside, "a"))
	r.Symlink("dir", outside)
	r.Symlink("link", "run.sh")
	r.Symlink("node_modules", outside)
	r.Write(files{"becomes-dir/a": "1"})
	if err := errors.Join(syscall.Mkfifo(r.Path("pipe"), 0o644), syscall.Mkfifo(r.Path(".gitignore"), 0o644), os.Chmod(r.Path("run.sh"), 0o644)); err != nil {
		t.Fatal(err)
	}

	c := worktree(t, r)
	wantFiles(t, c.Files, "D becomes-dir", "A becomes-dir/a", "A dir", "D dir/a", "T file", "M link", "D pipe", "M run.sh")
	if _, err := fs.ReadFile(c.Head, "file"); !errors.Is(err, change.ErrSymlink) {
		t.Errorf("a link read as %v", err)
	}
	if _, err := fs.ReadFile(c.Head, "dir/a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a path through a link read as %v", err)
	}

	exported := t.TempDir()
	if err := change.Export(c.Base, exported); err != nil {
		t.Fatal(err)
	}
	if target, err := os.Readlink(filepath.Join(exported, "dangling")); target != "nowhere" {
		t.Errorf("the link leads to %q, %v", target, err)
	}
	if info, err := os.Stat(filepath.Join(exported, "run.sh")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the script is %v, %v", info, err)
	}
	planted := gittest.At(t, t.TempDir())
	planted.Symlink("becomes-dir", outside)
	if err := change.Export(c.Head, planted.Dir); !errors.Is(err, fs.ErrExist) {
		t.Errorf("exporting through a link gave %v", err)
	}
}

func TestHostileNames(t *testing.T) {
	r := gittest.WithBaseline(t, files{"a": ""})
	all := files{}
	for _, name := range []string{"-rf", "a b/c\nd", "$(id)`id`", "é/日本語", "back\\slash", "*?[", "\x1b[2J", "\"q\"", "not\xffutf8", strings.Repeat("n", 255)} {
		if os.MkdirAll(filepath.Dir(r.Path(name)), 0o755) == nil && os.WriteFile(r.Path(name), []byte("1"), 0o644) == nil { // macOS refuses some
			all[name] = "2"
		}
	}
	r.Git("branch", "-f", "main", r.Commit("Names"))
	r.Write(all)
	c := worktree(t, r)
	if len(c.Files) != len(all) {
		t.Fatalf("got %q", letters(c.Files))
	}
	for name := range all {
		wantContent(t, c.Base, name, "1")
		wantContent(t, c.Head, name, "2")
	}
}

func TestLimits(t *testing.T) {
	r := gittest.WithBaseline(t, files{"a": "1"})
	if err := os.Truncate(r.Path("a"), change.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	c := worktree(t, r)
	wantFiles(t, c.Files, "M a")
	_, err := fs.ReadFile(c.Head, "a")
	wantError(t, err, finding.LimitExceeded, "Split")

	r.Write(files{"a": "1", strings.Repeat("d/", change.MaxDepth) + "a": ""})
	_, err = tryWorktree(t, r.Dir)
	wantError(t, err, finding.LimitExceeded, "Flatten")
}
