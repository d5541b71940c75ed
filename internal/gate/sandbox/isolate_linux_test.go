package sandbox_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

func isolationRepo(t *testing.T, files gittest.Files) *gittest.Repo {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("isolation needs root")
	}
	repo := gittest.WithBaseline(t, gittest.Files{"test/cart.test.js": "test", ".gitignore": "ignored/\n"})
	repo.Write(files)
	return repo
}

func tryIsolate(t *testing.T, dir string, options sandbox.IsolateOptions) (sandbox.Space, error) {
	t.Helper()
	repo, err := change.Open(dir)
	isolationMust(t, err)
	t.Cleanup(func() { repo.Close() })
	c, err := repo.Worktree(t.Context(), "HEAD")
	isolationMust(t, err)
	options.Tree, options.Repo = c.Head, dir
	space, err := sandbox.Isolate(t.Context(), options)
	if err == nil {
		t.Cleanup(func() { isolationMust(t, space.Close()) })
	}
	return space, err
}

func isolate(t *testing.T, repo *gittest.Repo, options sandbox.IsolateOptions) sandbox.Space {
	t.Helper()
	space, err := tryIsolate(t, repo.Dir, options)
	isolationMust(t, err)
	return space
}

func isolationMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reachableDir makes a folder that other users can enter, which a test's own is not.
func reachableDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "reachable-")
	isolationMust(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	isolationMust(t, os.Chmod(dir, 0o755))
	return dir
}

// gateCan checks that each command succeeds or fails, as the table says.
func gateCan(t *testing.T, space sandbox.Space, commands map[string]bool) {
	t.Helper()
	for command, want := range commands {
		var out strings.Builder
		result := space.Run(t.Context(), process.Spec{Shell: command, Output: &out})
		if result.Ending != process.Exited || result.ExitCode == 127 || result.OK() != want {
			t.Errorf("%s: %+v, want success to be %t\n%s", command, result, want, &out)
		}
	}
}

func TestIsolatedGateCanAddButNotAlter(t *testing.T) {
	repo := isolationRepo(t, gittest.Files{"new.js": "untracked", "ignored/secret": "x", ".git/hooks/pre-commit": "#!/bin/sh"})
	repo.Git("config", "http.extraheader", "AUTHORIZATION: basic c2VjcmV0")
	t.Setenv("ALLOWED", "yes")
	t.Setenv("OTHER", "no")
	defer syscall.Umask(syscall.Umask(0o077))
	space := isolate(t, repo, sandbox.IsolateOptions{Env: []string{"ALLOWED", "HOME"}})
	out, err := space.TempDir()
	isolationMust(t, err)
	gateCan(t, space, map[string]bool{
		`[ "$(id -u)" -gt 20000 ] && [ "$(id -G)" = "$(id -u)" ]`:                    true,
		`grep -q '^NoNewPrivs:.1' /proc/self/status`:                                 true,
		`[ "$ALLOWED" = yes ] && [ -z "$OTHER" ]`:                                    true,
		`touch test/made "$HOME/a" "$TMPDIR/a" ` + out + `/a && rm test/made`:        true,
		`grep -q untracked new.js && [ ! -e ignored ] && [ ! -e .git/hooks ]`:        true,
		`[ "$(git log --format=%s)" = Baseline ] && git diff --quiet main`:           true,
		`[ "$(git status --porcelain)" = '?? new.js' ] && git hash-object -w new.js`: true,
		`git config http.extraheader`:                                                false,
		`echo >> test/cart.test.js`:                                                  false,
		`rm -f test/cart.test.js`:                                                    false,
		`mv test elsewhere`:                                                          false,
		`chmod 777 test`:                                                             false,
		`mv "$PWD" "$PWD.moved"`:                                                     false,
		`ls ` + filepath.Dir(out):                                                    false,
		`cat ` + repo.Path(".git/config"):                                            false,
		`touch ` + repo.Path("planted"):                                              false,
		`kill -0 $PPID`:                                                              false,
		fmt.Sprintf(`kill -0 %d`, os.Getpid()):                                       false,
		fmt.Sprintf(`cat /proc/%d/environ`, os.Getpid()):                             false,
	})
	isolationMust(t, space.Close())
	if _, err := os.Stat(space.Root()); err == nil {
		t.Error("the copy is left behind")
	}
}

