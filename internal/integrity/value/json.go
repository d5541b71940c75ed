package value

import (
	"github.com/tailscale/hujson"
)

// JSON reads JSON that may have comments and trailing commas.
func JSON(file string, text []byte) (*Value, error) {
	if err := checkBrackets(file, text); err != nil {
		return nil, err
	}
	// The library wants a line comment to end in a newline.
	root, err := hujson.Parse(append(text[:len(text):len(text)], '\n'))
	if err != nil {
		return nil, located(file, err, "hujson: line %d")
	}
	return Bounded(fromJSON(&root, newLocator(file, text)))
}

func fromJSON(node *hujson.Value, lines locator) *Value {
	at := lines.at(node.StartOffset)
	switch n := node.Value.(type) {
	case *hujson.Object:
		v := &Value{Kind: Map, Place: at, Fields: make([]Field, len(n.Members))}
		for i := range n.Members {
			key := fromJSON(&n.Members[i].Name, lines)
			v.Fields[i] = Field{key.Text, key.Place, fromJSON(&n.Members[i].Value, lines)}
		}
		return v
	case *hujson.Array:
		v := &Value{Kind: List, Place: at, Items: make([]*Value, len(n.Elements))}
		for i := range n.Elements {
			v.Items[i] = fromJSON(&n.Elements[i], lines)
		}
		return v
	case hujson.Literal:
		switch n.Kind() {
		case '"':
			return Of(String, n.String(), at)
		case '0':
			return OfNumber(n.Float(), at)
		case 't', 'f':
			return OfBool(n.Bool(), at)
		}
	}
	return Of(Null, "", at)
}
