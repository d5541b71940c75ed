package java

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// verification is the Ref of verify(mock, mode), on which the method to verify is then called.
type verification struct {
	mock, mode *term
	ordered    bool
}

func (v verification) value() *term {
	t := evidence.New(evidence.Op, "verify", v.mock)
	t.Ref = v
	return t
}

// stubbing is the Ref of doReturn(x).when(mock), on which the method to stub is then called.
type stubbing struct{ mock *term }

// verified reads the call that ends a verification or a stubbing.
func verified(m *eval.Machine, c *eval.Call) *term {
	if c.Receiver == nil {
		return nil
	}
	switch ref := c.Receiver.Ref.(type) {
	case verification:
		ref.check(m, c.Place, c.Name, c.Args)
	case stubbing:
		m.Double(c.Place, ref.mock, c.Name)
	default:
		return nil
	}
	return evidence.Void()
}

func (v verification) check(m *eval.Machine, at evidence.Place, method string, args eval.Args) {
	spy := evidence.New(evidence.Member, method, v.mock)
	expected := make([]*term, len(args))
	for i, arg := range args {
		expected[i] = argumentPattern(arg)
		if captor, name, _ := eval.Invocation(arg); name == "capture" && captor != nil {
			// What a captor holds is that argument of the last call.
			value := entry(evidence.Select(evidence.Operation("calls", spy), "-1"), evidence.Num(float64(i)))
			value.Ref = capture{spy, expected, i}
			m.Note(captured(captor), value)
		}
	}
	called := calledWith(spy, expected)
	count := evidence.Claim{Subject: evidence.New(evidence.Op, "times", spy), Expected: evidence.Num(1)}
	for _, link := range eval.Chain(evidence.OrVoid(v.mode)) {
		number := link.Args.At(0)
		if number == nil {
			number = evidence.Num(1)
		}
		switch link.Name {
		case "never":
			count.Expected = evidence.Num(0)
		case "times", "calls":
			count.Expected = number
		case "atLeast", "atLeastOnce":
			count.Relation, count.Expected = evidence.AtLeast, number
		case "atMost", "atMostOnce":
			count.Relation, count.Expected = evidence.AtMost, number
		case "timeout", "after":
			m.Mark(evidence.Mark{Kind: evidence.Wait, Place: at, Amount: duration(link.Args)})
		}
	}
	all := claims{called, count}
	if _, mode, _ := eval.Invocation(v.mode); mode == "only" {
		all = append(all, noInteractions(v.mock, "More"))
	}
	switch {
	case count.Relation == evidence.AtMost, count.Relation == evidence.AtLeast && count.Expected.Same(evidence.Num(0)):
		all = claims{count}
	case count.Expected.Same(evidence.Num(0)):
		all = claims{called.Negated()}
	case v.ordered:
		all = append(all, eval.Unknown(spy, "is called in order", nil, false))
	}
	m.Assert(at, all...)
}

var argumentMatchers = []eval.Matcher{
	{Names: "contains", Relation: evidence.Contains},
	{Names: "startsWith", Relation: evidence.Prefix},
	{Names: "endsWith", Relation: evidence.Suffix},
	{Names: "matches", Relation: evidence.Matches, Takes: eval.Expression},
	{Names: "gt", Relation: evidence.Greater},
	{Names: "geq", Relation: evidence.AtLeast},
	{Names: "lt", Relation: evidence.Less},
	{Names: "leq", Relation: evidence.AtMost},
}