func TestIsolationIsProvedOrRefused(t *testing.T) {
	origin := isolationRepo(t, nil)
	for name, c := range map[string]struct {
		arrange, refusal string
	}{
		"readable checkout": {"git config remote.origin.url ssh://git@example.invalid/a", ""},
		"writable source":   {"chmod o+w test/cart.test.js", "could write"},
		"writable parent":   {"chmod o+w ..", "could write"},
		"sticky parent":     {"chmod 1777 ..", ""},
		"closed parent":     {"chmod -R o+w . && chmod 700 .. && git config http.extraheader x", ""},
		"writable results":  {"chmod o+w ../results", "results"},
		"header":            {"git config http.https://example.invalid/.extraheader x", "credential"},
		"closed header":     {"git config http.extraheader x && chmod 600 .git/config", ""},
		"URL":               {"git config remote.origin.url https://token@example.invalid/a", "credential"},
		"included header":   {"git config -f ../more http.extraheader x && git config includeIf.gitdir:/a.path $PWD/../more", "more"},
		"submodule header":  {"mkdir -p .git/modules/a && git config -f .git/modules/a/config http.extraheader x", "modules/a"},
	} {
		t.Run(name, func(t *testing.T) {
			defer syscall.Umask(syscall.Umask(0o022))
			parent := reachableDir(t)
			dir, results := filepath.Join(parent, "repo"), filepath.Join(parent, "results")
			isolationMust(t, os.Mkdir(results, 0o755))
			origin.Git("clone", "-q", "file://"+origin.Dir, dir)
			gittest.At(t, dir).Git("-c", "alias.arrange=!"+c.arrange, "arrange")
			_, err := tryIsolate(t, dir, sandbox.IsolateOptions{Protect: []string{results}})
			switch {
			case c.refusal == "":
				isolationMust(t, err)
			case err == nil || finding.FromError(err).Code != finding.IsolationUnavailable || !strings.Contains(err.Error(), c.refusal):
				t.Errorf("got %v, want a refusal that names %q", err, c.refusal)
			}
		})
	}
}

func TestIsolationNeedsRoot(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("runs as root")
	}
	if _, err := sandbox.Isolate(t.Context(), sandbox.IsolateOptions{}); err == nil || finding.FromError(err).Code != finding.IsolationUnavailable {
		t.Errorf("got %v", err)
	}
}

func TestCarriedPathsAreTheGatesOwn(t *testing.T) {
	repo := isolationRepo(t, gittest.Files{"ignored/a/b/data": "1", "ignored/a/.git/config": "x", "ignored/left": "2"})
	repo.Symlink("inner", ".git")
	gateCan(t, isolate(t, repo, sandbox.IsolateOptions{Carry: []string{"ignored/a/", "test", "inner"}}), map[string]bool{
		`echo 3 >> ignored/a/b/data && touch ignored/more`: true,
		`[ -e ignored/left ] || [ -e ignored/a/.git ]`:     false,
		`echo >> test/cart.test.js`:                        false,
		`mv test elsewhere`:                                false,
	})
	for _, name := range []string{".git/config", "inner/config", "../outside", "/etc", "missing"} {
		if _, err := tryIsolate(t, repo.Dir, sandbox.IsolateOptions{Carry: []string{name}}); err == nil || finding.FromError(err).Code != finding.UsageInvalid {
			t.Errorf("carrying %s: %v", name, err)
		}
	}
}

