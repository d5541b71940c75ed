package golang

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func operator(m *eval.Machine, n *tree.Node, operands eval.Args) *term {
	first, second := operands.Get(0), operands.Get(1)
	flag := second.Text == "true"
	switch n.Text {
	case "==":
		return equals(eval.Orient(m, first, second, n.Kid(0), n.Kid(1)))
	case "!=":
		return evidence.Not(equals(eval.Orient(m, first, second, n.Kid(0), n.Kid(1))))
	case ">":
		if first.IsOp("len") && second.Same(evidence.Num(0)) && first.Args[0].IsOp("diff") {
			return evidence.Not(first.Args[0].Args[0])
		}
	case "<<":
		if shift, ok := second.Float(); ok && second.Constant() && shift < 53 {
			return evidence.Operation("*", first, evidence.Num(math.Pow(2, shift)))
		}
	case "&":
		if n.Is(tree.Unary) {
			return address(m, n.Kid(0), first)
		}
	case opReceive:
		m.Wait()
	case opCaptured:
		return first.With(evidence.Volatile)
	case opTester:
		if first.Is(evidence.Op) && strings.HasPrefix(first.Text, "argument") || first.IsVoid() {
			return m.Context()
		}
		return first
	case opLiteral:
		return literal(m, first, second)
	case opNilOf:
		null := evidence.Nil()
		null.Ref = built{first}
		return null
	case opParts:
		return otherParts(m, first.Text)
	case opLookup:
		value := evidence.New(evidence.Op, "index", first, second)
		if second.Primitive() && second.Constant() {
			value = m.Select(first, second.Text)
		}
		return evidence.ListOf(value, evidence.Operation("contains", first, second))
	case opAssigned:
		return evidence.ListOf(first, evidence.Operation("instanceof", first, second))
	case opCast:
		if first.Has(evidence.Project) && m.Running() { // it panics on any other type
			m.Incidental(m.At(n), evidence.Holds(evidence.Operation("instanceof", first, second)))
		}
		return first
	case opRange:
		return rangeOf(m, first, flag)
	case opSlice:
		return eval.Slice(first, second, operands.Get(2))
	case opReady:
		return ready(m, first, flag, m.At(n))
	case opGo:
		goroutine(m, first, m.At(n))
	case opOutput:
		checkOutput(m, m.At(n), first, flag)
	}
	return nil
}

// address is the value of "&x". Whoever gets the pointer may fill the variable.
func address(m *eval.Machine, operand *tree.Node, value *term) *term {
	if operand.Is(tree.Name) && (value.Primitive() || value.Is(evidence.List) || value.Complete() && len(value.Args) == 0) {
		m.Set(operand.Text, evidence.New(evidence.Op, "filled", value).Labelled(operand.Text))
	}
	return value
}

func isZero(t *term) bool {
	holds, known := t.Truth()
	return t.Primitive() && known && !holds
}

// equals is the condition "subject == expected", with Go's ways to say something else by it read as that.
func equals(subject, expected *term) *term {
	inner := subject.Arg(0)
	switch {
	case subject.Predicate() && expected.Is(evidence.Bool) && expected.Constant():
		if expected.Text == "true" {
			return subject
		}
		return evidence.Not(subject)
	case typeCheck(subject, expected) != nil:
		return typeCheck(subject, expected)
	case among(calleeName(subject), "strings.ToLower strings.ToUpper") && calleeName(expected) == calleeName(subject):
		return evidence.Operation("~=", eval.Args(subject.Args).Get(1), eval.Args(expected.Args).Get(1))
	case samePosition(subject, expected): // with their lengths, this makes the two equal
		return evidence.Operation("prefix", inner, expected.Args[0])
	case !isZero(expected):
	case subject.IsOp("?:"):
		return eval.Distribute(subject, func(one *term) *term {
			if one.IsOp("?:") {
				return evidence.Operation("==", one, expected)
			}
			return equals(one, expected)
		})
	case subject.IsOp("diff"):
		return inner
	case subject.IsOp("len") && inner.IsOp("diff"):
		return inner.Args[0]
	case isZero(subject):
		return evidence.Boolean(true)
	case subject.IsOp("+") && slices.ContainsFunc(subject.Args, func(part *term) bool { return part.Is(evidence.String) && part.Constant() && part.Text != "" }):
		return evidence.Boolean(false)
	case !expected.Is(evidence.Null) || subject.Has(evidence.Volatile):
	case subject.IsOp("thrown"):
		return evidence.Not(evidence.Operation("throws", inner))
	case neverNil(subject):
		return evidence.Boolean(false)
	}
	if subject.Is(evidence.Symbol) && subject.Same(expected) {
		return evidence.Boolean(true)
	}
	return evidence.Operation("==", subject, expected)
}

// typeCheck reads "reflect.TypeOf(x) == reflect.TypeOf(T{})" as the condition that x is a T, or returns nil.
func typeCheck(subject, expected *term) *term {
	if calleeName(subject) != "reflect.TypeOf" || calleeName(expected) != "reflect.TypeOf" || len(subject.Args) != 2 || len(expected.Args) != 2 {
		return nil
	}
	return evidence.Operation("instanceof", subject.Args[1], typeOf(expected.Args[1]))
}

// samePosition reports whether two values are the elements of two collections that one loop is at.
func samePosition(a, b *term) bool {
	return b.IsOp("index") && b.Arg(1).IsOp("key") && (a.IsOp("index") && a.Arg(1).Same(b.Args[1]) || a.IsOp("each") && a.Args[0].Same(b.Args[1].Args[0]))
}

// neverNil reports whether a value is written out, or is an error that has a name or was just made.
func neverNil(t *term) bool {
	_, made := t.Ref.(built)
	sentinel := t.Is(evidence.Symbol) && (hasAnyPrefix(t.Text, "Err err") || among(t.Text, "EOF Canceled DeadlineExceeded AnError"))
	function := t.Is(evidence.Symbol) && hasAnyPrefix(qualified(t), "assert. require.")
	return made && !t.Is(evidence.Null) || sentinel || function || t.Is(evidence.List) || t.Is(evidence.Map) || t.Is(evidence.Code) ||
		among(calleeName(t), "errors.New fmt.Errorf")
}

// rangeOf returns what a range clause goes through. A collection whose length the test has checked is gone through by position.
func rangeOf(m *eval.Machine, collection *term, keyed bool) *term {
	switch {
	case collection.Is(evidence.Null) && collection.Constant():
		return evidence.ListOf()
	case collection.Is(evidence.Number) && collection.Constant():
		return eval.Counting(m, evidence.Num(0), collection)
	case collection.Is(evidence.List), collection.Is(evidence.Map):
		return collection
	}
	m.Wait() // it may be a channel
	if length := m.Asserted(evidence.Len(collection)); keyed && length.Is(evidence.Number) {
		if positions := eval.Counting(m, evidence.Num(0), length); positions.Is(evidence.List) {
			elements := make([]*term, len(positions.Args))
			for i, position := range positions.Args {
				elements[i] = evidence.Select(collection, position.Text)
			}
			return evidence.ListOf(elements...)
		}
	}
	return collection
}
