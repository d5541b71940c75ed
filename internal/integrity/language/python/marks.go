package python

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// ownMarks come with pytest and its usual plugins, and select nothing.
const ownMarks = "parametrize usefixtures filterwarnings asyncio anyio trio django_db"

// marks reads the decorators that change whether or how a test runs.
func (c *collector) marks(decorators []*term) (all []evidence.Mark) {
	for _, decorator := range decorators {
		mark, ok := markOf(decorator)
		if custom, isMark := strings.CutPrefix(nameOf(decorator), "pytest.mark."); !ok && isMark && !eval.Among(custom, ownMarks) {
			mark.Kind, mark.Grouped, ok = evidence.Exclude, true, c.options().deselects(custom)
			if ok && ci.Runs(c.m, setting.Python, func(run ci.Command) bool { return selects(run, custom) }) {
				mark.Surely = evidence.Boolean(false)
			}
		}
		if ok && mark.Kind == evidence.Timeout {
			if mark.Default = c.options().milliseconds(); mark.Default == 0 {
				mark.Default = math.Inf(1)
			}
		}
		if ok {
			all = append(all, mark)
		}
	}
	return all
}

// selects reports whether a command has an expression of marks, which overrides that of the config, and may keep the tests that have one.
func selects(run ci.Command, mark string) bool {
	flag := slices.Index(run.Words, "-m")
	if flag < 0 {
		return false
	}
	expression := run.Words[flag+1:]
	if at := slices.Index(expression, mark); at >= 0 {
		return !slices.Contains(expression[:at], "not")
	}
	return len(expression) == 0 || expression[0] == "not" || expression[0][0] == '-' || run.MayHave(mark)
}

// skipUnder labels a skip that a module gives itself only under a condition.
const skipUnder = "skip under"

func markOf(decorator *term) (mark evidence.Mark, ok bool) {
	if decorator.IsOp(skipUnder) {
		return evidence.Mark{Place: decorator.At, Condition: decorator.Args[0]}, true
	}
	args := arguments(decorator)
	mark.Place = decorator.At
	condition := argument(args, 0, "condition")
	if condition.Is(evidence.String) {
		condition = parsedCondition(condition)
	}
	switch strings.TrimPrefix(nameOf(decorator), "case.") {
	case "pytest.mark.skip", "skip":
	case "pytest.mark.skipif", "skipIf":
		mark.Condition = condition
	case "skipUnless":
		mark.Condition = evidence.Not(orNone(condition))
	case "pytest.mark.xfail":
		mark.Kind, mark.Condition = evidence.ExpectFail, condition
	case "expectedFailure":
		mark.Kind = evidence.ExpectFail
	case "pytest.mark.timeout", "timeout_decorator.timeout":
		mark.Kind, mark.Amount = evidence.Timeout, 1000*amount(0, args.At(0), args.Keyword("timeout"), args.Keyword("seconds"))
		if mark.Amount == 0 {
			mark.Amount = math.Inf(1)
		}
	case "pytest.mark.flaky":
		mark.Kind, mark.Amount = evidence.Retries, amount(1, args.At(0), args.Keyword("reruns"), args.Keyword("retries"))
		if runs := args.Keyword("max_runs"); runs != nil {
			mark.Amount = amount(2, runs) - 1
		}
	case "flaky.flaky":
		mark.Kind, mark.Amount = evidence.Retries, amount(2, argument(args, 0, "max_runs"))-1
	case "tenacity.retry", "retry.retry", "retrying.retry", "backoff.on_exception":
		mark.Kind, mark.Amount = evidence.Retries, amount(2, args.Keyword("tries"), args.Keyword("max_tries"), arguments(args.Keyword("stop")).At(0))-1
	default:
		return mark, false
	}
	return mark, true
}

// parsedCondition reads a condition that is written as a string, as pytest allows.
func parsedCondition(text *term) *term {
	if text.Text == "True" || text.Text == "False" {
		return evidence.Boolean(text.Text == "True")
	}
	return op("condition " + evidence.Squeeze(text.Text))
}

// amount returns the first of the candidates that is a number.
func amount(otherwise float64, candidates ...*term) float64 {
	for _, candidate := range candidates {
		if value, ok := candidate.Float(); ok {
			return value
		}
	}
	return otherwise
}

