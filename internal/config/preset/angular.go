package preset

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/angular"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// libraries is the gate that builds a workspace's libraries, for the projects that import them from dist.
const libraries = "libraries"

func fillAngular(d *draft) error {
	p, err := readNodeProject(d)
	if err != nil {
		return err
	}
	projects, err := angular.Projects(d.files, ".")
	if errors.Is(err, fs.ErrNotExist) {
		// The change is the one that brings the app: expect what "ng new" makes.
		projects, err = []angular.Project{{Architect: map[string]angular.Target{"build": {Builder: "new"}, "test": {Builder: "new"}}}}, nil
	}
	if err != nil {
		return err
	}
	anyHas := func(target string) bool {
		return slices.ContainsFunc(projects, func(p angular.Project) bool { return p.Has(target) })
	}
	p.install()
	p.format()
	if anyHas("lint") {
		d.add(config.Lint, "ng lint")
	} else {
		p.lint()
	}
	imported := importedLibraries(d, projects)
	if len(imported) > 0 {
		d.add(libraries, builds(imported, false)...)
	}
	if lines := angularTypes(d, projects); len(lines) > 0 {
		d.add(config.Typecheck, lines...)
	}
	if anyHas("test") {
		d.add(config.Unit, "ng test --watch=false")
	} else {
		p.unit()
	}
	if lines := builds(projects[len(imported):], len(projects) == 1); len(lines) > 0 {
		d.add(config.Build, lines...)
	}
	if len(imported) > 0 {
		d.after(libraries, config.Typecheck, config.Unit, config.Build)
	}
	return nil
}

// importedLibraries returns the libraries, if the workspace's paths lead to what they build. Each comes after its peers.
func importedLibraries(d *draft, projects []angular.Project) []angular.Project {
	root, _ := npm.ReadTSConfig(d.files, "tsconfig.json")
	built := false
	for _, targets := range root.CompilerOptions.Paths {
		built = built || slices.ContainsFunc(targets, func(t string) bool { return strings.HasPrefix(path.Clean(t), "dist/") })
	}
	if !built || len(projects) < 2 {
		return nil
	}
	var packages []npm.Package
	byDir := map[string]angular.Project{}
	for _, p := range projects {
		if p.ProjectType == "library" {
			pkg, _ := npm.Read(d.files, path.Clean(p.Root))
			packages, byDir[pkg.Dir] = append(packages, pkg), p
		}
	}
	var ordered []angular.Project
	for _, pkg := range npm.DependenciesFirst(packages) {
		ordered = append(ordered, byDir[pkg.Dir])
	}
	return ordered
}

func builds(projects []angular.Project, alone bool) []string {
	var lines []string
	for _, p := range projects {
		line := "ng build"
		if !alone {
			line += " " + script.Quote(p.Name)
		}
		if _, ok := p.Architect["build"].Configurations["production"]; ok {
			line += " --configuration production"
		}
		if p.Has("build") {
			lines = append(lines, line)
		}
	}
	return lines
}

// angularTypes checks sources with ngc, since tsc misses templates, and on the root config checks nothing at all.
func angularTypes(d *draft, projects []angular.Project) []string {
	var lines []string
	for _, p := range projects {
		build := p.Architect["build"]
		development, _ := build.Configurations["development"]["tsConfig"].(string)
		if p.Has("build") {
			lines = append(lines, "ngc -p "+script.Quote(cmp.Or(build.Option("tsConfig"), development, path.Join(p.Root, "tsconfig.app.json")))+" --noEmit")
		}
		specs := cmp.Or(p.Architect["test"].Option("tsConfig"), path.Join(p.Root, "tsconfig.spec.json"))
		if d.has(specs) && p.HasSpecs(d.files, ".") {
			lines = append(lines, "tsc -p "+script.Quote(specs)+" --noEmit")
		}
	}
	return lines
}
