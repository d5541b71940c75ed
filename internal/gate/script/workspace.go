package script

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// workspace returns the nearest of the packages that has members, with them.
func workspace(e *expander, packages []npm.Package) (npm.Package, []npm.Package) {
	for _, p := range packages {
		if members := p.Members(e.files); len(members) > 0 {
			return p, members
		}
	}
	return packages[0], packages[:1]
}

// filter keeps the members whose name or folder the filters choose. One that starts with ! leaves some out.
func filter(root npm.Package, members []npm.Package, filters []string) []npm.Package {
	return slices.DeleteFunc(slices.Clone(members), func(member npm.Package) bool {
		return !npm.Chosen(filters, member.Text("name"), path.Clean(strings.TrimPrefix(member.Dir+"/", root.Dir+"/")))
	})
}

// turboPrelude has Turborepo run the tasks that the given ones depend on.
func turboPrelude(files fs.FS, root npm.Package, tasks, env []string) []Step {
	var settings struct {
		Tasks, Pipeline map[string]struct{ DependsOn []string }
	}
	if npm.ReadJSONC(files, path.Join(root.Dir, "turbo.json"), &settings) != nil {
		return nil
	}
	var needed []string
	for _, task := range tasks {
		for _, name := range slices.Concat(settings.Tasks[task].DependsOn, settings.Pipeline[task].DependsOn) {
			name = strings.TrimPrefix(name, "^")
			if !slices.Contains(tasks, name) && !slices.Contains(needed, Quote(name)) {
				needed = append(needed, Quote(name))
			}
		}
	}
	if len(needed) == 0 {
		return nil
	}
	return []Step{{Dir: root.Dir, Line: "turbo run " + strings.Join(needed, " "), Env: env}}
}
