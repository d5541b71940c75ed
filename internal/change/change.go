// Package change finds the baseline of a git repository and what differs from it.
package change

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// Change is everything that differs between the merge-base and what is judged.
type Change struct {
	// Base and Head are the whole repository before and after, less ignored
	// files. Both are safe for concurrent use and never follow a link: reading one
	// gives ErrSymlink, and fs.ReadLink its target. A submodule is an empty folder. Only
	// fs.ErrNotExist means that a file is absent: any other error must reach the verdict.
	Base, Head fs.FS
	// Files is sorted by path.
	Files []File
	// MergeBase and HeadCommit are commit ids.
	MergeBase, HeadCommit string
	// Sparse says that a sparse checkout keeps some files of Head off the disk, where no gate sees them.
	Sparse bool

	// before and after run parallel to Files.
	before, after []object.Entry
	origins       func() map[string]string
}

// File is one path that differs, in content or mode. A move is a deletion and an addition.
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

func kindOf(mode object.Mode) Kind {
	switch mode {
	case object.ModeFile, object.ModeExecutable:
		return Regular
	case object.ModeSymlink:
		return Symlink
	case object.ModeSubmodule:
		return Submodule
	}
	return Absent
}

// difference is what stands at one path on each side. An absent side is zero.
type difference struct {
	path          string
	before, after object.Entry
}

func newChange(base, head fs.FS, differences []difference) *Change {
	slices.SortFunc(differences, func(a, b difference) int { return strings.Compare(a.path, b.path) })
	c := &Change{Base: base, Head: head}
	for _, d := range differences {
		c.Files = append(c.Files, File{d.path, kindOf(d.before.Mode), kindOf(d.after.Mode)})
		c.before, c.after = append(c.before, d.before), append(c.after, d.after)
	}
	c.origins = sync.OnceValue(c.findOrigins)
	return c
}

// Digest identifies the files judged. It is the same for the same files over
// the same merge-base, whether they are committed or not.
func (c *Change) Digest() string {
	text := []byte(c.MergeBase)
	for i, entry := range c.after {
		entry.Name = c.Files[i].Path
		text = entry.AppendTo(append(text, '\n'))
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// Of compares two file systems of regular files by reading them whole.
func Of(base, head fs.FS) (*Change, error) {
	before, err := hashAll(base)
	if err != nil {
		return nil, err
	}
	after, err := hashAll(head)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	var differences []difference
	for path := range all {
		if before[path] != after[path] {
			differences = append(differences, difference{path, before[path], after[path]})
		}
	}
	return newChange(base, head, differences), nil
}

func hashAll(fsys fs.FS) (map[string]object.Entry, error) {
	files := map[string]object.Entry{}
	err := fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fsys, path)
		files[path] = object.Entry{Mode: object.ModeFile, ID: object.SHA1.Sum(object.TypeBlob, content)}
		return err
	})
	return files, err
}
