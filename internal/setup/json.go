package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tailscale/hujson"
)

// jsonFile adds to a JSON document in the layout that the document already has.
type jsonFile struct {
	root        hujson.Value
	bom         []byte
	eol, indent string
}

func parseJSON(text []byte) (*jsonFile, error) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	root, err := hujson.Parse(body)
	if err != nil {
		return nil, err
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it does not hold an object")
	}
	f := &jsonFile{root: root, bom: text[:len(text)-len(body)], eol: lineEnding(text), indent: "  "}
	if len(object.Members) > 0 {
		before := object.Members[0].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i >= 0 {
			f.indent = string(before[i+1:])
		} else {
			f.eol, f.indent = "", ""
		}
	}
	return f, nil
}

func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (f *jsonFile) bytes() []byte { return slices.Concat(f.bom, f.root.Pack()) }

// add sets the value at a path of keys, unless one is there. The key "-" appends to a list.
func (f *jsonFile) add(value any, keys ...string) error {
	node := &f.root
	for depth, key := range keys {
		object, isObject := node.Value.(*hujson.Object)
		list, isList := node.Value.(*hujson.Array)
		if isList != (key == "-") || !isList && !isObject {
			return errors.New("it has something else where " + key + " belongs")
		}
		if isObject {
			if i := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key }); i >= 0 {
				node = &object.Members[i].Value
				continue
			}
		}
		added, err := f.render(nest(value, keys[depth+1:]), depth+1)
		if err != nil {
			return err
		}
		if isList {
			added.BeforeExtra = f.margin(depth + 1)
			list.Elements = append(list.Elements, added)
			list.AfterExtra = f.closing(list.AfterExtra, depth)
		} else {
			if f.eol != "" {
				added.BeforeExtra = []byte(" ")
			}
			name := hujson.Value{BeforeExtra: f.margin(depth + 1), Value: hujson.String(key)}
			object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: added})
			object.AfterExtra = f.closing(object.AfterExtra, depth)
		}
		break
	}
	return nil
}

func nest(value any, keys []string) any {
	for _, key := range slices.Backward(keys) {
		if key == "-" {
			value = []any{value}
		} else {
			value = map[string]any{key: value}
		}
	}
	return value
}

func (f *jsonFile) render(value any, depth int) (hujson.Value, error) {
	text, err := json.MarshalIndent(value, string(bytes.Repeat([]byte(f.indent), depth)), f.indent)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(f.eol)))
}

func (f *jsonFile) margin(depth int) []byte {
	return append([]byte(f.eol), bytes.Repeat([]byte(f.indent), depth)...)
}

// closing puts a closing bracket on a line of its own, if it is not there yet.
func (f *jsonFile) closing(extra []byte, depth int) []byte {
	if len(bytes.Trim(extra, " ")) == 0 {
		return f.margin(depth)
	}
	return extra
}
