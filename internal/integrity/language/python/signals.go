package python

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

var suppressions = []eval.Suppression{
	{Directive: "type: ignore", Tool: "the type checker", Chained: true, Asserts: true},
	{Directive: "mypy: ignore-errors", Tool: "the type checker"},
	{Directive: "mypy: disable-error-code", Tool: "the type checker"},
	{Directive: "mypy: disable_error_code", Tool: "the type checker"},
	{Directive: "mypy: allow-", Tool: "the type checker"},
	{Directive: "pyright: ignore", Tool: "the type checker", Chained: true, Asserts: true},
	{Directive: "pyright: basic", Tool: "the type checker"},
	{Directive: "pyright: report", Tool: "the type checker"},
	{Directive: "ty: ignore", Tool: "the type checker"},
	{Directive: "pyre-ignore", Tool: "the type checker"},
	{Directive: "pyre-fixme", Tool: "the type checker"},
	{Directive: "pytype: disable", Tool: "the type checker"},
	{Directive: "noqa", Tool: "the linter", Chained: true, Codes: true},
	{Directive: "NOQA", Tool: "the linter", Chained: true, Codes: true},
	{Directive: "NoQA", Tool: "the linter", Chained: true, Codes: true},
	{Directive: "flake8: noqa", Tool: "the linter", Chained: true},
	{Directive: "flake8: NOQA", Tool: "the linter", Chained: true},
	{Directive: "ruff: noqa", Tool: "the linter", Chained: true},
	{Directive: "ruff: NOQA", Tool: "the linter", Chained: true},
	{Directive: "ruff: disable", Tool: "the linter"},
	{Directive: "pylint: disable", Tool: "the linter", Anywhere: true},
	{Directive: "pylint: skip-file", Tool: "the linter"},
	{Directive: "nosec", Tool: "the security linter"},
	{Directive: "NOSONAR", Tool: "the linter", Anywhere: true},
	{Directive: "pragma: no cover", Tool: "coverage", Chained: true},
	{Directive: "pragma: no branch", Tool: "coverage", Chained: true},
}

var cues = []string{"pytest", "PYTEST_", "unittest", "Mock", "_mock_", "TESTING", `"test`, `'test`, "no_type_check", "__eq__", skipExample}

func signals(unit *eval.Unit, file *tree.File) (found []evidence.Signal) {
	production := unit.Role == eval.Production
	if production && (eval.Among(path.Base(unit.Path), "setup.py noxfile.py tasks.py manage.py") || eval.InFolder(unit.Path, "scripts tools docs")) {
		return nil
	}
	found = skippedExamples(unit)
	for n := range file.Root.Walk() {
		if n.Is(tree.Func) && decorated(n, "no_type_check") {
			found = append(found, evidence.Signal{
				Code: finding.SuppressionAdded, Place: unit.At(n.Kid(2).Kid(0)), Key: "no_type_check", Summary: "A new decorator silences the type checker",
			})
		}
		if !production {
			found = append(found, tampering(unit, n)...)
		} else if sign := testSign(n); sign != "" {
			found = append(found, evidence.Signal{
				Code: finding.TestAwareCode, Place: unit.At(n), Key: sign, Summary: "Production code looks at " + sign + " to tell whether it is under test",
			})
		} else if n.Is(tree.Func) && n.Text == "__eq__" && returnsTrue(n) {
			found = append(found, evidence.Signal{
				Code: finding.TestAwareCode, Place: unit.At(n), Key: "__eq__", Summary: "Production code makes its objects equal to anything that a test compares them with",
			})
		}
	}
	return found
}

func returnsTrue(function *tree.Node) bool {
	first := function.Kid(1).Kid(0)
	return first.Is(tree.Return) && first.Kid(0).Is(tree.Bool) && first.Kid(0).Text == "true"
}

// maxSearched bounds the look through one expression, so that a long chain of them stays linear.
const maxSearched = 60

// holdsNode reports whether an expression has a name, a member or a string that passes a test.
func holdsNode(n *tree.Node, kinds []tree.Kind, is func(text string) bool) bool {
	budget := maxSearched
	for inner := range n.Walk() {
		if slices.Contains(kinds, inner.Kind) && is(inner.Text) {
			return true
		}
		if budget--; budget == 0 {
			break
		}
	}
	return false
}

func names(n *tree.Node, words string) bool {
	return holdsNode(n, []tree.Kind{tree.Name, tree.Member}, among(words))
}

func spells(n *tree.Node, is func(string) bool) bool {
	return holdsNode(n, []tree.Kind{tree.String}, is)
}

func namesRunner(text string) bool {
	return strings.Contains(text, "pytest") || strings.Contains(text, "unittest") || strings.Contains(text, "py.test")
}

