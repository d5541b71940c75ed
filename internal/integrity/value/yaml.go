package value

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// YAML reads YAML with its aliases and merge keys resolved. Several documents
// are merged in order. A value with a tag of the application's own, such as
// GitLab's !reference, is an Unknown call of that tag.
func YAML(file string, text []byte) (*Value, error) {
	if err := CheckSize(file, text); err != nil {
		return nil, err
	}
	reader := yamlReader{file: file, anchors: map[*yaml.Node]*Value{}}
	root := &Value{Kind: Map, Place: Place{file, 1}}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, located(file, err, "yaml: line %d")
		}
		v, err := Bounded(reader.read(document.Content[0]))
		if reader.merged > maxWeight/nodeWeight {
			err = &Error{root.Place, errTooHeavy}
		}
		if err != nil {
			return nil, err
		}
		if v.Is(Map) && root.Is(Map) && len(root.Fields) > 0 {
			root.Fields = append(root.Fields, v.Fields...)
		} else if !v.Is(Null) {
			root = v
		}
	}
}

type yamlReader struct {
	file    string
	anchors map[*yaml.Node]*Value
	// merged counts the fields that merge keys have copied.
	merged int
}

func (r *yamlReader) read(node *yaml.Node) *Value {
	at := Place{r.file, node.Line}
	var v *Value
	switch node.Kind {
	case yaml.AliasNode:
		if v = r.anchors[node.Alias]; v == nil { // an alias inside its own anchor
			v = Of(Unknown, "*"+node.Value, at)
		}
	case yaml.MappingNode:
		v = r.mapping(node, at)
	case yaml.SequenceNode:
		v = &Value{Kind: List, Place: at}
		for _, item := range node.Content {
			v.Items = append(v.Items, r.read(item))
		}
	default:
		v = yamlScalar(node, at)
	}
	if tag := node.Tag; len(tag) > 1 && tag[0] == '!' && tag[1] != '!' {
		v = &Value{Kind: Unknown, Place: at, Text: tag, Items: []*Value{v}}
	}
	if node.Anchor != "" {
		r.anchors[node] = v
	}
	return v
}

func (r *yamlReader) mapping(node *yaml.Node, at Place) *Value {
	var inherited, own []Field
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, v := node.Content[i], r.read(node.Content[i+1])
		if key.Tag != "!!merge" {
			own = append(own, Field{r.read(key).Text, Place{r.file, key.Line}, v})
			continue
		}
		sources := []*Value{v}
		if v.Is(List) {
			sources = v.Items
		}
		for _, source := range sources {
			if r.merged += len(source.Fields) + len(inherited); r.merged <= maxWeight/nodeWeight {
				inherited = append(source.Entries(), inherited...)
			}
		}
	}
	return &Value{Kind: Map, Place: at, Fields: append(inherited, own...)}
}

func yamlScalar(node *yaml.Node, at Place) *Value {
	switch node.ShortTag() {
	case "!!null":
		return Of(Null, "", at)
	case "!!bool":
		var b bool
		if node.Decode(&b) == nil {
			return OfBool(b, at)
		}
	case "!!int", "!!float":
		var n float64
		if node.Decode(&n) == nil {
			return OfNumber(n, at)
		}
	}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at.Line++ // the text starts under the | or >
	}
	return Of(String, node.Value, at)
}
