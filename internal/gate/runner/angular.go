package runner

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/angular"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// angularProjects returns the projects that a call of ng would do a target to.
func angularProjects(files fs.FS, call script.Call, target string) []angular.Project {
	projects, _ := angular.Projects(files, call.Dir)
	named := call.Value("--project")
	for i, arg := range call.Args {
		// A word after a flag may be that flag's value.
		free := i == 0 || strings.Contains(call.Args[i-1], "=") || strings.HasPrefix(call.Args[i-1], "--no-")
		if named == "" && free && !strings.HasPrefix(arg, "-") {
			named = arg
		}
	}
	return slices.DeleteFunc(projects, func(p angular.Project) bool { return !p.Has(target) || named != "" && p.Name != named })
}

// perAngularProject splits an "ng test" of several projects, whose results would overwrite each other.
func perAngularProject(files fs.FS, steps []script.Step) []script.Step {
	var split []script.Step
	for _, step := range steps {
		var projects []angular.Project
		if step.Plain && step.Calls[0].Name == "ng test" {
			projects = angularProjects(files, step.Calls[0], "test")
		}
		if len(projects) < 2 {
			split = append(split, step)
			continue
		}
		// "ng test" fails for a project that has no test, which a workspace may well hold.
		if tested := slices.DeleteFunc(slices.Clone(projects), func(p angular.Project) bool { return !p.HasSpecs(files, step.Dir) }); len(tested) > 0 {
			projects = tested
		}
		for _, p := range projects {
			split = append(split, step.With(0, step.Calls[0].Prepend(p.Name)))
		}
	}
	return split
}

// angularTests is how one project runs its tests.
type angularTests struct {
	angular.Project
	target angular.Target
	// unified is set for the unit-test builder, which serves both Vitest and Karma.
	unified, karma bool
}

func angularTestsOf(files fs.FS, call script.Call) (angularTests, bool) {
	projects := angularProjects(files, call, "test")
	if len(projects) != 1 {
		return angularTests{}, false
	}
	t := angularTests{Project: projects[0], target: projects[0].Architect["test"]}
	// Before Angular 21 the unit-test builder had other options.
	major, known := npm.Major(files, call.Dir, "@angular/core")
	t.unified = t.target.Builder == "@angular/build:unit-test" && (!known || major >= 21)
	t.karma = slices.Contains([]string{"@angular/build:karma", "@angular-devkit/build-angular:karma"}, t.target.Builder) ||
		t.unified && cmp.Or(call.Value("--runner"), t.target.Option("runner")) == "karma"
	return t, t.unified || t.karma
}

func knownAngularRunner(files fs.FS, call script.Call) bool {
	_, ok := angularTestsOf(files, call)
	return ok
}

func angularProvider(files fs.FS, call script.Call) Provider {
	if t, _ := angularTestsOf(files, call); t.karma {
		return npmProvider(files, call.Dir, "karma-coverage")
	}
	return vitestProvider(files, call)
}

func askAngular(r *request) {
	t, _ := angularTestsOf(r.Files, r.call)
	r.rerun = func(test Test) []string {
		if test.File == "" {
			return r.command(t.Name, "--watch=false")
		}
		return r.command(t.Name, "--watch=false", "--include", r.relative(test))
	}
	own := t.runnerConfig(r)
	r.call = r.call.WithoutValued("--runner-config", "--karma-config", "--reporters", "--output-file")
	_, measure := r.measure()
	if measure {
		flag := "--code-coverage"
		if t.unified {
			flag = "--coverage"
		}
		r.call = r.call.Without(flag).Append(flag)
		r.coverageFile, r.outcome.Bundled = r.await(r.file("coverage/coverage-final.json")), true
	}
	if t.karma {
		askKarma(r, t, own)
		return
	}
	load := "const own = {};"
	if own != "" {
		load = "import own from " + literal(filepath.ToSlash(own)) + ";"
	}
	config := r.asset("angular-vitest.mjs", "__IMPORT__", load, "__COVERAGE__", literal(r.file("coverage")))
	r.call = r.call.Append("--reporters=json", "--reporters=default", "--output-file="+r.file("results.json"), "--runner-config="+config)
	if measure {
		r.call = r.call.Append("--coverage-reporters=json")
	}
	r.readFile(r.file("results.json"), readVitest)
}

func askKarma(r *request, t angularTests, own string) {
	config := r.asset("angular-karma.cjs",
		"__CONFIG__", literal(own), "__RESULTS__", literal(r.file("results.jsonl")), "__COVERAGE__", literal(r.file("coverage")),
		"__WEBPACK__", strconv.FormatBool(strings.HasPrefix(t.target.Builder, "@angular-devkit/")),
		"__NO_SANDBOX__", strconv.FormatBool(os.Geteuid() == 0))
	flag := "--karma-config="
	if t.unified {
		flag = "--runner-config="
	}
	r.call = r.call.Append(flag+config, "--reporters=dots", "--reporters=agent-verify")
	r.readFile(r.file("results.jsonl"), readEvents)
}

// runnerConfig returns the absolute path of the project's own config for its runner, or "".
func (t angularTests) runnerConfig(r *request) string {
	name := cmp.Or(r.call.Value("--runner-config", "--karma-config"), t.target.Option("runnerConfig"), t.target.Option("karmaConfig"))
	if name == "true" || name == "" && t.target.Options["runnerConfig"] == true {
		pattern := "vitest-base.config.*"
		if t.karma {
			pattern = "karma.conf.js"
		}
		near, _ := fs.Glob(r.Files, path.Join(r.call.Dir, t.Root, pattern))
		far, _ := fs.Glob(r.Files, path.Join(r.call.Dir, pattern))
		if found := slices.Concat(near, far); len(found) > 0 {
			return filepath.Join(r.space.Root(), found[0])
		}
		return ""
	}
	if name == "" || name == "false" {
		return ""
	}
	return filepath.Join(r.space.Root(), r.call.Dir, name)
}

// buildAngularElsewhere leaves the user's dist folder alone. A library has no such option, and its users need it there.
func buildAngularElsewhere(r *request) {
	projects := angularProjects(r.Files, r.call, "build")
	if len(projects) == 1 && projects[0].ProjectType != "library" && strings.HasPrefix(projects[0].Architect["build"].Builder, "@angular") && strings.HasPrefix(r.Command.Run, "ng ") {
		r.call = r.call.Append("--output-path=" + r.file("dist"))
	}
}
