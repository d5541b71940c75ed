package javascript

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const (
	timers = "setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame"
	// pollers run their callback until it passes, and return a promise.
	pollers = "waitFor waitUntil waitForElement waitForElementToBeRemoved"
	// waitTimeout is that of Testing Library and of vi.waitFor, in milliseconds.
	waitTimeout = 1000
)

// asynchronous reads promises and timers, which decide whether the test is still there when an assertion runs.
func asynchronous(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	first := c.Args.At(0)
	promise := chain[0].Name == "Promise" && len(chain) <= 2
	switch {
	case promise && len(chain) == 1 && isFunction(first):
		m.Callback(first, evidence.New(evidence.Op, "resolve"), evidence.New(evidence.Op, "reject"))
		m.Wait()
	case chain[0].Term.IsOp("reject") && len(chain) == 1:
		m.Fail(c.Place)
	case promise && c.Name == "allSettled":
		if !kept(c) {
			m.Kill(c.Since, evidence.Cause{Why: "is inside Promise.allSettled, which swallows its failure", Place: c.Place})
		}
	case promise && c.Name == "all" && first != nil:
		return first
	case c.Name == "then" && isFunction(first) && c.Receiver != nil:
		return then(m, c)
	case c.Name == "catch" && first != nil && c.Receiver != nil:
		if result := rejected(m, c, first); result.Mentions(eval.Thrown(c.Receiver)) { // as in "catch(error => error)"
			return result
		}
	case c.Name == "finally" && c.Receiver != nil:
		m.Callback(first)
		return c.Receiver
	case (framework(chain, timers) && len(chain) == 1 || chain[0].Name == "process" && c.Name == "nextTick") && isFunction(first):
		since := m.Count()
		m.Callback(first)
		m.Postpone(since, evidence.Cause{Why: "is in a timer that the test does not wait for", Place: c.Place})
	case eval.Among(c.Name, pollers), c.Name == "step" && isFunction(c.Args.At(1)):
		poll(m, c)
	case chain[0].Term.IsOp("resolve") && len(chain) == 1:
		finished(m)
	case listens(c), answersLater(m, c, chain):
		listen(m, c)
	case advancesTime(c.Name):
		m.Wait()
		return nil
	default:
		return nil
	}
	return c.Term
}

// poll runs a function until it passes. A look-up that it returns must then have found something.
func poll(m *eval.Machine, c *eval.Call) {
	waitLimit(m, c)
	rest := *c
	if first := c.Args.At(0); isFunction(first) && eval.Among(c.Name, "waitFor waitForElement") {
		if result := m.Callback(first); isFound(result) {
			m.Assert(c.Place, evidence.Holds(result))
		}
		rest.Args = c.Args[1:]
	}
	m.Opaque(&rest)
	m.Float(c.Since)
}

// kept reports whether the statement that holds a call keeps its result.
func kept(c *eval.Call) bool {
	line := c.Place.WholeLines()
	return strings.ContainsAny(line.Source.Text[line.Start:c.Place.Start], "=(")
}

func waitLimit(m *eval.Machine, c *eval.Call) {
	if timeout := c.Args.At(-1).Field("timeout"); timeout != nil {
		m.Mark(limit(evidence.Wait, timeout, waitTimeout, c.Place))
	}
}

func advancesTime(name string) bool {
	return eval.Among(name, "tick flush flushMicrotasks runAll runToLast") ||
		strings.HasPrefix(name, "advanceTimers") || strings.HasPrefix(name, "run") && strings.Contains(name, "Timers")
}

func then(m *eval.Machine, c *eval.Call) *term {
	if handler := c.Args.At(1); handler != nil {
		rejected(m, c, handler)
	}
	since := m.Count()
	result := m.Callback(c.Args[0], c.Receiver)
	m.FloatUntilWait(since)
	if result.Has(evidence.Symbolic) {
		return result
	}
	return evidence.New(evidence.Op, "then", c.Receiver, result)
}

