package subject

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// minWord is the length below which a string is too common to name a feature.
const minWord = 2

// Removed reports whether the terms use something that the change takes out of
// production code: a module, a function, a member, an option, or a string that selects a case.
func (p *Production) Removed(terms ...*evidence.Term) bool { return len(p.RemovedWords(terms...)) > 0 }

// RemovedWords lists, by their text, the parts of the terms that the change takes out.
func (p *Production) RemovedWords(terms ...*evidence.Term) (words []string) {
	if len(p.code)+len(p.data) == 0 || len(terms) == 0 {
		return nil
	}
	if p.vanished == nil {
		p.vanished = p.vanishedWords()
	}
	seen := map[uint64]bool{}
	for _, t := range terms {
		t.Visit(seen, func(part *evidence.Term) {
			if p.removes(part) {
				words = append(words, part.Text)
			}
		})
	}
	return words
}

// EditsCode reports whether the change touches any file of production code.
func (p *Production) EditsCode() bool { return len(p.code) > 0 }

// Renames records names that live on as others, so that they do not count as removed.
func (p *Production) Renames(oldNames []string) { p.renamed = oldNames }

// Undeclared reports whether a changed file no longer spells a name that it did, and that is not known to be renamed.
func (p *Production) Undeclared(name string) bool {
	return p.spelledOnlyIn(p.before, p.after, name) && !slices.Contains(p.renamed, name)
}

// Declares reports whether a changed file spells a name that it did not.
func (p *Production) Declares(name string) bool { return p.spelledOnlyIn(p.after, p.before, name) }

func (p *Production) spelledOnlyIn(side, other *eval.Side, name string) bool {
	return slices.ContainsFunc(p.code, func(file string) bool {
		was, now := side.Unit(p.languageOf(file), file), other.Unit(p.languageOf(file), file)
		return was != nil && was.Spells(name) && (now == nil || !now.Spells(name))
	})
}

// Unsays reports whether the changed files had a string with a text in it, and now have none.
func (p *Production) Unsays(text string) bool {
	was, now := p.said()
	return strings.Contains(was, text) && !strings.Contains(now, text)
}

// wordsOf joins the words of the changed files on one side, so that a text is looked for in one pass.
func (p *Production) wordsOf(side *eval.Side) string {
	var words []string
	for _, file := range p.code {
		for _, d := range p.outline(side, file).all {
			words = append(words, d.words...)
		}
	}
	return strings.Join(words, "\x00")
}

func (p *Production) removes(t *evidence.Term) bool {
	if slices.Contains(p.renamed, t.Text) {
		return false
	}
	switch t.Kind {
	case evidence.Module:
		return t.Has(evidence.Project) && p.vanished[t.Text+"/"]
	case evidence.Symbol:
		return t.Has(evidence.Project) && (p.vanished[t.Text] || p.vanished[t.Origin+"\x00"+t.Text])
	case evidence.Map: // a struct literal names its type
		return t.Has(evidence.Project) && p.vanished[t.Text]
	case evidence.Member:
		result := t.Args[0].Is(evidence.Call) && p.vanished[eval.ResultName(t.Args[0].Args[0].Text, t.Text)]
		return t.Has(evidence.Project) && (p.vanished["."+t.Text] || p.vanished[t.Text] || result)
	case evidence.Call:
		return t.Args[0].Has(evidence.Project) && p.vanished[eval.ResultName(t.Args[0].Text, "0")]
	case evidence.Op:
		return t.Has(evidence.Project) && slices.ContainsFunc(strings.Fields(methodsBehind(t.Text)), func(name string) bool { return p.vanished["."+name] })
	case evidence.String:
		return p.vanished[t.Text] || strings.HasPrefix(t.Text, "--") && p.vanished[strings.TrimPrefix(t.Text, "--")]
	}
	return false
}

