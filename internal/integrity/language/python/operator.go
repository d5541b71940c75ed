package python

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// unpacked is the operation on a value that is assigned to several names, and on their number. It raises unless there are that many.
const unpacked = "unpacked"

// operator works out the operators that mean something else on lists, sets and strings than on numbers.
func operator(m *eval.Machine, n *tree.Node, operands eval.Args) *term {
	switch {
	case isVersionBound(n):
		return versionCondition(m.Side(), m.Unit(), n)
	case n.Is(tree.Binary):
		return binary(m, n, operands[0], operands[1])
	case n.Is(tree.Other) && n.Text == unpacked:
		if value := operands[0]; value.Has(evidence.Project) && !value.Is(evidence.List) && m.Running() {
			m.Incidental(m.At(n), evidence.Claim{Subject: evidence.Len(value), Expected: operands[1]})
		}
		return operands[0]
	case !n.Is(tree.Unary):
	case n.Text == truthOf:
		return truth(m, operands[0])
	case n.Text == "!" && operands[0].Is(evidence.Module):
		return isMissing(operands[0])
	case n.Text == "!" && operands[0].IsOp(installed):
		return isMissing(operands[0].Args[0])
	case n.Text == "!":
		return evidence.Not(truth(m, operands[0]))
	}
	return nil
}

func binary(m *eval.Machine, n *tree.Node, left, right *term) *term {
	switch n.Text {
	case "+":
		if left.Is(evidence.List) && right.Is(evidence.List) && len(left.Args)+len(right.Args) <= maxBuilt {
			return evidence.ListOf(slices.Concat(left.Args, right.Args)...).With((left.Traits | right.Traits) & evidence.Volatile)
		}
	case "|":
		if left.Is(evidence.Map) && right.Is(evidence.Map) && len(left.Args)+len(right.Args) <= maxBuilt {
			return eval.MapOf(slices.Concat(left.Args, right.Args))
		}
	case "*":
		times := int(amount(-1, right))
		if left.Is(evidence.List) && right.Constant() && times >= 0 && times <= maxRepeated && len(left.Args) <= maxRepeated {
			return evidence.ListOf(slices.Repeat(left.Args, times)...)
		}
	case "<":
		if left.IsOp(installed) {
			return unusable(left.Args[0], right)
		}
	case "<=":
		return superset(right, left)
	case ">=":
		return superset(left, right)
	case "contains":
		if left.IsOp("keys") {
			return evidence.Operation("contains", withoutKeys(left), right)
		}
		return oneOf(left, right)
	case "is":
		if right.Is(evidence.Null) && right.Constant() && neverNone(m, left) {
			return evidence.Boolean(false)
		}
		// Two calls that are written alike need not give one object, unless something caches it.
		if left.Is(evidence.Call) && left.Same(right) && (n.Kid(0).Is(tree.Call) || n.Kid(1).Is(tree.Call)) {
			return op("==", left, eval.Unknown(left, "is the same object each time", nil, false).AsPattern())
		}
	case "==":
		if left.Is(evidence.Symbol) && left.Text == "__name__" {
			return evidence.Boolean(false) // the runner imports the file
		}
	}
	return nil
}

// superset is "whole >= part" for sets and the items of dicts, and nil for other values.
func superset(whole, part *term) *term {
	set := func(t *term) bool { return t.IsOp("set") || t.Ref == isSet{} }
	items := whole.Is(evidence.Call) && whole.Args[0].Text == "items" && whole.Args[0].Is(evidence.Member)
	if set(whole) || set(part) || items && part.Is(evidence.List) {
		return includes(whole, part)
	}
	return nil
}

// includes is the condition that one set has each element of another.
func includes(whole, part *term) *term {
	if whole.IsOp("set") {
		whole = whole.Args[0]
	}
	if part.IsOp("set") {
		part = part.Args[0]
	}
	if whole.Literal() && !part.Literal() {
		return op("==", part, evidence.Claim{Relation: evidence.Custom, Name: "has no more than", Expected: whole}.AsPattern())
	}
	return op("==", whole, evidence.Claim{Relation: evidence.Subset, Expected: part}.AsPattern())
}

// oneOf spells out "x in (A, B)" as "x == A or x == B", as Claim.Normal does for a list of constants. It returns nil for any other container.
func oneOf(options, value *term) *term {
	written := options.Is(evidence.List) && options.Complete() && options.At.Source != nil
	if !written || options.Constant() || len(options.Args) < 2 || value.Literal() {
		return nil
	}
	return evidence.WithAny("==", value, options.Args)
}
