package rust

import (
	"regexp"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

var rustGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(grammar.Language()) })

// The labels of the Other nodes that operator gives a meaning to. Each holds a space, which no name can.
const (
	opMacro    = "macro call"      // quoted: name, tokens
	opRules    = "macro rules"     // quoted: the pattern and the body of each rule
	opTest     = "test function"   // quoted: name, function
	opModule   = "test module"     // quoted: name, attributes, items
	opFile     = "module file"     // quoted: name, attributes
	opDocTest  = "doc test"        // quoted: title, the words after the fence, lines
	opCfg      = "cfg predicate"   // quoted: tokens
	opType     = "named type"      // quoted: name, definition
	opNotable  = "file attributes" // quoted: the attributes that may be signals
	opLiteral  = "struct literal"  // type, fields
	opRepeat   = "repeated value"  // value, length
	opRange    = "range of"        // from, to, whether it includes its end
	opSlice    = "slice of"        // collection, range
	opIterate  = "items of"        // collection
	opFailed   = "is failure"      // an Option or Result: whether it is None or Err
	opError    = "error of"        // a Result
	opTry      = "question mark"   // an Option or Result
	opAwait    = "awaited value"   // a future
	opBorrow   = "mutable borrow"  // a variable
	opIgnore   = "let underscore"  // a value that is thrown away
	opVariant  = "is variant"      // value, variant
	opField    = "variant field"   // value, name or position
	opVerdict  = "returned result" // what a test function returns
	opTyped    = "value of type"   // value, the type that is written for it
	opConstant = "equals pattern"  // value, the constant that a pattern spells
)

// lowerer turns one parsed text into the common tree.
type lowerer struct {
	// testMacros are those that production code defines only to write tests with.
	testMacros []string
	// aliases maps a name that a use declaration binds to its full path. An inline module maps to "".
	aliases map[string]string
	// origin maps the offsets of a text that was put together, such as a macro's expansion, to the file. Nil for the file itself.
	origin *origin
	// depth counts the inline modules around the code.
	depth int
	// testOnly is true within code that only tests see; inTest, within the body of a test function.
	testOnly, inTest bool
	// self is the type of the impl block around the code.
	self    string
	notable []*tree.Node
}

// newLowerer returns one for test code whose paths need no aliases.
func newLowerer() *lowerer { return &lowerer{aliases: map[string]string{}, testOnly: true} }

func lower(source *evidence.Source, only []tree.Span) (*tree.File, error) {
	parsed, err := parseFile(withoutKeywordMacros(source.Text), only)
	if err != nil {
		return nil, err
	}
	l := newLowerer()
	l.testOnly = onlyTests(source.Path, source.Text)
	root := l.block(parsed.Root())
	notable := tree.At(parsed.Root(), tree.Other, opNotable, l.notable...).Flag(tree.Quoted | tree.TestOnly)
	notable.End = notable.Start
	file := tree.FileOf(parsed, root)
	root.Kids = append(append(root.Kids, docTests(source.Text, file.Comments)...), notable)
	return file, nil
}

var covers = sync.OnceValue(func() []syntax.Cover {
	return []syntax.Cover{
		syntax.Covering(`\w<(-)\d+[,>]`, ' '), // a negative const generic
		syntax.Covering(`\w<-?\d+, (-)\d+>`, ' '),
		syntax.Covering(`[{,]\s*(#\[cfg\([^\]\n]*\)\])\s*(?:ref |mut )?\w+,`, ' '), // on a field of a struct pattern
		syntax.Covering(`\b\d+([ui])\b`, ' '),                                      // a number's suffix before Rust 1.0
		syntax.Covering(`(~)`, '@'),                                                // among a macro's tokens
		syntax.Covering(`(\$)[$),\]{]`, '@'),                                       // a dollar that starts no macro variable
		syntax.Covering(`\b(safe) (?:fn|static)\b`, ' '),                           // in an unsafe extern block
	}
})

// returnType matches from an arrow up to the end of the type that follows it, or of its line.
var returnType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`->[^{};="\n]*`) })

