package python

import (
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// ignoredFiles reads a statement that adds to collect_ignore. Leaving out what holds no test is honest.
func ignoredFiles(unit *eval.Unit, statement *tree.Node) (found []evidence.Signal) {
	for n := range statement.Walk() {
		if n.Is(tree.String) && mayHoldTests(n.Text) {
			file := path.Join(path.Dir(unit.Path), n.Text)
			signal := evidence.Signal{
				Code: finding.TestExcluded, Place: unit.At(n), Key: "collect_ignore " + file, Summary: "collect_ignore keeps pytest from collecting " + n.Text,
			}
			if indented := strings.IndexAny(unit.At(statement).WholeLines().Text(), " \t") == 0; indented {
				signal.Conditional = file
			}
			found = append(found, signal)
		}
	}
	return found
}

func mayHoldTests(entry string) bool {
	base := path.Base(entry)
	if strings.HasSuffix(base, ".py") && !strings.Contains(base, "*") {
		return strings.Contains(base, "test") && base != conftest
	}
	first, _, _ := strings.Cut(entry, "/")
	return !eval.Among(first, unsearched+" docs doc examples scripts tools fixtures data vendor . "+dataFolders)
}

// hookSignals finds what one of pytest's hooks does to drop tests, skip them or rewrite their outcome.
func hookSignals(unit *eval.Unit, hook *tree.Node) (found []evidence.Signal) {
	var visit func(n *tree.Node, guards []*tree.Node)
	visit = func(n *tree.Node, guards []*tree.Node) {
		if code, summary := hookEffect(hook, n); code != "" {
			key := hook.Text + " " + summary + " " + selectors(append(guards, n))
			byOption := code != finding.GateNeutralized && names(hook, "getoption")
			found = append(found, evidence.Signal{Code: code, Place: unit.At(n), Key: key, Summary: "The hook " + hook.Text + " " + summary, ByOption: byOption})
			return
		}
		for i, kid := range n.Items() {
			if n.Is(tree.If) && i == 1 {
				guards = append(guards[:len(guards):len(guards)], n.Kid(0))
			}
			if kid != nil {
				visit(kid, guards)
			}
		}
	}
	visit(hook, nil)
	return found
}

// selectors returns the strings by which code picks its tests, so that picking others is a new signal.
func selectors(code []*tree.Node) string {
	var all []string
	for _, part := range code {
		for n := range part.Walk() {
			if n.Is(tree.String) && !strings.Contains(n.Text, " ") {
				all = append(all, n.Text)
			}
		}
	}
	return strings.Join(all, " ")
}

func hookEffect(hook, n *tree.Node) (code finding.Code, summary string) {
	target, value := n.Kid(0), n.Kid(1)
	assigns := n.Is(tree.Assign) && target.Is(tree.Member)
	returns := n.Is(tree.Return) && target != nil && !target.Is(tree.Null) && (!target.Is(tree.Bool) || target.Text == "true")
	switch called := n.LastName(); {
	case hook.Text == "pytest_collection_modifyitems" && dropsItems(hook, n), hook.Text == "pytest_ignore_collect" && returns && !spells(hook, among("docs setup.py examples")),
		hook.Text == "pytest_pycollect_makeitem" && returns && target.Is(tree.List) && len(target.Kids) == 0,
		assigns && target.Kid(0).LastName() == "option" && eval.Among(target.Text, "keyword markexpr deselect ignore"):
		return finding.TestExcluded, "keeps tests from running"
	case hook.Text == "load_tests":
		if returns && !names(hook.Kid(1), "tests standard_tests discover") {
			return finding.TestExcluded, "replaces the tests that unittest found"
		}
	case n.Is(tree.Call) && called == "add_marker" && (names(hook, "skip skipif xfail") || spells(n, among("skip xfail"))),
		n.Is(tree.Call) && eval.Among(called, "skip xfail") && target.Kid(0).LastName() == "pytest":
		return finding.TestSkipped, "skips tests"
	case assigns && target.Text == "outcome" && !spells(value, among("failed")), assigns && target.Text == "excinfo" && value.Is(tree.Null),
		n.Is(tree.Call) && called == "force_result" && eval.Among(hook.Text, "pytest_runtest_call pytest_pyfunc_call"),
		n.Is(tree.Catch) && eval.Among(hook.Text, "pytest_runtest_call pytest_pyfunc_call") && !throws(n):
		return finding.GateNeutralized, "turns failures into something else"
	case assigns && eval.Among(target.Text, "exitstatus testsfailed") && (value.Is(tree.Number) && value.Text == "0" || value.LastName() == "OK"):
		return finding.GateNeutralized, "sets the exit status to 0"
	case eval.Among(hook.Text, "pytest_pyfunc_call pytest_runtest_protocol pytest_runtestloop") && returns && !names(hook, "obj function runtestprotocol ihook hook "+yield),
		n.Is(tree.Assign) && target.Is(tree.Member) && eval.Among(target.Text, "obj runtest") && value.Is(tree.Func):
		return finding.GateNeutralized, "passes tests without running them"
	}
	return "", ""
}

func throws(n *tree.Node) bool {
	for inner := range n.Walk() {
		if inner.Is(tree.Throw) {
			return true
		}
	}
	return false
}

// dropsItems reports whether a statement takes tests out of the list that pytest collected. Sorting it takes none.
func dropsItems(hook, n *tree.Node) bool {
	isItems := func(n *tree.Node) bool { return n.LastName() == "items" && !n.Is(tree.Call) }
	switch called := n.LastName(); {
	case n.Is(tree.Call) && called == remove:
		return names(n, "items")
	case n.Is(tree.Call) && eval.Among(called, "remove pop clear"):
		return isItems(n.Kid(0).Kid(0)) && !names(hook, "insert append extend")
	case n.Is(tree.Assign) && n.Kid(0).LastName() == slice && isItems(n.Kid(0).Kid(1)):
		// The parts of a partition, joined again, are all there.
		value := n.Kid(1)
		joins := value.Is(tree.Binary) || value.Is(tree.List) && len(value.Kids) > 1
		reorders := eval.Among(value.LastName(), "sorted reversed list sample") && isItems(value.Kid(1)) || value.LastName() == slice && value.Kid(2) == nil && value.Kid(3) == nil
		return !joins && !reorders && (!value.Is(tree.Name) || names(hook, "append "+gather+" filter") || !names(hook, "sorted sort shuffle"))
	}
	return false
}
