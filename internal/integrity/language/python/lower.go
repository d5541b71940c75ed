package python

import (
	"slices"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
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
	truthOf         = "<truth>"
)

var parser = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

var covers = sync.OnceValue(func() []syntax.Cover {
	return []syntax.Cover{
		syntax.Covering(`\b[rR]?([tT])[rR]?['"]`, 'f'),                                       // t"{name}"
		syntax.Covering(`\b(?:class|def|type) \w+(\[(?:[\w ,:=*|.]|\[[\w ,|.]*\])*\])`, ' '), // class Box[T = int]
	}
})

func lower(source *evidence.Source, only []tree.Span) (*tree.File, error) {
	parsed, err := tree.Parse(parser(), covers, syntax.BreakAtCR(source.Text), only)
	if err != nil {
		return nil, err
	}
	purpose := role(source.Path, source.Text)
	root := (&body{shipped: purpose == eval.Production}).block(parsed.Root())
	// A module that tests only read, or import to see it fail, skips no test by stopping early.
	if purpose == eval.Support && root != nil {
		root.Kids = slices.DeleteFunc(root.Kids, func(n *tree.Node) bool { return n.Is(tree.Throw) || n.Is(tree.Return) })
	}
	return tree.FileOf(parsed, root), nil
}

// body is the module, class or function whose statements are being lowered.
type body struct {
	// bases are those of the nearest class.
	bases             []*tree.Node
	class, local      bool
	yields, nonlocals bool
	// shipped is true in production code.
	shipped bool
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
		if b.shipped { // a test may expect the message
			return calling(n, assertStatement, b.all(n)...)
		}
		condition := b.expression(n.Child(0))
		if condition.Is(tree.Binary) {
			condition.Flag(tree.Demanded)
		}
		return calling(n, assertStatement, condition)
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
		if raised.LastName() == "AssertionError" && !b.shipped {
			return calling(n, assertStatement, tree.At(n, tree.Bool, "false"))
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
