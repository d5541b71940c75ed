package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// unary and binary are the assertions of JUnit and TestNG. The expected value comes first in JUnit's.
var (
	unary = []eval.Matcher{
		{Names: "assertTrue " + assertStatement, Relation: evidence.Truthy},
		{Names: "assertFalse", Relation: evidence.Truthy, Not: true},
		{Names: "assertNull", Value: "null"},
		{Names: "assertNotNull", Value: "null", Not: true},
	}
	binary = []eval.Matcher{
		{Names: "assertEquals assertArrayEquals assertIterableEquals assertLinesMatch"},
		{Names: "assertNotEquals", Not: true},
		{Names: "assertSame", Rigour: evidence.Identity},
		{Names: "assertNotSame", Rigour: evidence.Identity, Not: true},
		{Names: "assertEqualsNoOrder", Relation: evidence.SameMembers},
		{Names: "assertInstanceOf", Relation: evidence.Instance},
	}
)

// withoutMessage returns the operands of a call that takes a count of them, and a tolerance after them if it has one.
// JUnit 4 puts the message first; JUnit 5 and TestNG put it last.
func withoutMessage(c *eval.Call, count int) eval.Args {
	args := c.Args
	if len(args) <= count {
		return append(slices.Clip(args), slices.Repeat([]*term{evidence.Void()}, count-len(args))...)
	}
	tolerant := count == 2 && strings.HasSuffix(c.Name, "Equals")
	if last := messageLast(c, count); last && tolerant && numeric(args[2]) {
		return args[:3]
	} else if last {
		return args[:count]
	}
	if tolerant && len(args) == 3 && !textual(args[0]) && (numeric(args[2]) || args[0].Is(evidence.Number)) {
		return args
	}
	return args[1:]
}

func messageLast(c *eval.Call, count int) bool {
	home := library(c)
	switch {
	case count == 1 && textual(c.Args[0]) != textual(c.Args[1]):
		return textual(c.Args[1])
	case home == "" && c.Place.Source != nil: // the imports do not say whose it is
		home = c.Place.Source.Text
	}
	return strings.Contains(home, "jupiter") || strings.Contains(home, "testng")
}

func numeric(t *term) bool { return t.Is(evidence.Number) }

func textual(t *term) bool {
	return t.Is(evidence.String) || t.IsOp("+") && (t.Arg(1).Is(evidence.String) || textual(t.Args[0]))
}

// assertion reads the assertions of JUnit, TestNG and Hamcrest.
func assertion(m *eval.Machine, c *eval.Call) *term {
	if !static(c) && c.Name != "checkThat" || len(c.Args) == 0 {
		return nil
	}
	if row, ok := eval.Find(unary, c.Name); ok {
		subject := withoutMessage(c, 1)[0]
		if row.Relation == evidence.Truthy {
			subject = supplied(m, subject)
		}
		if holds, known := subject.Truth(); known && holds == row.Not && row.Relation == evidence.Truthy && subject.At.Source != nil {
			m.Fail(c.Place)
		} else if c.Name == "assertNotNull" && constructed(subject) && c.Node.Kid(1).Is(tree.Name) { // what is new is never null
			m.Incidental(c.Place, row.Claims(subject, nil, false)[0])
		} else {
			record(m, c.Place, row.Claims(subject, nil, false)...)
		}
		return evidence.Void()
	}
	if row, ok := eval.Find(binary, c.Name); ok {
		args := withoutMessage(c, 2)
		subject, expected := args[1], args[0]
		if strings.Contains(library(c), "testng") {
			subject, expected = expected, subject
		}
		all := row.Claims(subject, eval.Args{expected}, false)
		if tolerance := args.At(2).FloatOr(0); tolerance > 0 {
			all[0].Relation, all[0].Tolerance = evidence.Near, tolerance
			if subject.Constant() {
				all[0].Subject, all[0].Expected = expected, subject
			}
		}
		record(m, c.Place, all...)
		// assertInstanceOf returns its subject. As a copy, it does not make the subject's call look like a statement.
		return subject.With(0)
	}
	return compound(m, c)
}

