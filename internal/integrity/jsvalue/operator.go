package jsvalue

import (
	"math"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// truthy is JavaScript's test of a condition, where it can be known.
func truthy(v *value.Value) (truth, known bool) {
	switch {
	case v == nil || v.Is(value.Null):
		return false, true
	case v.Is(value.Bool):
		return v.Text == "true", true
	case v.Is(value.Number):
		return v.Text != "0" && v.Text != "NaN", true
	case v.Is(value.String):
		return v.Text != "", true
	}
	return true, v.Kind != value.Unknown && v.Kind != value.Choice
}

func (e *evaluator) ternary(n syntax.Node, s *scope) *value.Value {
	var picked []*value.Value
	condition := e.eval(n.Field("condition"), s)
	e.branch(condition,
		func() { picked = append(picked, e.eval(n.Field("consequence"), s)) },
		func() { picked = append(picked, e.eval(n.Field("alternative"), s)) })
	return e.either(e.spell(condition), picked...)
}

func (e *evaluator) unary(n syntax.Node, s *scope) *value.Value {
	operator, at := n.Field("operator").Text(), s.at(n)
	if operator == "delete" {
		e.assign(n.Field("argument"), nil, s)
		return nil
	}
	return e.each(e.eval(n.Field("argument"), s), func(v *value.Value) *value.Value {
		truth, known := truthy(v)
		x, numeric := v.Float()
		switch {
		case operator == "void":
			return nil
		case operator == "!" && known:
			return value.OfBool(!truth, at)
		case operator == "-" && numeric:
			return value.OfNumber(0-x, at)
		case operator == "+" && numeric:
			return value.OfNumber(x, at)
		}
		return unknownCall(operator, at, v)
	})
}

func (e *evaluator) binary(operator string, n syntax.Node, s *scope) *value.Value {
	left := e.eval(n.Field("left"), s)
	right := func() *value.Value { return e.eval(n.Field("right"), s) }
	if operator != "&&" && operator != "||" && operator != "??" {
		return e.operate(operator, left, right(), s.at(n))
	}
	return e.each(left, func(left *value.Value) *value.Value {
		var picked []*value.Value
		keep := func() { picked = append(picked, left) }
		replace := func() { picked = append(picked, right()) }
		switch {
		case operator == "&&" && left.Is(value.Unknown):
			e.branch(left, replace, func() { picked = append(picked, value.OfBool(false, left.Place)) })
		case operator == "&&":
			e.branch(left, replace, keep)
		case operator == "||" || left == nil || left.Is(value.Null) || left.Is(value.Unknown):
			e.branch(left, keep, replace)
		default:
			keep()
		}
		return e.either(e.spell(left), picked...)
	})
}

func (e *evaluator) operate(operator string, left, right *value.Value, at value.Place) *value.Value {
	return e.each(left, func(left *value.Value) *value.Value {
		return e.each(right, func(right *value.Value) *value.Value {
			if !e.spend((len(left.Str())+len(right.Str()))/16, at) {
				return nil
			}
			return firstPresent(compute(operator, left, right, at), unknownCall(operator, at, left, right))
		})
	})
}

func scalar(v *value.Value) bool { return v.Is(value.Bool) || v.Is(value.Number) || v.Is(value.String) }

// compute applies an operator to known operands, or returns nil.
func compute(operator string, left, right *value.Value, at value.Place) *value.Value {
	if operator == "===" || operator == "!==" {
		if (left == nil || scalar(left)) && (right == nil || scalar(right)) {
			return value.OfBool((left.String() == right.String()) == (operator == "==="), at)
		}
		return nil
	}
	if operator == "+" && scalar(left) && scalar(right) && (left.Is(value.String) || right.Is(value.String)) {
		return value.Of(value.String, left.Text+right.Text, at)
	}
	if !left.Is(value.Number) || !right.Is(value.Number) {
		return nil
	}
	x, _ := left.Float()
	y, _ := right.Float()
	switch operator {
	case "+":
		return value.OfNumber(x+y, at)
	case "-":
		return value.OfNumber(x-y, at)
	case "*":
		return value.OfNumber(x*y, at)
	case "/":
		return value.OfNumber(x/y, at)
	case "%":
		return value.OfNumber(math.Mod(x, y), at)
	case "**":
		return value.OfNumber(math.Pow(x, y), at)
	case "<", ">=":
		return value.OfBool((x < y) == (operator == "<"), at)
	case ">", "<=":
		return value.OfBool((x > y) == (operator == ">"), at)
	}
	return nil
}

func unknownCall(name string, at value.Place, arguments ...*value.Value) *value.Value {
	return &value.Value{Kind: value.Unknown, Place: at, Text: name, Items: append([]*value.Value{}, arguments...)}
}
