package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func (b *body) field(n syntax.Node, role string) *tree.Node { return b.expression(n.Field(role)) }

func (b *body) all(n syntax.Node) []*tree.Node {
	var kids []*tree.Node
	for child := range n.Children() {
		if kid := b.expression(child); kid != nil {
			kids = append(kids, kid)
		}
	}
	return kids
}

func (b *body) expression(n syntax.Node) *tree.Node {
	switch kind := n.Kind(); kind {
	case "", "line_continuation":
		return nil
	case "identifier", "as_pattern_target":
		switch n.Text() {
		case "IOError", "EnvironmentError": // they are one class
			return name(n, "OSError")
		case "basestring":
			return name(n, "str")
		}
		return name(n, n.Text())
	case "integer", "float":
		return tree.At(n, tree.Number, n.Text())
	case "true", "false":
		return tree.At(n, tree.Bool, kind)
	case "none":
		return tree.At(n, tree.Null, "null")
	case "string", "concatenated_string":
		return b.text(n)
	case "parenthesized_expression", "parenthesized_list_splat":
		return b.expression(n.Child(0))
	case "tuple_pattern":
		if !n.Find(",").Exists() && n.Child(0).Exists() {
			return b.expression(n.Child(0))
		}
		return tree.At(n, tree.List, "", b.all(n)...)
	case "list", "tuple", "expression_list", "pattern_list", "list_pattern":
		return tree.At(n, tree.List, "", b.all(n)...)
	case "set":
		return calling(n, "set", tree.At(n, tree.List, "", b.all(n)...))
	case "dictionary":
		return tree.At(n, tree.Map, "", b.all(n)...)
	case "pair":
		return tree.At(n, tree.Pair, "", b.field(n, "key"), b.field(n, "value"))
	case "keyword_argument":
		return tree.At(n, tree.Pair, "", tree.At(n.Field("name"), tree.String, n.Field("name").Text()), b.field(n, "value"))
	case "list_splat", "list_splat_pattern":
		return tree.At(n, tree.Spread, "", b.expression(n.Child(0)))
	case "dictionary_splat", "dictionary_splat_pattern":
		return tree.At(n, tree.Spread, "**", b.expression(n.Child(0)))
	case "attribute":
		return tree.At(n, tree.Member, n.Field("attribute").Text(), b.field(n, "object"))
	case "subscript":
		return b.subscript(n)
	case "call":
		return b.call(n)
	case "await":
		return tree.At(n, tree.Await, "", b.expression(n.Child(0)))
	case "lambda":
		return tree.At(n, tree.Func, "", b.parameters(n.Field("parameters")), tree.At(n, tree.Return, "", b.field(n, "body")))
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return b.comprehension(n)
	case "yield":
		b.yields = true
		if n.Find("from").Exists() {
			return tree.At(n, tree.ForEach, "", name(n, "<item>"), b.expression(n.Child(0)), calling(n, yield, name(n, "<item>")))
		}
		return calling(n, yield, b.expression(n.Child(0)))
	}
	return b.operator(n)
}

func (b *body) operator(n syntax.Node) *tree.Node {
	operator := n.Field("operator").Text()
	switch n.Kind() {
	case "assignment":
		if !n.Field("right").Exists() {
			if b.class { // a field of a dataclass
				return tree.At(n, tree.Other, "field "+n.Field("left").Text())
			}
			return nil
		}
		target, value := b.field(n, "left"), b.field(n, "right")
		if target.Is(tree.Index) && target.Kid(0).LastName() == "modules" {
			return calling(n, "setitem", target.Kid(0), target.Kid(1), value)
		}
		if target.Is(tree.List) && value != nil && !slices.ContainsFunc(target.Kids, func(kid *tree.Node) bool { return kid.Is(tree.Spread) }) {
			value = tree.At(n, tree.Other, unpacked, value, tree.At(n, tree.Number, strconv.Itoa(len(target.Kids))))
		}
		return tree.At(n, tree.Assign, "", target, value)
	case "named_expression":
		return tree.At(n, tree.Assign, "", b.field(n, "name"), b.field(n, "value"))
	case "augmented_assignment":
		target := b.field(n, "left")
		return tree.At(n, tree.Assign, "", target, tree.At(n, tree.Binary, strings.TrimSuffix(operator, "="), target, b.field(n, "right")))
	case "conditional_expression":
		return b.affirmative(tree.At(n, tree.If, "", b.condition(b.expression(n.Child(1))), b.expression(n.Child(0)), b.expression(n.Child(2))))
	case "not_operator":
		return tree.At(n, tree.Unary, "!", b.field(n, "argument"))
	case "unary_operator":
		return tree.At(n, tree.Unary, operator, b.field(n, "argument"))
	case "boolean_operator":
		if operator == "and" {
			return tree.At(n, tree.Binary, "&&", b.field(n, "left"), b.field(n, "right"))
		}
		return tree.At(n, tree.Binary, "||", b.field(n, "left"), b.field(n, "right"))
	case "binary_operator":
		left, right := b.field(n, "left"), b.field(n, "right")
		if operator == "%" && left.Is(tree.String) {
			if text := percent(n, left.Text, right); text != nil {
				return text
			}
		}
		return tree.At(n, tree.Binary, operator, left, right)
	case "comparison_operator":
		return b.comparisons(n)
	}
	return tree.At(n, tree.Other, n.Kind(), b.all(n)...)
}

