package javascript

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Extensions lists the endings of source files, in the order in which an import tries them.
const Extensions = ".ts .tsx .js .jsx .mts .mjs .cts .cjs"

const (
	testEndings    = ".test .spec .cy .e2e .e2e-spec .test-d .spec-d .tst _test -test _spec -spec"
	supportFolders = "test tests __tests__ __test__ spec specs e2e testing test-utils test-helpers testUtils __mocks__ cypress"
	// dataFolders hold what tests read, which may look like a test or be broken on purpose.
	dataFolders  = "fixtures fixture __fixtures__ __testfixtures__ testdata"
	supportNames = "test-utils testUtils test-helpers testHelpers test-helper test-setup setupTests setup-tests setup-vitest vitest.setup vitest-setup jest.setup jest-setup setup-jest"
	inSource     = "import.meta.vitest"
)

// runners are the modules that only test code imports.
var runners = []string{"vitest", "@jest/globals", "chai", "node:test", "@playwright/test", "sinon", "@angular/core/testing"}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func namedAsTest(file string) bool {
	name := stem(file)
	return name == "test" || strings.HasSuffix(name, "Spec") || slices.ContainsFunc(strings.Fields(testEndings), func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func role(file, text string) eval.Role {
	support := eval.InFolder(file, supportFolders) || eval.Among(stem(file), supportNames)
	switch {
	case strings.HasSuffix(file, ".d.ts") || eval.InFolder(file, "node_modules"):
		return eval.Production
	case eval.InFolder(file, dataFolders), support && path.Ext(file) == ".json":
		return eval.Support
	case path.Ext(file) == ".json":
		return eval.Production
	case namedAsTest(file), declaresTests(text, support):
		return eval.Tests
	case support, servesTests(stem(file), text), assertsForTests(file, text):
		return eval.Support
	case strings.Contains(text, "if ("+inSource+")"):
		return eval.Mixed
	case !strings.Contains(file, ".config.") && checks(text):
		return eval.Support
	}
	return eval.Production
}

// assertsForTests reports whether a file imports Node's assertions, in a folder of helpers outside the sources.
func assertsForTests(file, text string) bool {
	return eval.InFolder(file, "support helpers") && !eval.InFolder(file, "src lib") && wordlist.ContainsAny(text, "node:assert", "'assert'", `"assert"`)
}

// servesTests reports whether a file's name shows that it holds tests' data or doubles, beside the code.
func servesTests(name, text string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if len(words) > 1 && (eval.Among(last, "fixture fixtures mock mocks stub stubs testdata harness po") || last == "cases" && words[len(words)-2] != "use") {
		return true
	}
	onlyData := text != "" && !strings.Contains(text, "=>") && !strings.Contains(text, "function") && !strings.Contains(text, "class ")
	return strings.HasPrefix(name, "test") && eval.Among(last, "data testdata cases testcases helpers utils") ||
		onlyData && eval.Among(last, "cases fixtures samples examples scenarios vectors rows")
}

// declaresTests reports whether a line starts by declaring a test: at the margin or, with indented, anywhere.
func declaresTests(text string, indented bool) bool {
	for line := range strings.Lines(text) {
		if indented {
			line = strings.TrimLeft(line, " \t")
		}
		if rest, ok := afterName(line, "describe it test suite context xdescribe xit fdescribe fit"); ok && strings.ContainsAny(rest, "'\"`") {
			return true
		}
	}
	return false
}

// afterName returns the rest of a line that starts with a call of one of the names, or of a member of one.
func afterName(line, names string) (rest string, ok bool) {
	end := strings.IndexAny(line[:min(len(line), 12)], "(.")
	if end < 0 || !eval.Among(line[:end], names) {
		return "", false
	}
	return line[end:], true
}

// checks reports whether a file imports a test runner or makes expectations.
func checks(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(strings.TrimLeft(line, " \t"), ";)\n")
		if strings.HasPrefix(line, "expect(") && strings.Contains(line, ").to") {
			return true
		}
		if last := len(line) - 1; last > 0 && (line[last] == '\'' || line[last] == '"') && !strings.HasPrefix(line, "import type") {
			start := strings.LastIndexByte(line[:last], line[last])
			imported := start > 0 && (strings.HasSuffix(line[:start], "from ") || strings.HasSuffix(line[:start], "require("))
			if imported && !strings.ContainsAny(line[:1], "*/") && slices.Contains(runners, line[start+1:last]) {
				return true
			}
		}
	}
	return false
}

// collected goes by each runner's default pattern; a project's own patterns are settings.
func collected(fsys fs.FS, file string) bool {
	if eval.InFolder(file, "node_modules dist") {
		return false
	}
	var project strings.Builder
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		for _, name := range []string{"package.json", ".mocharc.json", ".mocharc.js", ".mocharc.cjs", ".mocharc.yml", ".mocharc.yaml"} {
			text, _ := fs.ReadFile(fsys, path.Join(dir, name))
			project.Write(text)
		}
		if dir == "." {
			break
		}
	}
	uses := func(word string) bool { return strings.Contains(project.String(), word) }
	switch {
	case uses(`"jest"`):
		return namedAsTest(file) || eval.InFolder(file, "__tests__")
	case uses("vitest"):
		return namedAsTest(file)
	case uses("mocha") && !uses("recursive") && !uses("*") && !uses(`"spec"`) && !uses("spec:") && !uses("playwright"):
		return path.Base(path.Dir(file)) == "test"
	}
	return namedAsTest(file) || eval.InFolder(file, "__tests__ test")
}

// hasOwnTest reports whether a test named after a source file lies beside it, or in the nearest folder of tests.
func hasOwnTest(fsys fs.FS, file string) bool {
	for _, folder := range []string{".", "__tests__", "../test", "../tests"} {
		for _, ending := range []string{".test", ".spec"} {
			if isFile(file) && sourceAt(fsys, path.Join(path.Dir(file), folder, stem(file)+ending)) != "" {
				return true
			}
		}
	}
	return false
}
