package subject

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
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
func (p *Production) SetsField(name string) bool { return len(p.setters(name)) > 0 }

// OnlyNewFilesSet reports whether files that the change adds give a field of that name a value, and no file that it edits starts to.
func (p *Production) OnlyNewFilesSet(name string) bool {
	return p.SetsField(name) && !slices.ContainsFunc(p.setters(name), func(file change.File) bool { return file.Before != change.Absent })
}

// AddsFile reports whether the change adds a file of that name, in any folder.
func (p *Production) AddsFile(name string) bool {
	return slices.ContainsFunc(p.change.Files, func(file change.File) bool {
		return file.Before == change.Absent && path.Ext(name) != "" && strings.HasSuffix("/"+file.Path, "/"+name)
	})
}

// Repins reports whether the change edits what a Python project requires of a library.
func (p *Production) Repins(library string) bool {
	pins := func(side *eval.Side, file string) string {
		lines := slices.Collect(strings.Lines(strings.ReplaceAll(textIn(side, file), "-", "_")))
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !wordlist.Spells(line, library) }), "")
	}
	return slices.ContainsFunc(p.change.Files, func(file change.File) bool {
		return wordlist.ContainsAny(file.Path, "requirements", "pyproject.toml", "setup.cfg") && pins(p.before, file.Path) != pins(p.after, file.Path)
	})
}

// setters lists the files that give a field a value in more places than they did.
func (p *Production) setters(name string) []change.File {
	files, known := p.setFields[name]
	if !known {
		field := regexp.QuoteMeta(strings.ToValidUTF8(name, "?"))
		asKey, assignedLiteral := `(?:^|[^.\w])`+field+`(?:["']\s*)?:`, `\b`+field+`["'\]\s]*=\s*(?:true|["'\d])`
		setting := regexp.MustCompile("(?im)" + asKey + "|" + assignedLiteral)
		times := func(side *eval.Side, file string) (n int) {
			text := textIn(side, file)
			for _, at := range setting.FindAllStringIndex(text, -1) {
				if text[max(0, at[0]-1)] != '`' { // a comment that quotes the field sets nothing
					n++
				}
			}
			return n
		}
		files = slices.DeleteFunc(slices.Clone(p.change.Files), func(file change.File) bool { return times(p.after, file.Path) <= times(p.before, file.Path) })
		p.setFields[name] = files
	}
	return files
}

func textIn(side *eval.Side, file string) string {
	if source := side.Read(file); source != nil {
		return source.Text
	}
	return ""
}
