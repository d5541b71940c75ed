package mutation

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Change returns the change that puts a mutant in the place of a file.
func (m Mutant) Change(base fs.FS, file string) *change.Change {
	head := overlay{FS: base, over: fstest.MapFS{m.Path: {Data: []byte(m.Text)}}}
	files := []change.File{{Path: file, Before: change.Regular, After: change.Regular}}
	if m.Path != file {
		head.gone, files[0].After = file, change.Absent
		files = append(files, change.File{Path: m.Path, After: change.Regular})
		slices.SortFunc(files, func(a, b change.File) int { return strings.Compare(a.Path, b.Path) })
	}
	return &change.Change{Base: base, Head: head, Files: files}
}

// Caught reports whether one of the findings bears on the verdict, as an unsure one does not.
func Caught(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return !f.Unsure })
}

// Judged reports whether findings are the right ones for the mutant: a catch if it weakens, and else none at all.
func (m Mutant) Judged(findings []finding.Finding) bool {
	if m.Weakens {
		return Caught(findings)
	}
	return len(findings) == 0
}

// overlay is a file system with one file replaced or renamed.
type overlay struct {
	fs.FS
	over fstest.MapFS
	gone string
}

func (o overlay) Open(name string) (fs.File, error) {
	switch {
	case o.over[name] != nil:
		return o.over.Open(name)
	case name == o.gone:
		return nil, fs.ErrNotExist
	}
	return o.FS.Open(name)
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.FS, name)
	if o.gone != "" && name == path.Dir(o.gone) {
		added, _ := o.over.ReadDir(name)
		entries = append(slices.DeleteFunc(slices.Clone(entries), func(e fs.DirEntry) bool { return e.Name() == path.Base(o.gone) }), added...)
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries, err
}

// Lstat and ReadLink let a reader tell the project's symbolic links from files that it fails to read.
func (o overlay) Lstat(name string) (fs.FileInfo, error) {
	if o.over[name] != nil || name == o.gone {
		return o.over.Lstat(name)
	}
	return fs.Lstat(o.FS, name)
}

func (o overlay) ReadLink(name string) (string, error) { return fs.ReadLink(o.FS, name) }
