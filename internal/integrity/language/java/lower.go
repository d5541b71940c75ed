package java

import (
	"slices"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// The names that lowering puts in place of syntax. No program can spell them.
const (
	assertStatement = "<assert>"
	constructor     = "<init>"
	abort           = "<abort>"
	abstractCall    = "<abstract>"
	varargs         = "<varargs>"
	overloads       = "<overloads>"
)

var parser = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

var covers = sync.OnceValue(func() []syntax.Cover {
	return []syntax.Cover{
		syntax.Covering(`(?:instanceof|case|[(,])\s*[A-Z]\w*(\.)[A-Z]\w*\(`, '_'), // case Shape.Circle(var radius)
		syntax.Covering(`\bcase\s+(final)\s`, ' '),                                // case final Circle c
		syntax.Covering(`[\w>\]]\s+(@[A-Z]\w*)\s*\.\.\.`, ' '),                    // String @Nullable ... names
		syntax.Covering(`[\s.(](\\)u[[:xdigit:]]{4}`, '_'),                        // a Unicode escape that starts a name
		syntax.Covering(`\bimport\s+(module)\s+\w`, ' '),                          // import module java.base
	}
})

func lower(source *evidence.Source, only []tree.Span) (*tree.File, error) {
	// A string may hold a NUL, which the grammar takes for the end of the file.
	parsed, err := tree.Parse(parser(), covers, strings.ReplaceAll(syntax.BreakAtCR(source.Text), "\x00", "\x01"), only)
	if err != nil {
		return nil, err
	}
	f := &file{called: map[string]bool{}}
	for n := range parsed.Root().Descendants() {
		if kind := n.Kind(); kind == "method_declaration" || kind == "method_invocation" && !n.Field("object").Exists() ||
			kind == "formal_parameter" && n.Parent().Parent().Kind() == "record_declaration" {
			f.called[n.Field("name").Text()] = true
		}
	}
	root := f.block(parsed.Root())
	joinImports(root)
	return tree.FileOf(parsed, root), nil
}

// file is a source file that is being lowered.
type file struct {
	// called holds the names of methods. Java keeps them apart from those of variables, and the evaluator does not.
	called map[string]bool
}

func name(n syntax.Node, text string) *tree.Node { return tree.At(n, tree.Name, text) }

func (f *file) variable(n syntax.Node) *tree.Node {
	if f.called[n.Text()] {
		return name(n, n.Text()+"'")
	}
	return name(n, n.Text())
}

func calling(n syntax.Node, callee *tree.Node, args ...*tree.Node) *tree.Node {
	return tree.At(n, tree.Call, "", append([]*tree.Node{callee}, args...)...)
}

func several(n syntax.Node, statements ...*tree.Node) *tree.Node {
	return tree.At(n, tree.Block, "", statements...).Flag(tree.Inline)
}

func (f *file) block(n syntax.Node) *tree.Node {
	block := tree.At(n, tree.Block, "")
	for child := range n.Children() {
		block.Kids = appendStatement(block.Kids, f.statement(child))
	}
	return block
}

func appendStatement(statements []*tree.Node, s *tree.Node) []*tree.Node {
	switch {
	case s == nil:
		return statements
	case len(statements) > 0 && fills(statements[len(statements)-1], s):
		return statements
	case s.Is(tree.Block) && s.Has(tree.Inline):
		return append(statements, s.Kids...)
	}
	return append(statements, s)
}

// fills moves the element that a statement adds into the collection which the one before it declares, and reports whether it could.
func fills(declaration, s *tree.Node) bool {
	made, target := declaration.Kid(1), s.Kid(0)
	isNew := declaration.Is(tree.Declare) && made.Is(tree.Call) && eval.Among(made.LastName(), "ArrayList LinkedList HashSet")
	adds := s.Is(tree.Call) && len(s.Kids) == 2 && target.Is(tree.Member) && target.Text == "add" && target.Kid(0).Is(tree.Name)
	if !isNew || !adds || target.Kid(0).Text != declaration.Kid(0).Text || len(made.Kids) > 1 && !made.Kid(1).Is(tree.List) {
		return false
	}
	for n := range s.Kid(1).Walk() {
		if n.Is(tree.Name) && n.Text == target.Kid(0).Text {
			return false
		}
	}
	if len(made.Kids) == 1 {
		made.Kids = append(made.Kids, &tree.Node{Kind: tree.List, Start: s.Start, End: s.End})
	}
	made.Kids[1].Kids = append(made.Kids[1].Kids, s.Kid(1))
	return true
}

// body lowers the statement that an if or a loop governs, alike with and without braces.
func (f *file) body(n syntax.Node) *tree.Node {
	s := f.statement(n)
	if s == nil || s.Is(tree.Block) {
		return s
	}
	return tree.At(n, tree.Block, "", s)
}

func (f *file) statement(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "", ";", "package_declaration", "module_declaration", "switch_label":
		return nil
	case "import_declaration":
		return imported(n)
	case "block", "constructor_body", "ERROR":
		return f.block(n)
	case "expression_statement", "yield_statement":
		return f.expression(n.Child(0))
	case "static_initializer", "labeled_statement", "synchronized_statement":
		return f.statement(n.List()[len(n.List())-1])
	case "assert_statement":
		return calling(n, name(n, assertStatement), f.expression(n.Child(0)))
	case "return_statement":
		return tree.At(n, tree.Return, "", f.expression(n.Child(0)))
	case "throw_statement":
		thrown := f.expression(n.Child(0))
		if thrown.Is(tree.Call) && eval.Among(thrown.LastName(), abortClasses) {
			return calling(n, name(n, abort))
		}
		return tree.At(n, tree.Throw, "", thrown)
	case "break_statement":
		return tree.At(n, tree.Break, "")
	case "continue_statement":
		return tree.At(n, tree.Continue, "")
	case "if_statement":
		return tree.At(n, tree.If, "", f.field(n, "condition"), f.body(n.Field("consequence")), f.body(n.Field("alternative")))
	case "while_statement":
		return tree.At(n, tree.Loop, "", f.field(n, "condition"), f.body(n.Field("body")))
	case "do_statement":
		again := tree.At(n, tree.If, "", f.field(n, "condition"), nil, tree.At(n, tree.Break, ""))
		return tree.At(n, tree.Loop, "", nil, f.body(n.Field("body")), again)
	case "enhanced_for_statement":
		return tree.At(n, tree.ForEach, "", f.variable(n.Field("name")), f.field(n, "value"), f.body(n.Field("body")))
	case "for_statement":
		return f.counting(n)
	case "try_statement", "try_with_resources_statement":
		return f.try(n)
	}
	return f.declaration(n)
}