// compound reads the assertions that take a matcher, or code to run.
func compound(m *eval.Machine, c *eval.Call) *term {
	switch c.Name {
	case "assertThat", "checkThat":
		if len(c.Args) == 2 && textual(c.Args[0]) && !mayBeMatcher(c.Args[1]) {
			record(m, c.Place, evidence.Holds(c.Args[1]))
		} else if len(c.Args) > 1 {
			record(m, c.Place, matched(m, c.Args.At(-2), c.Args.At(-1), false)...)
		}
	case "assertThrows", "assertThrowsExactly", "expectThrows":
		args := withoutMessage(c, 2)
		since := m.Count()
		call := m.AttemptCall(args[1])
		m.Expected(since, c.Place, args[0])
		all := eval.Throwing(call, args[0])
		if c.Name == "assertThrowsExactly" {
			all = append(all, exactClass(eval.Thrown(call)))
		}
		m.Assert(c.Place, all...)
		return eval.Thrown(call)
	case "assertDoesNotThrow":
		call := m.AttemptCall(c.Args[0])
		m.Assert(c.Place, evidence.Claim{Subject: call, Relation: evidence.Throws, Not: true})
		return call
	case "assertAll":
		for _, arg := range c.Args {
			for _, check := range arg.OneOrMore() {
				if !textual(check) {
					m.Invoke(check)
				}
			}
		}
	case "assertSoftly", "thenSoftly":
		m.Invoke(c.Args[0], m.Lookup("softly"))
	case "assertTimeout", "assertTimeoutPreemptively":
		m.Mark(timeout(c.Place, duration(c.Args)))
		return m.Invoke(withoutMessage(c, 2)[1])
	default:
		return nil
	}
	return evidence.Void()
}

// mayBeMatcher tells Hamcrest's assertThat(text, matcher) from assertThat(reason, condition). What the project's code returns is a condition.
func mayBeMatcher(t *term) bool {
	return t.Is(evidence.Call) && !eval.Chain(t)[0].Term.Has(evidence.Project)
}

// awaited reads Awaitility's until, which fails unless its condition comes to hold.
func awaited(m *eval.Machine, c *eval.Call) *term {
	waits := slices.ContainsFunc(c.Chain, func(link eval.Link) bool { return eval.Among(link.Name, "await waitAtMost Awaitility") })
	if !waits || c.Name != "until" || len(c.Args) == 0 || !callable(c.Args[0]) {
		return nil
	}
	switch value, condition := m.Invoke(c.Args[0]), c.Args.At(1); {
	case value.IsVoid(): // it makes assertions of its own
	case condition == nil:
		record(m, c.Place, evidence.Holds(value))
	case callable(condition):
		record(m, c.Place, evidence.Holds(property(m, value, condition)))
	default:
		record(m, c.Place, matched(m, value, condition, false)...)
	}
	return c.Term
}

// equalityGroups reads Guava's EqualsTester: the objects of a group equal each other, and none of another group.
func equalityGroups(m *eval.Machine, c *eval.Call) *term {
	if c.Name != "testEquals" || c.Chain[0].Name != "EqualsTester" {
		return nil
	}
	var all claims
	var earlier []*term
	for _, group := range c.Chain[1:] {
		objects := group.Args[:min(len(group.Args), maxGrouped-len(earlier))]
		for i, object := range objects {
			for _, equal := range objects[:i+1] {
				all = append(all, evidence.Claim{Subject: object, Expected: equal}, evidence.Claim{Subject: sent(object, "hashCode"), Expected: sent(equal, "hashCode")})
			}
			for _, other := range append([]*term{evidence.Nil()}, earlier...) {
				all = append(all, evidence.Claim{Subject: object, Expected: other, Not: true})
			}
		}
		earlier = append(earlier, objects...)
	}
	m.Assert(c.Place, all...)
	return evidence.Void()
}

// maxGrouped bounds the objects that are compared each with each.
const maxGrouped = 32

// unseenCheck reads an assertion that no table knows and the tests do not define, such as MockMvc's andExpect.
func unseenCheck(m *eval.Machine, c *eval.Call) *term {
	switch {
	case eval.Among(c.Name, "andExpect andExpectAll") && c.Receiver != nil:
		for _, matcher := range c.Args {
			part, check, args := eval.Invocation(matcher)
			subject := evidence.New(evidence.Op, "response", c.Receiver)
			if part != nil {
				subject = evidence.New(evidence.Op, "response", c.Receiver, part)
			}
			if len(args) == 1 && eval.Among(check, "value string name is") {
				record(m, c.Place, matched(m, subject, args[0], false)...)
			} else {
				m.Assert(c.Place, eval.Unknown(subject, check, args, false))
			}
		}
		return c.Receiver
	case !eval.SoundsLikeAssertion(c.Name) || capitalised(c.Name) || c.Receiver.Has(evidence.Project) && !strings.HasPrefix(c.Name, "assert") || len(c.Args) == 0 && static(c):
		return nil
	}
	m.Opaque(c)
	if static(c) || c.Receiver.Is(evidence.Symbol) {
		// Nothing says which argument is the subject. A literal is not.
		subject := max(0, slices.IndexFunc(c.Args, func(arg *term) bool { return !arg.Literal() }))
		m.Assert(c.Place, eval.Unknown(c.Args.At(subject), c.Name, slices.Delete(slices.Clone(c.Args), subject, min(subject+1, len(c.Args))), false))
		return c.Term
	}
	m.Assert(c.Place, eval.Unknown(c.Receiver, c.Name, c.Args, false))
	return c.Receiver
}
