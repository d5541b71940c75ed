// Package typescript parses JavaScript and TypeScript, with or without JSX.
package typescript

import (
	"path"
	"strings"
	"sync"

	binding "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

var (
	plain = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(binding.LanguageTypescript()) })
	jsx   = sync.OnceValue(func() *syntax.Grammar { return syntax.NewGrammar(binding.LanguageTSX()) })
)

// Parse reads source as its file name says: "<T>x" is a cast in a .ts file and
// an element elsewhere. Spans are as for syntax.Grammar.Parse.
func Parse(name, source string, spans ...syntax.Span) (*syntax.Tree, error) {
	return ParseWith((*syntax.Grammar).Parse, name, source, spans...)
}

// Parser is syntax.Grammar.Parse, or the Parse of a syntax.Pair.
type Parser func(*syntax.Grammar, string, ...syntax.Span) (*syntax.Tree, error)

// ParseWith is Parse with a choice of parser.
func ParseWith(parse Parser, name, source string, spans ...syntax.Span) (*syntax.Tree, error) {
	grammar := jsx
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		grammar = plain
	}
	// The grammar ends a "#!" line, unlike a comment, only at a line feed. The language also reads a lone CR as one.
	if rest, isScript := strings.CutPrefix(source, "#!"); isScript {
		source = "//" + rest
	}
	source = syntax.BreakAtCR(source)
	tree, err := parse(grammar(), source, spans...)
	if err != nil {
		return nil, err
	}
	return tree.Mended(covers, spans...)
}
