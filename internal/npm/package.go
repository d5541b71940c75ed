// Package npm reads what package.json files say about running a project: its
// scripts, its dependencies, its workspace and its package manager. It also reads tsconfig files.
package npm

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

var dependencyKinds = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

// Package is one package.json.
type Package struct {
	// Dir is the package's folder in the file system that it was read from.
	Dir    string
	fields map[string]any
}

// Read reads the package.json in dir.
func Read(fsys fs.FS, dir string) (Package, error) {
	p := Package{Dir: dir}
	name := path.Join(dir, "package.json")
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal(change.Text(data), &p.fields); err != nil {
		return p, fmt.Errorf("%s is not valid JSON: %w", name, err)
	}
	return p, nil
}

// Above returns the readable packages at dir and above it, nearest first.
func Above(fsys fs.FS, dir string) []Package {
	var packages []Package
	for _, d := range Ancestors(dir) {
		if p, err := Read(fsys, d); err == nil {
			packages = append(packages, p)
		}
	}
	return packages
}

// Ancestors returns dir and each folder above it, up to ".".
func Ancestors(dir string) []string {
	dirs := []string{path.Clean(dir)}
	for d := dirs[0]; d != path.Dir(d); d = path.Dir(d) {
		dirs = append(dirs, path.Dir(d))
	}
	return dirs
}

// Declared reports whether a package at dir or above it depends on name.
func Declared(fsys fs.FS, dir, name string) bool {
	for _, p := range Above(fsys, dir) {
		if p.DependsOn(name) {
			return true
		}
	}
	return false
}

// Has reports whether the package has a top-level field.
func (p Package) Has(field string) bool { return p.fields[field] != nil }

// Text returns a top-level field that is a string, or "".
func (p Package) Text(field string) string {
	s, _ := p.fields[field].(string)
	return s
}

// Script returns the text of a script, or "".
func (p Package) Script(name string) string {
	s, _ := p.object("scripts")[name].(string)
	return s
}

// Scripts returns the names of the scripts, sorted.
func (p Package) Scripts() []string { return slices.Sorted(maps.Keys(p.object("scripts"))) }

// DependsOn reports whether the package lists a dependency of any kind.
func (p Package) DependsOn(name string) bool { return slices.Contains(p.dependencies(), name) }

func (p Package) dependencies() []string {
	var names []string
	for _, kind := range dependencyKinds {
		names = append(names, slices.Sorted(maps.Keys(p.object(kind)))...)
	}
	return names
}

// Entries returns the files that importing the package may load, relative to its folder.
func (p Package) Entries() []string {
	var entries []string
	var collect func(any)
	collect = func(value any) {
		switch v := value.(type) {
		case string:
			entries = append(entries, v)
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				collect(v[key])
			}
		}
	}
	for _, field := range []string{"exports", "main", "types"} {
		collect(p.fields[field])
	}
	return entries
}

func (p Package) object(field string) map[string]any {
	m, _ := p.fields[field].(map[string]any)
	return m
}

// NodeOptions returns the flags that the nearest .npmrc to set them gives Node in package scripts.
func NodeOptions(fsys fs.FS, dir string) string {
	for _, d := range Ancestors(dir) {
		data, _ := fs.ReadFile(fsys, path.Join(d, ".npmrc"))
		for line := range strings.Lines(string(change.Text(data))) {
			if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "node-options" {
				return strings.Trim(strings.TrimSpace(value), `"'`)
			}
		}
	}
	return ""
}

// lockFiles names the package manager that writes each lock file.
var lockFiles = []struct{ file, manager string }{
	{"pnpm-lock.yaml", "pnpm"}, {"pnpm-workspace.yaml", "pnpm"}, {"yarn.lock", "yarn"},
	{"package-lock.json", "npm"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"},
}

// Manager returns the package manager that serves p: npm, pnpm, yarn or bun.
func (p Package) Manager(fsys fs.FS) string {
	name, _, _ := strings.Cut(p.Text("packageManager"), "@")
	for _, lock := range lockFiles {
		if lock.manager == name {
			return name
		}
	}
	for _, lock := range lockFiles {
		if _, err := fs.Stat(fsys, path.Join(p.Dir, lock.file)); err == nil {
			return lock.manager
		}
	}
	return "npm"
}

// Major returns the lowest major version of a dependency that the nearest package to list it allows.
func Major(fsys fs.FS, dir, name string) (major int, known bool) {
	for _, p := range Above(fsys, dir) {
		for _, kind := range dependencyKinds {
			if version, ok := p.object(kind)[name].(string); ok {
				return LowestMajor(version)
			}
		}
	}
	return 0, false
}
