// Package angular reads the projects of an Angular workspace.
package angular

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// Project is an application or a library.
type Project struct {
	Name string
	// Root is relative to the workspace.
	Root        string
	ProjectType string
	Architect   map[string]Target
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

// Projects returns the projects of the angular.json in dir: libraries first, which applications build on, then by name.
func Projects(fsys fs.FS, dir string) ([]Project, error) {
	name := path.Join(dir, "angular.json")
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	var workspace struct{ Projects map[string]Project }
	if data, err = hujson.Standardize(change.Text(data)); err == nil {
		err = json.Unmarshal(data, &workspace)
	}
	if err != nil {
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
