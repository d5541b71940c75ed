package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

func (f *file) field(n syntax.Node, role string) *tree.Node { return f.expression(n.Field(role)) }

func (f *file) all(n syntax.Node) []*tree.Node {
	var kids []*tree.Node
	for child := range n.Children() {
		if kid := f.expression(child); kid != nil {
			kids = append(kids, kid)
		}
	}
	return kids
}

func (f *file) expression(n syntax.Node) *tree.Node {
	switch kind := n.Kind(); kind {
	case "", "type_arguments", "dimensions":
		return nil
	case "identifier":
		return f.variable(n)
	case "this", "super", "type_identifier":
		return name(n, n.Text())
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return tree.At(n, tree.Other, n.Text())
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		return tree.At(n, tree.Number, strings.TrimRight(n.Text(), "lL"))
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		return tree.At(n, tree.Number, strings.TrimRight(n.Text(), "fFdD"))
	case "true", "false":
		return tree.At(n, tree.Bool, kind)
	case "null_literal":
		return tree.At(n, tree.Null, "null")
	case "string_literal", "character_literal":
		return tree.At(n, tree.String, unquote(n.Text()))
	case "parenthesized_expression", "generic_type", "class_literal":
		return f.expression(n.Child(0))
	case "cast_expression":
		return f.field(n, "value")
	case "array_initializer", "element_value_array_initializer":
		return tree.At(n, tree.List, "", f.all(n)...)
	case "annotation", "marker_annotation":
		return f.annotation(n)
	case "array_access":
		return tree.At(n, tree.Index, "", f.field(n, "array"), f.field(n, "index"))
	case "field_access", "scoped_type_identifier":
		return f.access(n)
	case "method_invocation":
		return f.invocation(n)
	case "object_creation_expression":
		class := f.field(n, "type")
		if body := n.Find("class_body"); body.Exists() && (body.Child(0).Exists() || !strings.Contains(n.Field("type").Text(), "Assert")) {
			class = f.class(n, "", []*tree.Node{class}, body)
			if lambda := asLambda(class); lambda != nil {
				return lambda
			}
		}
		return calling(n, class, f.all(n.Field("arguments"))...)
	case "method_reference":
		if n.Find("new").Exists() {
			return f.expression(n.Child(0))
		}
		method := tree.At(n, tree.Member, n.List()[len(n.List())-1].Text(), f.expression(n.Child(0)))
		if owner := n.Child(0).Text(); owner == "Assertions" || owner == "Assert" {
			return passingOn(n, method)
		}
		if method.Text == "assertAll" {
			return tree.At(n, tree.Func, "", tree.At(n, tree.List, ""), tree.At(n, tree.Return, "", tree.At(n, tree.Call, "", method)))
		}
		return method
	case "lambda_expression":
		return f.lambda(n)
	case "switch_expression":
		return f.choice(n)
	}
	return f.operator(n)
}

// passingOn spells a reference to a method of one argument as a lambda, so that unknown code is taken to call it.
func passingOn(n syntax.Node, method *tree.Node) *tree.Node {
	value := tree.At(n, tree.Name, "value")
	return tree.At(n, tree.Func, "", tree.At(n, tree.List, "", value), tree.At(n, tree.Return, "", tree.At(n, tree.Call, "", method, value)))
}

