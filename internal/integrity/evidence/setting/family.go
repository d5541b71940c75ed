package setting

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Family is a job that several tools can do, and the files that it is about.
type Family struct {
	Language Language
	Subject  Subject
	// Job tells apart the families that share the rest, such as linters and type checkers.
	Job string
}

// Modules is the Job of a build's list of the projects below it.
const Modules = "modules"

// Language is a set of file extensions, each followed by a space.
type Language string

// The languages.
const (
	JavaScript Language = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte "
	TypeScript Language = ".ts .tsx .mts .cts .vue .svelte "
	Python     Language = ".py "
	Go         Language = ".go "
	Java       Language = ".java .kt .groovy .scala "
	Rust       Language = ".rs "
	Styles     Language = ".css .scss .less "
	Any                 = JavaScript + Python + Go + Java + Rust
)

// Has reports whether a file is in the language.
func (l Language) Has(file string) bool {
	return wordlist.Has(string(l), path.Ext(file))
}

// Subject is the part of a project's files that a family is about.
type Subject uint8

// The subjects.
const (
	// Nothing is for a family, such as size budgets, that is not about files of the repository.
	Nothing Subject = iota
	TestFiles
	// Sources is the code that ships.
	Sources
	// Code is the sources and the tests.
	Code
)

// Concern is what is at stake when the family stops looking at a file.
func (f Family) Concern() Concern {
	return [...]Concern{Budget, Selection, Coverage, Strictness}[f.Subject]
}

// Folders and names of files that projects rightly keep away from their checks.
const (
	foreignFolders = " node_modules vendor vendored _vendor _vendored third_party third-party thirdparty dist" +
		" generated __generated__ gen codegen fixture fixtures __fixtures__ __testfixtures__ testdata test-fixtures __snapshots__" +
		" site-packages venv storybook-static "
	outputFolders = "out target coverage"
	asideFolders  = " example examples demo demos sample samples docs doc website playground playgrounds sandbox template templates" +
		" bench benches benchmark benchmarks perf scripts tools tooling build public static assets migrations stories mocks __mocks__ tmp temp "
	testFolders = " test tests _tests __tests__ __test__ spec specs e2e cypress testing test-utils testutil testutils test-d test-dts "
	asideNames  = ".d.ts .d.mts .config. .conf. .setup. .stories. .story. .bench. .mock. _mock. mock_ .min. .gen. _gen. .generated." +
		" _generated. zz_generated .pb. _pb2 _pb. -env. test-setup. setupTests. _version.py"
	asideFiles = " setup.py noxfile.py conftest.py manage.py build.rs gulpfile.js Gruntfile.js __main__.py "
)

// inFolder reports whether a folder of file is in the list. Under a source
// root, names such as "example" and "tools" are the project's own packages.
func inFolder(file, list string, stopAtSourceRoot bool) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if stopAtSourceRoot && (folder == "src" || folder == "internal") {
			return false
		}
		if wordlist.Has(list, folder) {
			return true
		}
	}
	return false
}

// Foreign reports whether a path lies in copied, built or fixture material.
func Foreign(file string) bool {
	return inFolder(file, foreignFolders, false) || inFolder(file, outputFolders, true)
}

// Aside reports whether a path lies in examples, docs or tooling.
func Aside(file string) bool {
	named := strings.Contains("/"+file, "/fixtures-") || strings.Contains(file, "-playground/")
	return named || inFolder(file, asideFolders, true) || inFolder(file, " migrations mocks __mocks__ stories ", false)
}

// IsBenchmark reports whether a path lies in a folder of benchmarks at the top of the repository.
func IsBenchmark(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return wordlist.Has("bench benches benchmarks", top)
}

// IsTest reports whether a path is that of a test or of its support.
func IsTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return inFolder(file, testFolders, false) || strings.HasPrefix(name, "test_") || name == "test" || name == "tests" ||
		slices.ContainsFunc([]string{".test", ".spec", "_test", "-test", "-spec", ".cy", ".e2e", ".test-d", "Spec"},
			func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// About reports whether, going by its path from the project's folder, a file is one of the family's subjects.
func (f Family) About(file string) bool {
	name := path.Base(file)
	switch {
	case !f.Language.Has(file) || Foreign(file) || strings.Contains("/"+file, "/."):
		return false
	case f.Subject == TestFiles:
		return !inFolder(file, " template templates ", true)
	case Aside(file) || wordlist.Has(asideFiles, name):
		return false
	}
	for part := range strings.FieldsSeq(asideNames) {
		if strings.Contains(name, part) {
			return false
		}
	}
	return f.Subject == Code || !IsTest(file) && !inSuite(file)
}

// inSuite reports whether a path lies in a folder such as "runtime-tests", outside any source root.
func inSuite(file string) bool {
	top, _, _ := strings.Cut("/"+path.Dir(file)+"/", "/src/")
	return strings.Contains(top+"/", "-tests/") || strings.Contains(top+"/", "_tests/")
}
