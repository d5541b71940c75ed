package golang

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var suppressions = []eval.Suppression{
	{Directive: "nolint", Tool: "the linter"},
	{Directive: "lint:ignore", Tool: "the linter"},
	{Directive: "lint:file-ignore", Tool: "the linter"},
	{Directive: "revive:disable", Tool: "the linter"},
	{Directive: "exhaustive:ignore", Tool: "the linter"},
	{Directive: "gocyclo:ignore", Tool: "the linter"},
	{Directive: "gocognit:ignore", Tool: "the linter"},
	{Directive: "gosec:disable", Tool: "the security linter"},
	{Directive: "nosec", Tool: "the security linter", Anywhere: true},
	{Directive: "nosemgrep", Tool: "the security linter"},
	{Directive: "NOSONAR", Tool: "the linter", Anywhere: true},
	{Directive: "go:norace", Tool: "the race detector"},
	{Directive: "coverage-ignore", Tool: "coverage"},
	{Directive: "coverage:ignore", Tool: "coverage"},
}

var cues = []string{`"testing"`, `test.`, `.test`, `"test"`, "TEST", `.Test`, "_test"}

// testVariables are those that a project sets in the environment to say that tests are running.
const testVariables = "TEST TESTING GO_TEST GOTEST GO_TESTING IS_TEST IN_TEST UNDER_TEST UNIT_TEST UNIT_TESTING TEST_MODE RUNNING_TESTS"

func signals(unit *eval.Unit, file *tree.File) (found []evidence.Signal) {
	if isTestFile(unit.Path) || role(unit.Path, "") != eval.Production || slices.Contains(folders(unit.Path), "testdata") {
		return nil
	}
	testing := "testing"
	for _, declaration := range file.Root.Kids {
		if module := eval.ImportOf(declaration); module != nil && module.Text == "testing" {
			testing = declaration.Kid(0).Text
		}
		for n := range declaration.Walk() {
			if sign := testSign(n, declaration, testing); sign != "" && (unit.Role == eval.Production || sign == "testing.Testing") {
				found = append(found, evidence.Signal{
					Code: finding.TestAwareCode, Place: unit.At(n), Key: sign,
					Summary: "Production code looks at " + sign + " to tell whether it is under test",
				})
			}
		}
	}
	return found
}

// testSign returns what a node looks at, if that tells whether tests are running.
func testSign(n, declaration *tree.Node, testing string) string {
	if n.Is(tree.Member) && n.Kid(0).Is(tree.Name) && n.Kid(0).Text == testing && among(n.Text, "Testing Short Verbose CoverMode") {
		return "testing." + n.Text
	}
	if !n.Is(tree.Call) && !n.Is(tree.Binary) {
		return ""
	}
	for _, operand := range n.Kids {
		if !operand.Is(tree.String) {
			continue
		}
		switch text, callee := operand.Text, n.Kid(0).Text; {
		case strings.HasPrefix(text, "test.") && callee == "Lookup", strings.HasPrefix(text, "-test.") && uses(declaration, "Args"):
			return "the flags of go test"
		case among(text, testVariables) && among(callee, "Getenv LookupEnv"):
			return text
		case among(text, "test testing") && n.Is(tree.Binary) && uses(n, "Getenv"):
			return "the mode"
		case among(text, ".test .test.exe _test /_test/ test") && (n.Is(tree.Binary) && text != "test" || hasAnyPrefix(callee, "Has Contains")) && namesProgram(declaration):
			return "the name of the program"
		case wordlist.ContainsAny(text, "_test.go", "testing.", ".Test") && hasAnyPrefix(callee, "Has Contains") && uses(declaration, "Caller Callers Stack"):
			return "its callers"
		}
	}
	return ""
}

// uses reports whether code selects one of the names from a package or a value.
func uses(code *tree.Node, names string) bool {
	for n := range code.Walk() {
		if n.Is(tree.Member) && among(n.Text, names) {
			return true
		}
	}
	return false
}

func namesProgram(code *tree.Node) bool {
	for n := range code.Walk() {
		if n.Is(tree.Member) && among(n.Text, "Args Executable") && n.Kid(0).Text == "os" {
			return true
		}
	}
	return false
}
