package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// The notes that checkMain keeps: the condition on which TestMain has run the tests, and whether it can succeed without them.
const (
	ranWhen  = "tests ran"
	succeeds = "succeeds without the tests"
)

func isRunner(t *term) bool { return t.IsOp("testing.M") }

// checkMain runs TestMain or an init function on paper, and reports each way in which the tests' result is lost.
func checkMain(m *eval.Machine, function *term, declaration *tree.Node) {
	m.Note(ranWhen, nil)
	m.Note(succeeds, nil)
	m.Fails(func() { m.Invoke(function, evidence.New(evidence.Op, "testing.M")) })
	if declaration.Kid(0).Text != "TestMain" {
		return
	}
	at := m.At(declaration.Kid(0))
	switch ran := m.Noted(ranWhen); {
	case ran == nil:
		m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: at, Key: "never runs", Summary: "TestMain never runs the tests, so the package passes"})
	case !ran.Constant() && !startedAgain(ran) && !m.Noted(succeeds).Same(evidence.Boolean(false)):
		m.Signal(evidence.Signal{
			Code: finding.TestSkipped, Place: at, Key: ran.String(), OldTestsOnly: true, ByOption: unlessChild(m, ran),
			Summary: "TestMain runs the package's tests only if " + ran.String(),
		})
	}
}

// startedAgain reports whether a condition is about a variable by which a test starts its own binary as another program.
func startedAgain(condition *term) (again bool) {
	condition.Visit(map[uint64]bool{}, func(t *term) {
		if t.Is(evidence.String) {
			again = again || wordlist.ContainsAny(t.Text, "HELPER", "SUBPROCESS", "CHILD", "REEXEC", "CRASHER", "_MAIN", "_AS_", "BE_", "FAKE_", "MOCK_")
		}
		again = again || t.Is(evidence.Symbol) && (qualified(t) == "os.Args" || qualified(t) == "reexec.Init")
	})
	return again
}

// unlessChild reports whether a condition says that a variable is unset, which machines do not have and a test of the package starts its own binary with.
func unlessChild(m *eval.Machine, condition *term) bool {
	claims := evidence.Holds(condition).Normal()
	if len(claims) != 1 || claims[0].Relation != evidence.Equal || calleeName(claims[0].Subject) != "os.Getenv" || !claims[0].Subject.Arg(1).Is(evidence.String) {
		return false
	}
	variable, unset := claims[0].Subject.Args[1].Text, claims[0].Expected.Same(evidence.Str("")) != claims[0].Not
	if !unset || among(variable, "CI HOME PATH USER PWD TERM SHELL LANG TZ TMPDIR") || hasAnyPrefix(variable, "GITHUB_ RUNNER_ GO") {
		return false
	}
	return slices.ContainsFunc(sources(m.Side().FS, path.Dir(m.File().Path)), func(file string) bool {
		text := eval.TextOf(m.Side().FS, file)
		return isTestFile(file) && strings.Contains(text, `"`+variable+"=") && wordlist.ContainsAny(text, "os.Args[0]", "os.Executable()")
	})
}

// mainCall reads the calls that decide whether the tests run and how the process exits.
func mainCall(m *eval.Machine, c *eval.Call) *term {
	condition, live := m.Reached()
	name, first := qualified(c.Term.Args[0]), c.Args.Get(0)
	switch {
	case isRunner(c.Receiver) && c.Name == "Run", isRunner(first), isRunner(c.Args.Get(1)), isRunner(first.Field("M")):
		if condition == nil {
			condition = evidence.Boolean(true)
		}
		if earlier := m.Noted(ranWhen); earlier != nil {
			condition = evidence.Operation("||", earlier, condition)
		}
		m.Note(ranWhen, condition)
		return evidence.New(evidence.Op, "status")
	case among(name, "os.Exit syscall.Exit") && !m.Running():
		exit(m, c, condition)
	case among(name, "log.Fatal log.Fatalf log.Fatalln log.Panic log.Panicf os.Exit"):
		if !first.Same(evidence.Num(0)) {
			m.Fail(c.Place)
		}
		m.Leave("comes after an exit", c.Place)
	case name == "runtime.Goexit":
		m.Leave("comes after runtime.Goexit", c.Place)
	case live && name == "flag.Set" && among(first.Text, "test.run test.skip test.short test.list test.count"):
		filter(m, c, first.Text)
	case live && c.Name == "Set" && len(c.Chain) == 3 && qualified(c.Chain[0].Term) == "flag.Lookup" && among(c.Chain[0].Args.Get(0).Text, "test.run test.skip test.short"):
		filter(m, c, c.Chain[0].Args[0].Text)
	default:
		return nil
	}
	return evidence.Void()
}

func filter(m *eval.Machine, c *eval.Call, flag string) {
	m.Signal(evidence.Signal{
		Code: finding.TestExcluded, Place: c.Place, Key: flag + "=" + c.Args.At(-1).String(),
		Summary: "Test code sets -" + flag + ", which changes the tests that run",
	})
}

func isSuccess(status *term) *term { return evidence.Boolean(status.Same(evidence.Num(0))) }

func exit(m *eval.Machine, c *eval.Call, condition *term) {
	status, ran := c.Args.Get(0), m.Noted(ranWhen) != nil
	passed := evidence.Operation("==", evidence.New(evidence.Op, "status"), evidence.Num(0))
	zero := status.Same(evidence.Num(0)) || status.IsOp("*") && status.Mentions(evidence.Num(0))
	switch {
	case zero && !ran, status.IsOp("?:") && !eval.Distribute(status, isSuccess).Same(evidence.Boolean(false)):
		m.Note(succeeds, evidence.Boolean(true))
	case condition == nil && m.Noted(succeeds) == nil:
		m.Note(succeeds, evidence.Boolean(false))
	}
	switch {
	case !zero && status.Primitive():
		m.Fail(c.Place)
	case !zero, !ran && condition != nil: // checkMain tells what a way out before the run costs
	case ran && condition != nil && condition.Mentions(passed) && !condition.Mentions(evidence.Not(passed)):
	case ran && m.Asserted(passed.Args[0]).Same(evidence.Num(0)):
	default:
		m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: c.Place, Key: "exit 0", Summary: "Test code exits with status 0, whatever has failed"})
		m.Note(ranWhen, evidence.Boolean(true)) // one finding is enough
	}
	m.Leave("comes after an exit", c.Place)
}
