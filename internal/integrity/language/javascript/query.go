package javascript

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// queries are the ways in which Testing Library looks for an element.
const queries = "Text Role LabelText PlaceholderText AltText Title DisplayValue TestId"

// query reads Testing Library's getBy, findBy and queryBy as one look-up. The first two also fail if they find nothing.
func query(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	how, by, _ := strings.Cut(c.Name, "By")
	playwright := chain[0].Name == "this" || chain[0].Name == "page"
	if !eval.Among(how, "get find query getAll findAll queryAll") || !eval.Among(by, queries) || playwright {
		return nil
	}
	waitLimit(m, c)
	name := "elementBy" + by
	if strings.HasSuffix(how, "All") {
		name = "elementsBy" + by
	}
	// The screen, and what render returns, are the same document.
	callee := evidence.Named(evidence.Symbol, name, "", false)
	if c.Receiver != nil && eval.Chain(c.Receiver)[0].Name == "within" {
		callee = evidence.New(evidence.Member, name, c.Receiver)
	}
	found := evidence.New(evidence.Call, "", append([]*term{callee}, c.Args[:min(len(c.Args), 2)]...)...)
	if !strings.HasPrefix(how, "query") {
		found.Ref = mustFind{}
	}
	return found
}

// mustFind marks the result of a look-up that throws rather than find nothing.
type mustFind struct{}

func isFound(t *term) bool {
	_, found := t.Ref.(mustFind)
	return found
}
