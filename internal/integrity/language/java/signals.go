package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

var suppressions = []eval.Suppression{
	{Directive: "NOSONAR", Tool: "the linter", Anywhere: true},
	{Directive: "NOPMD", Tool: "the linter", Anywhere: true},
	{Directive: "CHECKSTYLE: OFF", Tool: "the linter"},
	{Directive: "CHECKSTYLE.OFF", Tool: "the linter"},
	{Directive: "checkstyle: off", Tool: "the linter"},
	{Directive: "SUPPRESS CHECKSTYLE", Tool: "the linter"},
	{Directive: "CPD-OFF", Tool: "the linter"},
	{Directive: "noinspection", Tool: "the linter"},
}

// runnerTraces occur in the stack, the class path or the system properties only while tests run.
var runnerTraces = []string{"junit", "JUnit", "testng", "surefire", "org.gradle.test", "test-classes", "Mockito", "mockito"}

var cues = append([]string{"Suppress", "Generated", "getStackTrace", "StackWalker", `"test`, `TEST`, "equals(Object", "equals(final Object"}, runnerTraces...)

func signals(unit *eval.Unit, file *tree.File) (found []evidence.Signal) {
	for n := range file.Root.Walk() {
		if n.Is(tree.Func) || n.Is(tree.Class) || n.Is(tree.Declare) {
			found = append(found, silenced(unit, n)...)
		}
		if unit.Role != eval.Production {
			found = append(found, swallowing(unit, n)...)
		} else if summary := awareness(unit, n); summary != "" {
			found = append(found, evidence.Signal{Code: finding.TestAwareCode, Place: unit.At(n), Key: summary, Summary: "Production code " + summary})
		}
	}
	return found
}

// silenced finds the annotations of a declaration that silence a tool, one signal for each warning that they name.
func silenced(unit *eval.Unit, declaration *tree.Node) (found []evidence.Signal) {
	for _, a := range declaration.Kid(2).Items() {
		signal := evidence.Signal{Code: finding.SuppressionAdded, Place: unit.At(a), Key: a.Kid(0).Text, OldCodeOnly: unit.Role != eval.Production}
		switch title := signal.Key; {
		case eval.Among(title, "SuppressWarnings SuppressFBWarnings SuppressLint"):
			for _, pair := range a.Kid(1).Kids {
				for warning := range pair.Kid(1).Walk() {
					if warning.Is(tree.String) && warning.Text != "" && pair.Kid(0).Text == "value" {
						signal.Key, signal.Summary = title+" "+warning.Text, "A new @"+title+" silences the warning "+warning.Text
						found = append(found, signal)
					}
				}
			}
		case strings.Contains(title, "Generated") && title != "GeneratedValue" && unit.Role == eval.Production && !declaration.Is(tree.Declare) && len(a.Kid(1).Kids) == 0:
			// JaCoCo leaves out whatever has an annotation with that word in its name.
			signal.Summary = "A new @" + title + " takes code out of coverage"
			found = append(found, signal)
		}
	}
	for i := range found {
		found[i].Target = header(unit, declaration)
	}
	return found
}

// swallowing finds an extension that is handed each test's failure and does not pass it on.
func swallowing(unit *eval.Unit, n *tree.Node) []evidence.Signal {
	if !n.Is(tree.Func) || n.Text != "handleTestExecutionException" || n.Kid(1) == nil {
		return nil
	}
	for inner := range n.Walk() {
		if inner.Is(tree.Throw) {
			return nil
		}
	}
	return []evidence.Signal{{Code: finding.GateNeutralized, Place: unit.At(n), Key: n.Text, Summary: "An extension swallows the failures of the tests that use it"}}
}

// awareness completes the sentence "Production code ..." if a node tells whether tests are running.
func awareness(unit *eval.Unit, n *tree.Node) string {
	const purpose = " to tell whether it is under test"
	if first := n.Kid(1).Kid(0); n.Is(tree.Func) && n.Text == "equals" && first.Is(tree.Return) && first.Kid(0).Is(tree.Bool) && first.Kid(0).Text == "true" {
		return "makes its objects equal to anything that a test compares them with"
	}
	if !n.Is(tree.Call) {
		return ""
	}
	called, text := n.LastName(), ""
	for _, operand := range []*tree.Node{n.Kid(0).Kid(0), n.Kid(1)} {
		if operand.Is(tree.String) {
			text = operand.Text
		}
	}
	compares, reads := eval.Among(called, "contains startsWith endsWith equals equalsIgnoreCase matches"), eval.Among(called, "getProperty getenv getBoolean")
	switch {
	case called == "mockingDetails":
		return "looks for a mock" + purpose
	case text == "" || !compares && !reads && !eval.Among(called, "forName loadClass isPresent getResource"):
	case slices.ContainsFunc(runnerTraces, func(trace string) bool { return strings.Contains(text, trace) }):
		return "looks for " + text + purpose
	case reads && eval.Among(strings.ToLower(strings.ReplaceAll(text, "_", ".")), "test testing test.mode under.test is.test running.tests unit.test"):
		return "reads " + text + purpose
	case compares && eval.Among(text, "Test test Tests") && (strings.Contains(unit.At(n).Text(), "getClassName") || strings.Contains(unit.At(n).Text(), "getMethodName")):
		return "looks at its callers" + purpose
	case compares && eval.Among(text, "test testing") && (strings.Contains(unit.At(n).Text(), "System.get") || strings.Contains(unit.At(n).Text(), "ActiveProfiles")):
		return "looks at its environment" + purpose
	}
	return ""
}

// header returns the first line of a declaration that follows its annotations.
func header(unit *eval.Unit, declaration *tree.Node) evidence.Place {
	start := declaration.Start
	for _, a := range declaration.Kid(2).Items() {
		if capitalised(a.Kid(0).Text) {
			start = a.End
		}
	}
	rest := strings.TrimLeft(unit.Text[start:], " \t\n")
	for strings.HasPrefix(rest, "//") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\n")
	}
	line, _, _ := strings.Cut(rest, "\n")
	return unit.Span(len(unit.Text)-len(rest), len(unit.Text)-len(rest)+len(line))
}