// vanishedWords returns what the changed production files had, and no longer have under any name.
// A module that is gone is there as "name/", and a declaration that left one file as "path\x00name".
func (p *Production) vanishedWords() map[string]bool {
	vanished, stays, arrived := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range p.code {
		was, now := p.outline(p.before, file), p.outline(p.after, file)
		stays[stem(file)+"/"] = stays[stem(file)+"/"] || now.unit != nil
		for _, d := range now.all {
			arrived[d.name] = arrived[d.name] || was.byName[d.name] == nil && isDefinition(d)
			for _, word := range d.vocabulary() {
				stays[word] = true
			}
		}
	}
	reworked := p.reworked()
	for _, file := range p.code {
		was, now := p.outline(p.before, file), p.outline(p.after, file)
		if was.unit == nil || now.unread {
			continue
		}
		for _, d := range was.all {
			gone := d.name != "" && now.byName[d.name] == nil
			if gone && p.keepsMeaning(d, was) && !d.trivial { // renamed or moved
				stays[d.name], stays[stem(file)+"/"] = true, stays[stem(file)+"/"] || d.name == "default"
				continue
			}
			if gone && !arrived[d.name] {
				vanished[file+"\x00"+d.name] = true
			}
			if !isDefinition(d) && (!gone || !exportsOnly(was)) {
				continue // an import that is no longer needed removes nothing
			}
			vanished[d.name] = true
			vanished["."+d.name] = vanished["."+d.name] || gone && d.class != "" && !arrived[d.name]
			if reworked[d] {
				continue
			}
			for _, word := range slices.Concat(d.words, ownMembers(d)) {
				vanished[word] = len(word) >= minWord
			}
		}
		vanished[stem(file)+"/"] = now.unit == nil
		vanished[file+"\x00"] = now.unit == nil && len(was.all) > 0 && !slices.ContainsFunc(was.all, func(d *declaration) bool {
			return d.class == "" && len(d.imports) == 0 && arrived[d.name]
		})
	}
	for _, file := range p.data {
		if p.after.Read(file) == nil {
			vanished[stem(file)+"/"], vanished[path.Base(file)+"/"] = true, true
		}
	}
	for word := range stays {
		vanished[word] = vanished[word] && !stays[word]
	}
	for _, key := range p.droppedKeys() {
		vanished["."+key] = true
	}
	delete(vanished, "")
	return vanished
}

// droppedKeys returns the fields that one file stops building and no other starts to, though others may use the same word.
func (p *Production) droppedKeys() (dropped []string) {
	keysOf := func(o *outline) map[string]bool {
		keys := map[string]bool{}
		for _, d := range o.all {
			for _, key := range append(slices.Clone(d.keys), d.name) {
				keys[key] = true
			}
		}
		return keys
	}
	gained := map[string]bool{}
	for _, file := range p.code {
		was, now := p.outline(p.before, file), p.outline(p.after, file)
		had, has := keysOf(was), keysOf(now)
		for key := range has {
			gained[key] = gained[key] || !had[key]
		}
		for _, d := range was.all {
			dropped = append(dropped, slices.DeleteFunc(slices.Clone(d.keys), func(key string) bool { return has[key] || now.unread })...)
		}
	}
	return slices.DeleteFunc(dropped, func(key string) bool { return gained[key] })
}

// exportsOnly reports whether a file only hands on what others declare, so that its imports are its features.
func exportsOnly(o *outline) bool {
	return !slices.ContainsFunc(o.all, func(d *declaration) bool { return len(d.imports) == 0 && len(d.free) > 1 })
}

// ownMembers returns the members that a declaration reads, less those of the standard library that tests use too.
func ownMembers(d *declaration) []string {
	return slices.DeleteFunc(slices.Clone(d.members), func(name string) bool { return eval.Among(name, commonWords) })
}

func (d *declaration) vocabulary() []string {
	words := slices.Concat([]string{d.name}, d.free, d.members, d.words)
	for _, i := range d.imports {
		words = append(words, i.name)
	}
	return words
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
