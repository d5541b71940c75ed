package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// attempt is a try block that is running.
type attempt struct {
	guards, callbacks int
	// demand is the failure that the block reaches if nothing throws, and call is what came before it.
	demand evidence.Place
	call   *Term
}

// Thrown is the error that a call throws.
func Thrown(call *Term) *Term { return evidence.New(evidence.Op, "thrown", call) }

// Attempt runs code that is expected to throw, and returns the call in it that would.
func (m *Machine) Attempt(do func()) *Term {
	m.last = evidence.New(evidence.Op, "nothing")
	m.callbacks++
	m.region(thisFunction, do)
	m.callbacks--
	return m.last
}

// AttemptCall is Attempt for a function that an assertion calls.
func (m *Machine) AttemptCall(function *Term, args ...*Term) *Term {
	return m.Attempt(func() {
		if result := m.Invoke(function, args...); result.Has(evidence.Symbolic) && !result.Is(evidence.Code) {
			m.last = result
		}
	})
}

func (m *Machine) throw(n *tree.Node) {
	last := m.last
	thrown := m.Eval(n.Kid(0))
	if m.isFailure(thrown) {
		m.last = last // making the failure is not what may throw
	}
	switch since := m.Count(); {
	case m.callbacks > 0: // it may be a check, or what a stub is there to do
		m.Fail(m.At(n))
		for i := since; i < m.Count(); i++ {
			m.test.Assertions[i].Incidental = true
		}
	case !m.givesUp(thrown):
		m.Fail(m.At(n))
	default:
		m.Report()
	}
	m.jump(n, thisFunction, "comes after a throw")
}

func (m *Machine) try(n *tree.Node) {
	catches := n.Kid(1).Items()
	if len(catches) == 0 {
		m.Eval(n.Kid(0))
		m.finally(n)
		return
	}
	outer, dead, stops, first := m.attempt, m.dead, m.stops, m.Count()
	a := &attempt{guards: len(m.guards), callbacks: m.callbacks}
	m.attempt, m.last = a, evidence.New(evidence.Op, "nothing")
	m.Eval(n.Kid(0))
	call, inBody := m.last, m.Count()
	m.Eval(n.Kid(2))
	m.attempt, m.stops = outer, stops
	expected := a.call != nil || m.counted && inBody == first
	if a.call != nil {
		call = a.call
	}
	// The handlers run even though the block ends in a jump.
	left, until := m.dead, m.deadUntil
	m.dead = dead
	for i, handler := range catches {
		demand := m.Count()
		types := m.elements(handler.Kid(1).Items())
		if a.call != nil && i == 0 {
			m.Assert(a.demand, Throwing(call, types...)...)
		}
		checks := m.Count()
		passesOn := m.handle(handler, call, expected && i == 0)
		if !passesOn && m.catchesFailure(types) {
			cause := evidence.Cause{Why: "is in a try block whose handler swallows its failure", Place: m.At(handler)}
			m.KillBetween(first, inBody, cause)
			if m.Count() == checks && n.Kid(2) == nil {
				m.KillBetween(demand, checks, cause)
				m.Swallowed(m.At(n), call, cause)
			}
		} else if !passesOn && !expected && m.Count() == checks && call.Has(evidence.Project) {
			// An error of another type now ends the block early, and the test goes on.
			m.hedgeBetween(first, inBody, evidence.Guard{Condition: evidence.Not(evidence.Operation("throws", call)), Place: m.At(handler)})
		}
	}
	if left != nil && a.call == nil {
		m.die(*left, until)
	}
	m.finally(n)
}

// Swallowed records that an error of production code no longer fails the test, as it would with no handler.
func (m *Machine) Swallowed(at evidence.Place, call *Term, cause evidence.Cause) {
	if since := m.Count(); call.Has(evidence.Project) {
		m.Incidental(at, evidence.Claim{Subject: call, Relation: evidence.Throws, Not: true})
		m.Kill(since, cause)
	}
}

// Throwing returns the claims that a call throws, and that the error is of one of the types.
func Throwing(call *Term, types ...*Term) []evidence.Claim {
	claims := []evidence.Claim{{Subject: call, Relation: evidence.Throws}}
	if slices.ContainsFunc(types, isAnyError) {
		return claims
	}
	if len(types) > 0 {
		claims = append(claims, evidence.Holds(evidence.WithAny("instanceof", Thrown(call), types)))
	}
	return claims
}

func isAnyError(class *Term) bool { return Among(class.Text, "Exception BaseException Throwable") }

