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

	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/python"
)

func pytestProvider(files fs.FS, call script.Call) Provider {
	project := python.Read(files, call.Dir)
	return Provider{Name: "pytest-cov", Declared: call.Has("--cov") || project.Uses("pytest-cov") || project.Says("--cov")}
}

func askPytest(r *request) {
	results := cmp.Or(r.call.Value("--junitxml", "--junit-xml"), r.file("results.xml"))
	// Only the older dialect has files and lines.
	r.call = r.call.Append("--junitxml="+results, "-o", "junit_family=xunit1", "-o", "cache_dir="+r.file("cache"))
	r.readFile(results, readPytest)
	var assignment []string
	if r.Command.FromPreset {
		assignment = importFromTree(r)
	}
	r.rerun = func(t Test) []string {
		return slices.Concat(assignment, r.command(strings.Join(append([]string{r.relative(t)}, t.Titles...), "::")))
	}
	// After pytest.exit, the result file lists the tests so far as if they were all.
	stopped, noPlugin := false, false
	r.stream = func(line string) string {
		stopped = stopped || strings.HasPrefix(line, "!") && strings.Contains(line, "_pytest.outcomes.Exit")
		noPlugin = noPlugin || strings.Contains(line, "error: unrecognized arguments:") && strings.Contains(line, " --cov")
		return line + "\n"
	}
	fromFile := r.results
	r.results = func() (Results, error) {
		found, err := fromFile()
		if stopped {
			found.Gaps = append(found.Gaps, "pytest.exit ended the run before its tests did")
		}
		return found, err
	}
	if _, ok := r.measure(); !ok {
		return
	}
	// A floor in the project's coverage settings binds only the runs that the project itself measures.
	if !r.call.Has("--cov") && !python.Read(r.Files, r.call.Dir).Says("--cov") {
		r.call = r.call.Append("--cov", "--cov-fail-under=0")
	}
	r.call = r.call.Append("--cov-report=xml:" + r.file("coverage.xml"))
	r.env = append(r.env, "COVERAGE_FILE="+r.file("raw"))
	r.coverageFile = r.await(r.file("coverage.xml"))
	// Only pytest knows which plugins its interpreter has.
	r.retry = func(Ran) bool {
		if noPlugin && pytestProvider(r.Files, r.original).Declared {
			r.unmeasured(NotInstalled, "pytest-cov is not installed")
		} else if noPlugin {
			r.unmeasured(Undeclared, Provider{Name: "pytest-cov"}.Absence(r.original))
		}
		r.Coverage = r.Coverage && !noPlugin
		return noPlugin
	}
}

// PythonSources returns the folder, relative to dir, that holds a project's packages.
func PythonSources(files fs.FS, dir string) string {
	_, noFolder := fs.Stat(files, path.Join(dir, "src"))
	if _, noPackage := fs.Stat(files, path.Join(dir, "src", "__init__.py")); noFolder == nil && noPackage != nil {
		return "src"
	}
	return "."
}

// importFromTree makes tests import the code that is judged, whether or not the
// package, or an older copy of it, is installed. It returns how a person would do the same.
func importFromTree(r *request) []string {
	folder := PythonSources(r.Files, r.call.Dir)
	folders := []string{filepath.Join(r.space.Root(), r.call.Dir, folder)}
	folders = append(folders, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	r.env = append(r.env, "PYTHONPATH="+strings.Join(folders, string(os.PathListSeparator)))
	return []string{"PYTHONPATH=" + folder}
}

func readPytest(data []byte, tree *locate.Tree) (Results, error) {
	return readJUnit(data, tree, pytestTest)
}

// pytestTest names a test by its classes and function. A module that was not collected has no titles.
func pytestTest(c junitCase, tree *locate.Tree) Test {
	test := Test{File: tree.File(c.File)}
	module := strings.ReplaceAll(strings.TrimSuffix(path.Clean(strings.ReplaceAll(c.File, `\`, "/")), ".py"), "/", ".")
	if c.Name == module || c.Name == "" {
		return test
	}
	if line, err := strconv.Atoi(c.Line); err == nil {
		test.Line = line + 1
	}
	parts := strings.Split(c.Class, ".")
	// The file is where a test is written. An inherited one is collected in another, which only its class name tells.
	for n := len(parts); n > 0; n-- {
		name := strings.Join(parts[:n], ".")
		collected := tree.Exact(path.Join(parts[:n]...) + ".py")
		if name != module && collected != "" {
			test.File, test.Line = collected, 0
		}
		if name == module || collected != "" {
			test.Titles = append(slices.Clone(parts[n:]), c.Name)
			return test
		}
	}
	test.Titles = []string{c.Name}
	return test
}
