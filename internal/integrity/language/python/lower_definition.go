package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// inert are the decorators that do not call, or hand on, the function that they are given.
const inert = "wraps staticmethod classmethod property contextmanager asynccontextmanager cache lru_cache overload override fixture"

func isImport(s *tree.Node) bool { return eval.ImportOf(s) != nil }

// decorated reports whether a function or class has a decorator with one of the names.
func decorated(definition *tree.Node, names string) bool {
	return slices.ContainsFunc(definition.Kid(2).Items(), func(d *tree.Node) bool { return eval.Among(d.LastName(), names) })
}

// definition lowers a def or a class. Whole includes its decorators.
func (b *body) definition(whole, n syntax.Node, decorators []*tree.Node) *tree.Node {
	title := n.Field("name")
	value := tree.At(whole, tree.Func, title.Text(), nil, nil, tree.At(whole, tree.List, "", decorators...))
	if n.Kind() == "class_definition" {
		value.Kind = tree.Class
		bases := slices.DeleteFunc(b.all(n.Field("superclasses")), func(base *tree.Node) bool { return base.Is(tree.Name) && base.Text == "object" })
		value.Kids[0] = tree.At(title, tree.List, "", bases...)
		value.Kids[1] = (&body{bases: bases, class: true, shipped: b.shipped}).block(n.Field("body"))
		if decorated(value, "dataclass define") || slices.ContainsFunc(bases, func(base *tree.Node) bool { return base.LastName() == "NamedTuple" }) {
			addConstructor(title, value, b.fields(n.Field("body")))
		}
	} else {
		b.function(n, value)
	}
	if !b.shipped && decorated(value, "abstractmethod") && decorated(value, "property") {
		value = name(title, "supplied "+title.Text()) // by a subclass, so it is an unknown value
	}
	declaration := tree.At(whole, tree.Declare, "", name(title, title.Text()), value)
	if b.class && strings.HasPrefix(title.Text(), "__") && strings.HasSuffix(title.Text(), "__") || b.class && len(b.bases) > 0 && value.Is(tree.Func) {
		declaration.Flag(tree.Implicit)
	}
	if !b.local && slices.ContainsFunc(decorators, registers) {
		declaration.Flag(tree.Implicit)
	}
	if !b.local || value.Is(tree.Class) {
		return declaration
	}
	// Within a test, a decorator such as @app.route is what gets the function called.
	all := several(whole, declaration)
	for _, d := range decorators {
		if !eval.Among(d.LastName(), inert) {
			all.Kids = append(all.Kids, tree.At(whole, tree.Call, "", d, name(title, title.Text())))
		}
	}
	return all
}

func (b *body) function(n syntax.Node, function *tree.Node) {
	inner := &body{bases: b.bases, local: true, shipped: b.shipped}
	block := inner.block(n.Field("body"))
	switch {
	case block == nil:
	case inner.yields && decorated(function, "contextmanager asynccontextmanager"):
		block = tree.At(n, tree.Return, "", generator(n, lazily, block))
	case inner.yields:
		block = tree.At(n, tree.Return, "", generator(n, gather, block))
	case n.Find("async").Exists():
		// A coroutine runs no line at all until it is awaited.
		block.Kids = slices.Insert(block.Kids, 0, tree.At(n.Find("async"), tree.Await, ""))
		function.Flag(tree.Async)
	}
	if b.shipped && block.Is(tree.Block) && decorated(function, "command group callback") {
		block.Kids = append(b.help(n.Field("body")), block.Kids...)
	}
	function.Kids[0], function.Kids[1] = b.parameters(n.Field("parameters")), block
	if b.class && !decorated(function, "staticmethod") {
		function.Flag(tree.Receiver)
	}
	if inner.nonlocals {
		function.Flag(tree.Inline)
	}
}

// help keeps the docstring of a command, since that is the help that it prints.
func (b *body) help(n syntax.Node) []*tree.Node {
	first := n.Child(0).Child(0)
	if first.Kind() != "string" {
		return nil
	}
	return []*tree.Node{tree.At(first, tree.Other, "help", tree.At(first, tree.String, strings.Join(strings.Fields(b.text(first).Text), " ")))}
}

