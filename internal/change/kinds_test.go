package change_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// numbered makes n similar files, which a pack stores as deltas.
func numbered(dir string, n int, text string) files {
	all := files{}
	for i := range n {
		all[fmt.Sprintf("%s/%d/f%d.txt", dir, i%7, i)] = fmt.Sprintln(strings.Repeat(text+" line\n", 30), i)
	}
	return all
}

func TestEveryKindOfRepository(t *testing.T) {
	then := func(commands ...string) func(*testing.T, *gittest.Repo) *gittest.Repo {
		return func(_ *testing.T, r *gittest.Repo) *gittest.Repo {
			for _, command := range commands {
				r.Git(strings.Fields(command)...)
			}
			return r
		}
	}
	kinds := map[string]struct {
		init   []string
		become func(*testing.T, *gittest.Repo) *gittest.Repo
	}{
		"loose":             {nil, then()},
		"packed":            {nil, then("gc -q --aggressive")},
		"deltas by id":      {nil, then("-c repack.useDeltaBaseOffset=false repack -qadf")},
		"multi-pack index":  {nil, then("repack -qad", "multi-pack-index write", "commit-graph write")},
		"detached":          {nil, then("checkout -q --detach")},
		"index version 4":   {nil, then("update-index --index-version 4")},
		"split index":       {nil, then("config splitIndex.maxPercentChange 100", "update-index --split-index")},
		"many files":        {nil, then("config feature.manyFiles true", "update-index --untracked-cache")},
		"sparse":            {nil, then("sparse-checkout set in")},
		"sparse index":      {nil, then("sparse-checkout set --sparse-index in")},
		"sparse by pattern": {nil, then("sparse-checkout set --no-cone /in/ /out/3/")},
		"no index":          {nil, func(_ *testing.T, r *gittest.Repo) *gittest.Repo { r.Remove(".git/index"); return r }},
		"SHA-256":           {[]string{"--object-format=sha256"}, then("gc -q")},
		"reftable": {nil, func(t *testing.T, r *gittest.Repo) *gittest.Repo {
			if r.Command("refs", "migrate", "--ref-format=reftable").Run() != nil {
				t.Skip("needs git 2.48; the package refs tests recorded tables")
			}
			linked := gittest.At(t, t.TempDir())
			r.Git("worktree", "add", "-q", linked.Dir)
			r.Git("checkout", "-q", "main")
			return linked
		}},
		"alternates": {nil, func(t *testing.T, r *gittest.Repo) *gittest.Repo {
			clone := gittest.At(t, t.TempDir())
			clone.Git("clone", "-q", "--shared", r.Dir, ".")
			clone.Git("remote", "set-head", "origin", "main")
			return clone
		}},
		"linked worktree": {nil, func(t *testing.T, r *gittest.Repo) *gittest.Repo {
			linked := gittest.At(t, t.TempDir())
			r.Git("worktree", "add", "-q", linked.Dir)
			r.Git("checkout", "-q", "main")
			return linked
		}},
	}
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, kind.init...)
			r.Write(numbered("in", 80, "in"))
			r.Write(numbered("out", 20, "out"))
			r.Commit("Baseline")
			r.Git("checkout", "-q", "-b", "work")
			r.Write(files{"out/1/f1.txt": "committed"})
			r.Commit("Edit")
			r = kind.become(t, r)
			r.Write(files{"in/2/f2.txt": "staged", "in/3/f3.txt": "unstaged", "in/added": "", "in/intended": "x"})
			r.Remove("in/4/f4.txt")
			r.Git("add", "in/2", "in/4", "in/added")
			r.Git("add", "-N", "in/intended")

			c := worktree(t, r)
			wantFiles(t, c.Files, "M in/2/f2.txt", "M in/3/f3.txt", "D in/4/f4.txt", "A in/added", "A in/intended", "M out/1/f1.txt")
			for path, content := range numbered("in", 80, "in") {
				wantContent(t, c.Base, path, content)
			}
			wantContent(t, c.Head, "out/1/f1.txt", "committed")
			wantContent(t, c.Head, "out/2/f2.txt", numbered("out", 3, "out")["out/2/f2.txt"])
			if c.Sparse != strings.HasPrefix(name, "sparse") {
				t.Errorf("Sparse is %v", c.Sparse)
			}
			if drift, err := c.Drift(t.Context()); err != nil || len(drift) > 0 {
				t.Errorf("drifted: %v, %v", drift, err)
			}
		})
	}
}

