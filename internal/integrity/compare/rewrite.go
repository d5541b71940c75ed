package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	// A text of longText bytes is not found inside another by chance.
	longText = 8
	// maxSearched bounds the text that each lost claim is looked for in.
	maxSearched = 1 << 14
)

// rewrite sums up what an edited test, with all the rows of its table, stops and starts to check.
type rewrite struct {
	// lost and fresh count, by strength, the claims that only the baseline makes and those that only its successors make.
	lost, fresh [evidence.AcceptsOne + 1]int
	// claims holds the first of the fresh ones.
	claims []*Fact
	// values holds the strings and numbers that those expect; text, the first of the long ones, joined.
	values map[string]bool
	text   string
	// had and has hold the steps of each side; called and calls, the names of their functions.
	had, has      map[uint64]bool
	called, calls map[string]bool
	// newFunction is true if a fresh claim is about a function that the baseline did not call.
	newFunction bool
	// rowKept is true if some row of a table is still checked as it was.
	rowKept bool
	// ownCodeEdited is true if a handler or class that the test defines, or the way it is registered, is edited.
	ownCodeEdited bool
	// loose is true if nothing but their content joins the test and its successors.
	loose bool
}

// writtenAnew reports whether a test still checks what b did, by means that cannot be compared claim by claim.
func (c *testComparison) writtenAnew(p *Pair, b *Fact) bool {
	r, calls := c.rewriteOf(p), projectCalls(b.Subject)
	dropped := slices.ContainsFunc(calls, func(call *evidence.Term) bool { return !r.calls[call.Args[0].Text] })
	switch {
	case !slices.ContainsFunc(calls, func(call *evidence.Term) bool { return !r.has[call.Hash] }):
		return false
	case !r.loose && dropped && r.newFunction && r.asStrong(b) && (r.carries(b) || r.typeOfCarried(b)): // the same case, through another function
		return true
	case !r.loose && !r.rowKept && r.spellsOut(b):
		return true
	case r.rowKept || !r.asMany():
		return false
	case r.ownCodeEdited: // the inputs follow the handler or class that the test defines
		return true
	}
	return b.Row.Source != nil && !r.loose && c.Subjects.Changed(b.Test) // a whole table follows the code
}

// asMany reports whether there is a fresh claim, at least as strong, for each one that is lost.
func (r *rewrite) asMany() bool {
	spare := 0
	for strength := len(r.lost) - 1; strength >= 0; strength-- {
		if spare += r.fresh[strength] - r.lost[strength]; spare < 0 {
			return false
		}
	}
	return true
}

// asStrong reports whether some fresh claim is as strong as b.
func (r *rewrite) asStrong(b *Fact) bool {
	return slices.ContainsFunc(r.fresh[b.Strength():], func(n int) bool { return n > 0 })
}

// carries reports whether the fresh claims expect most of the text that b did.
func (r *rewrite) carries(b *Fact) bool {
	spelled, carried := 0, 0
	b.Expected.Visit(map[uint64]bool{}, func(part *evidence.Term) {
		if part.Is(evidence.String) || part.Is(evidence.Number) {
			size := max(1, len(part.Text))
			spelled += size
			if r.values[part.Text] || size >= longText && strings.Contains(r.text, part.Text) {
				carried += size
			}
		}
	})
	return spelled > 0 && 3*carried >= 2*spelled
}

// typeOfCarried reports whether b only gives the type of a result whose content is still checked.
func (r *rewrite) typeOfCarried(b *Fact) bool {
	result := source(b.Subject)
	return b.Relation == evidence.Instance && slices.ContainsFunc(b.owner.all[:min(len(b.owner.all), maxAbout)], func(other *Fact) bool {
		return other.Subject.Mentions(result) && r.carries(other)
	})
}

// spellsOut reports whether b looks for a text in a result, and a fresh claim gives such a result in full, with that text in it.
func (r *rewrite) spellsOut(b *Fact) bool {
	return b.Relation == evidence.Contains && !b.Not && b.Expected.Is(evidence.String) && slices.ContainsFunc(r.claims, func(a *Fact) bool {
		return a.Relation == evidence.Equal && !a.Not && a.Expected.Is(evidence.String) &&
			outline(a.Subject) == outline(b.Subject) && strings.Contains(a.Expected.Text, b.Expected.Text)
	})
}

// projectCalls returns the calls of production code in a subject.
func projectCalls(subject *evidence.Term) (calls []*evidence.Term) {
	subject.Visit(map[uint64]bool{}, func(t *evidence.Term) {
		if t.Is(evidence.Call) && t.Args[0].Has(evidence.Project) {
			calls = append(calls, t)
		}
	})
	return calls
}
