package value

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML reads TOML. It uses the library's syntax tree, which alone has positions.
func TOML(file string, text []byte) (*Value, error) {
	if err := checkBrackets(file, text); err != nil {
		return nil, err
	}
	r := tomlReader{text: text, lines: newLocator(file, text), tables: map[tomlKey]*Value{}}
	root := &Value{Kind: Map, Place: Place{file, 1}}
	current := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			r.assign(current, node)
		case unstable.Table:
			parent, last := r.descend(root, node)
			current = r.child(parent, last, Map)
		case unstable.ArrayTable:
			parent, last := r.descend(root, node)
			list := r.child(parent, last, List)
			current = &Value{Kind: Map, Place: last.Place}
			list.Items = append(list.Items, current)
		}
	}
	if err := parser.Error(); err != nil {
		at := root.Place
		if known, ok := errors.AsType[*unstable.ParserError](err); ok {
			at = r.lines.at(cap(text) - cap(known.Highlight))
		}
		return nil, &Error{at, err}
	}
	return Bounded(root)
}

type tomlKey struct {
	parent *Value
	name   string
}

type tomlReader struct {
	text   []byte
	lines  locator
	tables map[tomlKey]*Value
}

// descend follows a dotted key up to its last part.
func (r *tomlReader) descend(table *Value, node *unstable.Node) (parent *Value, last Field) {
	for keys := node.Key(); keys.Next(); {
		last = Field{Key: string(keys.Node().Data), Place: r.lines.at(int(keys.Node().Raw.Offset))}
		if keys.IsLast() {
			break
		}
		if table = r.child(table, last, Map); len(table.Items) > 0 {
			table = table.Items[len(table.Items)-1]
		}
	}
	return table, last
}

func (r *tomlReader) child(parent *Value, field Field, kind Kind) *Value {
	key := tomlKey{parent, field.Key}
	if r.tables[key] == nil {
		field.Value = &Value{Kind: kind, Place: field.Place}
		r.tables[key] = field.Value
		parent.Fields = append(parent.Fields, field)
	}
	return r.tables[key]
}

func (r *tomlReader) assign(table *Value, node *unstable.Node) {
	parent, field := r.descend(table, node)
	field.Value = r.read(node.Value(), field.Place)
	parent.Fields = append(parent.Fields, field)
}

func (r *tomlReader) read(node *unstable.Node, at Place) *Value {
	if node.Raw.Length > 0 {
		at = r.lines.at(int(node.Raw.Offset))
	}
	data := string(node.Data)
	switch node.Kind {
	case unstable.Array:
		v := &Value{Kind: List, Place: at}
		for items := node.Children(); items.Next(); {
			v.Items = append(v.Items, r.read(items.Node(), at))
		}
		return v
	case unstable.InlineTable:
		v := &Value{Kind: Map, Place: at}
		for pairs := node.Children(); pairs.Next(); {
			r.assign(v, pairs.Node())
		}
		return v
	case unstable.Bool:
		return Of(Bool, data, at)
	case unstable.Integer, unstable.Float:
		if n, err := strconv.ParseFloat(strings.ReplaceAll(data, "_", ""), 64); err == nil {
			return OfNumber(n, at)
		}
	case unstable.String:
		if raw := r.text[node.Raw.Offset:]; bytes.HasPrefix(raw, []byte("\"\"\"\n")) || bytes.HasPrefix(raw, []byte("'''\n")) {
			at.Line++ // TOML drops a newline that follows the opening quotes
		}
	}
	return Of(String, data, at)
}