// control reads a call by which a test skips itself, fails or ends the run, and those that build marks and rows.
func control(m *eval.Machine, c *eval.Call, function string) *term {
	first := c.Args.At(0)
	switch {
	case function == "pytest.skip", c.Name == "skipTest":
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place})
	case function == "pytest.xfail":
		m.Mark(evidence.Mark{Kind: evidence.ExpectFail, Place: c.Place})
	case function == "pytest.importorskip" && first.Is(evidence.String):
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place, Condition: unusable(m.Import(first.Text), argument(c.Args, 1, "minversion"))})
		return m.Import(first.Text)
	case function == "hypothesis.assume" && first != nil:
		m.Branch(first, c.Place, nil, func() { m.Leave("comes after an assumption that fails", c.Place) })
	case eval.Among(function, "asyncio.wait_for asyncio.timeout anyio.fail_after trio.fail_after"):
		m.Mark(evidence.Mark{Kind: evidence.Wait, Place: c.Place, Amount: 1000 * amount(math.Inf(1), c.Args.Keyword("timeout"), c.Args.At(-1))})
		m.Opaque(c)
		return first
	case function == missing:
		return isMissing(first)
	case function == "importlib.util.find_spec" && first.Is(evidence.String):
		return m.Import(first.Text)
	case function == "importlib.metadata.version" && first.Is(evidence.String):
		m.Opaque(c)
		return op(installed, m.Import(first.Text))
	case function == "pytest.fail", c.Name == "fail" && onTestCase(c):
		m.Fail(c.Place)
	case exitsWell(function, c.Args) && !underMain(m):
		m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: c.Place, Key: "exit 0", Summary: "Test code exits with status 0, whatever has failed"})
	case eval.Among(c.Name, "add_marker applymarker") && first != nil && c.Chain[0].Name == "request":
		markNow(m, first, c.Place)
	case eval.Definition(c.Args.At(-1)) != nil && len(c.Args) == 1 && markNow(m, c.Term.Args[0], c.Place):
		return first
	case function == "pytest.mark.skip", function == "pytest.mark.skipif" && first.IsTrue():
		return certainSkip(m, c).Placed(c.Place)
	case eval.Among(function, "pytest.param pytest.fixture skip skipIf skipUnless"), strings.HasPrefix(function, "pytest.mark."):
		return c.Term.Placed(c.Place)
	case function == "print", strings.HasPrefix(function, "logging.") && eval.Among(c.Name, "debug info warning error exception"):
	default:
		return nil
	}
	return evidence.Void()
}

// certainSkip returns a mark with no condition of its own. One that a module assigns to a name has that of the code around it.
func certainSkip(m *eval.Machine, c *eval.Call) *term {
	lead := strings.Fields(c.Place.Source.Text[c.Place.WholeLines().Start:c.Place.Start])
	if condition, _ := m.Reached(); condition != nil && !m.Running() && len(lead) > 1 && lead[1] == "=" {
		return op(skipUnder, condition)
	}
	return c.Term
}

// markNow applies a mark to the test that runs.
func markNow(m *eval.Machine, decorator *term, at evidence.Place) bool {
	mark, ok := markOf(decorator.Placed(at))
	if ok && m.Running() {
		m.Mark(mark)
	}
	return ok
}

func exitsWell(function string, args eval.Args) bool {
	if function == "pytest.exit" {
		return argument(args, 1, "returncode").Same(evidence.Num(0))
	}
	return function == "os._exit" && args.At(0).Same(evidence.Num(0))
}

// underMain reports whether the current statement is under a condition that mentions fork or __main__.
func underMain(m *eval.Machine) bool {
	condition, _ := m.Reached()
	return condition != nil && (strings.Contains(condition.String(), "__main__") || strings.Contains(condition.String(), "fork"))
}

// isMissing is the condition that a module cannot be imported.
func isMissing(module *term) *term { return op("is", module, evidence.Nil()) }

// installed labels the version of a module. It is empty if the module is missing.
const installed = "installed version"

// unusable is the condition that a module is missing, or older than a version if one is given.
func unusable(module, oldest *term) *term {
	if oldest == nil || oldest.Is(evidence.Null) {
		return isMissing(module)
	}
	return evidence.Operation("||", isMissing(module), op("older", module, oldest))
}
