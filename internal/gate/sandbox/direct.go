package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// direct runs commands as the user, with the user's environment.
type direct struct {
	root string
	// scratch holds all that the Space makes, but for its copies.
	scratch string
	env     []string
}

// Direct returns the Space of the folder root itself.
func Direct(root string) (Space, error) {
	root, err := resolved(root)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "agent-verify-")
	if err != nil {
		return nil, err
	}
	if scratch, err = resolved(scratch); err != nil {
		return nil, err
	}
	return &direct{root: root, scratch: scratch, env: os.Environ()}, nil
}

// resolved returns the path that tools will print for dir.
func resolved(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (d *direct) Root() string { return d.root }

func (d *direct) TempDir() (string, error) { return os.MkdirTemp(d.scratch, "out-") }

func (d *direct) Run(ctx context.Context, spec process.Spec) process.Result {
	spec.Dir = within(d.root, spec.Dir)
	spec.Env = slices.Concat(d.env, []string{"PWD=" + spec.Dir}, spec.Env)
	return process.Run(ctx, spec)
}

func (d *direct) Open(path string, limit int64) (fs.File, error) {
	return openWithin(path, limit, d.root, d.scratch)
}

func (d *direct) Fork(ctx context.Context, sources Sources) (Space, error) {
	scratch, err := d.freeSlot()
	if err != nil {
		return nil, err
	}
	// The copy keeps the folder's name, which some projects' tests and tools rely on.
	fork := &direct{root: filepath.Join(scratch, "tree", filepath.Base(d.root)), scratch: scratch}
	env, err := furnish(ctx, fork.root, d.root, sources)
	if err != nil {
		return nil, errors.Join(err, fork.Close())
	}
	fork.env = slices.Concat(d.env, keepPythonPath(d.env, env))
	return fork, nil
}

// freeSlot makes a folder for a copy, under a name that recurs from run to run.
// Go and Jest key their caches by path: a new name each time would mean a cold build, and a cache that only grows.
func (d *direct) freeSlot() (string, error) {
	project := sha256.Sum256([]byte(d.root))
	for slot := 0; ; slot++ {
		dir := filepath.Join(filepath.Dir(d.scratch), fmt.Sprintf("agent-verify-%x-%d", project[:6], slot))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func (d *direct) Close() error { return removeAll(d.scratch) }

// removeAll also removes folders that a tool left read-only, as Go does its module cache.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// What cannot be unlocked shows in the second removal.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
