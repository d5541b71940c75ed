package runner

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

// awaited is what a command is to write: one file, those that a glob matches, or the XML files of a folder.
type awaited struct {
	// pattern is relative to folder. shown names it in a message.
	folder, pattern, shown string
	before                 map[string]fs.FileInfo
}

// await notes how the files stand before the command runs. A relative name is in the tool's folder.
func (r *request) await(name string) *awaited {
	a := &awaited{folder: filepath.Dir(name), pattern: filepath.Base(name), shown: filepath.Base(name)}
	if !filepath.IsAbs(name) {
		base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(name)))
		a.folder, a.pattern, a.shown = filepath.Join(r.space.Root(), r.tree.Dir, base), pattern, name
	}
	a.before = a.list()
	return a
}

func (a *awaited) list() map[string]fs.FileInfo {
	names := []string{a.pattern}
	if info, err := os.Lstat(filepath.Join(a.folder, a.pattern)); err != nil {
		names, _ = doublestar.Glob(os.DirFS(a.folder), a.pattern, doublestar.WithNoFollow(), doublestar.WithFilesOnly())
	} else if info.IsDir() {
		names, _ = doublestar.Glob(os.DirFS(a.folder), a.pattern+"/**/*.xml", doublestar.WithNoFollow(), doublestar.WithFilesOnly())
	}
	files := map[string]fs.FileInfo{}
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(a.folder, name)); err == nil {
			files[filepath.Join(a.folder, name)] = info
		}
	}
	return files
}

// each reads the files that this run wrote. It fails if there is none.
func (a *awaited) each(space sandbox.Space, limit int64, read func(io.Reader) error) error {
	now := a.list()
	fresh := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool {
		old := a.before[name]
		return old != nil && old.ModTime().Equal(now[name].ModTime()) && old.Size() == now[name].Size()
	})
	if len(fresh) == 0 && len(now) > 0 {
		return fmt.Errorf("%s is stale: this run did not write it", a.shown)
	}
	if len(fresh) == 0 {
		// The Space has the last word on whether it is there.
		fresh = []string{filepath.Join(a.folder, a.pattern)}
	}
	for _, name := range fresh {
		file, err := space.Open(name, limit)
		if err == nil {
			err = errors.Join(read(file), file.Close())
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s was not written", a.shown)
		case errors.Is(err, sandbox.ErrTooLarge):
			return fmt.Errorf("%s is over the limit of %d MiB: %w", filepath.Base(name), limit>>20, sandbox.ErrTooLarge)
		case err != nil:
			return fmt.Errorf("%s cannot be read: %w", filepath.Base(name), err)
		}
	}
	return nil
}
