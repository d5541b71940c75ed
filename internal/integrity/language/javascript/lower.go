package javascript

import (
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax/typescript"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func lower(source *evidence.Source, only []tree.Span) (*tree.File, error) {
	return lowerWith((*syntax.Grammar).Parse, source, only)
}

func lowerInPair(pair *syntax.Pair, source *evidence.Source, only []tree.Span) (*tree.File, error) {
	return lowerWith(pair.Parse, source, only)
}

func lowerWith(parse typescript.Parser, source *evidence.Source, only []tree.Span) (*tree.File, error) {
	parsed, err := typescript.ParseWith(parse, source.Path, source.Text, tree.ParserSpans(only)...)
	if err != nil {
		return nil, err
	}
	root := parsed.Root()
	if path.Ext(source.Path) == ".json" {
		return tree.FileOf(parsed, tree.At(root, tree.Block, "", export(root, "default", lowerNode(root.Child(0))))), nil
	}
	return tree.FileOf(parsed, block(root)), nil
}

// block lowers a run of statements. One that declares several things becomes several.
func block(n syntax.Node) *tree.Node {
	b := tree.At(n, tree.Block, "")
	for child := range n.Children() {
		b.Kids = appendStatement(b.Kids, lowerNode(child))
	}
	return b
}

func appendStatement(statements []*tree.Node, s *tree.Node) []*tree.Node {
	switch {
	case s == nil:
		return statements
	case s.Has(tree.Inline):
		return append(statements, s.Kids...)
	}
	return append(statements, s)
}

func several(n syntax.Node, statements ...*tree.Node) *tree.Node {
	return tree.At(n, tree.Block, "", statements...).Flag(tree.Inline)
}

func lowerAll(n syntax.Node) []*tree.Node {
	var kids []*tree.Node
	for child := range n.Children() {
		if kid := lowerNode(child); kid != nil {
			kids = append(kids, kid)
		}
	}
	return kids
}

func field(n syntax.Node, name string) *tree.Node { return lowerNode(n.Field(name)) }

// typeChecked returns the x of a statement that is only "x satisfies T" or "void (x satisfies T)".
func typeChecked(n syntax.Node) (checked syntax.Node) {
	if n.Kind() == "unary_expression" && n.Field("operator").Text() == "void" {
		n = n.Field("argument")
	}
	for n.Kind() == "parenthesized_expression" {
		n = n.Child(0)
	}
	if n.Kind() == "satisfies_expression" {
		return n.Child(0)
	}
	return checked
}

// lowerNode returns nil for what has no meaning at run time, such as a type.
func lowerNode(n syntax.Node) *tree.Node {
	switch kind := n.Kind(); kind {
	case "", "type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration",
		"ambient_declaration", "function_signature", "empty_statement", "debugger_statement":
		return nil
	case "expression_statement":
		if checked := typeChecked(n.Child(0)); checked.Exists() {
			return tree.At(n, tree.Call, "", name(n, "assertType"), lowerNode(checked))
		}
		return commonJS(lowerNode(n.Child(0)))
	case "statement_block", "ERROR":
		return block(n)
	case "lexical_declaration", "variable_declaration":
		declarations := several(n)
		for d := range n.Children() {
			declarations.Kids = append(declarations.Kids, tree.At(d, tree.Declare, "", field(d, "name"), field(d, "value")))
		}
		return declarations
	case "function_declaration", "generator_function_declaration":
		return declare(n, n.Field("name").Text(), function(n)).Flag(tree.Hoisted)
	case "class_declaration", "abstract_class_declaration":
		return declare(n, n.Field("name").Text(), class(n))
	case "enum_declaration":
		return declare(n, n.Field("name").Text(), tree.At(n, tree.Other, "enum", lowerAll(n.Field("body"))...))
	case "import_statement":
		return imports(n)
	case "export_statement":
		return exports(n)
	case "if_statement":
		return conditional(n)
	case "for_in_statement":
		collection := tree.At(n.Field("right"), tree.Unary, "of", field(n, "right"))
		if n.Field("operator").Text() == "in" {
			collection.Text = "keys"
		}
		return tree.At(n, tree.ForEach, "", field(n, "left"), collection, field(n, "body"))
	case "for_statement":
		loop := tree.At(n, tree.Loop, "", field(n, "condition"), field(n, "body"), field(n, "increment"))
		return tree.At(n, tree.Block, "", append(appendStatement(nil, field(n, "initializer")), loop)...)
	case "while_statement":
		return tree.At(n, tree.Loop, "", field(n, "condition"), field(n, "body"))
	case "do_statement":
		return tree.At(n, tree.Loop, "", nil, tree.At(n, tree.Block, "", field(n, "body"), field(n, "condition")))
	case "try_statement":
		catches := tree.At(n, tree.List, "")
		if handler := n.Field("handler"); handler.Exists() {
			catches.Kids = []*tree.Node{tree.At(handler, tree.Catch, "", field(handler, "parameter"), nil, field(handler, "body"))}
		}
		return tree.At(n, tree.Try, "", field(n, "body"), catches, nil, field(n.Field("finalizer"), "body"))
	case "switch_statement":
		return tree.At(n, tree.Block, "", cases(field(n, "value"), n.Field("body").List())).Flag(tree.Breakable)
	case "labeled_statement":
		return tree.At(n, tree.Block, "", field(n, "body")).Flag(tree.Breakable)
	case "return_statement":
		return tree.At(n, tree.Return, "", lowerNode(n.Child(0)))
	case "throw_statement":
		return tree.At(n, tree.Throw, "", lowerNode(n.Child(0)))
	case "break_statement":
		return tree.At(n, tree.Break, "")
	case "continue_statement":
		return tree.At(n, tree.Continue, "")
	default:
		return expression(n, kind)
	}
}