// generator wraps code that yields in a function that is told what to do with each value.
func generator(n syntax.Node, how string, code *tree.Node) *tree.Node {
	return calling(n, how, tree.At(n, tree.Func, "", tree.At(n, tree.List, "", name(n, yield)), code).Flag(tree.Inline))
}

func isGenerator(function *tree.Node) bool {
	result := function.Kid(1)
	return result.Is(tree.Return) && result.Kid(0).LastName() == gather
}

func (b *body) parameters(n syntax.Node) *tree.Node {
	all := tree.At(n, tree.List, "")
	for p := range n.Children() {
		switch p.Kind() {
		case "keyword_separator", "positional_separator":
		case "typed_parameter":
			all.Kids = append(all.Kids, b.expression(p.Child(0)))
		case "default_parameter", "typed_default_parameter":
			all.Kids = append(all.Kids, tree.At(p, tree.Default, "", b.field(p, "name"), b.field(p, "value")))
		default:
			all.Kids = append(all.Kids, b.expression(p))
		}
	}
	return all
}

// comprehension is lowered to the loops that it stands for.
func (b *body) comprehension(n syntax.Node) *tree.Node {
	code := calling(n, yield, b.field(n, "body"))
	for _, clause := range slices.Backward(n.List()) {
		switch clause.Kind() {
		case "for_in_clause":
			code = tree.At(clause, tree.ForEach, "", b.field(clause, "left"), b.field(clause, "right"), code)
		case "if_clause":
			code = tree.At(clause, tree.If, "", b.expression(clause.Child(0)), code)
		}
	}
	items := generator(n, gather, code)
	switch n.Kind() {
	case "set_comprehension":
		return calling(n, "set", items)
	case "dictionary_comprehension":
		return calling(n, "dict", items)
	case "generator_expression":
		items.Text = "generator"
	}
	return items
}

// registers reports whether a decorator gets its function called without being named: @app.route, or a fixture with autouse.
func registers(decorator *tree.Node) bool {
	if decorator.LastName() == "fixture" {
		return spells(decorator, among("autouse"))
	}
	return decorator.Is(tree.Call) && decorator.Kid(0).Is(tree.Member) && !names(decorator.Kid(0), "pytest mark unittest mock patch functools dataclasses")
}

// fields returns the annotated names of a class's body, as parameters.
func (b *body) fields(n syntax.Node) (params []*tree.Node) {
	for statement := range n.Children() {
		if field := statement.Child(0); field.Kind() == "assignment" && field.Field("type").Exists() {
			params = append(params, tree.At(field, tree.Default, "", b.field(field, "left"), b.field(field, "right")))
		}
	}
	return params
}

// addConstructor gives a dataclass or a named tuple the __init__ that Python writes for it, so that it can be a row of a table.
func addConstructor(at syntax.Node, class *tree.Node, params []*tree.Node) {
	if class.Kid(1) == nil {
		return
	}
	stores := several(at)
	for i, param := range params {
		for _, field := range param.Bound() {
			for _, key := range []string{field, strconv.Itoa(i)} {
				stores.Kids = append(stores.Kids, tree.At(at, tree.Assign, "", tree.At(at, tree.Member, key, name(at, "this")), name(at, field)))
			}
		}
	}
	function := tree.At(at, tree.Func, "__init__", tree.At(at, tree.List, "", params...), stores)
	class.Kids[1].Kids = slices.Insert(class.Kids[1].Kids, 0, tree.At(at, tree.Declare, "", name(at, "__init__"), function).Flag(tree.Implicit))
}

// namedTuple lowers namedtuple("Case", "given wanted") to the class that it makes.
func namedTuple(n syntax.Node, title string, fields *tree.Node) *tree.Node {
	var params []*tree.Node
	for part := range fields.Walk() {
		for field := range wordlist.Names(part.Text) {
			params = append(params, name(n, field))
		}
	}
	class := tree.At(n, tree.Class, title, nil, several(n))
	addConstructor(n, class, params)
	return class
}
