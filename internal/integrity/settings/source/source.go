// Package source reads the settings files of one side of a change into value trees.
package source

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// maxLinks bounds a chain of symbolic links.
const maxLinks = 8

// Tree is one side of a change. It is not safe for concurrent use.
type Tree struct {
	// Err is the first failure to read the repository itself.
	Err error
	// Failures holds, by file, why it could not be understood.
	Failures map[string]error

	fsys     fs.FS
	files    []string
	changed  map[string]bool
	other    *Tree
	modules  map[string]*Module
	packages map[string]string
}

// Module is a settings file, read.
type Module struct {
	jsvalue.Module
	// Inputs lists every path that reading it looked at.
	Inputs []string
	err    error
}

// Sides opens both sides of a change. They share the work on what is the same in both.
func Sides(c *change.Change) (base, head *Tree, err error) {
	changed := make(map[string]bool, len(c.Files))
	var after, before []string
	for _, file := range c.Files {
		if changed[file.Path] = true; file.Before != change.Absent {
			before = append(before, file.Path)
		}
	}
	err = fs.WalkDir(c.Head, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if after = append(after, name); !changed[name] {
				before = append(before, name)
			}
		}
		return err
	})
	open := func(fsys fs.FS, files []string) *Tree {
		slices.Sort(files)
		return &Tree{fsys: fsys, files: files, changed: changed, modules: map[string]*Module{}, Failures: map[string]error{}}
	}
	base, head = open(c.Base, before), open(c.Head, after)
	base.other, head.other = head, base
	return base, head, err
}

// Has reports whether a file exists.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.files, file)
	return found
}

// Changed reports whether a file differs between the sides.
func (t *Tree) Changed(file string) bool { return t.changed[file] }

// Reworded reports whether a file's text differs between the sides, however it is saved.
func (t *Tree) Reworded(file string) bool {
	return t.changed[file] && strings.TrimSpace(t.Text(file)) != strings.TrimSpace(t.other.Text(file))
}

// Under lists the files in a folder and below it, sorted.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.files
	}
	start, _ := slices.BinarySearch(t.files, dir+"/")
	end, _ := slices.BinarySearch(t.files, dir+"0") // "0" follows "/"
	return t.files[start:end]
}

// Loses reports whether a file of this side in a folder, of those that are wanted, is absent from the other side.
func (t *Tree) Loses(dir string, wanted func(file string) bool) bool {
	return slices.ContainsFunc(t.Under(dir), func(file string) bool { return t.changed[file] && !t.other.Has(file) && wanted(file) })
}

// First returns the first of the names that exists in a folder, or "".
func (t *Tree) First(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); t.Has(file) {
			return file
		}
	}
	return ""
}

// Nearest is First in a folder or the closest one above it.
func (t *Tree) Nearest(dir string, names ...string) string {
	for ; ; dir = path.Dir(dir) {
		if file := t.First(dir, names...); file != "" || dir == path.Dir(dir) {
			return file
		}
	}
}

func (t *Tree) read(file string, inputs *[]string) ([]byte, error) {
	for range maxLinks {
		if *inputs = append(*inputs, file); !t.Has(file) {
			return nil, fs.ErrNotExist
		}
		data, err := fs.ReadFile(t.fsys, file)
		if !errors.Is(err, change.ErrSymlink) {
			if known, ok := errors.AsType[*value.Error](value.CheckSize(file, data)); ok {
				return nil, known
			}
			if err != nil && t.Err == nil && !tooLarge(err) {
				t.Err = err
			}
			return change.Text(data), err
		}
		target, err := fs.ReadLink(t.fsys, file)
		if file = path.Join(path.Dir(file), target); err != nil || path.IsAbs(target) || !t.Has(file) {
			break
		}
	}
	return nil, errors.New("it is a link to something outside the repository")
}

