package evidence

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxFolded bounds a string that folding builds, so that doubling it in a loop stays cheap.
const maxFolded = 1 << 16

// Operation applies an operator, and folds it where the operands are known.
// Languages spell these operators alike, because claims are read from them:
//
//	! && || ??                 logic
//	== != < <= > >=            comparison by value
//	~= is                      comparison that converts types; identity
//	+ - * / % **               arithmetic; "-" with one operand negates
//	len abs typeof keys        of one operand
//	contains prefix suffix     (whole, part)
//	indexOf                    (whole, part)
//	matches instanceof         (value, pattern or type)
//	throws thrown calls        whether a call throws; what it throws; the calls that a double received
func Operation(op string, args ...*Term) *Term {
	var folded *Term
	switch len(args) {
	case 1:
		folded = foldUnary(op, args[0])
	case 2:
		if op == "!=" {
			return Not(Operation("==", args...))
		}
		folded = foldBinary(op, args[0], args[1])
	}
	if folded != nil {
		return folded
	}
	return New(Op, op, args...)
}

// Not negates a condition.
func Not(t *Term) *Term { return Operation("!", t) }

// Len is the length or size of a value.
func Len(t *Term) *Term { return Operation("len", t) }

// Select is a member of a value, folded where the value is written out.
func Select(object *Term, key string) *Term {
	if field := object.Field(key); field != nil {
		if object.Has(Volatile) {
			return field.With(Volatile)
		}
		return field
	}
	return New(Member, key, object)
}

// Truth returns whether t holds as a condition, if the source tells.
func (t *Term) Truth() (value, known bool) {
	switch {
	case t == nil || t.Has(Volatile):
		return false, false
	case t.Kind == Bool:
		return t.Text == "true", true
	case t.Kind == Number:
		return t.Text != "0", true
	case t.Kind == String:
		return t.Text != "", true
	case t.Kind == Null:
		return false, true
	case t.Kind == List || t.Kind == Map:
		return true, len(t.Args) > 0 // languages disagree on an empty one
	}
	return true, t.Kind == Code || t.Kind == Regex
}

// Predicate reports whether t is an operation that gives a boolean.
func (t *Term) Predicate() bool {
	if !t.Is(Op) {
		return false
	}
	if t.Text == "&&" || t.Text == "||" {
		return t.Args[1].IsOp(Another) || t.Args[0].Predicate() && t.Args[1].Predicate()
	}
	_, relates := relationOf(t.Text)
	return relates || t.Text == "!"
}

func foldUnary(op string, x *Term) *Term {
	switch op {
	case "!":
		if value, known := x.Truth(); known {
			return Boolean(!value)
		}
		if x.IsOp("!") && x.Args[0].Predicate() {
			return x.Args[0]
		}
	case "-":
		if value, ok := x.Float(); ok && x.Constant() {
			return Num(-value)
		}
	case "keys":
		if x.Is(Map) && x.Complete() && len(x.Args) > 0 {
			keys := make([]*Term, len(x.Args))
			for i, pair := range x.Args {
				keys[i] = cmp.Or(pair.Arg(0), pair)
			}
			return New(List, "", keys...)
		}
	case "len":
		if x.Is(String) && x.Constant() {
			return Num(float64(utf8.RuneCountInString(x.Text)))
		}
		// An empty literal is usually there to be filled.
		if x.Complete() && len(x.Args) > 0 && !x.Has(Volatile) {
			return Num(float64(len(x.Args)))
		}
	}
	return nil
}

func foldBinary(op string, x, y *Term) *Term {
	switch op {
	case "&&", "||":
		return foldLogic(op == "||", x, y)
	case "??":
		if x.Is(Null) && x.Constant() {
			return y
		}
		if _, known := x.Truth(); known {
			return x
		}
	case "+":
		if joined := foldText(x, y); joined != nil {
			return joined
		}
	}
	if !x.Constant() || !y.Constant() || !x.Primitive() || !y.Primitive() {
		return nil
	}
	a, aNumber := x.Float()
	b, bNumber := y.Float()
	switch {
	case op == "==" || op == "is" || op == "~=" && (x.Kind == y.Kind || x.Is(Null) || y.Is(Null)):
		return Boolean(x.Same(y) || x.Is(Null) && y.Is(Null))
	case aNumber && bNumber:
		return foldNumbers(op, a, b)
	case op == "+" && (x.Is(String) || y.Is(String)) && len(x.Text)+len(y.Text) < maxFolded:
		return Str(x.Text + y.Text)
	case x.Is(String) && y.Is(String):
		if relation, ok := relationOf(op); ok && relation >= Contains && relation <= Suffix {
			return Boolean(holdsText(relation, x.Text, y.Text))
		}
	}
	return nil
}

// foldText gives one form to a text that is joined from a value and literals, however they are grouped. It returns nil for any other sum.
func foldText(x, y *Term) *Term {
	switch tail := x.Arg(1); {
	case !y.Primitive() || !y.Constant():
	case x.IsOp("text") && y.Is(String):
		return New(Op, "+", x.Args[0], y)
	case x.IsOp("+") && tail.Is(String) && tail.Constant() && len(tail.Text)+len(y.Text) < maxFolded:
		return New(Op, "+", x.Args[0], Str(tail.Text+y.Text))
	}
	return nil
}

// foldLogic folds "&&" and "||". Decisive is the value of an operand that settles the result.
func foldLogic(decisive bool, x, y *Term) *Term {
	if value, known := x.Truth(); known {
		if value == decisive {
			return x
		}
		return y
	}
	if x.Same(y) && x.Predicate() {
		return x
	}
	if value, known := y.Truth(); known && y.Is(Bool) && x.Predicate() {
		if value == decisive {
			return y
		}
		return x
	}
	return nil
}

func foldNumbers(op string, a, b float64) *Term {
	switch op {
	case "+":
		return Num(a + b)
	case "-":
		return Num(a - b)
	case "*":
		return Num(a * b)
	case "/":
		return Num(a / b)
	case "%":
		return Num(math.Mod(a, b))
	case "**":
		return Num(math.Pow(a, b))
	case "<", "<=", ">", ">=":
		order := cmp.Compare(a, b)
		return Boolean(order == 0 && len(op) == 2 || order < 0 && op[0] == '<' || order > 0 && op[0] == '>')
	}
	return nil
}

func holdsText(relation Relation, whole, part string) bool {
	switch relation {
	case Prefix:
		return strings.HasPrefix(whole, part)
	case Suffix:
		return strings.HasSuffix(whole, part)
	}
	return strings.Contains(whole, part)
}

// ParseNumber reads a number in any usual notation. One too large to hold exactly keeps its digits.
func ParseNumber(digits string) *Term {
	digits = strings.ReplaceAll(digits, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return New(Number, strconv.FormatInt(whole, 10))
	}
	if value, err := strconv.ParseFloat(digits, 64); err == nil && strings.ContainsAny(digits, ".eE") {
		return Num(value)
	}
	return New(Number, digits)
}
