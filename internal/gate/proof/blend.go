package proof

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// blend is the head of a change with some paths taken from elsewhere. It is for laying out and reading files, not for opening folders.
type blend struct {
	head fs.FS
	// from holds the source of each path that is not the head's. Nil leaves the path out.
	from map[string]fs.FS
	// touched holds, for each folder on the way to such a path, the names that lead there.
	touched map[string]map[string]bool
}

// blendOf returns the head with some of its changes undone.
func blendOf(c *change.Change, undone ...[]change.File) *blend {
	b := &blend{head: c.Head, from: map[string]fs.FS{}, touched: map[string]map[string]bool{}}
	for _, file := range slices.Concat(undone...) {
		switch {
		case file.Before == change.Submodule || file.After == change.Submodule:
			// Only the head's commit of a submodule is checked out.
		case file.Before == change.Absent:
			b.take(file.Path, nil)
		default:
			b.take(file.Path, c.Base)
		}
	}
	return b
}

func (b *blend) take(name string, from fs.FS) {
	b.from[name] = from
	for ; name != "."; name = path.Dir(name) {
		dir := path.Dir(name)
		if b.touched[dir] == nil {
			b.touched[dir] = map[string]bool{}
		}
		b.touched[dir][path.Base(name)] = true
	}
}

// write gives a file other content.
func (b *blend) write(name string, content []byte) {
	b.take(name, fstest.MapFS{name: {Data: content, Mode: 0o644}})
}

// Source returns the file system that answers for a name. It lets change.Export copy a file without reading it into memory.
func (b *blend) Source(name string) fs.FS {
	if from := b.from[name]; from != nil {
		return from
	}
	if entries, _ := b.below(name); len(entries) > 0 {
		return fstest.MapFS{name: {Mode: fs.ModeDir | 0o755}}
	}
	if _, replaced := b.from[name]; replaced || b.touched[name] != nil {
		return fstest.MapFS{}
	}
	return b.head
}

func (b *blend) Open(name string) (fs.File, error)      { return b.Source(name).Open(name) }
func (b *blend) ReadFile(name string) ([]byte, error)   { return fs.ReadFile(b.Source(name), name) }
func (b *blend) ReadLink(name string) (string, error)   { return fs.ReadLink(b.Source(name), name) }
func (b *blend) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(b.Source(name), name) }

func (b *blend) ReadDir(name string) ([]fs.DirEntry, error) {
	if b.touched[name] == nil {
		return fs.ReadDir(b.head, name)
	}
	return b.below(name)
}

// below lists a folder that holds a replaced path. A folder with nothing left in it is not there, as in git.
func (b *blend) below(dir string) ([]fs.DirEntry, error) {
	names := b.touched[dir]
	if names == nil {
		return nil, nil
	}
	var entries []fs.DirEntry
	if info, err := fs.Lstat(b.head, dir); err == nil && info.IsDir() {
		if entries, err = fs.ReadDir(b.head, dir); err != nil {
			return nil, err
		}
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e fs.DirEntry) bool { return names[e.Name()] })
	for name := range maps.Keys(names) {
		info, err := b.Lstat(path.Join(dir, name))
		if err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}
