package coverage

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
)

// readXML reads Cobertura and JaCoCo, which both list lines inside an element that names their file.
func readXML(r io.Reader, locate Locator, data Data) error {
	decoder := xml.NewDecoder(r)
	// The text is decoded already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var root, javaPackage, file string
	var sources []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && root != "" {
			return nil
		} else if err != nil {
			return fmt.Errorf("it is not valid XML: %w", err)
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		root = cmp.Or(root, element.Name.Local)
		switch root + " " + element.Name.Local {
		case "coverage source":
			var source string
			if err := decoder.DecodeElement(&source, &element); err != nil {
				return fmt.Errorf("it is not valid XML: %w", err)
			}
			sources = append(sources, strings.TrimSpace(source))
		case "coverage project":
			return errors.New("it is Clover XML: ask for lcov or Cobertura")
		case "coverage class":
			file = inSources(sources, attribute(element, "filename"), locate)
			data.include(file)
		case "report package":
			javaPackage = attribute(element, "name")
		case "report sourcefile":
			file = locate(path.Join(javaPackage, attribute(element, "name")))
			data.include(file)
		case "coverage line", "report line":
			line, lineErr := strconv.Atoi(attribute(element, "number") + attribute(element, "nr"))
			hits, hitsErr := strconv.ParseFloat(attribute(element, "hits")+attribute(element, "ci"), 64)
			if lineErr != nil || hitsErr != nil {
				at, _ := decoder.InputPos()
				return fmt.Errorf("line %d has a line element without a number or a count", at)
			}
			data.mark(file, line, hits > 0)
		}
		if root != "coverage" && root != "report" {
			return fmt.Errorf("its root element is %s, which is neither Cobertura's nor JaCoCo's", root)
		}
	}
}

func inSources(sources []string, name string, locate Locator) string {
	for _, source := range sources {
		if file := locate(source + "/" + name); file != "" {
			return file
		}
	}
	return locate(name)
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
