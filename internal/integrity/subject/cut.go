package subject

import (
	"maps"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const (
	// Words are compared by their first stemLength letters, so that "tracking" meets "tracks". Shorter ones say too little.
	stemLength = 4
	// minMessage is the length from which a string is a message, which a test can know only from the code that holds it.
	minMessage = 12
	// commonStems start words that any test and any branch may have.
	commonStems = "shou test when with erro thro retu valu true fals null unde leng type func obje stri numb this self " +
		"that from must call args argu resu work does have name data exce none"
)

// cut is a declaration that loses a branch, with the stems and the messages that go with it.
type cut struct {
	file  string
	from  *declaration
	words map[string]bool
}

// Cuts reports whether code that a test reaches loses a branch, and with it a word of one of the titles or the
// whole of one of the messages. That is how a feature goes when its function stays.
func (p *Production) Cuts(test *evidence.Test, titles, messages []string) bool {
	if !p.cutsKnown {
		p.cuts, p.cutsKnown = p.findCuts(), true
	}
	wanted := append(stems(titles), slices.DeleteFunc(slices.Clone(messages), func(text string) bool { return len(text) < minMessage })...)
	var w *walk
	for _, c := range p.cuts {
		if !slices.ContainsFunc(wanted, func(word string) bool { return c.words[word] }) {
			continue
		}
		if w == nil {
			w = p.search(test, false)
		}
		if w.reached[c.from] || w.mayReach(c.file) {
			return true
		}
	}
	return false
}

// findCuts leaves out a declaration that gains as much as it loses, and what has only moved to a new declaration or branch.
func (p *Production) findCuts() (cuts []cut) {
	gained := map[string]bool{}
	for _, file := range p.code {
		was, now := p.outline(p.before, file), p.outline(p.after, file)
		had, has := was.contents(), now.contents()
		for key, content := range has {
			if old, known := had[key]; !known || content.branches > old.branches {
				maps.Copy(gained, content.without(old))
			}
		}
		for _, d := range was.all {
			key := [2]string{d.class, d.name}
			if before, after := had[key], has[key]; !now.unread && d.name != "" && d.branches > 0 && after.branches < before.branches {
				if lost := before.without(after); len(lost) > len(after.without(before)) {
					cuts = append(cuts, cut{file, d, lost})
				}
			}
		}
	}
	for _, c := range cuts {
		maps.DeleteFunc(c.words, func(word string, _ bool) bool { return gained[word] })
	}
	return cuts
}

// content is what the declarations of one name hold.
type content struct {
	branches int
	words    map[string]bool
}

// contents returns them by class and name.
func (o *outline) contents() map[[2]string]content {
	all := map[[2]string]content{}
	for _, d := range o.all {
		key := [2]string{d.class, d.name}
		c := all[key]
		if c.words == nil {
			c.words = map[string]bool{}
		}
		for _, word := range append(stems(d.vocabulary()), d.words...) {
			c.words[word] = true
		}
		c.branches += d.branches
		all[key] = c
	}
	return all
}

func (c content) without(other content) map[string]bool {
	rest := maps.Clone(c.words)
	maps.DeleteFunc(rest, func(word string, _ bool) bool { return other.words[word] })
	return rest
}

func stems(texts []string) (all []string) {
	for _, word := range wordlist.Split(strings.Join(texts, " ")) {
		if len(word) >= stemLength && !wordlist.Has(commonStems, word[:stemLength]) {
			all = append(all, word[:stemLength])
		}
	}
	return all
}
