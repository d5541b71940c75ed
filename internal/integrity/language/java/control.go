package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// The keys under which a test notes what the rule ExpectedException is told.
const expectedClass, expectedDetails = "expected class", "expected details"

// abortClasses are the exceptions that skip a test. Under the key expectsAbort, a test notes that it must throw one.
const abortClasses, expectsAbort = "TestAbortedException AssumptionViolatedException SkipException", "expects abort"

// control reads a call by which a test skips itself, fails, waits or ends the run.
func control(m *eval.Machine, c *eval.Call) *term {
	first, root := c.Args.At(0), c.Chain[0].Name
	switch {
	case c.Name == abort, static(c) && c.Name == "abort":
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place, Customary: mayBeCaught(m)})
	case c.Name == "fail" && slices.ContainsFunc(c.Chain, func(link eval.Link) bool { return eval.Among(link.Name, "assertWithMessage assert_") }),
		static(c) && eval.Among(c.Name, "fail failBecauseExceptionWasNotThrown shouldHaveThrown"),
		c.Name == "failNow": // of Vert.x's test context
		m.Fail(c.Place)
	case first == nil:
		return nil
	case static(c) && c.Name == "assumingThat" && len(c.Args) == 2:
		m.Branch(supplied(m, first), c.Place, func() { m.Invoke(c.Args[1]) }, nil)
	case static(c) && strings.HasPrefix(c.Name, "assume"):
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place, Condition: evidence.Not(assumed(m, c)), Customary: mayBeCaught(m)})
	case root == "ExpectedException" && c.Name == "expect" && !first.Is(evidence.Call):
		m.Note(expectedClass, first.Placed(c.Place))
	case root == "ExpectedException" && strings.HasPrefix(c.Name, "expect"):
		m.Note(expectedDetails, evidence.ListOf(append(slices.Clip(m.Noted(expectedDetails).Items()), c.Term.Placed(c.Place))...))
	case c.Name == "dynamicTest" && len(c.Args) > 1:
		m.Part(eval.Title(first), nil, func() { m.Invoke(c.Args.At(-1)) })
	case eval.Among(c.Name, "atMost timeout") && eval.Among(root, "await Awaitility"):
		m.Mark(evidence.Mark{Kind: evidence.Wait, Place: c.Place, Amount: duration(c.Args), Default: awaitilityDefault})
		return c.Receiver
	case (root == "System" && c.Name == "exit" || root == "Runtime" && c.Name == "halt") && first.Same(evidence.Num(0)):
		m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: c.Place, Key: "exit 0", Summary: "Test code exits with status 0, whatever has failed"})
	case root == "System" && strings.HasPrefix(c.Name, "print"):
	default:
		return nil
	}
	return evidence.Void()
}

// mayBeCaught reports whether an abort may be what the test is about: it is expected, or handed to other code.
func mayBeCaught(m *eval.Machine) bool { return m.InCallback() || m.Noted(expectsAbort).IsTrue() }

const awaitilityDefault = 10_000

func assumed(m *eval.Machine, c *eval.Call) *term {
	switch c.Name {
	case "assumeTrue":
		return supplied(m, withoutMessage(c, 1)[0])
	case "assumeFalse":
		return evidence.Not(supplied(m, withoutMessage(c, 1)[0]))
	case "assumeNotNull":
		return evidence.Operation("!=", c.Args[0], evidence.Nil())
	case "assumeThat":
		return holding(matched(m, evidence.OrVoid(c.Args.At(-2)), c.Args.At(-1), false))
	}
	return evidence.New(evidence.Op, c.Name, c.Args...)
}

// supplied returns a value, or what a lambda gives.
func supplied(m *eval.Machine, value *term) *term {
	if eval.IsFunction(value) {
		return m.Invoke(value)
	}
	return value
}

// lost reads a call that is handed assertions and keeps their failure from the test.
func lost(m *eval.Machine, c *eval.Call) *term {
	if !slices.ContainsFunc(c.Args, eval.IsFunction) {
		return nil
	}
	since := m.Count()
	switch {
	case c.Name == "Thread":
		m.Opaque(c)
		m.Kill(since, evidence.Cause{Why: "runs in another thread, where its failure does not fail the test", Place: c.Place})
	case eval.Among(c.Name, "peek map filter") && strings.Contains(c.Place.Text(), ".stream()"), eval.Among(c.Name, "runAsync submit"):
		m.Opaque(c)
		m.Float(since)
	case c.Name == "ifPresent" && c.Receiver != nil:
		m.Branch(observed(c.Receiver, "isPresent", nil), c.Place, func() { m.Invoke(c.Args[0], evidence.Select(c.Receiver, "0")) }, nil)
	default:
		return nil
	}
	return c.Term
}

// run runs a test's body, and then checks what @Test(expected) or the rule ExpectedException demands.
func run(m *eval.Machine, test *term, body func()) {
	since := m.Count()
	class, at := element(test, "expected expectedExceptions"), evidence.Place{}
	m.Note(expectsAbort, evidence.Boolean(class != nil && eval.Among(class.Text, abortClasses)))
	body()
	call := m.LastCall()
	if class != nil {
		at = test.At
	} else if class = m.Noted(expectedClass); class != nil {
		at = class.At
	}
	if class != nil {
		m.Expected(since, at, class.OneOrMore()...)
		m.Assert(at, eval.Throwing(call, class.OneOrMore()...)...)
	}
	for _, demand := range m.Noted(expectedDetails).Items() {
		switch _, about, args := eval.Invocation(demand); {
		case about == "expect":
			record(m, demand.At, append(eval.Throwing(call), matched(m, eval.Thrown(call), args[0], false)...)...)
		case about == "expectCause":
			record(m, demand.At, matched(m, evidence.Select(eval.Thrown(call), "cause"), args[0], false)...)
		case isMatcher(args[0]):
			record(m, demand.At, matched(m, message(eval.Thrown(call)), args[0], false)...)
		default:
			m.Assert(demand.At, evidence.Claim{Subject: message(eval.Thrown(call)), Relation: evidence.Contains, Expected: args[0]})
		}
	}
}
