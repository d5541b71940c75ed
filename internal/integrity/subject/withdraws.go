package subject

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Withdraws reports whether the change takes, from the code that a test reaches, a feature that a part of the test mentions.
func (p *Production) Withdraws(test *evidence.Test, part evidence.Mentions) bool {
	m := &mentions{Mentions: part, titles: stems(part.Titles...), messages: phrases(part.Messages...)}
	return p.dropsLibrary(m) ||
		slices.ContainsFunc(p.cuts(), func(c *cut) bool { return !p.isRenamed(c.edit) && p.cutsFrom(test, m, c) }) ||
		slices.ContainsFunc(p.edits(), func(e *edit) bool {
			return !p.isRenamed(e) && (p.deletes(e, m) || e.dropsForm(m) || e.deprecates(m)) && p.reaches(test, e)
		})
}

// isRenamed reports whether an edit is of a declaration, or of a member of one, that lives on under another name.
func (p *Production) isRenamed(e *edit) bool {
	return slices.Contains(p.renamed, e.name) || slices.Contains(p.renamed, e.class)
}

// mentions is what a test mentions, in the forms that are compared.
type mentions struct {
	evidence.Mentions
	// titles holds stems; messages, phrases.
	titles, messages []string
}

func (m *mentions) titled(stems map[string]bool) bool {
	return slices.ContainsFunc(m.titles, func(stem string) bool { return stems[stem] })
}

// peculiar leaves out the words that the test's file still has after the change.
func (p *Production) peculiar(test *evidence.Test, m *mentions) *mentions {
	file := p.after.Unit(p.languageOf(test.File), test.File)
	if file == nil {
		return m
	}
	rest := *m
	rest.titles = slices.DeleteFunc(slices.Clone(m.titles), func(stem string) bool { return p.stemsLeftIn(test.File)[stem] > 0 })
	rest.Words = slices.DeleteFunc(slices.Clone(m.Words), file.Spells)
	return &rest
}

// stemsLeftIn returns the stems that a file of tests has after the change.
func (p *Production) stemsLeftIn(file string) tally {
	if p.stemsLeft[file] == nil {
		p.stemsLeft[file] = tally{}
		if source := p.after.Read(file); source != nil {
			p.stemsLeft[file].add(stems(source.Text)...)
		}
	}
	return p.stemsLeft[file]
}
