package java

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// operator evaluates what lowering puts in place of syntax, and the comparisons whose result Java's rules tell.
func operator(m *eval.Machine, n *tree.Node, operands eval.Args) *term {
	switch {
	case n.Is(tree.Binary) && eval.Among(n.Text, "== !="):
		if same, known := identical(operands[0], operands[1]); known {
			return evidence.Boolean(same == (n.Text == "=="))
		}
		if !operands[0].Literal() && !operands[1].Literal() {
			return compared(n.Text, operands)
		}
	case !n.Is(tree.Other):
	case n.Has(enumConstant):
		return newConstant(m, n.Text, operands)
	case n.Text == abstractCall: // a subclass supplies it, most likely from the project's code
		return m.Invoke(evidence.Named(evidence.Symbol, operands[0].Text, "", true), operands[1].Args...)
	case n.Text == varargs:
		if given := operands[0].Items(); len(given) == 1 && isArray(given[0]) {
			return given[0]
		}
		packed := operands[0].With(0)
		packed.Ref = array{}
		return packed
	}
	return nil
}

// byOperator is the Ref of a comparison with ==, which may be of two objects' identity.
type byOperator struct{}

func compared(operator string, operands eval.Args) *term {
	same := evidence.New(evidence.Op, "==", operands...)
	if same.Ref = (byOperator{}); operator == "!=" {
		return evidence.Not(same)
	}
	return same
}

// identical returns whether two values are one object, if the source tells: a constant is itself, and what is new is not null.
func identical(a, b *term) (same, known bool) {
	_, ofEnum := a.Ref.(constant)
	switch {
	case a.Has(evidence.Volatile) || b.Has(evidence.Volatile):
		return false, false
	case ofEnum && a.Same(b):
		return true, true
	}
	return false, b.Is(evidence.Null) && (a.Complete() || constructed(a))
}

// array is the Ref of the List that variable arguments are packed into.
type array struct{}

func isArray(value *term) bool {
	return value.Is(evidence.List) && (value.Ref == array{} || strings.HasSuffix(value.At.Text(), "}"))
}
