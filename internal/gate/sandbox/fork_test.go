//go:build unix

package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// directSpace lays files in a new folder. Content that starts with "-> " makes a link, in which ROOT stands for the folder.
func directSpace(t *testing.T, files map[string]string) Space {
	t.Helper()
	space, err := Direct(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { space.Close() })
	for name, content := range files {
		path := within(space.Root(), name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(strings.Replace(target, "ROOT", space.Root(), 1), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return space
}

func forkOfWorkspace(t *testing.T) (space, fork Space) {
	t.Helper()
	space = directSpace(t, map[string]string{
		"lib/index.js": "new", "lib/added.js": "new", "added/a.js": "new", "added/ignored.log": "",
		"lib/dist/built.js": "built", ".env": "settings", "coverage/old.json": "", ".git/config": "token",
		"node_modules/dep/index.js": "dep", "node_modules/target/index.js": "a package", "node_modules/.vite/cache": "",
		"node_modules/@org/dep/index.js": "scoped", "node_modules/@org/lib": "-> ../../lib", "node_modules/absolute": "-> ROOT/lib",
		"node_modules/.bin/tool": "-> ../dep/index.js", "node_modules/.pnpm/x@1/node_modules/x/index.js": "stored",
		"lib/node_modules/x": "-> ../../node_modules/.pnpm/x@1/node_modules/x", "env/pyvenv.cfg": "python",
	})
	fork, err := space.Fork(t.Context(), Sources{
		Tree:     fstest.MapFS{"lib/index.js": {Data: []byte("old")}},
		Original: fstest.MapFS{"lib/index.js": {}, "lib/added.js": {}, "added/a.js": {}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fork.Close() })
	return space, fork
}

func TestForkHoldsOtherSourcesAndTheSameDependencies(t *testing.T) {
	_, fork := forkOfWorkspace(t)
	for name, want := range map[string]string{
		"lib/index.js": "old", "node_modules/@org/lib/index.js": "old", "node_modules/absolute/index.js": "old",
		"node_modules/dep/index.js": "dep", "node_modules/@org/dep/index.js": "scoped", "node_modules/.bin/tool": "dep",
		"node_modules/target/index.js": "a package", "lib/node_modules/x/index.js": "stored", "env/pyvenv.cfg": "python",
		"lib/dist/built.js": "built", ".env": "settings",
	} {
		if got, err := os.ReadFile(within(fork.Root(), name)); string(got) != want {
			t.Errorf("%s: %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"lib/added.js", "added", "coverage", ".git", "node_modules/.vite"} {
		if _, err := os.Lstat(within(fork.Root(), name)); err == nil {
			t.Errorf("%s is in the copy", name)
		}
	}
	for _, name := range []string{"node_modules/dep", "node_modules/.pnpm", "env"} {
		if _, err := os.Readlink(within(fork.Root(), name)); err != nil {
			t.Errorf("%s was copied, not linked", name)
		}
	}
}

func TestForkLeavesTheOriginalAlone(t *testing.T) {
	space, fork := forkOfWorkspace(t)
	listing := func() string {
		var out bytes.Buffer
		space.Run(t.Context(), process.Spec{Shell: "find . | sort; cat .env lib/index.js lib/dist/built.js", Output: &out})
		return out.String()
	}
	before := listing()
	r := fork.Run(t.Context(), process.Spec{Shell: `set -e
		for f in .env lib/dist/built.js lib/dist/more node_modules/@org/lib/index.js node_modules/.fresh; do echo x >$f; done
		mkdir -p locked/in; chmod 500 locked`})
	if err := fork.Close(); !r.OK() || err != nil {
		t.Fatal(r, err)
	}
	if after := listing(); after != before || !strings.HasSuffix(after, "settingsnewbuilt") {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	if _, err := os.Stat(fork.Root()); err == nil {
		t.Error("the copy is still there")
	}
}

func TestForkStopsWhenCancelled(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	space := directSpace(t, map[string]string{"a": ""})
	before, _ := os.ReadDir(temp)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := space.Fork(ctx, Sources{Tree: fstest.MapFS{}, Original: fstest.MapFS{}})
	if left, _ := os.ReadDir(temp); !errors.Is(err, context.Canceled) || len(left) != len(before) {
		t.Errorf("%v, leaving %v", err, left)
	}
}

func TestOpenTakesOnlyRegularFilesWithinTheLimit(t *testing.T) {
	outside := directSpace(t, map[string]string{"secret": "x"})
	space := directSpace(t, map[string]string{"out/ok": "1234", "big": "12345", "link": "-> out/ok", "away": "-> " + outside.Root()})
	if err := syscall.Mkfifo(within(space.Root(), "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"link", "away/secret", "pipe", "out", within(outside.Root(), "secret"), "../x"} {
		if _, err := space.Open(name, 4); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := space.Open("big", 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("big: %v", err)
	}
	file, err := space.Open("out/ok", 4)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got, _ := io.ReadAll(file); string(got) != "1234" {
		t.Errorf("read %q", got)
	}
}
