package proof

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
)

// excerptLines and excerptWidth bound a failure message in a finding.
const excerptLines, excerptWidth = 14, 200

// unlinked matches how languages with no compiler say that a name or signature is not there.
var unlinked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`TypeError: .* is not a (function|constructor)`, `ReferenceError: `, `Cannot find (module|package) `, `does not provide an export named`,
		`(Method|Property|property) .* (does not exist|is not defined)`,
		`\b(ImportError|ModuleNotFoundError|NameError)\b`, `AttributeError: (?:[^']|'[^N]|'N[^o]).* has no attribute`, `does not have the attribute`,
		`TypeError: .*\(\) (got an unexpected keyword|missing \d+ required|takes .* positional argument)`,
		`NoSuchMethodError`, `NoClassDefFoundError`, `undefined method `, `uninitialized constant `, `: (command )?not found$`,
	}, "|"))
})

var frame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^\s*at .*?|^)([^\s():]+\.(?:[cm]?[jt]sx?|py)):\d+`)
})

// lacksSymbol reports whether a test asked for something that the code does not have,
// which is a compile error by another name. The same error inside the code under test is a failure.
func lacksSymbol(test runner.Test) bool {
	first, _, _ := strings.Cut(test.Message, "\n")
	// Jest's "not.toThrow" quotes the error on a line of its own.
	if _, quoted, ok := strings.Cut(test.Message, "\nError message: "); ok {
		first, _, _ = strings.Cut("TypeError: "+quoted, "\n")
	}
	if !unlinked().MatchString(first) {
		return false
	}
	frames := frame().FindAllStringSubmatch(test.Message, -1)
	if strings.HasSuffix(test.File, ".py") {
		// Python prints the innermost frame last.
		slices.Reverse(frames)
	}
	for _, f := range frames {
		if file := f[1]; !isLibrary(file) {
			return strings.HasSuffix(test.File, file) || integrity.IsTestFile(file) || integrity.IsTestSupport(file)
		}
	}
	return true
}

func isLibrary(text string) bool {
	return slices.ContainsFunc([]string{"node_modules/", "node:internal", "site-packages/", "/lib/python", "(<anonymous>)"}, func(mark string) bool {
		return strings.Contains(text, mark)
	})
}

// linesIn returns the lines of a test's own file that its failure names.
func linesIn(test runner.Test) []int {
	var lines []int
	for text := range strings.Lines(test.Message) {
		if line := runner.LineIn(text, test.File); line > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// excerpt returns the start of a failure message, without the frames of libraries.
func excerpt(message string) string {
	var lines []string
	for line := range strings.SplitSeq(message, "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" && !isLibrary(line) && len(lines) < excerptLines {
			lines = append(lines, cut(line))
		}
	}
	return strings.Join(lines, "\n")
}

// headline returns the line of a message that says most: the error's own, if one stands out.
func headline(message string) string {
	lines := filter(strings.Split(excerpt(message), "\n"), func(line string) bool { return !strings.HasPrefix(line, "# ") })
	for line := range strings.Lines(message) {
		if cause, ok := strings.CutPrefix(line, "E   "); ok {
			return cut(strings.TrimSpace(cause))
		}
	}
	if len(lines) == 0 || lines[0] == "" {
		return "no message"
	}
	return strings.TrimSpace(lines[0])
}

func cut(line string) string {
	if runes := []rune(line); len(runes) > excerptWidth {
		return string(runes[:excerptWidth]) + "…"
	}
	return line
}

// failures returns the tests that failed, less a Go test that failed only through its subtests.
func (r run) failures() []runner.Test {
	parents := map[string]bool{}
	failed := filter(r.Tests, func(test runner.Test) bool { return test.Status == runner.Failed })
	for _, test := range failed {
		test.Titles = test.Titles[:len(test.Titles)-1]
		parents[id(test)] = true
	}
	seen := map[string]bool{}
	return filter(failed, func(test runner.Test) bool {
		repeated := seen[id(test)]
		seen[id(test)] = true
		return !repeated && !parents[id(test)]
	})
}
