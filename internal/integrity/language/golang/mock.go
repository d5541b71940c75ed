package golang

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// mockCall reads the checks of testify's mock, and the expectations that gomock.InOrder is given.
func mockCall(m *eval.Machine, c *eval.Call) *term {
	if qualified(c.Term.Args[0]) == "gomock.InOrder" {
		for _, expectation := range c.Args {
			discard(m, expectation, c.Place)
		}
		return c.Term
	}
	if c.Receiver == nil || !isTest(c.Args.Get(0)) {
		return nil
	}
	calls := evidence.Operation("calls", evidence.New(evidence.Member, c.Args.Get(1).Text, c.Receiver))
	switch c.Name {
	case "AssertExpectations":
		m.Assert(c.Place, eval.Unknown(c.Receiver, "has had the calls that it expects", nil, false))
	case "AssertNumberOfCalls":
		m.Assert(c.Place, evidence.Claim{Subject: evidence.Len(calls), Expected: c.Args.Get(2)})
	case "AssertCalled", "AssertNotCalled":
		m.Assert(c.Place, evidence.Claim{Subject: calls, Relation: evidence.Contains, Expected: arguments(from(c.Args, 2)), Not: c.Name == "AssertNotCalled"})
	default:
		return nil
	}
	return evidence.Boolean(true)
}

// discard reads a statement that tells a mock which call to expect, and one that only begins a Gomega assertion.
func discard(m *eval.Machine, value *term, at evidence.Place) {
	if !value.Is(evidence.Call) {
		return
	}
	chain := eval.Chain(value)
	if last := chain[len(chain)-1]; isExpect(last) {
		m.Unchecked(at, last.Args.Get(0), "has no matcher")
		return
	}
	i := slices.IndexFunc(chain, func(link eval.Link) bool { return link.Called && among(link.Name, "EXPECT On") })
	if i < 1 {
		return
	}
	mock, args := chain[i].Term.Args[0], chain[i].Args
	switch {
	case chain[i].Name == "EXPECT" && i+1 < len(chain):
		m.Assert(at, expectedCall(mock, chain[i+1].Name, chain[i+1].Args, chain[i+2:], m.File().Spells("gomock"))...)
	case args.Get(0).Is(evidence.String) && (m.File().Spells("AssertExpectations") || isTest(mock.Arg(1))):
		m.Assert(at, expectedCall(mock, args[0].Text, args[1:], chain[i+1:], false)...)
	}
}

// expectedCall returns what an expectation demands. With once, it demands one call unless it says otherwise.
func expectedCall(mock *term, method string, args eval.Args, options []eval.Link, once bool) claims {
	function := evidence.New(evidence.Member, method, mock)
	var counts claims
	for _, link := range options {
		if among(link.Name, "AnyTimes Maybe") {
			return claims{{Subject: evidence.Len(evidence.Operation("calls", function)), Relation: evidence.AtLeast, Expected: evidence.Num(0)}}
		}
		if row, ok := eval.Find(callCounts, link.Name); ok {
			counts = append(counts, row.Claims(function, link.Args, false)...)
		}
	}
	calls := evidence.Operation("calls", function)
	if once && len(counts) == 0 {
		counts = claims{{Subject: evidence.Len(calls), Expected: evidence.Num(1)}}
	}
	return append(counts, evidence.Claim{Subject: calls, Relation: evidence.Contains, Expected: arguments(args)})
}

// arguments lists the arguments of an expected call, with a pattern for each that accepts anything.
func arguments(args eval.Args) *term {
	all := slices.Clone(args)
	for i, value := range all {
		switch name := calleeName(value) + qualified(value); {
		case name == "gomock.Eq":
			all[i] = eval.Args(value.Args).Get(1)
		case name == "gomock.Any", strings.HasPrefix(name, "mock.Anything"), value.Same(background()):
			all[i] = eval.Anything()
		}
	}
	return evidence.ListOf(all...)
}
