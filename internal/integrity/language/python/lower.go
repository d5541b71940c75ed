package python

import (
	"slices"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// The functions that lowering calls in place of syntax. No program can spell their names.
const (
	assertStatement = "<assert>"
	gather          = "<gather>"
	lazily          = "<lazily>"
	yield           = "<yield>"
	slice           = "<slice>"
	missing         = "<missing>"
	remove          = "<del>"
)

var parser = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

func lower(source *evidence.Source, only []tree.Span) (*tree.File, error) {
	parsed, err := tree.Parse(parser(), tree.BreakAtCR(source.Text), only)
	if err != nil {
		return nil, err
	}
	return tree.FileOf(parsed, (&body{}).block(parsed.Root())), nil
}

// body is the module, class or function whose statements are being lowered.
type body struct {
	// bases are those of the nearest class.
	bases             []*tree.Node
	class, local      bool
	yields, nonlocals bool
}

func (b *body) block(n syntax.Node) *tree.Node {
	if !n.Exists() {
		return nil
	}
	block := several(n)
	for child := range n.Children() {
		switch s := b.statement(child); {
		case s.Is(tree.Block):
			block.Kids = append(block.Kids, s.Kids...)
		case s != nil:
			block.Kids = append(block.Kids, s)
		}
	}
	return block
}

// several joins statements. No block of Python's opens a scope.
func several(n syntax.Node, statements ...*tree.Node) *tree.Node {
	return tree.At(n, tree.Block, "", statements...).Flag(tree.Inline)
}

func name(n syntax.Node, text string) *tree.Node { return tree.At(n, tree.Name, text) }

func calling(n syntax.Node, function string, args ...*tree.Node) *tree.Node {
	return tree.At(n, tree.Call, "", append([]*tree.Node{name(n, function)}, args...)...)
}

// statement returns nil for one that does nothing, such as a docstring.
func (b *body) statement(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "pass_statement", "future_import_statement", "type_alias_statement":
		return nil
	case "global_statement", "nonlocal_statement":
		b.nonlocals = true
		return nil
	case "block", "ERROR":
		return b.block(n)
	case "expression_statement":
		if n.Child(1).Exists() {
			return tree.At(n, tree.List, "", b.all(n)...)
		}
		if kind := n.Child(0).Kind(); kind == "string" || kind == "concatenated_string" || kind == "ellipsis" {
			return nil
		}
		return b.topLevel(b.expression(n.Child(0)))
	case "assert_statement":
		return calling(n, assertStatement, b.expression(n.Child(0)))
	case "import_statement", "import_from_statement":
		return imports(n)
	case "function_definition", "class_definition":
		return b.definition(n, n, nil)
	case "decorated_definition":
		var decorators []*tree.Node
		for child := range n.Children() {
			if child.Kind() == "decorator" {
				decorators = append(decorators, b.expression(child.Child(0)))
			}
		}
		return b.definition(n, n.Field("definition"), decorators)
	case "return_statement":
		return tree.At(n, tree.Return, "", b.expression(n.Child(0)))
	case "raise_statement":
		raised := b.expression(n.Child(0))
		if raised.LastName() == "SkipTest" {
			return tree.At(n, tree.Call, "", tree.At(n, tree.Member, "skip", tree.At(n, tree.Import, "pytest")))
		}
		return tree.At(n, tree.Throw, "", raised)
	case "delete_statement":
		if target := b.expression(n.Child(0)); target.Is(tree.Name) {
			return tree.At(n, tree.Assign, "", target, tree.At(n, tree.Null, "undefined"))
		}
		return calling(n, remove, b.all(n)...)
	case "break_statement":
		return tree.At(n, tree.Break, "")
	case "continue_statement":
		return tree.At(n, tree.Continue, "")
	}
	return b.compound(n)
}

// topLevel turns an assignment outside any function into a declaration, so that the name is known for the module's or the class's.
func (b *body) topLevel(s *tree.Node) *tree.Node {
	if !b.local && s.Is(tree.Assign) && s.Kid(0).Is(tree.Name) {
		s.Kind = tree.Declare
	}
	return s
}

// conditional lowers a block that may not run. What it assigns is then not certain.
func (b *body) conditional(n syntax.Node) *tree.Node {
	block := b.block(n)
	for _, s := range block.Items() {
		if s.Is(tree.Declare) && !s.Kid(1).Is(tree.Func) && !s.Kid(1).Is(tree.Class) && !isImport(s) {
			s.Kind = tree.Assign
		}
	}
	return block
}

