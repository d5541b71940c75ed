package golang

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

const (
	beforeMethods = "SetupSuite SetUpSuite SetupTest SetUpTest BeforeTest"
	afterMethods  = "AfterTest TearDownTest TearDownSuite"
	// suiteMethod is the note that holds the name of the method that a suite's runner is to run, until it has.
	suiteMethod = "suite method"
)

// runsSuite reports whether a function hands a testify suite to its runner.
// It is no test in its own right: it is the start of each test of that suite.
func runsSuite(function *tree.Node) bool {
	return slices.ContainsFunc(function.Kid(1).Items(), func(n *tree.Node) bool {
		callee := n.Kid(0)
		return n.Is(tree.Call) && callee.Is(tree.Member) && callee.Text == "Run" && callee.Kid(0).Text == "suite" && len(n.Kids) == 3 && !n.Kid(1).Is(tree.String)
	})
}

// collectSuite declares a test for each method whose name starts with Test.
func collectSuite(m *eval.Machine, name string, class, root *tree.Node) {
	var methods []*tree.Node
	for _, member := range class.Kid(1).Kids {
		if method := member.Kid(1); method.Is(tree.Func) && strings.HasPrefix(method.Text, "Test") && method.Text != "Test" && len(method.Kid(0).Kids) <= 2 {
			methods = append(methods, member)
		}
	}
	if len(methods) == 0 {
		return
	}
	runner, used := findRunner(m, name, root)
	var marks []evidence.Mark
	if !used {
		marks = []evidence.Mark{{Kind: evidence.Exclude, Place: m.At(methods[0].Kid(0))}}
	}
	m.Suite(name, marks, func() {
		for _, member := range methods {
			m.Test(member.Kid(0).Text, m.At(member), nil, func() {
				method := member.Kid(0).Text
				m.Note(suiteMethod, evidence.ListOf(evidence.Str(name), evidence.Str(method)))
				if runner != nil {
					runTest(m, runner)
				}
				if m.Noted(suiteMethod) != nil {
					runMethod(m, m.Fake(m.Lookup(name), eval.MapOf(nil)), method)
				}
			})
		}
	})
}

// findRunner returns the test function that runs a suite, if one names it, and whether anything at all uses the suite.
func findRunner(m *eval.Machine, suite string, root *tree.Node) (runner *term, used bool) {
	search := func(file string, root *tree.Node) {
		for _, n := range root.Kids {
			if n.Kid(0).Text == suite || !mentions(n.Kid(1), suite) {
				continue
			}
			function := n.Kid(1)
			runs := function.Is(tree.Func) && runsSuite(function)
			used = used || !runs || namedAs(function.Text, "Test")
			if runs && runner == nil && namedAs(function.Text, "Test") {
				runner = m.Exported(file, function.Text)
			}
		}
	}
	if search(m.File().Path, root); runner != nil {
		return runner, true
	}
	for _, unit := range testNeighbours(m, suite) {
		if file, err := unit.Tree(); err == nil {
			search(unit.Path, file.Root)
		}
	}
	return runner, used || m.File().Role == eval.Support
}

func mentions(code *tree.Node, name string) bool {
	for n := range code.Walk() {
		if n.Is(tree.Name) && n.Text == name {
			return true
		}
	}
	return false
}

func runMethod(m *eval.Machine, suite *term, method string) {
	m.Note(suiteMethod, nil)
	for _, names := range []string{beforeMethods, method, afterMethods} {
		for name := range strings.FieldsSeq(names) {
			if function := m.Select(suite, name); eval.Definition(function) != nil {
				m.Invoke(function, m.Context())
			}
		}
	}
}

// suiteCall reads suite.Run, and the methods that a suite inherits.
func suiteCall(m *eval.Machine, c *eval.Call) *term {
	switch {
	case qualified(c.Term.Args[0]) == "suite.Run":
		wanted, suite := m.Noted(suiteMethod), c.Args.Get(1)
		if _, live := m.Reached(); live && wanted != nil && isObject(suite) && eval.Definition(suite.Arg(0)).Text == wanted.Args[0].Text {
			runMethod(m, suite, wanted.Args[1].Text)
		}
		return evidence.Void()
	case !embeds(c.Receiver, "testify/suite"):
		return nil
	case c.Name == "T":
		return m.Context()
	case c.Name == "Run":
		return subtest(m, c)
	case among(c.Name, "Require Assert"):
		return c.Receiver
	}
	return nil
}

func isObject(t *term) bool { return t.Is(evidence.Code) && t.Text == "object" }

// embeds reports whether an object that the tests define embeds a type of a library whose path ends as given.
func embeds(object *term, ending string) bool {
	return isObject(object) && slices.ContainsFunc(object.Args, func(base *term) bool {
		return base.Is(evidence.Symbol) && (strings.HasSuffix(base.Origin, ending) || ending == "testify/suite" && strings.HasSuffix(base.Text, "Suite"))
	})
}