// comparisons lowers "a < b <= c" to "a < b && b <= c".
func (b *body) comparisons(n syntax.Node) *tree.Node {
	var whole, left *tree.Node
	operator := ""
	for child := range n.All() {
		if !child.Named() {
			operator = child.Kind()
			continue
		}
		right := b.expression(child)
		if left != nil {
			if one := comparison(n, operator, left, right); whole == nil {
				whole = one
			} else {
				whole = tree.At(n, tree.Binary, "&&", whole, one)
			}
		}
		left = right
	}
	return whole
}

func comparison(n syntax.Node, operator string, left, right *tree.Node) *tree.Node {
	switch operator {
	case "not in":
		return tree.At(n, tree.Unary, "!", comparison(n, "in", left, right))
	case "is not":
		return tree.At(n, tree.Unary, "!", comparison(n, "is", left, right))
	case "in":
		return tree.At(n, tree.Binary, "contains", right, left)
	}
	if bounds := versionComparison(n, operator, left, right); bounds != nil {
		return bounds
	}
	if right.Is(tree.String) && (left.LastName() == "name" && left.Kid(0).LastName() == "os" && right.Text == "nt" || left.LastName() == "system" && right.Text == "Windows") {
		left, right = tree.At(n, tree.Member, "platform", tree.At(n, tree.Import, "sys")), tree.At(n, tree.String, "win32")
	}
	return tree.At(n, tree.Binary, operator, left, right)
}

func (b *body) subscript(n syntax.Node) *tree.Node {
	value, key := b.field(n, "value"), n.Field("subscript")
	if n.Child(2).Exists() {
		return tree.At(n, tree.Index, "", value, tree.At(n, tree.List, "", b.all(n)[1:]...))
	}
	if key.Kind() != "slice" {
		return tree.At(n, tree.Index, "", value, b.expression(key))
	}
	bounds, position := make([]*tree.Node, 3), 0
	for part := range key.All() {
		if part.Named() {
			bounds[min(position, 2)] = b.expression(part)
		} else {
			position++
		}
	}
	return calling(n, slice, value, bounds[0], bounds[1], bounds[2])
}

func (b *body) call(n syntax.Node) *tree.Node {
	callee, arguments := b.field(n, "function"), n.Field("arguments")
	var args []*tree.Node
	if arguments.Kind() == "generator_expression" {
		args = []*tree.Node{b.expression(arguments)}
	} else {
		args = b.all(arguments)
	}
	// The order of keyword arguments means nothing.
	if first := slices.IndexFunc(args, isKeyword); first >= 0 && !slices.ContainsFunc(args[first:], func(arg *tree.Node) bool { return !isKeyword(arg) }) {
		slices.SortStableFunc(args[first:], func(x, y *tree.Node) int { return strings.Compare(x.Kid(0).Text, y.Kid(0).Text) })
	}
	owner := callee.Kid(0)
	switch {
	case callee.Is(tree.Name) && callee.Text == "super":
		return callee
	case callee.Is(tree.Name) && callee.Text == "cast" && len(args) == 2, callee.Is(tree.Member) && callee.Text == "cast" && eval.Among(owner.LastName(), "typing t") && len(args) == 2:
		return args[1]
	case callee.LastName() == "namedtuple" && len(args) == 2:
		return namedTuple(n, args[0].Text, args[1])
	case !callee.Is(tree.Member):
	case owner.Is(tree.String) && callee.Text == "format":
		if text := braces(n, owner.Text, args); text != nil {
			return text
		}
	case len(args) > 0 && args[0].Is(tree.Name) && args[0].Text == "self" && slices.ContainsFunc(b.bases, func(base *tree.Node) bool { return base.LastName() == owner.LastName() }):
		// Base.setUp(self) is super().setUp().
		callee, args = tree.At(n, tree.Member, callee.Text, name(n, "super")), args[1:]
	}
	return tree.At(n, tree.Call, "", append([]*tree.Node{callee}, args...)...)
}

func isKeyword(arg *tree.Node) bool { return arg.Is(tree.Pair) }
