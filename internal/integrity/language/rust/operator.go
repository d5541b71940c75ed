package rust

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func operator(m *eval.Machine, n *tree.Node, operands eval.Args) *term {
	if n.Has(tree.Quoted) {
		return quoted(m, n)
	}
	first, second, at := operands.Get(0), operands.Get(1), m.At(n)
	switch n.Text {
	case "==":
		return equals(eval.Orient(m, first, second, n.Kid(0), n.Kid(1)))
	case "!=":
		return evidence.Not(equals(eval.Orient(m, first, second, n.Kid(0), n.Kid(1))))
	case opConstant:
		return equals(first, second)
	case "as":
		if char := []rune(first.Text); first.Is(evidence.String) && len(char) == 1 && among(second.Text, "u8 u32") {
			return evidence.Num(float64(char[0]))
		}
		if value, ok := first.Float(); ok && !among(second.Text, "f32 f64") {
			return evidence.Num(math.Trunc(value))
		}
		return first
	case opTyped:
		if first.Is(evidence.Call) && !first.Has(evidence.Project) && second.Is(evidence.Symbol) && second.Has(evidence.Project) {
			m.Involve(second)
			return first.With(evidence.Project)
		}
		return first
	case opLiteral:
		return literal(m, first, second)
	case opRepeat:
		if length, ok := second.Float(); ok && length >= 0 && length <= 16 {
			return evidence.ListOf(slices.Repeat([]*term{first}, int(length))...)
		}
	case opIterate:
		return items(m, first)
	case opSlice:
		return eval.Slice(first, second.Args[0], rangeEnd(second))
	case opFailed:
		return failed(first)
	case opError:
		return errorOf(first)
	case opTry:
		return unwrap(m, at, first)
	case opVerdict:
		verdict(m, at, first)
		return first
	case opIgnore:
		m.LeaveUnused(n.Kid(0))
		ignore(m, at, first, "has its result thrown away")
		return first
	case opAwait:
		m.Wait()
		return awaited(m, first)
	case opBorrow:
		if first.Primitive() || first.Is(evidence.List) {
			m.Set(n.Kid(0).Text, evidence.New(evidence.Op, "filled", first))
		}
		return first
	case opVariant:
		if made := variantOf(first); made != nil && !first.Has(evidence.Volatile) {
			return evidence.Boolean(made.Text == second.Text)
		}
		return evidence.Operation("instanceof", first, second)
	case opField:
		if position, ok := evidence.ParseNumber(second.Text).Float(); ok && position >= 0 && first.Is(evidence.Call) && variantOf(first) != nil {
			return eval.Args(first.Args[1:]).Get(int(position))
		}
		return m.Select(first, second.Text)
	}
	return nil
}

func quoted(m *eval.Machine, n *tree.Node) *term {
	switch {
	case n.Text == opMacro:
		return macro(m, n)
	case n.Text == opRules:
		rules := evidence.New(evidence.Op, opRules)
		rules.Ref = n
		return rules
	case n.Text == opCfg:
		return builtWhen(m, n.Kids)
	case n.Text == opType:
		return evidence.Named(evidence.Symbol, n.Kid(0).Text, "", false)
	case !declaring(m):
	case n.Text == opTest:
		declareTest(m, n.Kid(0), n.Kid(1))
	case n.Text == opModule:
		declareModule(m, n)
	case n.Text == opFile:
		declareFile(m, n)
	case n.Text == opDocTest:
		declareDocTest(m, n)
	}
	return nil
}

func discard(m *eval.Machine, value *term, at evidence.Place) {
	if value.IsOp("caught") || isFuture(value) && strings.HasPrefix(at.Source.Text[at.End:], ";") {
		ignore(m, at, value, "")
	} else if value.Is(evidence.Call) {
		expectedCall(m, value, at)
	}
}

// variantOf returns the variant that a value was built with, where the test built it; or nil.
func variantOf(value *term) *term {
	if value.Is(evidence.Call) {
		value = value.Args[0]
	}
	if value.Is(evidence.Member) && value.Args[0].Is(evidence.Symbol) && isTypeName(value.Text) {
		return value
	}
	return nil
}

// rangeEnd returns the first number that a range does not hold, or Void.
func rangeEnd(span *term) *term {
	if span.Args[2].Text == "true" {
		return evidence.Operation("+", span.Args[1], evidence.Num(1))
	}
	return span.Args[1]
}

func inRange(span, value *term) *term {
	holds, below := evidence.Boolean(true), "<"
	if span.Args[2].Text == "true" {
		below = "<="
	}
	for i, comparison := range []string{">=", below} {
		if !span.Args[i].IsVoid() {
			holds = evidence.Operation("&&", holds, evidence.Operation(comparison, value, span.Args[i]))
		}
	}
	return holds
}

// items returns what a loop goes through.
func items(m *eval.Machine, collection *term) *term {
	if collection.IsOp(opRange) {
		return eval.Counting(m, collection.Args[0], rangeEnd(collection))
	}
	return collection
}

// implementationOf returns the methods that the tests give a type, or nil.
func implementationOf(m *eval.Machine, of *term) *term {
	name := of.Text
	if class := eval.Definition(of); class.Is(tree.Class) {
		name = class.Text
	} else if !of.Is(evidence.Symbol) {
		return nil
	}
	if methods := m.Beside(of, implPrefix+name); eval.Definition(methods) != nil {
		return methods
	}
	return nil
}

// literal is the value of a struct expression.
func literal(m *eval.Machine, of, fields *term) *term {
	if methods := implementationOf(m, of); methods != nil && eval.Definition(of) != nil {
		return m.Fake(methods, fields)
	}
	return eval.Struct(of, fields)
}

// defined calls an associated function that the tests give a type.
func defined(m *eval.Machine, c *eval.Call) *term {
	if !c.Receiver.Is(evidence.Symbol) && !eval.Definition(c.Receiver).Is(tree.Class) {
		return ownCheck(m, c)
	}
	if methods := implementationOf(m, c.Receiver); methods != nil {
		if function := m.Select(methods, c.Name); eval.Definition(function) != nil {
			return m.Invoke(function, c.Args...)
		}
	}
	return nil
}

// ownCheck calls, on a value that only a run could tell, the method of that name which the file gives a type, if it asserts.
func ownCheck(m *eval.Machine, c *eval.Call) *term {
	if root := c.Chain[0].Term; c.Receiver == nil || !root.Is(evidence.Op) || !among(root.Text, "each argument0 argument1 argument2") {
		return nil
	}
	file, err := m.Unit().Tree()
	if err != nil {
		return nil
	}
	for _, n := range file.Root.Kids {
		if !n.Is(tree.Declare) || !strings.HasPrefix(n.Kid(0).Text, implPrefix) {
			continue
		}
		methods := m.Lookup(n.Kid(0).Text)
		if method := m.Select(methods, c.Name); eval.IsFunction(method) && strings.Contains(method.At.Text(), "assert") {
			return m.Invoke(m.Select(m.Fake(methods, eval.MapOf(nil)), c.Name), c.Args...)
		}
	}
	return nil
}