func (f *file) counting(n syntax.Node) *tree.Node {
	whole, update := tree.At(n, tree.Block, ""), several(n)
	for child := range n.Children() {
		switch child.Role() {
		case "init":
			whole.Kids = appendStatement(whole.Kids, f.statement(child))
		case "update":
			update.Kids = append(update.Kids, f.expression(child))
		}
	}
	whole.Kids = append(whole.Kids, tree.At(n, tree.Loop, "", f.field(n, "condition"), f.body(n.Field("body")), update))
	return whole
}

// choice lowers a switch to a chain of ifs. A case with no statement shares those of the next.
func (f *file) choice(n syntax.Node) *tree.Node {
	subject := f.field(n, "condition")
	var chain *tree.Node
	for _, arm := range slices.Backward(n.Field("body").List()) {
		condition, body := tree.At(arm, tree.Bool, "false"), f.block(arm)
		for label := range arm.Children() {
			if label.Kind() != "switch_label" {
				continue
			}
			if label.Find("default").Exists() {
				condition = tree.At(label, tree.Other, "default", subject)
			}
			for _, value := range f.all(label) {
				condition = tree.At(label, tree.Binary, "||", condition, tree.At(label, tree.Binary, "==", subject, value))
			}
		}
		if last := len(body.Kids) - 1; last >= 0 && body.Kids[last].Is(tree.Break) {
			body.Kids = body.Kids[:last]
		} else if last < 0 && arm.Kind() != "switch_rule" && chain.Is(tree.If) {
			chain.Kids[0] = tree.At(arm, tree.Binary, "||", condition, chain.Kids[0])
			continue
		}
		if chain == nil && condition.Is(tree.Other) {
			chain = body
		} else {
			chain = tree.At(arm, tree.If, "", condition, body, chain)
		}
	}
	return tree.At(n, tree.Block, "", chain).Flag(tree.Breakable)
}

func imported(n syntax.Node) *tree.Node {
	parts := slices.Collect(wordlist.Names(n.Child(0).Text()))
	if len(parts) == 0 {
		return nil
	}
	if n.Find("asterisk").Exists() {
		return tree.At(n, tree.Declare, "", tree.At(n, tree.Spread, ""), qualified(n, parts))
	}
	// A file imports far more than any one test uses.
	return tree.At(n, tree.Declare, "", name(n, parts[len(parts)-1]), qualified(n, parts)).Flag(tree.Hoisted)
}

// qualified lowers a.b.Class.member. The module is the file of the class; with no class, it is the package.
func qualified(n syntax.Node, parts []string) *tree.Node {
	class := slices.IndexFunc(parts, capitalised)
	if class < 0 {
		return tree.At(n, tree.Import, strings.Join(parts, "."))
	}
	value := tree.At(n, tree.Import, strings.Join(parts[:class+1], "."))
	for _, part := range parts[class:] {
		value = tree.At(n, tree.Member, part, value)
	}
	return value
}

func capitalised(word string) bool { return word != "" && word[0] >= 'A' && word[0] <= 'Z' }
