package value

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// XML reads the document's root element. An element is a Map of its children
// and attributes, the latter under "@name"; one that holds only text is a String.
func XML(file string, text []byte) (*Value, error) {
	if err := CheckSize(file, text); err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, []byte("?"))))
	decoder.Entity = xml.HTMLEntity
	// The text is decoded already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*Value{{Kind: Map}}
	var content []byte
	for {
		line, _ := decoder.InputPos()
		at, top := Place{file, line}, open[len(open)-1]
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && len(top.Fields) > 0:
			return top.Fields[0].Value, nil
		case err != nil:
			return nil, &Error{at, err}
		case len(open) > MaxDepth:
			return nil, &Error{at, errTooDeep}
		}
		switch token := token.(type) {
		case xml.StartElement:
			element := &Value{Kind: Map, Place: at}
			for _, attribute := range token.Attr {
				element.Fields = append(element.Fields, Field{"@" + attribute.Name.Local, at, Of(String, attribute.Value, at)})
			}
			top.Fields = append(top.Fields, Field{token.Name.Local, at, element})
			open, content = append(open, element), content[:0]
		case xml.CharData:
			content = append(content, token...)
		case xml.EndElement:
			if text := strings.TrimSpace(string(content)); len(top.Fields) == 0 || text != "" && onlyAttributes(top) {
				top.Kind, top.Text, top.Fields = String, text, nil
			}
			open, content = open[:len(open)-1], content[:0]
		}
	}
}

func onlyAttributes(element *Value) bool {
	return element.Fields[len(element.Fields)-1].Key[0] == '@'
}