func (b *body) compound(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "if_statement":
		return b.branches(n, n.List()[min(2, len(n.List())):])
	case "for_statement":
		loop := tree.At(n, tree.ForEach, "", b.field(n, "left"), b.field(n, "right"), b.conditional(n.Field("body")))
		return b.orElse(n, loop)
	case "while_statement":
		return b.orElse(n, tree.At(n, tree.Loop, "", b.field(n, "condition"), b.conditional(n.Field("body"))))
	case "try_statement":
		return b.try(n)
	case "with_statement":
		return b.with(n)
	case "match_statement":
		return b.match(n)
	}
	return b.expression(n)
}

func (b *body) branches(n syntax.Node, rest []syntax.Node) *tree.Node {
	if n.Kind() == "else_clause" {
		return b.conditional(n.Field("body"))
	}
	branch := tree.At(n, tree.If, "", b.field(n, "condition"), b.conditional(n.Field("consequence")), nil)
	if len(rest) > 0 {
		branch.Kids[2] = b.branches(rest[0], rest[1:])
	}
	return branch
}

// orElse adds the else clause of a loop, which runs unless the loop breaks.
func (b *body) orElse(n syntax.Node, loop *tree.Node) *tree.Node {
	clause := n.Field("alternative")
	if !clause.Exists() {
		return loop
	}
	return several(n, loop, tree.At(clause, tree.If, "", tree.At(clause, tree.Other, "exhausted", loop.Kid(1)), b.conditional(clause.Field("body"))))
}

func (b *body) try(n syntax.Node) *tree.Node {
	attempt := b.block(n.Field("body"))
	try := tree.At(n, tree.Try, "", attempt, tree.At(n, tree.List, ""), nil, nil)
	for clause := range n.Children() {
		switch clause.Kind() {
		case "except_clause", "except_group_clause":
			try.Kids[1].Kids = append(try.Kids[1].Kids, b.handler(clause))
		case "else_clause":
			try.Kids[2] = b.block(clause.Field("body"))
		case "finally_clause":
			try.Kids[3] = b.block(clause.Find("block"))
		}
	}
	return optionalImport(n, try)
}

func (b *body) handler(n syntax.Node) *tree.Node {
	types := tree.At(n, tree.List, "")
	var alias *tree.Node
	if first := n.Child(0); first.Kind() != "block" {
		caught, bound := b.aliased(first)
		if alias = bound; n.Child(1).Kind() == "identifier" {
			alias = b.expression(n.Child(1))
		}
		if types.Kids = []*tree.Node{caught}; caught.Is(tree.List) {
			types = caught
		}
	}
	return tree.At(n, tree.Catch, "", alias, types, b.conditional(n.Find("block")))
}

// aliased lowers "value as name", or a value alone.
func (b *body) aliased(n syntax.Node) (value, alias *tree.Node) {
	if n.Kind() == "parenthesized_expression" && n.Child(0).Kind() == "as_pattern" {
		n = n.Child(0)
	}
	if n.Kind() != "as_pattern" {
		return b.expression(n), nil
	}
	target := n.Field("alias")
	if target.Child(0).Exists() {
		target = target.Child(0)
	}
	return b.expression(n.Child(0)), b.expression(target)
}

func (b *body) with(n syntax.Node) *tree.Node {
	var items []syntax.Node
	for item := range n.Find("with_clause").Children() {
		if value := item.Field("value"); value.Kind() == "tuple" {
			items = append(items, value.List()...)
		} else {
			items = append(items, value)
		}
	}
	inner := b.block(n.Field("body"))
	for _, item := range slices.Backward(items) {
		value, alias := b.aliased(item)
		inner = tree.At(n, tree.With, "", value, alias, inner)
	}
	return inner
}

func (b *body) match(n syntax.Node) *tree.Node {
	subject := b.field(n, "subject")
	var chain *tree.Node
	for _, clause := range slices.Backward(n.Field("body").List()) {
		block, pattern := b.conditional(clause.Field("consequence")), evidence.Squeeze(clause.Child(0).Text())
		if pattern == "_" && !clause.Field("guard").Exists() {
			chain = block
			continue
		}
		fits := tree.At(clause.Child(0), tree.Other, "case "+pattern, subject, b.expression(clause.Field("guard").Child(0)))
		chain = tree.At(clause, tree.If, "", fits, block, chain)
	}
	return chain
}
