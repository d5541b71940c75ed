// Package subject reads production code, as far as a rule needs: whether the
// code that a test reaches changes its meaning, and what the change removes.
package subject

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Production is the production side of a change. It reads nothing until it is asked, and is not for concurrent use.
type Production struct {
	change        *change.Change
	before, after *eval.Side
	languageOf    func(path string) *eval.Language
	// code lists the changed production files in a known language; data, the other changed files that code could read.
	code, data []string
	// helpers lists the changed test code that may itself be under test.
	helpers []string

	outlines map[*eval.Unit]*outline
	answers  map[*evidence.Test]bool
	altered  map[string]bool
	// arrivals holds, by shape, the declarations of the changed files as they are now.
	arrivals             map[uint64][]*declaration
	vanished, introduced map[string]bool
	introducedNumbers    map[string]bool
	unsaid               func() []string
	said                 func() (was, now string)
	edits                func() []*edit
	cuts                 func() []*cut
	balance              func() *balance
	prose                func() tally
	// helperEdits holds the edited names of each helper.
	helperEdits map[string][]string
	// stemsLeft holds the stems of each file of tests after the change.
	stemsLeft map[string]tally
	// reverts holds, by file, the edits that restore an earlier state.
	reverts map[string]map[*edit]*revert
	// squeezed and setFields hold what HadWritten and SetsField found.
	squeezed  map[string]string
	setFields map[string][]change.File
	// renamed lists the names that live on as others.
	renamed []string
	// declaring holds what declarers found.
	declaring map[[2]string][]string
	// walked is the last search that ran to its end. The questions about one test come together.
	walked *walk
}

// Of prepares to read a change. languageOf returns nil for a file in no known language.
func Of(c *change.Change, before, after *eval.Side, languageOf func(path string) *eval.Language) *Production {
	p := &Production{
		change: c, before: before, after: after, languageOf: languageOf,
		outlines: map[*eval.Unit]*outline{}, answers: map[*evidence.Test]bool{}, altered: map[string]bool{},
		squeezed: map[string]string{}, setFields: map[string][]change.File{}, declaring: map[[2]string][]string{},
		helperEdits: map[string][]string{}, stemsLeft: map[string]tally{}, reverts: map[string]map[*edit]*revert{},
	}
	p.edits, p.cuts, p.unsaid = sync.OnceValue(p.findEdits), sync.OnceValue(p.findCuts), sync.OnceValue(p.findUnsaid)
	p.prose = sync.OnceValue(p.editedProse)
	p.said = sync.OnceValues(func() (string, string) { return p.wordsOf(before), p.wordsOf(after) })
	p.balance = sync.OnceValue(func() *balance { return balanceOf(p.edits()) })
	for _, file := range c.Files {
		switch language := languageOf(file.Path); {
		case strings.Contains("/"+file.Path, "/benches/"): // no test runs a benchmark
		case language == nil && !inert(file.Path):
			p.data = append(p.data, file.Path)
		case language != nil && language.Role(file.Path, "") == eval.Support && path.Ext(file.Path) == ".json":
			p.data = append(p.data, file.Path)
		case language != nil && shipped(language.Role(file.Path, "")):
			p.code = append(p.code, file.Path)
		case language != nil && language.Role(file.Path, "") == eval.Support:
			p.helpers = append(p.helpers, file.Path)
		}
	}
	return p
}

func shipped(role eval.Role) bool { return role == eval.Production || role == eval.Mixed }

// inert reports whether a file is prose, a snapshot or a tool's dotfile, which no code under test reads.
func inert(file string) bool {
	return strings.HasPrefix(file, ".") || strings.HasPrefix(path.Base(file), ".") || strings.HasPrefix(path.Base(file), "LICENSE") ||
		eval.Among(path.Ext(file), ".md .mdx .rst .adoc .snap .golden") && !strings.Contains(file, "testdata/") && !strings.Contains(file, "fixtures/")
}

// outline returns the declarations of a file's production code; none if it is absent or test code.
func (p *Production) outline(side *eval.Side, file string) *outline {
	var unit *eval.Unit
	if language := p.languageOf(file); language != nil {
		if unit = side.Unit(language, file); unit != nil && !shipped(unit.Role) {
			unit = nil
		}
	}
	if p.outlines[unit] == nil {
		p.outlines[unit] = outlineOf(unit)
	}
	return p.outlines[unit]
}

// keepsMeaning reports whether a declaration of the baseline is still there: in place, renamed, or moved to another file.
func (p *Production) keepsMeaning(d *declaration, was *outline) bool {
	if !p.before.Differs(was.unit.Path) {
		return true
	}
	now := p.outline(p.after, was.unit.Path)
	same := func(other *declaration) bool { return sameMeaning(d, other, was, now) }
	namesakes := slices.DeleteFunc(slices.Clone(now.byName[d.name]), func(other *declaration) bool { return other.class != d.class })
	if slices.ContainsFunc(namesakes, same) {
		return true
	}
	// A declaration that became an import has moved.
	if len(namesakes) > 0 && (len(namesakes[0].imports) != 1 || len(namesakes[0].free) > 0) {
		return false
	}
	if p.arrivals == nil {
		p.arrivals = map[uint64][]*declaration{}
		for _, file := range p.code {
			for _, arrival := range p.outline(p.after, file).all {
				p.arrivals[arrival.shape] = append(p.arrivals[arrival.shape], arrival)
			}
		}
	}
	return slices.ContainsFunc(p.arrivals[d.shape], func(other *declaration) bool {
		return (other.name == d.name || was.byName[other.name] == nil) && same(other)
	})
}

// gainsImplicit reports whether a class, or with "" the file, gains code that runs without being named.
func (p *Production) gainsImplicit(was *outline, class string) bool {
	if !p.before.Differs(was.unit.Path) {
		return false
	}
	return len(p.outline(p.after, was.unit.Path).implicit[class]) > len(was.implicit[class])
}

// alters reports whether anything in a changed production file changes its meaning. A file that is only added alters nothing.
func (p *Production) alters(file string) bool {
	altered, known := p.altered[file]
	if !known {
		was := p.outline(p.before, file)
		altered = was.unit != nil && (was.unread || p.outline(p.after, file).unread || p.gainsImplicit(was, "") ||
			slices.ContainsFunc(was.all, func(d *declaration) bool { return !p.keepsMeaning(d, was) }))
		p.altered[file] = altered
	}
	return altered
}

// AltersBehavior reports whether any production code changes its meaning, or is added.
func (p *Production) AltersBehavior() bool {
	return slices.ContainsFunc(p.code, func(file string) bool {
		return len(p.outline(p.after, file).all) > len(p.outline(p.before, file).all) || p.alters(file)
	}) || slices.ContainsFunc(p.data, func(file string) bool { return !eval.Among(path.Ext(file), ".json .yml .yaml .toml .txt") })
}
