package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// joined builds a string from parts, so that f-strings, % and format all come out alike.
type joined struct {
	at      syntax.Node
	parts   []*tree.Node
	pending strings.Builder
}

func (j *joined) flush() {
	if j.pending.Len() > 0 {
		j.parts = append(j.parts, tree.At(j.at, tree.String, j.pending.String()))
		j.pending.Reset()
	}
}

// value adds a value with its conversion and format, such as "!r" or ":.2f".
func (j *joined) value(value *tree.Node, format string) {
	j.flush()
	if format != "" && format != "!s" && format != ":d" {
		value = tree.At(j.at, tree.Other, "format "+format, value)
	}
	j.parts = append(j.parts, value)
}

func (j *joined) node() *tree.Node {
	if len(j.parts) == 0 {
		return tree.At(j.at, tree.String, j.pending.String())
	}
	j.flush()
	return tree.At(j.at, tree.Template, "", j.parts...)
}

func (b *body) text(n syntax.Node) *tree.Node {
	j := &joined{at: n}
	literals := []syntax.Node{n}
	if n.Kind() == "concatenated_string" {
		literals = n.List()
	}
	for _, literal := range literals {
		prefix := literal.Child(0).Text()
		for part := range literal.Children() {
			switch part.Kind() {
			case "string_content":
				content := part.Text()
				if strings.ContainsAny(prefix, "fF") {
					content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
				}
				if !strings.ContainsAny(prefix, "rR") {
					content = tree.Unescape(content)
				}
				j.pending.WriteString(content)
			case "interpolation":
				j.value(b.field(part, "expression"), part.Field("type_conversion").Text()+part.Field("format_specifier").Text())
			case "string_end":
				// The grammar counts the backslashes that end a raw string as part of its quote.
				j.pending.WriteString(strings.TrimRight(part.Text(), `"'`))
			}
		}
	}
	return j.node()
}

// percent lowers "%s of %d" % (a, b). It returns nil for any other form.
func percent(n syntax.Node, format string, values *tree.Node) *tree.Node {
	args := []*tree.Node{values}
	if values.Is(tree.List) {
		args = values.Kids
	}
	j := &joined{at: n}
	for {
		text, rest, found := strings.Cut(format, "%")
		j.pending.WriteString(text)
		switch {
		case !found && len(args) == 0:
			return j.node()
		case rest != "" && rest[0] == '%':
			j.pending.WriteByte('%')
		case rest == "" || len(args) == 0 || !strings.ContainsAny(rest[:1], "sdr"):
			return nil
		case rest[0] == 'r':
			j.value(args[0], "!r")
			args = args[1:]
		default:
			j.value(args[0], "")
			args = args[1:]
		}
		format = rest[1:]
	}
}

// braces lowers "{} of {total}".format(a, total=b). It returns nil for any other form.
func braces(n syntax.Node, format string, args []*tree.Node) *tree.Node {
	if strings.Contains(format, "{{") || strings.Contains(format, "}}") || slices.ContainsFunc(args, func(arg *tree.Node) bool { return arg.Is(tree.Spread) }) {
		return nil
	}
	j := &joined{at: n}
	for next := 0; ; next++ {
		text, rest, found := strings.Cut(format, "{")
		if j.pending.WriteString(text); !found {
			return j.node()
		}
		var field string
		field, format, _ = strings.Cut(rest, "}")
		key := field[:strings.IndexAny(field+":", "!:")]
		position, err := strconv.Atoi(key)
		if key == "" {
			position = next
		} else if err != nil {
			position = slices.IndexFunc(args, func(arg *tree.Node) bool { return isKeyword(arg) && arg.Kid(0).Text == key })
		}
		if position < 0 || position >= len(args) {
			return nil
		}
		value := args[position]
		if isKeyword(value) {
			value = value.Kid(1)
		}
		j.value(value, field[len(key):])
	}
}
