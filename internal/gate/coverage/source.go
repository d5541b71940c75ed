package coverage

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
)

// languages groups the extensions that one tool measures together. Any other extension is a language of its own.
var languages = [][]string{
	{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"},
	{".py"}, {".go"}, {".rs"}, {".java", ".kt"},
}

// notCode holds what tools list beside code. A template's lines are those of its compiled form.
var notCode = []string{"", ".html", ".css", ".scss", ".less", ".json", ".svg", ".md", ".yaml", ".yml", ".txt"}

// Language returns the first extension of a file's language, or "" for a file that is not code.
func Language(file string) string {
	extension := path.Ext(file)
	for _, extensions := range languages {
		if slices.Contains(extensions, extension) {
			return extensions[0]
		}
	}
	if slices.Contains(notCode, extension) {
		return ""
	}
	return extension
}

// WellKnown reports whether a language, as Language names it, is one that the presets measure.
func WellKnown(language string) bool {
	return slices.ContainsFunc(languages, func(extensions []string) bool { return extensions[0] == language })
}

var (
	testFolders = []string{"test", "tests", "__tests__", "__mocks__", "__fixtures__", "testdata", "e2e", "cypress"}
	testNames   = []string{"*.test.*", "*.spec.*", "*.test-d.*", "*.cy.*", "*_test.*", "test_*.py", "test.*", "tests.*", "conftest.py"}

	// These mark what is not expected to have tests, wherever they stand.
	untestedFolders = []string{"migrations", "vendor", "third_party", "node_modules", "fixtures"}
	untestedNames   = []string{"*.d.ts", "*.d.mts", "*.d.cts", "*.stories.*", "*.bench.*", "*.min.js", "test-setup.*", "setupTests.*"}

	// These mark tooling only beside a manifest: further down, tools/ and app.config.ts are product code.
	manifests      = []string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "pom.xml", "tsconfig.spec.json"}
	toolingFolders = []string{
		".*", "_*", "scripts", "script", "tools", "hack", "bin", "docs", "doc", "examples", "example", "demo", "playground",
		"bench", "benches", "benchmark", "benchmarks", "dist", "public", "static", "spec",
	}
	toolingNames = []string{
		".*", "*.config.*", "*.conf.*", "*.setup.*", "vitest.workspace.*", "gulpfile.*", "Gruntfile.*", "setup.py", "noxfile.py", "manage.py", "build.rs",
	}
)

// isTest reports whether a file, relative to the project's folder, is test code.
func isTest(file string) bool {
	return named(file, testNames) || slices.ContainsFunc(folders(file), func(f string) bool { return slices.Contains(testFolders, f) })
}

// isTooling reports whether a file serves the development of the project in folder, and so is not expected to have tests.
func isTooling(files fs.FS, folder, file string) bool {
	local := locate.Relative(folder, file)
	if named(file, untestedNames) || slices.ContainsFunc(folders(local), func(f string) bool { return slices.Contains(untestedFolders, f) }) {
		return true
	}
	patterns := toolingNames
	for entry := file; entry != folder && entry != "."; entry, patterns = path.Dir(entry), toolingFolders {
		if named(entry, patterns) && (path.Dir(entry) == folder || hasManifest(files, path.Dir(entry))) {
			return true
		}
	}
	return false
}

func hasManifest(files fs.FS, dir string) bool {
	return slices.ContainsFunc(manifests, func(name string) bool {
		_, err := fs.Stat(files, path.Join(dir, name))
		return err == nil
	})
}

func folders(file string) []string { return strings.Split(path.Dir(file), "/") }

func named(file string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}
