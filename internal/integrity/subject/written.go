package subject

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// HadWritten reports whether a file of the baseline holds all of some texts, whatever their layout, be it in a comment.
func (p *Production) HadWritten(file string, texts ...string) bool {
	was, known := p.squeezed[file]
	if !known {
		was = evidence.Squeeze(textIn(p.before, file))
		p.squeezed[file] = was
	}
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(was, evidence.Squeeze(text)) })
}

// SetsField reports whether some file gives a field of that name a value in more places than it did.
func (p *Production) SetsField(name string) bool {
	sets, known := p.setFields[name]
	if !known {
		field := regexp.QuoteMeta(name)
		asKey, assignedLiteral := `(?:^|[^.\w])`+field+`(?:["']\s*)?:`, `\b`+field+`["'\]\s]*=\s*(?:true|["'\d])`
		setting := regexp.MustCompile("(?im)" + asKey + "|" + assignedLiteral)
		times := func(side *eval.Side, file string) int { return len(setting.FindAllStringIndex(textIn(side, file), -1)) }
		sets = slices.ContainsFunc(p.change.Files, func(file change.File) bool { return times(p.after, file.Path) > times(p.before, file.Path) })
		p.setFields[name] = sets
	}
	return sets
}

func textIn(side *eval.Side, file string) string {
	if source := side.Read(file); source != nil {
		return source.Text
	}
	return ""
}
