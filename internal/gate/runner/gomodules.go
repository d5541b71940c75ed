package runner

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// withNewGoModules repeats each go command in the modules that the change cuts
// out of that command's own. Otherwise a new go.mod would hide a folder's tests from "./...".
func withNewGoModules(c *change.Change, steps []script.Step) []script.Step {
	var more []script.Step
	for _, file := range c.Files {
		module := path.Dir(file.Path)
		if path.Base(file.Path) != "go.mod" || file.Before != change.Absent || !hasGoTests(c.Base, module) || !hasGoTests(c.Head, module) {
			continue
		}
		for _, step := range steps {
			if step.Plain && step.Calls[0].Program[0] == "go" && reached(c.Base, step.Dir, module) {
				step.Calls = slices.Clone(step.Calls)
				step.Dir, step.Calls[0].Dir = module, module
				more = append(more, step)
			}
		}
	}
	return append(steps, more...)
}

// reached reports whether "./..." in one folder takes in another, below it.
func reached(files fs.FS, from, dir string) bool {
	for _, above := range npm.Ancestors(dir) {
		if above == from {
			return dir != from
		}
		if _, err := fs.Stat(files, path.Join(above, "go.mod")); err == nil || goPassesOver(path.Base(above)) {
			break
		}
	}
	return false
}

func goPassesOver(name string) bool {
	return name == "testdata" || name == "vendor" || strings.ContainsAny(name[:1], "._")
}

func hasGoTests(files fs.FS, dir string) (found bool) {
	// A folder that is not there has none.
	_ = fs.WalkDir(files, dir, func(name string, _ fs.DirEntry, err error) error {
		if found = strings.HasSuffix(name, "_test.go"); found {
			return fs.SkipAll
		}
		return err
	})
	return found
}
