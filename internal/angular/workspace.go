// Package angular reads the projects of an Angular workspace.
package angular

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// Project is an application or a library.
type Project struct {
	Name string
	// Root and SourceRoot are relative to the workspace.
	Root, SourceRoot string
	ProjectType      string
	Architect        map[string]Target
	// Targets is another spelling of Architect, which Projects folds into it.
	Targets map[string]Target
}

// Target is something that "ng" can do to a project.
type Target struct {
	Builder        string
	Options        map[string]any
	Configurations map[string]map[string]any
}

// Option returns an option that is a string, or "".
func (t Target) Option(name string) string {
	s, _ := t.Options[name].(string)
	return s
}

// Has reports whether the project has a target.
func (p Project) Has(target string) bool { return p.Architect[target].Builder != "" }

// HasSpecs reports whether the project, of the workspace in dir, has a test file.
func (p Project) HasSpecs(fsys fs.FS, dir string) (found bool) {
	_ = fs.WalkDir(fsys, path.Join(dir, cmp.Or(p.SourceRoot, p.Root)), func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(name, ".spec.") || strings.Contains(name, ".test.") {
			found = true
			return fs.SkipAll
		}
		return err
	})
	return found
}

// Projects returns the projects of the angular.json in dir: libraries first, which applications build on, then by name.
func Projects(fsys fs.FS, dir string) ([]Project, error) {
	name := path.Join(dir, "angular.json")
	var workspace struct{ Projects map[string]Project }
	if err := npm.ReadJSONC(fsys, name, &workspace); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	var libraries, applications []Project
	for _, name := range slices.Sorted(maps.Keys(workspace.Projects)) {
		p := workspace.Projects[name]
		if p.Name = name; p.Architect == nil {
			p.Architect = p.Targets
		}
		if p.ProjectType == "library" {
			libraries = append(libraries, p)
		} else {
			applications = append(applications, p)
		}
	}
	return append(libraries, applications...), nil
}
