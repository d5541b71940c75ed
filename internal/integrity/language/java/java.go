// Package java reads Java, and knows JUnit 3, 4 and 5, TestNG, AssertJ, Truth, Hamcrest and Mockito.
package java

import (
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

type (
	term   = evidence.Term
	claims = []evidence.Claim
)

// Language returns the language.
var Language = sync.OnceValue(func() *eval.Language {
	return &eval.Language{
		Lower: lower, Role: role, Collected: collected, Blocks: blocks,
		Resolve: resolve, Neighbours: neighbours, Declared: declared, Global: global,
		Collect: collect, Call: call, Member: member, Operator: operator, Discard: discard, Fit: fit,
		FailureTypes: []string{"AssertionError", "AssertionFailedError", "ComparisonFailure", "MockitoAssertionError", "Error", "Throwable"},
		Constructor:  constructor, TypedConditions: true, ImplicitThis: true,
		Ports: kotlinPaths, Ported: portedToKotlin,
		Suppressions: suppressions, Signals: signals, Cues: cues,
	}
})

// call offers a call to each part of the package in turn.
func call(m *eval.Machine, c *eval.Call) *term {
	for _, read := range []func(*eval.Machine, *eval.Call) *term{
		importedTwice, verified, ownAssertion, fluentCall, assertion, awaited, equalityGroups, control, streamed, lost, double, describesValue, textFunction, factory, ofEnum, method, unseenCheck,
	} {
		if value := read(m, c); value != nil {
			return value
		}
	}
	return nil
}

// static reports whether a call is of a function, or of a static method, that is not the project's.
func static(c *eval.Call) bool {
	if c.Receiver.Is(evidence.Code) {
		return eval.Definition(c.Receiver) == nil // inherited from a library's class
	}
	return c.Receiver == nil || c.Receiver.Is(evidence.Symbol) && capitalised(c.Receiver.Text) && !c.Receiver.Has(evidence.Project)
}

// library returns the full name of the class whose static method is called, as far as the imports tell.
func library(c *eval.Call) string { return c.Chain[0].Term.Origin }

// sent is the value of a method that is called on an object.
func sent(object *term, method string, args ...*term) *term {
	return evidence.New(evidence.Call, "", append([]*term{evidence.New(evidence.Member, method, object)}, args...)...)
}

// callable reports whether a value is a lambda, or may be a reference to a method.
func callable(t *term) bool {
	return eval.IsFunction(t) || t.Is(evidence.Member) && !capitalised(t.Text)
}

func message(thrown *term) *term { return evidence.Select(thrown, "message") }
