// Package expression works out GitHub's workflow expressions, as far as what is known of a run allows.
package expression

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Context gives the value of a name such as "matrix.os", or nil if only running could tell.
type Context func(name string) *value.Value

// maxTokens bounds an expression, and so how deeply it nests. A longer one is unknown.
const maxTokens = 512

var (
	token    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'(?:[^']|'')*'|[\w.*-]+|&&|\|\||[=!<>]=|\S`) })
	embedded = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\$\{\{.*?\}\}`) })
)

// Bare strips the optional ${{ }} from a condition.
func Bare(written string) string {
	return strings.Join(strings.Fields(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(written), "${{"), "}}")), " ")
}

// Replace puts what a function makes of each ${{ }} of a text in its place.
func Replace(text string, by func(written string) string) string {
	if !strings.Contains(text, "${{") {
		return text
	}
	return embedded().ReplaceAllStringFunc(text, by)
}

// Fill replaces each expression of a text by its value, or by what is left of it.
func (c Context) Fill(text string) string {
	return Replace(text, func(written string) string {
		if v := c.evaluate(written); v.Is(value.Unknown) {
			return "${{ " + v.Text + " }}"
		} else if !v.Is(value.Null) {
			return v.Text
		}
		return ""
	})
}

// Holds reports whether a condition holds while nothing has failed. If that is
// not known, it returns what is left of the condition.
func (c Context) Holds(condition string) (holds bool, open string) {
	v := c.evaluate(condition)
	if v.Is(value.Unknown) {
		return false, v.Text
	}
	return truthy(v), ""
}

func (c Context) evaluate(written string) *value.Value {
	p := parser{context: c, tokens: token().FindAllString(Bare(written), maxTokens)}
	fits := len(p.tokens) < maxTokens
	if v := p.binary(0); fits && len(p.tokens) == 0 && !p.broken {
		return v
	}
	return unknown(Bare(written))
}

type parser struct {
	context Context
	tokens  []string
	broken  bool
}

// take returns the next token if it is one of those listed, or else "".
func (p *parser) take(list string) (taken string) {
	if len(p.tokens) > 0 && wordlist.Has(list, p.tokens[0]) {
		taken, p.tokens = p.tokens[0], p.tokens[1:]
	}
	return taken
}

// operators go from those that bind least.
var operators = [...]string{"||", "&&", "== !=", "< <= > >="}

func (p *parser) binary(level int) *value.Value {
	if level == len(operators) {
		return p.operand()
	}
	left := p.binary(level + 1)
	for operator := p.take(operators[level]); operator != ""; operator = p.take(operators[level]) {
		left = apply(operator, left, p.binary(level+1))
	}
	return left
}

func (p *parser) operand() *value.Value {
	if len(p.tokens) == 0 {
		p.broken = true
		return unknown("")
	}
	word := p.tokens[0]
	p.tokens = p.tokens[1:]
	text := value.OfString(word, value.Place{})
	switch number, isNumber := text.Float(); {
	case word == "!":
		return call("!", []*value.Value{p.operand()})
	case word == "(":
		inner := p.binary(0)
		p.broken = p.take(")") == "" || p.broken
		return inner
	case len(word) > 1 && word[0] == '\'':
		return value.OfString(strings.ReplaceAll(word[1:len(word)-1], "''", "'"), value.Place{})
	case word == "true" || word == "false":
		return boolean(word == "true")
	case isNumber:
		return value.OfNumber(number, value.Place{})
	case p.take("(") != "":
		var args []*value.Value
		for !p.broken && p.take(")") == "" {
			args = append(args, p.binary(0))
			p.take(",")
		}
		return call(strings.ToLower(word), args)
	}
	if known := p.context(word); known != nil && !strings.Contains(known.Text, "${{") {
		return known
	}
	return unknown(word)
}

func apply(operator string, left, right *value.Value) *value.Value {
	switch known := !left.Is(value.Unknown); {
	case known && (operator == "&&" || operator == "||"):
		if truthy(left) == (operator == "||") {
			return left
		}
		return right
	case known && !right.Is(value.Unknown) && (operator == "==" || operator == "!="):
		return boolean(equal(left, right) == (operator == "=="))
	}
	return unknown("(" + spell(left) + " " + operator + " " + spell(right) + ")")
}

func call(name string, args []*value.Value) *value.Value {
	var spelled, texts []string
	for _, arg := range args {
		if spelled = append(spelled, spell(arg)); !arg.Is(value.Unknown) {
			texts = append(texts, strings.ToLower(arg.Str()))
		}
	}
	switch known := len(texts) == len(args); {
	case wordlist.Has("always success cancelled", name):
		return boolean(name != "cancelled")
	case known && name == "!":
		return boolean(!truthy(args[0]))
	case known && name == "format" && len(args) > 0:
		var pairs []string
		for i, arg := range args[1:] {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", arg.Str())
		}
		return value.OfString(strings.NewReplacer(pairs...).Replace(args[0].Str()), value.Place{})
	case !known || len(args) != 2:
	case name == "contains":
		return boolean(strings.Contains(texts[0], texts[1]))
	case name == "startswith":
		return boolean(strings.HasPrefix(texts[0], texts[1]))
	case name == "endswith":
		return boolean(strings.HasSuffix(texts[0], texts[1]))
	}
	return unknown(name + "(" + strings.Join(spelled, ", ") + ")")
}

// equal compares as GitHub does: strings without regard to case, and values of different types as numbers.
func equal(a, b *value.Value) bool {
	if a.Kind == b.Kind {
		return strings.EqualFold(a.Str(), b.Str())
	}
	return number(a) == number(b)
}

func number(v *value.Value) float64 {
	switch n, isNumber := v.Float(); {
	case isNumber:
		return n
	case !truthy(v):
		return 0
	case v.Is(value.Bool):
		return 1
	}
	return math.NaN()
}

func truthy(v *value.Value) bool {
	return v.Str() != "" && (v.Is(value.String) || !wordlist.Has("false 0", v.Text))
}

func spell(v *value.Value) string {
	if v.Is(value.Unknown) {
		return v.Text
	}
	return v.String()
}

func boolean(b bool) *value.Value      { return value.OfBool(b, value.Place{}) }
func unknown(text string) *value.Value { return value.Of(value.Unknown, text, value.Place{}) }