func name(n syntax.Node, text string) *tree.Node { return tree.At(n, tree.Name, text) }

func declare(n syntax.Node, as string, value *tree.Node) *tree.Node {
	return tree.At(n, tree.Declare, "", name(n, as), value)
}

// conditional lowers an if statement. Vitest's in-source tests sit under "if (import.meta.vitest)".
func conditional(n syntax.Node) *tree.Node {
	if n.Field("condition").Child(0).Text() == inSource {
		return tree.At(n, tree.Block, "", field(n, "consequence")).Flag(tree.TestOnly)
	}
	return tree.At(n, tree.If, "", field(n, "condition"), asBlock(n.Field("consequence")), asBlock(n.Field("alternative").Child(0)))
}

// asBlock lowers the arm of an if statement alike with braces and without.
func asBlock(n syntax.Node) *tree.Node {
	arm := lowerNode(n)
	if arm == nil || arm.Is(tree.Block) {
		return arm
	}
	return tree.At(n, tree.Block, "", arm)
}

// cases lowers a switch to a chain of Ifs. Only an empty case falls through.
func cases(value *tree.Node, clauses []syntax.Node) *tree.Node {
	var chain *tree.Node
	for i := len(clauses) - 1; i >= 0; i-- {
		clause := clauses[i]
		body := tree.At(clause, tree.Block, "")
		for statement := range clause.Children() {
			if statement.Role() == "body" {
				body.Kids = appendStatement(body.Kids, lowerNode(statement))
			}
		}
		matches := tree.At(clause.Field("value"), tree.Binary, "is", value, field(clause, "value"))
		switch {
		case clause.Kind() == "switch_default" && chain == nil:
			chain = body
		case len(body.Kids) == 0 && chain.Is(tree.If):
			chain.Kids[0] = tree.At(clause, tree.Binary, "||", matches, chain.Kids[0])
		default:
			chain = tree.At(clause, tree.If, "", matches, body, chain)
		}
	}
	return chain
}

func function(n syntax.Node) *tree.Node {
	params := tree.At(n, tree.List, "", lowerAll(n.Field("parameters"))...)
	if single := n.Field("parameter"); single.Exists() {
		params.Kids = []*tree.Node{lowerNode(single)}
	}
	body := field(n, "body")
	if body != nil && n.Field("body").Kind() != "statement_block" {
		body = tree.At(n.Field("body"), tree.Block, "", tree.At(n.Field("body"), tree.Return, "", body))
	}
	for param := range n.Field("parameters").Children() { // constructor(private page) also declares a field
		if body != nil && (param.Find("accessibility_modifier").Exists() || param.Find("readonly").Exists()) {
			member := tree.At(param, tree.Member, param.Field("pattern").Text(), name(param, "this"))
			body.Kids = append([]*tree.Node{tree.At(param, tree.Assign, "", member, field(param, "pattern"))}, body.Kids...)
		}
	}
	f := tree.At(n, tree.Func, n.Field("name").Text(), params, body)
	if n.Find("async").Exists() {
		f.Flags |= tree.Async
	}
	return f
}

// implicitMethods are called by the language or by a framework, with no mention of their name.
const implicitMethods = " constructor toString toJSON valueOf then render transform "

func class(n syntax.Node) *tree.Node {
	bases := tree.At(n, tree.List, "")
	if base := field(n.Find("class_heritage").Find("extends_clause"), "value"); base != nil {
		bases.Kids = []*tree.Node{base}
	}
	decorators := tree.At(n, tree.List, "")
	for _, holder := range []syntax.Node{n.Parent(), n} {
		for child := range holder.Children() {
			if child.Kind() == "decorator" {
				decorators.Kids = append(decorators.Kids, lowerNode(child.Child(0)))
			}
			if holder.Kind() == "program" {
				break
			}
		}
	}
	members := tree.At(n.Field("body"), tree.Block, "")
	for child := range n.Field("body").Children() {
		key := child.Field("name")
		var declared *tree.Node
		switch child.Kind() {
		case "method_definition":
			declared = declare(child, key.Text(), function(child)).Flag(tree.Hoisted)
			// A decorated class belongs to a framework, which calls its methods from templates and routes.
			if len(decorators.Kids) > 0 || key.Kind() == "computed_property_name" || strings.Contains(implicitMethods, " "+key.Text()+" ") {
				declared.Flags |= tree.Implicit
			}
		case "public_field_definition":
			declared = declare(child, key.Text(), field(child, "value"))
		case "class_static_block":
			declared = field(child, "body")
		}
		members.Kids = appendStatement(members.Kids, declared)
	}
	return tree.At(n, tree.Class, n.Field("name").Text(), bases, members, decorators)
}