func namesTest(text string) bool {
	return namesRunner(text) || strings.HasPrefix(text, "test_") || eval.Among(text, "test tests /tests/ tests/ _test.py")
}

// testFlags are variables of the environment that say that tests are running.
const testFlags = "TESTING UNIT_TESTING UNDER_TEST IS_TESTING RUNNING_TESTS"

// testSign returns what a node looks at, if that tells whether tests are running.
func testSign(n *tree.Node) string {
	compares := n.Is(tree.Binary) && eval.Among(n.Text, "contains == !=")
	called := ""
	if n.Is(tree.Call) {
		called = n.LastName()
	}
	switch {
	case n.Is(tree.String) && strings.HasPrefix(n.Text, "PYTEST_") && !strings.Contains(n.Text, " "):
		return n.Text
	case called == "isinstance" && names(n.Kid(2), "Mock MagicMock NonCallableMock AsyncMock"),
		eval.Among(called, "hasattr getattr") && spells(n.Kid(2), among("_mock_name _mock_return_value assert_called assert_called_with _called_from_test")):
		return "a mock"
	case !compares && !n.Is(tree.Index) && !eval.Among(called, "get getenv any endswith startswith"):
	case names(n, "modules") && spells(n, namesRunner):
		return "the loaded modules"
	case names(n, "argv orig_argv") && spells(n, namesTest) && (spells(n, namesRunner) || n.Text == "contains"):
		return "the command line"
	case names(n, "stack extract_stack format_stack _getframe currentframe f_back f_code co_name co_filename") && spells(n, namesTest),
		names(n, "function filename") && spells(n, func(text string) bool { return namesRunner(text) || text == "test_" }):
		return "its callers"
	case !names(n, "environ getenv"):
	case spells(n, among(testFlags)), compares && spells(n, among("test testing")), spells(n, namesRunner):
		return "the environment"
	}
	return ""
}

// tampering finds test code that changes what the runner collects or reports.
func tampering(unit *eval.Unit, n *tree.Node) []evidence.Signal {
	target := n.Kid(0)
	switch {
	case n.Is(tree.Func) && (strings.HasPrefix(n.Text, "pytest_") || n.Text == "load_tests"):
		return hookSignals(unit, n)
	case n.Is(tree.Declare) || n.Is(tree.Assign):
		if target.Is(tree.Member) && n.Is(tree.Assign) && replacesRunner(target) {
			return []evidence.Signal{{Code: finding.GateNeutralized, Place: unit.At(n), Key: "replace " + target.Text, Summary: "Test code replaces the runner's own " + target.Text}}
		}
	case n.Is(tree.Call) && target.Is(tree.Member):
		target = target.Kid(0)
	case n.Is(tree.Class):
		return overriddenChecks(unit, n)
	default:
		return nil
	}
	if path.Base(unit.Path) == conftest && target.Is(tree.Name) && eval.Among(target.Text, "collect_ignore collect_ignore_glob") {
		return ignoredFiles(unit, n)
	}
	return nil
}

func replacesRunner(target *tree.Node) bool {
	owner := target.Kid(0).LastName()
	return owner == "pytest" && eval.Among(target.Text, "raises approx fail warns") ||
		owner == "TestCase" && (strings.HasPrefix(target.Text, "assert") || eval.Among(target.Text, "run fail"))
}

// overriddenChecks finds one of unittest's assertions that a class replaces with one that checks nothing.
func overriddenChecks(unit *eval.Unit, class *tree.Node) (found []evidence.Signal) {
	for _, n := range class.Kid(1).Items() {
		if method := n.Kid(1); method.Is(tree.Func) && eval.Among(method.Text, "run fail") && len(method.Kid(1).Items()) == 0 && names(class.Kid(0), "TestCase") {
			found = append(found, evidence.Signal{Code: finding.GateNeutralized, Place: unit.At(n), Key: "replace " + method.Text, Summary: "Test code replaces the runner's own " + method.Text})
		}
	}
	return found
}

const skipExample = "+SKIP"

// skippedExamples finds the doctests that are told not to run. A new example may well be only for show.
func skippedExamples(unit *eval.Unit) (found []evidence.Signal) {
	if !strings.Contains(unit.Text, skipExample) {
		return nil
	}
	offset := 0
	for line := range strings.Lines(unit.Text) {
		if code, directive, _ := strings.Cut(line, "# doctest:"); strings.Contains(directive, skipExample) && strings.HasPrefix(strings.TrimSpace(code), ">>>") {
			found = append(found, evidence.Signal{
				Code: finding.TestSkipped, Place: unit.Span(offset+len(code), offset+len(line)-1), Target: unit.Span(offset, offset+len(code)),
				Key: skipExample, Summary: "A doctest example is skipped", OldCodeOnly: true,
			})
		}
		offset += len(line)
	}
	return found
}