// Text returns a file's content, or "" if it has none that can be read.
func (t *Tree) Text(file string) string {
	data, _ := t.read(file, new([]string)) // what matters of the error is kept in t.Err
	return string(data)
}

// Script is Text for a file that settings depend on: failing to read it is recorded.
func (t *Tree) Script(file string) string {
	data, err := t.read(file, new([]string))
	if loneCR(data) {
		err = errors.New("its lines end in a lone carriage return, so make and the shell read it as one line")
	}
	if err != nil && t.Has(file) {
		t.Failures[file] = err
	}
	return string(data)
}

// loneCR reports whether the lines of a text end in a carriage return alone.
func loneCR(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.IndexByte(text, '\r') >= 0 && bytes.IndexByte(text, '\n') < 0
}

// Value returns what a settings file holds, or nil if it is absent. For one
// that cannot be read, the other side's version stands in, so that the failure
// is the only finding.
func (t *Tree) Value(file string) *value.Value {
	if !t.Has(file) {
		return nil
	}
	module := t.Module(file)
	if module.err != nil {
		t.Failures[file] = module.err
		module = t.other.Module(file)
	}
	return module.Value
}

// Module reads a file in the format that its name says.
func (t *Tree) Module(file string) *Module {
	if t.modules[file] != nil {
		return t.modules[file]
	}
	module := t.other.modules[file]
	if module == nil || slices.ContainsFunc(module.Inputs, t.Changed) {
		module = &Module{}
		read := func(name string) ([]byte, error) { return t.read(name, &module.Inputs) }
		if jsvalue.IsScript(file) {
			// Node loads a link from where it points.
			target := file
			if linked := path.Join(path.Dir(file), t.Link(file)); t.Has(linked) {
				target, module.Inputs = linked, []string{file}
			}
			module.Module, module.err = jsvalue.Loader{Read: read, Locate: t.Locate}.Load(target)
		} else if text, err := read(file); err != nil {
			module.err = err
		} else {
			if loneCR(text) { // the tools that read these formats take it for a line's end
				text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
			}
			module.Value, module.err = parse(file, text)
		}
	}
	t.modules[file] = module
	return module
}

// Modules lists the files read so far, sorted.
func (t *Tree) Modules() []string { return slices.Sorted(maps.Keys(t.modules)) }

// Locate returns the path that an import of one of the repository's own packages leads to, or "".
func (t *Tree) Locate(specifier string) string {
	// Shared configs go by such names, and reading every manifest for each other import would be waste.
	if !strings.Contains(specifier, "config") && !strings.Contains(specifier, "preset") || slices.Contains([]string{"vitest/config", "eslint/config", "jest-config"}, specifier) {
		return ""
	}
	if t.packages == nil {
		t.packages = map[string]string{}
		for _, file := range t.files {
			if path.Base(file) == "package.json" && !setting.Foreign(file) {
				t.packages[t.Module(file).Value.Get("name").Str()] = file
			}
		}
	}
	for name := specifier; name != "." && name != "/"; name = path.Dir(name) {
		if file := t.packages[name]; file != "" {
			manifest, rest := t.Module(file).Value, "."+specifier[len(name):]
			exported := manifest.Get("exports", rest)
			if rest == "." {
				return path.Join(path.Dir(file), cmp.Or(exported.Str(), exported.Get("default").Str(), manifest.Get("exports").Str(), manifest.Get("main").Str()))
			}
			return path.Join(path.Dir(file), cmp.Or(exported.Str(), exported.Get("default").Str(), rest))
		}
	}
	return ""
}

// Link returns where a symbolic link points, or "".
func (t *Tree) Link(file string) string {
	target, _ := fs.ReadLink(t.fsys, file) // what is no link points nowhere
	return target
}

// Digest identifies a file's text, however large.
func (t *Tree) Digest(file string) string {
	data, _ := fs.ReadFile(t.fsys, file) // a file that cannot be read has the digest of an empty one
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes.TrimSpace(change.Text(data))))
}
