package javascript

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// control reads a call by which a running test, or a suite, skips itself, fails or changes its limits.
func control(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	root, first := chain[0], c.Args.At(0)
	context := root.Name == "this" && (len(chain) == 2 || len(chain) == 3 && eval.Among(chain[1].Name, "test currentTest"))
	runner := eval.Among(root.Name, "test it") && len(chain) > 1
	kind, marks := modifier(c.Name)
	if m.InCallback() && m.Noted(takesDone).IsTrue() && m.Context().Same(c.Args.At(-1)) { // server.close(done)
		finished(m)
	}
	switch {
	case root.Term.IsOp("declared") && marks && kind >= evidence.Timeout:
		m.MarkDeclared(limit(kind, first, mochaTimeout, c.Place))
		return root.Term
	case context && marks && kind >= evidence.Timeout && first != nil:
		m.Mark(limit(kind, first, mochaTimeout, c.Place))
	case context && c.Name == "fail", framework(chain, "fail") && len(chain) == 1:
		m.Fail(c.Place)
	case (context || runner) && marks && kind <= evidence.ExpectFail, framework(chain, "pending") && len(chain) == 1:
		m.Mark(evidence.Mark{Kind: kind, Place: c.Place, Condition: skipCondition(m, first)})
	case (context || runner) && c.Name == "setTimeout":
		m.Mark(limit(evidence.Timeout, first, playwrightTimeout, c.Place))
	case eval.Among(c.Name, "setDefaultTimeout setDefaultNavigationTimeout"):
		m.Mark(limit(evidence.Wait, first, playwrightTimeout, c.Place))
	case runner && c.Name == "slow":
		m.Mark(limit(evidence.Timeout, evidence.Num(3*playwrightTimeout), playwrightTimeout, c.Place))
	case runner && c.Name == "configure":
		markAll(m, optionMarks(first, playwrightTimeout, c.Place))
	case context && c.Name == "plan":
		m.Counted()
	case root.Name == "this" && len(chain) == 1:
		done(m, c)
	case framework(chain, "jest vi"):
		return runnerSetting(m, c)
	case root.Name == "process" && c.Name == "exit" && (first == nil || first.Same(evidence.Num(0))):
		exit(m, c)
	case root.Name == "console" && len(chain) <= 2: // a longer chain programs or reads a spy
	default:
		return nil
	}
	return evidence.Void()
}

// exit reads an exit with status 0. Where each file has a process of its own, one that stands at its top under a condition only skips that file.
func exit(m *eval.Machine, c *eval.Call) {
	condition, _ := m.Reached()
	atTop := !m.Running() && !m.InCallback() && m.File().Role == eval.Tests && c.Place.Path() == m.File().Path
	if condition != nil && atTop && (namesModule(m, "tap") || namesModule(m, "node:test")) {
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place})
		return
	}
	// A new script that declares no test, and that also exits with a failure, reports its own result.
	file := m.File()
	if condition != nil && c.Place.Path() == file.Path && m.Side().FormerText(file.Path) == "" && strings.Contains(file.Text, "process.exit(1)") &&
		!wordlist.ContainsAny(file.Text, " it(", "\nit(", "test(", "describe(", "after", "process.on(") {
		return
	}
	m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: c.Place, Key: "exit 0", Summary: "Test code exits with status 0, whatever has failed"})
}

// namesModule reports whether the file of tests imports a module, going by its text.
func namesModule(m *eval.Machine, name string) bool {
	return wordlist.ContainsAny(m.File().Text, "require('"+name+"')", `require("`+name+`")`, "from '"+name+"'", `from "`+name+`"`)
}

func markAll(m *eval.Machine, marks []evidence.Mark) {
	for _, mark := range marks {
		m.Mark(mark)
	}
}

// skipCondition reads the first argument of a skip, which is a reason, a condition or a function that gives one.
func skipCondition(m *eval.Machine, first *term) *term {
	switch {
	case isFunction(first):
		return m.Invoke(first, m.Context())
	case first.Is(evidence.String), first.IsOp("+"), first.IsOp("text"):
		return nil
	}
	return first
}

// done reads a call of the callback that ends a test.
func done(m *eval.Machine, c *eval.Call) {
	finished(m)
	m.EndsByCallback()
	condition, _ := m.Reached()
	switch err := c.Args.At(0); {
	case err.IsOp("argument0") && condition == nil: // it hands on what a callback is given, which may be no error
		m.Assert(c.Place, evidence.Holds(evidence.Not(err)))
	case err != nil && !err.Is(evidence.Null):
		m.Fail(c.Place)
	case !m.InCallback():
		endsAtOnce(m)
	}
}

func runnerSetting(m *eval.Machine, c *eval.Call) *term {
	first := c.Args.At(0)
	switch {
	case c.Name == "setTimeout":
		m.Mark(limit(evidence.Timeout, first, usualTimeout, c.Place))
	case c.Name == "retryTimes":
		m.Mark(limit(evidence.Retries, first, 0, c.Place))
	case c.Name == "setConfig" && first.Field("testTimeout") != nil:
		m.Mark(limit(evidence.Timeout, first.Field("testTimeout"), usualTimeout, c.Place))
	default:
		return nil
	}
	return evidence.Void()
}

// assigned reads the one limit that is set by assignment.
func assigned(m *eval.Machine, owner *term, name string, value *term, at evidence.Place) {
	if owner.Text == "jasmine" && name == "DEFAULT_TIMEOUT_INTERVAL" && value.Is(evidence.Number) {
		m.Mark(limit(evidence.Timeout, value, usualTimeout, at))
	}
}
