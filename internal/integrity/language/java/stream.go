package java

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// streamed reads the methods of a stream as the links of AssertJ that do the same.
func streamed(m *eval.Machine, c *eval.Call) *term {
	elements, first := c.Receiver, c.Args.At(0)
	if elements == nil || elements.Is(evidence.List) || !throughStream(c.Node) {
		return nil
	}
	switch _, collector, _ := eval.Invocation(first); {
	case c.Name == "count" && first == nil:
		m.Opaque(c) // it runs the lazy steps before it
		return evidence.Len(elements)
	case c.Name == "toList", c.Name == "collect" && collector == "toList":
		m.Opaque(c)
		return elements
	case !callable(first):
	case c.Name == "allMatch":
		return property(m, each(elements), first)
	case c.Name == "anyMatch":
		return evidence.Some(property(m, each(elements), first))
	case c.Name == "noneMatch":
		return evidence.Not(evidence.Some(property(m, each(elements), first)))
	}
	return nil
}

// throughStream reports whether a chain of calls has stream() in it.
func throughStream(n *tree.Node) bool {
	for n = n.Kid(0).Kid(0); n.Is(tree.Call); n = n.Kid(0).Kid(0) {
		if n.LastName() == "stream" {
			return true
		}
	}
	return false
}

func each(elements *term) *term { return evidence.New(evidence.Op, "each", elements) }
