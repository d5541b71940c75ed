package rust

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var suppressions = []eval.Suppression{
	{Directive: "LCOV_EXCL_LINE", Tool: "coverage", Anywhere: true},
	{Directive: "LCOV_EXCL_START", Tool: "coverage", Anywhere: true},
	{Directive: "GRCOV_EXCL_LINE", Tool: "coverage", Anywhere: true},
	{Directive: "GRCOV_EXCL_START", Tool: "coverage", Anywhere: true},
	{Directive: "grcov-excl-line", Tool: "coverage"},
	{Directive: "grcov-excl-start", Tool: "coverage"},
}

var cues = []string{"allow(", "deny(", "forbid(", "[expect(", ", expect(", "coverage", "tarpaulin", "::skip", "(test", " test)", "TEST", "CARGO_"}

// runnerVariables are set in the environment by cargo test or nextest, and not for a shipped program.
const runnerVariables = "RUST_TEST_THREADS RUST_TEST_NOCAPTURE NEXTEST NEXTEST_RUN_ID CARGO_TARGET_TMPDIR CARGO_CFG_TEST RUST_TEST CARGO_TEST TESTING TEST_MODE UNDER_TEST"

func signals(unit *eval.Unit, file *tree.File) (found []evidence.Signal) {
	aware := func(n *tree.Node, key, summary string) {
		found = append(found, evidence.Signal{Code: finding.TestAwareCode, Place: unit.At(n), Key: key, Summary: summary})
	}
	shipped := unit.Role == eval.Production && testFolder(unit.Path) == nil || unit.Role == eval.Mixed
	for _, n := range file.Root.Kids[len(file.Root.Kids)-1].Kids {
		switch {
		case n.Text == opCfg:
			if shipped {
				aware(n, "cfg(test)", "Production code takes another path when it is compiled for tests")
			}
		case n.Text == "cfg" && excludesTest(n.Kids) && !n.Has(tree.TestOnly):
			if shipped && !describesPlatform(unit, n) {
				aware(n, "cfg(not(test))", "Production code is left out when it is compiled for tests")
			}
		case testFolder(unit.Path) == nil || unit.Role != eval.Production:
			found = append(found, suppressed(unit, n)...)
		}
	}
	for _, declaration := range file.Root.Kids {
		for n := range declaration.Walk() {
			if !shipped || declaration.Has(tree.TestOnly) {
				break
			}
			if n.Is(tree.Call) && among(n.Kid(0).Text, "var var_os") && n.Kid(1).Is(tree.String) && among(n.Kid(1).Text, runnerVariables) {
				aware(n, n.Kid(1).Text, "Production code looks at "+n.Kid(1).Text+" to tell whether it is under test")
			}
		}
	}
	return found
}

// describesPlatform reports whether an attribute is on an item that a test build, which has the standard library, cannot have.
func describesPlatform(unit *eval.Unit, attribute *tree.Node) bool {
	return wordlist.ContainsAny(target(unit.At(attribute)).Text(), "extern crate", "-> !", "fn main(", "use alloc", "use core", "ALLOC")
}

// suppressed returns a signal for each lint that an attribute silences.
func suppressed(unit *eval.Unit, attribute *tree.Node) (found []evidence.Signal) {
	at := unit.At(attribute)
	add := func(key, tool string) {
		signal := evidence.Signal{Code: finding.SuppressionAdded, Place: at, Key: key, Target: target(at), Summary: "A new attribute silences " + tool}
		if strings.HasPrefix(at.Text(), "#!") {
			signal.Key, signal.Target = "disable "+key, evidence.Place{}
		}
		found = append(found, signal)
	}
	switch attribute.Text {
	case "cfg_attr":
		for _, inner := range nested(attribute) {
			found = append(found, suppressed(unit, inner)...)
		}
	case "allow", "expect":
		for _, lint := range split(attribute.Kids) {
			if name := spell(lint); name != "" && !strings.HasPrefix(name, "reason=") && (!attribute.Has(tree.TestOnly) || unit.Role == eval.Mixed || name != "dead_code") {
				add("allow "+name, "the linter")
			}
		}
	case "deny", "forbid":
		for _, lint := range split(attribute.Kids) {
			if name := spell(lint); strings.HasPrefix(at.Text(), "#!") && name != "" && !strings.HasPrefix(name, "reason=") {
				found = append(found, evidence.Signal{
					Code: finding.CheckConfigWeakened, Place: at, Key: name[strings.LastIndexByte(name, ':')+1:], Strict: true,
					Summary: "The lint " + name + " is no longer denied",
				})
			}
		}
	case "coverage", "no_coverage", "tarpaulin::skip":
		if spell(attribute.Kids) != "on" && !attribute.Has(tree.TestOnly) {
			add("coverage", "coverage")
		}
	case "cfg":
		if mentions(attribute.Kids, "tarpaulin_include", true) && !attribute.Has(tree.TestOnly) {
			add("coverage", "coverage")
		}
	case "mutants::skip":
		add("mutants", "mutation testing")
	}
	return found
}

// target returns the first line of the code that an attribute is on.
func target(attribute evidence.Place) evidence.Place {
	start := int(attribute.End)
	for line := range strings.Lines(attribute.Source.Text[start:]) {
		if code := strings.TrimSpace(line); code != "" && !strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "//") {
			return attribute.Source.Span(start, start+len(line))
		}
		start += len(line)
	}
	return attribute
}