func TestCacheOutlivesTheRunAndReturnsToItsOwner(t *testing.T) {
	repo := isolationRepo(t, nil)
	options := sandbox.IsolateOptions{CacheDir: reachableDir(t)}
	isolationMust(t, os.Chown(options.CacheDir, 1001, 1001))
	first := isolate(t, repo, options)
	gateCan(t, first, map[string]bool{`mkdir "$GOMODCACHE" && echo 1 > "$GOMODCACHE/kept" && chmod 4700 "$GOMODCACHE/kept"`: true})
	gateCan(t, isolate(t, repo, options), map[string]bool{`[ -z "$GOMODCACHE" ]`: true})
	isolationMust(t, first.Close())

	kept := filepath.Join(options.CacheDir, "agent-verify", "go", "kept")
	var file syscall.Stat_t
	isolationMust(t, syscall.Stat(kept, &file))
	if file.Uid != 1001 || file.Mode&syscall.S_ISUID != 0 {
		t.Errorf("the cached file has uid %d and mode %o", file.Uid, file.Mode)
	}
	isolationMust(t, os.WriteFile(kept+".shared", nil, 0o644))
	isolationMust(t, os.Link(kept+".shared", filepath.Join(options.CacheDir, "elsewhere")))
	gateCan(t, isolate(t, repo, options), map[string]bool{
		`echo 2 >> "$GOMODCACHE/kept" && grep -q 1 "$GOMODCACHE/kept"`: true,
		`echo 2 >> "$GOMODCACHE/kept.shared"`:                          false,
	})
}

func TestInstallCanChmodAProgramButLeavesItAsItWas(t *testing.T) {
	space := isolate(t, isolationRepo(t, gittest.Files{"cli/package.json": `{"bin": {"a": "./a.js", "b": "../../b"}}`, "cli/a.js": "original"}), sandbox.IsolateOptions{})
	if result := sandbox.Install(t.Context(), space, process.Spec{Shell: "chmod 755 cli/a.js && echo edited > cli/a.js"}); !result.OK() {
		t.Fatalf("%+v", result)
	}
	gateCan(t, space, map[string]bool{`[ -x cli/a.js ] && grep -q original cli/a.js`: true, `echo >> cli/a.js`: false})
}

func TestIsolatedForkKeepsTheBoundary(t *testing.T) {
	space := isolate(t, isolationRepo(t, nil), sandbox.IsolateOptions{})
	gateCan(t, space, map[string]bool{`mkdir -p node_modules/lib && echo 1 > node_modules/lib/index.js`: true})
	fork, err := space.Fork(t.Context(), sandbox.Sources{
		Tree:     fstest.MapFS{"test/cart.test.js": {Data: []byte("old")}},
		Original: fstest.MapFS{"test/cart.test.js": {}, ".gitignore": {}},
	})
	isolationMust(t, err)
	defer fork.Close()
	gateCan(t, fork, map[string]bool{
		`grep -q old test/cart.test.js && cat node_modules/lib/index.js && mkdir node_modules/.cache test/made`: true,
		`echo >> test/cart.test.js`: false,
		`[ "$(id -u)" = 0 ]`:        false,
	})
}

func TestIsolatedCopyHasLargeFilesAndBorrowedHistory(t *testing.T) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte("picture")))
	checkout := isolationRepo(t, gittest.Files{
		"a.png": "version https://git-lfs.github.com/spec/v1\noid sha256:" + id + "\nsize 7\n",
		".git/lfs/objects/" + id[:2] + "/" + id[2:4] + "/" + id: "picture",
	})
	checkout.Commit("Add a picture")
	dir := filepath.Join(t.TempDir(), "scratch")
	checkout.Git("clone", "-q", "--shared", checkout.Dir, dir)
	gateCan(t, isolate(t, gittest.At(t, dir), sandbox.IsolateOptions{Checkout: checkout.Dir}), map[string]bool{
		`[ "$(cat a.png)" = picture ] && [ "$(git rev-list --count HEAD 2>&1)" = 2 ]`: true,
	})
}