// argumentPattern returns the value that stands for all that one of Mockito's matchers accepts.
func argumentPattern(arg *term) *term {
	receiver, name, args := eval.Invocation(arg)
	row, listed := eval.Find(argumentMatchers, name)
	switch {
	case name == "capture":
		return eval.Anything()
	case receiver != nil && (!receiver.Is(evidence.Symbol) || receiver.Has(evidence.Project)):
	case eval.Among(name, "eq same refEq aryEq") && len(args) > 0:
		return args[0]
	case name == "isNull":
		return evidence.Nil()
	case strings.HasPrefix(name, "any"), eval.Among(name, "isA notNull isNotNull nullable"):
		return eval.Anything()
	case strings.HasSuffix(name, "That") && len(args) == 1:
		return eval.Unknown(nil, "meets", args, false).AsPattern()
	case listed && len(args) == 1:
		return row.Claims(nil, args, false)[0].AsPattern()
	}
	return arg
}

func noInteractions(mock *term, how string) evidence.Claim {
	if strings.Contains(how, "More") {
		return eval.Unknown(mock, "has no other calls", nil, false)
	}
	return eval.Unknown(mock, "has no calls", nil, false)
}

// double reads a call that makes, programs or verifies a mock.
func double(m *eval.Machine, c *eval.Call) *term {
	first := c.Args.At(0)
	_, maker, _ := eval.Invocation(c.Receiver)
	switch {
	case c.Name == "getValue" && c.Receiver != nil:
		return m.Noted(captured(c.Receiver))
	case first == nil:
		return nil
	case c.Name == "verify" && (static(c) || maker == "inOrder"):
		return verification{mock: first, mode: c.Args.At(1), ordered: maker == "inOrder"}.value()
	case c.Name == "verify" && maker == "mockStatic":
		if receiver, method, args := eval.Invocation(m.AttemptCall(first)); receiver != nil {
			verification{mock: receiver, mode: c.Args.At(1)}.check(m, c.Place, method, args)
		}
		return evidence.Void()
	case eval.Among(c.Name, "when given") && (strings.HasPrefix(maker, "do") || strings.HasPrefix(maker, "will")):
		if strings.HasSuffix(maker, "CallRealMethod") {
			return nil
		}
		t := evidence.New(evidence.Op, "when", first)
		t.Ref = stubbing{first}
		return t
	case !static(c):
		return nil
	case eval.Among(c.Name, "verifyNoInteractions verifyZeroInteractions verifyNoMoreInteractions"):
		for _, mock := range c.Args {
			m.Assert(c.Place, noInteractions(mock, c.Name))
		}
		return evidence.Void()
	case eval.Among(c.Name, "mock createMock createNiceMock"):
		// It is built like the real object, so that what is asserted of it pairs with what was asserted of that.
		if !strings.Contains(c.Term.String(), "CALLS_REAL_METHODS") {
			m.Double(c.Place, first, "")
		}
		return evidence.New(evidence.Call, "", first)
	case eval.Among(c.Name, "mockStatic mockConstruction"):
		m.Double(c.Place, first, "")
	case c.Name == "spy":
		return first
	case eval.Among(c.Name, "when given") && !callsReal(c.Place):
		if receiver, method, _ := eval.Invocation(m.LastCall()); receiver != nil {
			m.Double(c.Place, receiver, method)
		}
	}
	return nil
}

// callsReal reports whether thenCallRealMethod follows a call.
func callsReal(at evidence.Place) bool {
	after := at.Source.Text[at.End:]
	next, _, _ := strings.Cut(after[:min(len(after), 80)], "(")
	return strings.HasSuffix(next, "CallRealMethod")
}

// captured is the key under which a test notes what an ArgumentCaptor holds.
func captured(captor *term) string { return "captor " + strconv.FormatUint(captor.Tag, 16) }

// capture is the Ref of a captor's value: its place among the arguments of a verified call.
type capture struct {
	spy      *term
	args     []*term
	position int
}

// pinned returns the verification that an exact check of the captured value completes.
func (c capture) pinned(value *term) evidence.Claim {
	args := slices.Clone(c.args)
	args[c.position] = value
	return calledWith(c.spy, args)
}

func calledWith(spy *term, args []*term) evidence.Claim {
	return evidence.Claim{Subject: evidence.Operation("calls", spy), Relation: evidence.Contains, Expected: evidence.ListOf(args...)}
}
