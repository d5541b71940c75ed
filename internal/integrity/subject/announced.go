package subject

import (
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Announces reports whether the docs or the changelog gain or lose a word that a part of a test has, other than those of the names that it checks.
func (p *Production) Announces(part evidence.Mentions) bool {
	named := stems(part.Checked...)
	return slices.ContainsFunc(stems(part.Text), func(stem string) bool { return p.prose()[stem] != 0 && !slices.Contains(named, stem) })
}

// editedProse returns how many more times the changed docs have each stem.
func (p *Production) editedProse() tally {
	gain := tally{}
	for _, file := range p.change.Files {
		if !wordlist.Has(".md .mdx .rst .adoc", path.Ext(file.Path)) && !wordlist.Has("CHANGES CHANGELOG NEWS HISTORY changes", stem(file.Path)) {
			continue
		}
		for by, source := range map[int]*evidence.Source{-1: p.before.Read(file.Path), 1: p.after.Read(file.Path)} {
			if source != nil {
				for _, word := range stems(source.Text) {
					gain[word] += by
				}
			}
		}
	}
	return gain
}
