// Package change finds the baseline of a git repository and what differs from it.
package change

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
)

// Change is everything that differs between the merge-base and what is judged.
type Change struct {
	// Base and Head are the whole repository before and after, less ignored
	// files. Both are safe for concurrent use and never follow a link. Only
	// fs.ErrNotExist means that a file is absent: any other error must reach the verdict.
	Base, Head fs.FS
	// Files is sorted by path.
	Files []File
	// MergeBase and HeadCommit are commit ids.
	MergeBase, HeadCommit string
}

// File is one path that differs. A move is a deletion and an addition.
type File struct {
	// Path is relative to the repository's root, with forward slashes.
	Path string
	// Before and After say what stands at Path on each side.
	Before, After Kind
}

// Kind is what stands at a path.
type Kind uint8

// The kinds of entry.
const (
	Absent Kind = iota
	Regular
	Symlink
	Submodule
)

// Of compares two file systems of regular files by reading them whole.
func Of(base, head fs.FS) (*Change, error) {
	before, err := contents(base)
	if err != nil {
		return nil, err
	}
	after, err := contents(head)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	c := &Change{Base: base, Head: head}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		file := File{Path: path}
		if _, ok := before[path]; ok {
			file.Before = Regular
		}
		if _, ok := after[path]; ok {
			file.After = Regular
		}
		if file.Before != file.After || !bytes.Equal(before[path], after[path]) {
			c.Files = append(c.Files, file)
		}
	}
	return c, nil
}

func contents(fsys fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(fsys, path)
		}
		return err
	})
	return files, err
}
