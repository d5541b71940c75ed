// Package golang reads Go, and knows the testing package, testify, go-cmp,
// gomock, gotest.tools, quicktest, gocheck, Ginkgo and Gomega.
package golang

import (
	"strings"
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
		Resolve: resolve, Neighbours: neighbours, Declared: declared, Usual: builtOnLinux, OwnGlobal: ownGlobal,
		Collect: collect, Call: call, Member: member, Operator: operator, Discard: discard,
		TypedConditions: true, ErrorValues: true,
		Suppressions: suppressions, Signals: signals, Cues: cues,
	}
})

// call offers a call to each part of the package in turn.
func call(m *eval.Machine, c *eval.Call) *term {
	for _, read := range []func(*eval.Machine, *eval.Call) *term{
		testerCall, builtin, standard, mainCall, suiteCall, ginkgoCall, gomegaCall, checkerCall, mockCall, assertCall, must, synchronise,
	} {
		if value := read(m, c); value != nil {
			return value
		}
	}
	return nil
}

// library returns the import path at which a call's chain starts, or "".
func library(c *eval.Call) string {
	if root := c.Chain[0].Term; !root.Has(evidence.Project) {
		return root.Origin
	}
	return ""
}

// qualified returns the name of a library's function as code writes it, such as "strings.Contains"; or "".
func qualified(t *term) string {
	if !t.Is(evidence.Symbol) || t.Origin == "" || t.Has(evidence.Project) {
		return ""
	}
	return packageName(t.Origin) + "." + t.Text
}

func calleeName(t *term) string {
	if !t.Is(evidence.Call) {
		return ""
	}
	return qualified(t.Args[0])
}

func among(name, names string) bool { return eval.Among(name, names) }

func hasAnyPrefix(name, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func from(args eval.Args, i int) eval.Args { return args[min(i, len(args)):] }
