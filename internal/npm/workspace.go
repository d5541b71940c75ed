package npm

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// Members returns the packages of the workspace whose root is p, each after
// those that it depends on, and otherwise by folder.
func (p Package) Members(fsys fs.FS) []Package {
	root, err := fs.Sub(fsys, p.Dir)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, glob := range p.memberGlobs(root) {
		if negated, ok := strings.CutPrefix(glob, "!"); ok {
			dirs = slices.DeleteFunc(dirs, func(dir string) bool { return doublestar.MatchUnvalidated(path.Clean(negated), dir) })
			continue
		}
		files, _ := doublestar.Glob(root, path.Join(glob, "package.json"), doublestar.WithNoFollow())
		for _, file := range files {
			if dir := path.Dir(file); dir != "." && !slices.Contains(strings.Split(dir, "/"), "node_modules") {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	var members []Package
	for _, dir := range slices.Compact(dirs) {
		// A member that cannot be read stays in the list, with no scripts.
		member, _ := Read(fsys, path.Join(p.Dir, dir))
		members = append(members, member)
	}
	return DependenciesFirst(members)
}

func (p Package) memberGlobs(root fs.FS) []string {
	if data, err := fs.ReadFile(root, "pnpm-workspace.yaml"); err == nil {
		var workspace struct{ Packages []string }
		if yaml.Unmarshal(change.Text(data), &workspace) == nil {
			return workspace.Packages
		}
	}
	list, ok := p.fields["workspaces"].([]any)
	if !ok {
		list, _ = p.object("workspaces")["packages"].([]any)
	}
	var globs []string
	for _, item := range list {
		if glob, ok := item.(string); ok {
			globs = append(globs, glob)
		}
	}
	return globs
}

// DependenciesFirst orders packages so that each comes after those that it depends on.
func DependenciesFirst(members []Package) []Package {
	byName := map[string]Package{}
	for _, member := range members {
		byName[member.Text("name")] = member
	}
	var ordered []Package
	seen := map[string]bool{}
	var visit func(Package)
	visit = func(p Package) {
		if seen[p.Dir] {
			return
		}
		seen[p.Dir] = true
		for _, name := range p.dependencies() {
			if member, ok := byName[name]; ok {
				visit(member)
			}
		}
		ordered = append(ordered, p)
	}
	for _, member := range members {
		visit(member)
	}
	return ordered
}