// handle runs a catch clause, and reports whether it fails or hands the error on.
func (m *Machine) handle(handler *tree.Node, call *Term, expected bool) (passesOn bool) {
	run := func() {
		stops, since := m.stops, m.Count()
		m.nested(func() {
			m.bind(handler.Kid(0), Thrown(call), m.Define)
			m.Eval(handler.Kid(2))
		})
		passesOn = m.stops > stops || m.deniedSince(since, Thrown(call))
	}
	if expected {
		m.region(thisFunction, run)
	} else {
		caught := evidence.Operation("throws", call)
		// A handler that returns may be the only way past a failure that follows.
		if statements := handler.Kid(2).Items(); len(statements) > 0 && statements[len(statements)-1].Is(tree.Return) && len(handler.Kid(1).Items()) == 1 {
			if class := m.Eval(handler.Kid(1).Kid(0)); !isAnyError(class) {
				caught = evidence.Operation("&&", caught, evidence.Operation("instanceof", Thrown(call), class))
			}
		}
		m.Branch(caught, m.At(handler), run, nil)
	}
	for n := range handler.Kid(2).Walk() {
		keeps := n.Is(tree.Assign) && n.Kid(1).Is(tree.Name) && slices.Contains(handler.Kid(0).Bound(), n.Kid(1).Text)
		reports := n.Is(tree.Call) && Among(n.LastName(), "failNow completeExceptionally")
		passesOn = passesOn || keeps || reports || m.collects(n, handler) || n.Is(tree.Throw)
	}
	return passesOn
}

// deniedSince reports whether an assertion since a Count demands that there is no such value.
func (m *Machine) deniedSince(since int, value *Term) bool {
	absent := evidence.Holds(value).Negated()
	return slices.ContainsFunc(m.test.Assertions[since:], func(a evidence.Assertion) bool {
		return a.Dead == nil && slices.ContainsFunc(a.Claims, func(c evidence.Claim) bool { return c.Subject.Same(value) && evidence.Implies(c, absent) })
	})
}

func (m *Machine) catchesFailure(types []*Term) bool {
	return len(types) == 0 || slices.ContainsFunc(types, func(t *Term) bool { return slices.Contains(m.language.FailureTypes, t.Text) })
}

func (m *Machine) finally(n *tree.Node) {
	left, until := m.dead, m.deadUntil
	if left != nil && m.At(n).Holds(left.Place) {
		m.dead = nil
	}
	m.Eval(n.Kid(3))
	if left != nil {
		m.dead, m.deadUntil = left, until
	}
}

func (m *Machine) with(n *tree.Node) {
	value := m.Eval(n.Kid(0))
	in, frame := m.scope, m.frame
	body := func(bound *Term) *Term {
		// A context manager that the tests define runs the body from within itself.
		outerScope, outerFrame := m.scope, m.frame
		m.scope, m.frame = in, frame
		defer func() { m.scope, m.frame = outerScope, outerFrame }()
		m.bind(n.Kid(1), bound, m.Set)
		return m.Eval(n.Kid(2))
	}
	if m.language.With == nil || !m.language.With(m, value, m.At(n.Kid(0)), body) {
		body(value)
	}
}

// Swallows reports whether catching one of the types also catches a failed assertion.
func (m *Machine) Swallows(types ...*Term) bool { return len(types) > 0 && m.catchesFailure(types) }

// Expected says that the code since a Count must throw one of the types. An assertion in it
// cannot fail if its failure is what is expected, or if no call follows that could be the one to throw.
func (m *Machine) Expected(since int, at evidence.Place, types ...*Term) {
	if m.Swallows(types...) {
		m.Kill(since, evidence.Cause{Why: "is in code that is expected to fail", Place: at})
	}
	for since < m.Count() && m.test.Assertions[since].Steps < len(m.test.Steps) {
		since++
	}
	m.Kill(since, evidence.Cause{Why: evidence.AfterThrow, Place: at})
}

// collects reports whether a node puts what a handler caught into a variable that the code soon after it uses.
func (m *Machine) collects(n, handler *tree.Node) bool {
	const soon = 600
	into := n.Kid(0).Kid(0)
	if !n.Is(tree.Call) || !into.Is(tree.Name) || !Among(n.LastName(), "add append push set offer put compareAndSet") {
		return false
	}
	after := m.scope.unit.Text[handler.End:]
	return wordlist.Spells(after[:min(len(after), soon)], into.Text)
}
