package python

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// classOf returns a class that the tests define, given it or one of its objects; or nil. A class of tests is none.
func classOf(t *term) *term {
	if t.Is(evidence.Code) && eval.Definition(t) == nil {
		t = t.Arg(0)
	}
	if !eval.Definition(t).Is(tree.Class) || holdsTests(t) {
		return nil
	}
	return t
}

// managedField reports whether a member is a field of a class that production code builds, as its
// base or decorator. The default that the test writes is then an input, and the field's value is a result.
func managedField(m *eval.Machine, object *term, name string) bool {
	class := classOf(object)
	if class == nil {
		return false
	}
	declares := func(n *tree.Node) bool {
		data := n.Is(tree.Declare) && !n.Kid(1).Is(tree.Func) && !n.Kid(1).Is(tree.Class)
		return data && n.Kid(0).Text == name || n.Is(tree.Other) && n.Text == "field "+name
	}
	ancestry := m.Ancestry(class)
	if !slices.ContainsFunc(ancestry, func(base *term) bool { return slices.ContainsFunc(eval.Definition(base).Kid(1).Items(), declares) }) {
		return false
	}
	return slices.ContainsFunc(ancestry, isShipped) || slices.ContainsFunc(m.Decorators(class), isShipped)
}

// isShipped reports whether a base or a decorator comes from production code.
func isShipped(t *term) bool {
	root := eval.Chain(t)[0].Term
	return root.Has(evidence.Project) && strings.HasSuffix(root.Origin, Extensions)
}
