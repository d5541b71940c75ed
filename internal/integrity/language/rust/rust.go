// Package rust reads Rust: inline, integration and doc tests, tests that macros
// define, and rstest, test-case, proptest, quickcheck, insta, approx, mockall and assert_cmd.
//
// Option and Result share one model. Some(x) and Ok(x) are x, and a failure
// equals null, so that "f() == Some(3)" and "f().unwrap() == 3" come out alike.
package rust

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
		Lower: lower, Role: role, Collected: collected, Orphans: orphans, Blocks: blocks,
		Resolve: resolve, Neighbours: neighbours, Library: library, Declared: declared, OwnGlobal: ownGlobal,
		Call: call, Operator: operator, Discard: discard,
		TypedConditions: true, ErrorValues: true, NullFailures: true, OpenTypes: true,
		Suppressions: suppressions, Signals: signals, Cues: cues,
	}
})

// call offers a call to each part of the package in turn.
func call(m *eval.Machine, c *eval.Call) *term {
	for _, read := range []func(*eval.Machine, *eval.Call) *term{defined, outcome, function, libraryCheck, iterator, method} {
		if value := read(m, c); value != nil {
			return value
		}
	}
	return nil
}

func among(name, names string) bool { return eval.Among(name, names) }
