package runner

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config/preset"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/gotool"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// withNewGoModules repeats the go commands in each module with tests that the change brings to the
// project. The preset knows only the baseline's modules, and "./..." stops at a module's edge.
func withNewGoModules(c *change.Change, project string, steps []script.Step) []script.Step {
	goSteps := slices.DeleteFunc(slices.Clone(steps), func(s script.Step) bool { return !startsGo(s) })
	if len(goSteps) == 0 {
		return steps
	}
	for _, module := range modulesGainingTests(c) {
		known := slices.ContainsFunc(goSteps, func(s script.Step) bool { return s.Dir == module })
		// Tests that ran on the baseline go on running, even in a folder where the preset looks for no module.
		cutOut := slices.ContainsFunc(goSteps, func(s script.Step) bool { return reached(c.Base, s.Dir, module) }) && hasGoTests(c.Base, module)
		if known || !cutOut && !presetLooksIn(project, module) || !hasGoTests(c.Head, module) {
			continue
		}
		for _, step := range goSteps {
			if step.Dir == goSteps[0].Dir {
				step.Calls = slices.Clone(step.Calls)
				step.Dir, step.Calls[0].Dir = module, module
				steps = append(steps, step)
			}
		}
	}
	return steps
}

func startsGo(step script.Step) bool { return step.Plain && step.Calls[0].Program[0] == "go" }

// modulesGainingTests returns the modules to which the change gives a go.mod or a test file.
func modulesGainingTests(c *change.Change) []string {
	var modules []string
	for _, file := range c.Files {
		matters := path.Base(file.Path) == "go.mod" || strings.HasSuffix(file.Path, "_test.go")
		if !matters || file.Before != change.Absent {
			continue
		}
		dirs := npm.Ancestors(path.Dir(file.Path))
		if at := slices.IndexFunc(dirs, func(dir string) bool { return isGoModule(c.Head, dir) }); at >= 0 {
			modules = append(modules, dirs[at])
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

func presetLooksIn(project, module string) bool {
	return module == project || locate.Within(project, module) &&
		!slices.ContainsFunc(strings.Split(locate.Relative(project, module), "/"), preset.HoldsNoGoModules)
}

// outsideGoWorkspace turns the workspace off for a module that go.work leaves out, where the go command would refuse to run.
func outsideGoWorkspace(files fs.FS, steps []script.Step) []script.Step {
	for i, step := range steps {
		if !startsGo(step) || !isGoModule(files, step.Dir) {
			continue
		}
		if used := locate.GoWorkspace(files, step.Dir); len(used) > 0 && !slices.Contains(used, step.Dir) {
			steps[i].Env = append(slices.Clip(step.Env), "GOWORK=off")
		}
	}
	return steps
}

func isGoModule(files fs.FS, dir string) bool {
	_, err := fs.Stat(files, path.Join(dir, "go.mod"))
	return err == nil
}

// reached reports whether "./..." in one folder takes in another, below it.
func reached(files fs.FS, from, dir string) bool {
	for _, above := range npm.Ancestors(dir) {
		if above == from {
			return dir != from
		}
		if isGoModule(files, above) || gotool.PassesOver(path.Base(above)) {
			break
		}
	}
	return false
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
