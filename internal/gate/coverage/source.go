package coverage

import (
	"path"
	"slices"
	"strings"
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

func wellKnown(language string) bool {
	return slices.ContainsFunc(languages, func(extensions []string) bool { return extensions[0] == language })
}

var (
	testFolders = []string{"test", "tests", "__tests__", "__mocks__", "__fixtures__", "testdata", "e2e", "cypress"}
	testNames   = []string{"*.test.*", "*.spec.*", "*.test-d.*", "*.cy.*", "*_test.*", "*-test.*", "test_*.py", "test.*", "tests.*", "conftest.py"}

	// toolingFolders count only outside a source folder.
	toolingFolders = []string{
		"scripts", "script", "tools", "bin", "docs", "doc", "examples", "example", "_examples", "demo", "bench", "benches", "benchmark",
		"benchmarks", "migrations", "fixtures", "vendor", "third_party", "node_modules", "dist", "public", "static", "playground", "spec",
	}
	toolingNames = []string{
		".*", "*.config.*", "*.conf.*", "*.d.ts", "*.d.mts", "*.d.cts", "*.stories.*", "*.bench.*", "*.min.js", "*.setup.*", "vitest.workspace.*",
		"test-setup.*", "setupTests.*", "gulpfile.*", "Gruntfile.*", "setup.py", "noxfile.py", "manage.py", "build.rs",
	}
)

// isTest reports whether a file, relative to the project's folder, is test code.
func isTest(file string) bool {
	return named(file, testNames) || slices.ContainsFunc(folders(file), func(f string) bool { return slices.Contains(testFolders, f) })
}

// isTooling reports whether a file serves the project's development, and so is not expected to have tests.
// In a source folder only a name that no product code has counts: Angular's app.config.ts is product code.
func isTooling(file string) bool {
	for _, folder := range folders(file) {
		if slices.Contains([]string{"src", "lib", "internal", "pkg"}, folder) {
			return named(file, []string{"*.d.ts", "*.stories.*", "*.bench.*", "test-setup.*", "setupTests.*"}) || slices.Contains(folders(file), "migrations")
		}
		if slices.Contains(toolingFolders, folder) || len(folder) > 1 && folder[0] == '.' {
			return true
		}
	}
	return named(file, toolingNames)
}

func folders(file string) []string { return strings.Split(path.Dir(file), "/") }

func named(file string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}