// primitiveCall matches a function that is named like a primitive type or the newer keyword gen, where it is given type arguments.
var primitiveCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b([iuf](8|16|32|64|128|size)|bool|char|str|gen)::<`)
})

// parseFile also reads "-> Vec::<T>" and "f32::<T>(x)", which the grammar rejects. Offsets stay as they are.
func parseFile(text string, only []tree.Span) (*syntax.Tree, error) {
	parsed, err := tree.Parse(rustGrammar(), covers, text, only)
	if err != nil || len(parsed.Gaps()) == 0 {
		return parsed, err
	}
	respelled := returnType().ReplaceAllStringFunc(text, func(written string) string { return strings.ReplaceAll(written, "::<", "<  ") })
	respelled = primitiveCall().ReplaceAllStringFunc(respelled, func(written string) string { return strings.ToUpper(written[:1]) + written[1:] })
	if respelled == text {
		return parsed, nil
	}
	return tree.Parse(rustGrammar(), covers, respelled, only)
}

// The grammar takes the names of two macros for keywords: try! of the 2015 edition, and str! of snapbox. These stand for them.
const (
	tryMacro = "tRy"
	strMacro = "sTr"
)

// withoutKeywordMacros respells the calls of those macros. Offsets stay as they are.
func withoutKeywordMacros(text string) string {
	for _, name := range []string{tryMacro, strMacro} {
		pieces := strings.Split(text, strings.ToLower(name)+"!")
		if len(pieces) == 1 {
			continue
		}
		var respelled strings.Builder
		for i, piece := range pieces[:len(pieces)-1] {
			respelled.WriteString(piece)
			endsLongerName := eval.LeadingName(piece[max(0, len(piece)-1):]) != ""
			if endsLongerName || strings.HasPrefix(pieces[i+1], "=") {
				respelled.WriteString(strings.ToLower(name) + "!")
			} else {
				respelled.WriteString(name + "!")
			}
		}
		text = respelled.String() + pieces[len(pieces)-1]
	}
	return text
}

func (l *lowerer) at(n syntax.Node, kind tree.Kind, text string, kids ...*tree.Node) *tree.Node {
	lowered := tree.At(n, kind, text, kids...)
	if l.origin != nil {
		lowered.Start, lowered.End = l.origin.span(n.Start(), n.End())
	}
	return lowered
}

func (l *lowerer) quoted(n syntax.Node, label string, kids ...*tree.Node) *tree.Node {
	return l.at(n, tree.Other, label, kids...).Flag(tree.Quoted)
}

func (l *lowerer) name(n syntax.Node) *tree.Node {
	return l.at(n, tree.Name, strings.TrimPrefix(n.Text(), "r#"))
}

// block lowers a run of items and statements, each with the attributes that come before it.
func (l *lowerer) block(n syntax.Node) *tree.Node {
	b := l.at(n, tree.Block, "")
	for child := range n.Children() {
		if child.Kind() == "mod_item" && child.Field("body").Exists() {
			l.aliases[child.Field("name").Text()] = ""
		}
	}
	// Of two items that share a name, the last counts: let that be the one for the usual build.
	var attributes, usual []*tree.Node
	for child := range n.Children() {
		switch child.Kind() {
		case "attribute_item":
			attributes = append(attributes, l.attribute(child))
		case "inner_attribute_item":
			if inner := l.attribute(child); inner.Text == "cfg" {
				b.Kids = append(b.Kids, l.quoted(child, opFile, nil, l.at(child, tree.List, "", inner)).Flag(tree.TestOnly))
			}
		default:
			lowered, cfg := l.attributed(child, attributes), find(attributes, "cfg").Items()
			if len(lowered) > 0 && lowered[len(lowered)-1].Has(tree.Hoisted) && len(cfg) > 0 && among(cfg[0].Text, "not unix") {
				usual = append(usual, lowered...)
			} else {
				b.Kids = append(b.Kids, lowered...)
			}
			attributes = nil
		}
	}
	if n.Kind() == "block" { // its last statement is its value
		b.Kids, usual = usual, b.Kids
	}
	b.Kids = joinImplementations(append(b.Kids, usual...))
	return b
}

// attributed lowers one item or statement. It may become none, or several.
func (l *lowerer) attributed(n syntax.Node, attributes []*tree.Node) []*tree.Node {
	outer := l.testOnly
	defer func() { l.testOnly = outer }()
	inFunction := n.Parent().Kind() == "block"
	if gate := testGate(attributes); gate != nil {
		if inFunction && !outer && !strings.HasSuffix(n.Kind(), "_item") && n.Kind() != "use_declaration" {
			l.notable = append(l.notable, &tree.Node{Kind: tree.Other, Text: opCfg, Start: gate.Start, End: gate.End})
		}
		l.testOnly = true
	}
	l.testOnly = l.testOnly || l.writesTests(n)
	all, isItem := l.item(n, attributes)
	if !isItem {
		all = l.conditional(n, l.statement(n), attributes)
	}
	for _, lowered := range all {
		if l.testOnly && (!outer || !inFunction) {
			lowered.Flag(tree.TestOnly)
		}
	}
	return all
}

// conditional puts a statement under the cfg attributes that it has.
func (l *lowerer) conditional(n syntax.Node, statement *tree.Node, attributes []*tree.Node) []*tree.Node {
	if statement == nil {
		return nil
	}
	for _, attribute := range attributes {
		if attribute.Text == "cfg" && !statement.Is(tree.Declare) && !isBareTest(attribute) {
			predicate := *attribute
			predicate.Text = opCfg
			statement = l.at(n, tree.If, "", &predicate, l.at(n, tree.Block, "", statement).Flag(tree.Inline))
		}
	}
	if statement.Is(tree.Block) && statement.Has(tree.Inline) {
		return statement.Kids
	}
	return []*tree.Node{statement}
}

func (l *lowerer) statement(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "empty_statement", "shebang", "label":
		return nil
	case "expression_statement":
		return l.expression(n.Child(0))
	case "let_declaration":
		return l.let(n)
	}
	return l.expression(n)
}

func (l *lowerer) let(n syntax.Node) *tree.Node {
	pattern, value := n.Field("pattern"), l.expression(n.Field("value"))
	if otherwise := n.Field("alternative"); otherwise.Exists() {
		test := l.matching(pattern, value)
		last := len(test.Kids) - 1
		test.Kids[last] = l.at(n, tree.If, "", l.not(pattern, test.Kids[last]), l.expression(otherwise))
		return test
	}
	if annotation := n.Field("type"); annotation.Exists() {
		value = l.typed(value, annotation)
	}
	if value != nil && !value.Is(tree.Func) && strings.HasPrefix(pattern.Text(), "_") {
		value = l.at(n, tree.Other, opIgnore, value)
	}
	return l.at(n, tree.Declare, "", l.binding(pattern), value)
}

func (l *lowerer) not(n syntax.Node, condition *tree.Node) *tree.Node {
	return l.at(n, tree.Unary, "!", condition)
}