func (f *file) operator(n syntax.Node) *tree.Node {
	operator := n.Field("operator").Text()
	switch n.Kind() {
	case "binary_expression":
		return tree.At(n, tree.Binary, operator, f.field(n, "left"), f.field(n, "right"))
	case "unary_expression":
		return tree.At(n, tree.Unary, operator, f.field(n, "operand"))
	case "ternary_expression":
		return tree.At(n, tree.If, "", f.field(n, "condition"), f.field(n, "consequence"), f.field(n, "alternative"))
	case "instanceof_expression":
		value := f.field(n, "left")
		if bound := n.Field("name"); bound.Exists() {
			value = tree.At(n, tree.Assign, "", f.variable(bound), value)
		}
		return tree.At(n, tree.Binary, "instanceof", value, f.field(n, "right"))
	case "assignment_expression":
		target, value := f.field(n, "left"), f.field(n, "right")
		if operator != "=" {
			value = tree.At(n, tree.Binary, strings.TrimSuffix(operator, "="), target, value)
		}
		return tree.At(n, tree.Assign, "", target, value)
	case "update_expression":
		target := f.expression(n.Child(0))
		if operator = "+"; n.Find("--").Exists() {
			operator = "-"
		}
		return tree.At(n, tree.Assign, "", target, tree.At(n, tree.Binary, operator, target, tree.At(n, tree.Number, "1")))
	case "array_creation_expression":
		if n.Field("value").Exists() {
			return f.field(n, "value")
		}
		if n.Field("dimensions").Child(0).Text() == "0" {
			return tree.At(n, tree.List, "")
		}
	}
	return tree.At(n, tree.Other, n.Kind(), f.all(n)...)
}

// topPackages start a name that is written in full, with no import.
const topPackages = "java javax jakarta org com io net"

func (f *file) access(n syntax.Node) *tree.Node {
	parts := n.List()
	object, member := parts[0], parts[len(parts)-1]
	first, _, _ := strings.Cut(n.Text(), ".")
	switch {
	case capitalised(member.Text()) && eval.Among(first, topPackages) && !strings.Contains(n.Text(), "("):
		return qualified(n, slices.Collect(wordlist.Names(n.Text())))
	case member.Kind() == "this":
		return name(n, "this")
	case object.Kind() == "this":
		return tree.At(n, tree.Member, f.variable(member).Text, f.expression(object))
	}
	return tree.At(n, tree.Member, member.Text(), f.expression(object))
}

func (f *file) invocation(n syntax.Node) *tree.Node {
	callee := name(n.Field("name"), n.Field("name").Text())
	if object := n.Field("object"); object.Exists() {
		callee = tree.At(n, tree.Member, callee.Text, f.expression(object))
	}
	return calling(n, callee, f.all(n.Field("arguments"))...)
}

func (f *file) lambda(n syntax.Node) *tree.Node {
	params, body := f.parameters(n.Field("parameters")), n.Field("body")
	if only := n.Field("parameters"); only.Kind() == "identifier" {
		params.Kids = []*tree.Node{f.variable(only)}
	}
	if body.Kind() == "block" {
		return tree.At(n, tree.Func, "", params, f.block(body))
	}
	return tree.At(n, tree.Func, "", params, tree.At(body, tree.Return, "", f.expression(body)))
}

// functional are the interfaces of one method that the JDK and the assertion libraries ask for.
const functional = "Runnable Callable Supplier Consumer Function Predicate Executable ThrowingRunnable ThrowingCallable ThrowingSupplier"

// asLambda returns the lambda that an anonymous class could be written as, or nil.
func asLambda(class *tree.Node) *tree.Node {
	members := class.Kid(1).Items()
	if !eval.Among(class.Kid(0).Kid(0).LastName(), functional) || len(members) != 1 || !members[0].Kid(1).Is(tree.Func) {
		return nil
	}
	method := members[0].Kid(1)
	return &tree.Node{Kind: tree.Func, Start: class.Start, End: class.End, Kids: method.Kids[:2]}
}

func unquote(literal string) string {
	inner, isBlock := strings.CutPrefix(literal, `"""`)
	if !isBlock {
		return tree.Unescape(literal[min(1, len(literal)):max(min(1, len(literal)), len(literal)-1)])
	}
	// A text block loses its first line, the indent that all its lines share, and the space at their ends.
	lines := strings.Split(strings.TrimSuffix(inner, `"""`), "\n")[1:]
	margin := len(literal)
	for i, line := range lines {
		if code := strings.TrimLeft(line, " \t"); code != "" || i == len(lines)-1 {
			margin = min(margin, len(line)-len(code))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], " \t")
	}
	return tree.Unescape(strings.Join(lines, "\n"))
}
