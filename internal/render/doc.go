package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Doc writes the documentation of a code, as Markdown that reads well unrendered.
func Doc(w io.Writer, doc finding.Doc) error {
	parts := []string{fmt.Sprintf("## %s\n\n%s. Default: %s.", doc.Code, doc.Title, doc.Code.Severity()), doc.Text}
	for _, example := range [][2]string{{"Before", doc.Before}, {"After", doc.After}} {
		if example[1] != "" {
			parts = append(parts, example[0]+":\n\n"+strings.Join(snippet("    ", example[1], -1), "\n"))
		}
	}
	parts = append(parts, strings.TrimSpace("What to do: "+doc.Help+" "+doc.Avoid))
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}