func TestBareRepositoryAndSubfolder(t *testing.T) {
	r := gittest.WithBaseline(t, files{"web/app/a": "1", "b": "1"})
	r.Write(files{"b": "2"})
	r.Commit("Edit")
	if repo := open(t, r.Path("web/app")); repo.Root() != r.Dir || repo.Prefix() != "web/app" || repo.Bare() || repo.Branch() != "work" {
		t.Errorf("got %s and %s", repo.Root(), repo.Prefix())
	}
	bare := open(t, r.Clone("--bare").Dir)
	c, err := bare.Between(t.Context(), "main", "work")
	if err != nil || !bare.Bare() {
		t.Fatal(err)
	}
	wantFiles(t, c.Files, "M b")
	_, err = bare.Worktree(t.Context(), "main")
	wantError(t, err, finding.UsageInvalid, "--head")
}

func TestConflictIsJudgedAsItIsOnDisk(t *testing.T) {
	r := gittest.WithBaseline(t, files{"a": "1\n", "b": "1\n"})
	r.Write(files{"a": "ours\n"})
	r.Commit("Ours")
	r.Git("checkout", "-q", "-b", "side", "main")
	r.Write(files{"a": "theirs\n", "b": "2\n"})
	r.Commit("Theirs")
	if r.Command("merge", "work").Run() == nil {
		t.Fatal("no conflict")
	}
	wantFiles(t, worktree(t, r).Files, "M a", "M b")
}

func TestLineEndsAndLFS(t *testing.T) {
	const picture = "\x00picture"
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(picture)), len(picture))
	r := gittest.WithBaseline(t, files{"legacy.auto": "a\r\n"})
	r.Write(files{
		".gitattributes": "*.crlf text eol=crlf\n*.auto text=auto\n*.bin binary\n*.png filter=lfs\n",
		"same.crlf":      "a\n", "edited.crlf": "a\nb\n", "a.bin": "a\n", "plain": "a\n", "same.png": pointer, "edited.png": pointer,
	})
	r.Git("branch", "-f", "main", r.Commit("More"))
	r.Write(files{
		"same.crlf": "a\r\n", "edited.crlf": "a\r\nc\r\n", "a.bin": "a\r\n", "plain": "a\r\n", "legacy.auto": "b\r\n",
		"same.png": picture, "edited.png": picture + "!",
	})
	r.Git("config", "core.autocrlf", "false")
	c := worktree(t, r)
	wantFiles(t, c.Files, "M a.bin", "M edited.crlf", "M edited.png", "M legacy.auto", "M plain")
	wantContent(t, c.Head, "same.crlf", "a\r\n")
	wantContent(t, c.Head, "same.png", picture)
	if lines, err := c.AddedLines("edited.crlf"); err != nil || fmt.Sprint(lines) != "[2]" {
		t.Errorf("added %v, %v", lines, err)
	}

	r.Git("config", "core.autocrlf", "true")
	r.Write(files{"same.png": pointer, "edited.png": pointer})
	c = worktree(t, r)
	wantFiles(t, c.Files, "M a.bin", "M edited.crlf", "M legacy.auto")
	r.Commit("Edit")
	if worktree(t, r).Digest() != c.Digest() {
		t.Error("committing changed the digest")
	}
}

func TestAFilterThatTheBaselineNamesIsBelieved(t *testing.T) {
	r := gittest.New(t)
	r.Git("config", "filter.upper.clean", "tr a-z A-Z")
	r.Write(files{".gitattributes": "*.secret filter=upper\n", "a.secret": "abc"})
	settle()
	r.Commit("Baseline")
	c := worktree(t, r, change.Rehash())
	wantFiles(t, c.Files)
	wantContent(t, c.Head, "a.secret", "abc")
}

func TestSubmodules(t *testing.T) {
	library := gittest.New(t)
	library.Write(files{"lib.js": "1"})
	library.Commit("First")
	r := gittest.New(t)
	r.Git("submodule", "-q", "add", library.Dir, "vendor/lib")
	r.Commit("Baseline")
	wantFiles(t, worktree(t, r).Files)
	wantFiles(t, worktree(t, r.Clone()).Files)

	inner := gittest.At(t, r.Path("vendor/lib"))
	inner.Write(files{"lib.js": "2"})
	dirty := worktree(t, r)
	if len(dirty.Files) != 1 || dirty.Files[0] != (change.File{Path: "vendor/lib", Before: change.Submodule, After: change.Submodule}) {
		t.Fatalf("got %v", dirty.Files)
	}
	if _, err := fs.Stat(dirty.Head, "vendor/lib/lib.js"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the submodule's file gave %v", err)
	}
	for content, side := range map[string]fs.FS{"1": dirty.Base, "2": dirty.Head} {
		dir := t.TempDir()
		if err := change.Export(side, dir); err != nil {
			t.Fatal(err)
		}
		wantContent(t, os.DirFS(dir), "vendor/lib/lib.js", content)
	}
	inner.Commit("Second")
	wantFiles(t, worktree(t, r).Files, "M vendor/lib")
	inner.Remove(".git")
	wantFiles(t, worktree(t, r).Files, "D vendor/lib", "A vendor/lib/lib.js")
}
