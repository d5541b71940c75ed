package runner

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// Provider is what measures coverage for a test runner.
type Provider struct {
	// Name is the package that is needed. It is empty when the runner needs none.
	Name string
	// Declared is set when the project has the provider, as far as its files tell.
	Declared bool
	// InNodeModules is set when Name is an npm package.
	InNodeModules bool
}

// ProviderOf returns the coverage provider of a call that Runners returned.
func ProviderOf(files fs.FS, call script.Call) Provider {
	at := slices.IndexFunc(adapters(), func(a adapter) bool { return a.tool == call.Name && a.provider != nil })
	if at < 0 {
		return Provider{}
	}
	return adapters()[at].provider(files, call)
}

// Measurable returns the folders in which a command starts a runner whose provider the project has.
func Measurable(files fs.FS, folder string, command config.Command) []string {
	var dirs []string
	for _, call := range Runners(files, script.Expand(files, Job{Command: command, Folder: folder}.Dir(), command.Run)) {
		if ProviderOf(files, call).Declared {
			dirs = append(dirs, call.Dir)
		}
	}
	return dirs
}

// Absence says that the project has no such provider.
func (p Provider) Absence(call script.Call) string {
	return call.Name + " needs " + p.Name + " to measure coverage, and the project does not use it"
}

func builtIn(fs.FS, script.Call) Provider { return Provider{Declared: true} }

// npmProvider returns the first of the packages that the project declares, or else the first of all.
func npmProvider(files fs.FS, dir string, names ...string) Provider {
	at := slices.IndexFunc(names, func(name string) bool { return npm.Declared(files, dir, name) })
	return Provider{Name: names[max(at, 0)], Declared: at >= 0, InNodeModules: true}
}

// installed reports whether a package can be found from dir, as far as can be told without running anything.
func (p Provider) installed(root string, files fs.FS, dir string) bool {
	if !p.InNodeModules || script.PlugAndPlay(files, dir) {
		return true
	}
	for _, d := range npm.Ancestors(filepath.ToSlash(filepath.Join(root, dir))) {
		if _, err := os.Stat(filepath.Join(d, "node_modules", p.Name)); err == nil {
			return true
		}
	}
	return false
}

// measure reports whether to ask this call for coverage, and with which provider. If not, it records why.
func (r *request) measure() (string, bool) {
	if !r.Coverage || r.Command.Coverage != "" {
		return "", false
	}
	// A project may run its tests twice, and be able to measure only one of the runs.
	if r.original.Has("--no-coverage", "--no-cov") && slices.ContainsFunc(Runners(r.Files, r.Steps), func(c script.Call) bool {
		return c.Dir == r.call.Dir && !c.Has("--no-coverage", "--no-cov")
	}) {
		return "", false
	}
	p := ProviderOf(r.Files, r.original)
	installed := p.installed(r.space.Root(), r.Files, r.call.Dir)
	switch {
	case !p.Declared && (!r.ForceCoverage || !installed):
		r.unmeasured(Undeclared, p.Absence(r.original))
	case !installed:
		r.unmeasured(NotInstalled, p.Name+" is not installed")
	default:
		return p.Name, true
	}
	return "", false
}

// Found reports whether the provider of a call is installed in the checkout at root.
func (p Provider) Found(ctx context.Context, root string, files fs.FS, call script.Call) bool {
	switch call.Name {
	case "pytest":
		if p.Name == "coverage" {
			_, found := Find(root, call.Dir, p.Name)
			return found
		}
		plugins, _ := version(ctx, root, call, "-VV")
		return strings.Contains(plugins, "pytest-cov") || strings.Contains(plugins, "pytest_cov")
	case "cargo test":
		return false
	}
	return p.installed(root, files, call.Dir)
}

// Remedy says how a project comes to have the provider.
func (p Provider) Remedy() string {
	if p == cargoProvider(nil, script.Call{}) {
		return `Install cargo-llvm-cov, and set commands.unit to "cargo llvm-cov --workspace".`
	}
	if p.Name == nodeCoverage {
		return "Add that flag to the test command, or set a floor in the config."
	}
	return "Add " + p.Name + " to the project's development dependencies."
}
