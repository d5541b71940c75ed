package javascript

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// wrappers call the function that they are given, in some context of a framework, and return what it returns.
const wrappers = "runInInjectionContext runInAction untracked untrack createRoot"

// wrapped reads a call whose value is that of its function, so that a check of the value is one of the code behind it.
func wrapped(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	body := c.Args.At(-1)
	if c.Name == "renderHook" {
		body = c.Args.At(0)
	} else if !eval.Among(c.Name, wrappers) {
		return nil
	}
	if !isFunction(body) || chain[0].Term.Has(evidence.Project) {
		return nil
	}
	var props []*term
	if len(eval.Params(body)) > 0 {
		props = append(props, evidence.New(evidence.Op, "argument0", c.Term.Args[0]))
	}
	value := m.Callback(body, props...)
	rest := *c
	rest.Args = nil // the function has run
	if m.Opaque(&rest); value.IsVoid() {
		return c.Term
	}
	if c.Name != "renderHook" {
		return value
	}
	return eval.MapOf([]*term{pair("result", eval.MapOf([]*term{pair("current", value)})), evidence.New(evidence.Op, "...", c.Term)})
}

func pair(key string, value *term) *term {
	return evidence.New(evidence.Pair, "", evidence.Str(key), value)
}

// asWritten returns a chain with the name that it is written with as its root, if that is a runner's name for a
// test or a suite. A project may hand its tests an "it" that it has wrapped in a way that cannot be followed.
func asWritten(c *eval.Call, chain []eval.Link) []eval.Link {
	n, links := c.Node.Kid(0), 0
	for ; n.Is(tree.Member) || n.Is(tree.Call); n = n.Kid(0) {
		if n.Is(tree.Member) || n == c.Node.Kid(0) {
			links++
		}
	}
	if !n.Is(tree.Name) || !eval.Among(n.Text, "it test describe") || links >= len(chain) {
		return chain
	}
	root := eval.Link{Name: n.Text, Term: evidence.Named(evidence.Symbol, n.Text, "", false), Called: links == 0}
	return append([]eval.Link{root}, chain[len(chain)-links:]...)
}