// rejected runs the handler of a rejection. Unless it fails in turn, it swallows the assertions before it.
func rejected(m *eval.Machine, c *eval.Call, handler *term) (result *term) {
	since := m.Count()
	passesOn := !isFunction(handler) && eval.Chain(handler)[0].Name != "console"
	if isFunction(handler) {
		m.Branch(evidence.Operation("throws", c.Receiver), c.Place, func() {
			passesOn = m.Fails(func() { result = m.Invoke(handler, eval.Thrown(c.Receiver)) })
		}, nil)
	}
	if !passesOn {
		cause := evidence.Cause{Why: "has a catch that swallows its failure", Place: c.Place}
		m.KillBetween(c.Since, since, cause)
		if m.Count() == since && result.IsVoid() {
			m.Swallowed(c.Place.WholeLines(), c.Receiver, cause)
		}
	}
	m.FloatUntilWait(since)
	return result
}

// finishes counts the calls that tell the runner, or a promise, that the test may go on.
const finishes = "finishes"

// takesDone is true while a test may still call such a callback; lastListener counts the assertions before the latest listener that does not.
const takesDone, lastListener = "takes done", "last listener"

// endsAtOnce reads a call of that callback by the test itself, which waits for no listener.
func endsAtOnce(m *eval.Machine) {
	if since, listens := m.Noted(lastListener).Float(); listens {
		m.Hedge(int(since), evidence.Guard{Condition: evidence.New(evidence.Op, evidence.Called), Place: m.Noted(lastListener).At})
	}
	m.Note(takesDone, evidence.Boolean(false))
	m.Expire()
}

func finished(m *eval.Machine) {
	count, _ := m.Noted(finishes).Float()
	m.Note(finishes, evidence.Num(count+1))
}

// listens reports whether a call hands over a function that may never be called: a listener, or a callback in Node's style.
func listens(c *eval.Call) bool {
	callback := c.Args.At(-1)
	if params := eval.Params(callback); len(params) > 0 && eval.Among(params[0].Text, "err error _err") {
		return true
	}
	rest, on := strings.CutPrefix(c.Name, "on")
	return (slices.ContainsFunc(c.Args, isFunction) || callback.Field("next") != nil) && c.Receiver != nil &&
		(on && strings.ToLower(rest) != rest || eval.Among(c.Name, "on once subscribe addEventListener addListener"))
}

// answersLater reports whether a call gives a callback to a function of the project's that sets a timer, so that the test may end first.
func answersLater(m *eval.Machine, c *eval.Call, chain []eval.Link) bool {
	callee := chain[0].Term
	if len(chain) > 1 || len(eval.Params(c.Args.At(-1))) == 0 || !callee.Has(evidence.Project) || callee.Origin == "" {
		return false
	}
	unit := m.Side().Unit(m.File().Language, callee.Origin)
	if unit == nil {
		return false
	}
	_, rest, declared := strings.Cut(unit.Text, "function "+callee.Text+"(")
	body, _, _ := strings.Cut(rest, "\n}")
	return declared && wordlist.ContainsAny(body, "setTimeout(", "setImmediate(", "nextTick(", "queueMicrotask(") && !wordlist.ContainsAny(body, "Promise", "await ")
}

// listen runs such a function. Its assertions are sure to count only if the test waits for it.
func listen(m *eval.Machine, c *eval.Call) {
	since, before := m.Count(), m.Noted(finishes)
	m.Opaque(c)
	if m.Noted(finishes) == before {
		called := evidence.Called
		if m.Noted(takesDone).IsTrue() {
			called = evidence.CalledInTime
			m.Note(lastListener, evidence.Num(float64(since)).Placed(c.Place))
		}
		m.Hedge(since, evidence.Guard{Condition: evidence.New(evidence.Op, called, c.Term.Args[0]), Place: c.Place})
	}
}
