// Package catalog holds the documentation of every code.
package catalog

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/rules"
)

// Doc returns the documentation of a code. An unknown code has only its name.
func Doc(code finding.Code) finding.Doc {
	for _, rule := range rules.All {
		if rule.Doc.Code == code {
			return rule.Doc
		}
	}
	for _, doc := range slices.Concat(replayDocs, checkDocs, verifierDocs) {
		if doc.Code == code {
			return doc
		}
	}
	return finding.Doc{Code: code}
}
