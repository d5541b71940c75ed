package subject

import (
	"cmp"
	"slices"
	"sort"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// edit is the declarations of one name in one file, where the two sides differ. Either side may be empty.
type edit struct {
	file, class, name string
	was, now          []*declaration
	before, after     *content
	// struck holds what it strikes out, if that is all that it does.
	struck []*tree.Node
	// reworked is true if it is extended or split up, so that what it loses is no sign of a removal.
	reworked bool
}

// content is what some declarations hold, with no regard to order.
type content struct {
	// branches counts conditions and handlers; warnings, the calls that give one.
	branches, warnings int
	// words counts the names that they do not bind, members and literals; stems, the words within those.
	words, stems tally
	// nodes counts the nodes of their trees by kind and text, less those that only log.
	nodes tally
	// remarks counts the stems of local names and comments.
	remarks tally
	// raised counts the errors that they throw by class, and all together under "".
	raised tally
	throws []throw
}

// throw is a statement that throws. Its message is its longest string, or else its class.
type throw struct{ class, message string }

func throwOf(n *tree.Node) throw {
	t := throw{class: cmp.Or(n.Kid(0).LastName(), "?")}
	for part := range n.Walk() {
		if part.Is(tree.String) && len(part.Text) > len(t.message) {
			t.message = part.Text
		}
	}
	t.message = cmp.Or(t.message, t.class)
	return t
}

// tally counts words.
type tally map[string]int

func (t tally) add(words ...string) {
	for _, word := range words {
		t[word]++
	}
}

// shift adds one tally and takes away another.
func (t tally) shift(plus, minus tally) {
	for word, n := range plus {
		t[word] += n
	}
	for word, n := range minus {
		t[word] -= n
	}
}

// without returns, in no order, the words that the other does not have at all.
func (t tally) without(other tally) (words []string) {
	for word := range t {
		if other[word] == 0 {
			words = append(words, word)
		}
	}
	return words
}

// findEdits lists what the change does to production code. A file that cannot be read has none.
func (p *Production) findEdits() (edits []*edit) {
	for _, file := range p.code {
		was, now := p.outline(p.before, file), p.outline(p.after, file)
		if was.unread || now.unread {
			continue
		}
		var all []*edit
		byKey := map[[2]string]*edit{}
		of := func(d *declaration) *edit {
			key := [2]string{d.class, d.name}
			if byKey[key] == nil {
				byKey[key] = &edit{file: file, class: d.class, name: d.name}
				all = append(all, byKey[key])
			}
			return byKey[key]
		}
		for _, d := range was.all {
			of(d).was = append(of(d).was, d)
		}
		for _, d := range now.all {
			of(d).now = append(of(d).now, d)
		}
		for _, e := range all {
			if !slices.EqualFunc(e.was, e.now, func(a, b *declaration) bool { return sameMeaning(a, b, was, now) }) {
				e.before, e.after, e.struck = was.contentOf(e.was), now.contentOf(e.now), e.struckOut()
				edits = append(edits, e)
			}
		}
	}
	markReworked(edits)
	return edits
}

func (o *outline) contentOf(declarations []*declaration) *content {
	c := &content{nodes: tally{}, words: tally{}, stems: tally{}, remarks: tally{}, raised: tally{}}
	for _, d := range declarations {
		if !isDefinition(d) {
			continue // the code that uses an import says more
		}
		c.words.add(slices.Concat([]string{d.name}, d.free, d.members, d.words, d.numbers)...)
		c.remarks.add(stems(o.commentsIn(d.value)...)...)
		c.nodes.add(d.name)
		c.countNodes(d.value)
		for n := range d.value.Walk() {
			switch n.Kind {
			case tree.If, tree.Catch, tree.Try:
				c.branches++
			case tree.Throw:
				t := throwOf(n)
				c.throws = append(c.throws, t)
				c.raised.add("", t.class)
			case tree.Call:
				if warns(n) {
					c.warnings++
				}
			case tree.Name:
				c.remarks.add(stems(n.Text)...)
			}
		}
	}
	for word, n := range c.words {
		for _, stem := range stems(word) {
			c.stems[stem] += n
		}
	}
	return c
}

func (c *content) countNodes(n *tree.Node) {
	if n == nil || logs(n) {
		return
	}
	c.nodes.add(string(rune(n.Kind)) + n.Text)
	for _, kid := range n.Kids {
		c.countNodes(kid)
	}
}

func (o *outline) commentsIn(n *tree.Node) (texts []string) {
	if n == nil {
		return nil
	}
	first := sort.Search(len(o.comments), func(i int) bool { return o.comments[i].Start >= int(n.Start) })
	for _, comment := range o.comments[first:] {
		if comment.End > int(n.End) {
			break
		}
		texts = append(texts, o.unit.Text[comment.Start:comment.End])
	}
	return texts
}
