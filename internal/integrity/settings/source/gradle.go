package source

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var gradleToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\d_]*(?:\.\d+)?|[\pL_$][\pL\d_$]*|[\n;{}()\[\]=]`)
})

// gradleNoise lists the words that only spell, in Groovy or Kotlin, what the words around them say.
const gradleNoise = " tasks project it this named register getByName withType configure configureEach set add addAll setFrom get getting by" +
	" listOf setOf mutableListOf arrayOf toBigDecimal BigDecimal new valueOf class java ext extra def val var final apply "

// gradle outlines a Groovy or Kotlin build script, for which Go has no parser.
// It is a List of statements. Each is a Map of "path", the names in the
// statement and in the heads of its blocks, and "values", its literals, with
// the variables that it names replaced by theirs.
func gradle(file, text string) (*value.Value, error) {
	r := gradleReader{at: value.Place{File: file, Line: 1}, variables: map[string][]*value.Value{}}
	r.script = &value.Value{Kind: value.List, Place: r.at}
	end := 0
	for _, span := range gradleToken().FindAllStringIndex(text, -1) {
		r.at.Line += strings.Count(text[end:span[0]], "\n")
		r.token(text[span[0]:span[1]], strings.HasSuffix(strings.TrimRight(text[end:span[0]], " \t"), ","))
		r.at.Line += strings.Count(text[span[0]:span[1]], "\n")
		if end = span[1]; len(r.blocks) > value.MaxDepth {
			return nil, &value.Error{Place: r.at, Err: errors.New("its blocks nest too deeply")}
		}
	}
	r.flush()
	return value.Bounded(r.script)
}

type gradleBlock struct {
	path     []string
	brackets int
}

type gradleReader struct {
	script    *value.Value
	at, start value.Place
	variables map[string][]*value.Value
	blocks    []gradleBlock
	// The statement being read. Assigned is the name left of its "=".
	names    []string
	values   []*value.Value
	assigned string
	brackets int
}

// maxWords bounds what is kept of one statement.
const maxWords = 500

func (r *gradleReader) token(token string, afterComma bool) {
	if len(r.names)+len(r.values) == 0 {
		r.start = r.at
	}
	switch first := token[0]; {
	case first == '/':
	case first == '(' || first == '[':
		r.brackets++
	case first == ')' || first == ']':
		r.brackets = max(0, r.brackets-1)
	case first == '=' && len(r.names) > 0 && r.brackets == 0:
		r.assigned = r.names[len(r.names)-1]
	case first == '\n' && (r.brackets > 0 || afterComma), first == '=':
	case first == '\n' || first == ';':
		r.flush()
	case first == '{':
		head := r.path()
		for _, v := range r.values {
			head = append(head, v.Text)
		}
		r.flush()
		r.blocks, r.brackets = append(r.blocks, gradleBlock{head[:min(len(head), maxWords)], r.brackets}), 0
	case first == '}':
		if r.flush(); len(r.blocks) > 0 {
			r.brackets, r.blocks = r.blocks[len(r.blocks)-1].brackets, r.blocks[:len(r.blocks)-1]
		}
	case len(r.names)+len(r.values) > maxWords:
	case first == '"' || first == '\'':
		r.values = append(r.values, value.Of(value.String, strings.Trim(token, `"'`), r.at))
	case first >= '0' && first <= '9' || token == "true" || token == "false":
		r.values = append(r.values, value.Of(value.String, strings.ReplaceAll(token, "_", ""), r.at))
	case len(r.names) > 0 && r.variables[token] != nil && (r.assigned != "" || r.brackets > 0):
		r.values = append(r.values, r.variables[token]...)
	case !wordlist.Has(gradleNoise, token):
		r.names = append(r.names, token)
	}
}

func (r *gradleReader) path() []string {
	var path []string
	if len(r.blocks) > 0 {
		path = append(path, r.blocks[len(r.blocks)-1].path...)
	}
	return append(path, r.names...)
}

func (r *gradleReader) flush() {
	if r.assigned != "" && len(r.blocks) <= 1 {
		r.variables[r.assigned] = r.values
	}
	if len(r.names)+len(r.values) > 0 {
		r.script.Items = append(r.script.Items, &value.Value{Kind: value.Map, Place: r.start, Fields: []value.Field{
			{Key: "path", Value: value.Of(value.String, strings.Join(r.path(), " "), r.start)},
			{Key: "values", Value: &value.Value{Kind: value.List, Place: r.start, Items: r.values}},
		}})
	}
	r.names, r.values, r.assigned = nil, nil, ""
}
