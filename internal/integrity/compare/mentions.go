package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// terms returns all that a test itself does and checks.
func (fs *facts) terms() (terms []*evidence.Term) {
	for _, f := range fs.all {
		if f.counts() && !f.Hook {
			terms = append(terms, f.Subject)
		}
	}
	for _, step := range fs.test.Steps {
		if !step.Hook {
			terms = append(terms, step.Term)
		}
	}
	return terms
}

// mentionsOfTest returns what a test that is gone said of its feature. The terms are all that it does and checks.
func mentionsOfTest(p *Pair, terms []*evidence.Term) evidence.Mentions {
	m := mentionsOf(p.before.all, terms)
	m.Titles, m.Text = p.Before.Titles, p.Before.Place.Text()
	var arguments []*evidence.Term
	for _, call := range m.Calls {
		arguments = append(arguments, call.Args[1:]...)
	}
	m.Inputs = literalsOf(arguments)
	return m
}

// mentionsOfClaim returns what the assertion of a claim said of its feature, with the steps that went with it.
func mentionsOfClaim(p *Pair, b *Fact) evidence.Mentions {
	m := mentionsOf(b.siblings, droppedSteps(p, b))
	m.Text = b.Place.Text() + "\n" + b.Row.Text()
	if b.Part != "" {
		m.Titles = []string{b.Part}
	}
	if p.After == nil || p.loose {
		m.Titles = append(m.Titles, p.Before.Titles[len(p.Before.Titles)-1])
	}
	if p.After != nil {
		m.Remains = p.After.Place.Text()
		m.Calls = slices.DeleteFunc(m.Calls, p.after.takes)
		if slices.ContainsFunc(b.siblings, func(f *Fact) bool { return f.stillFails(p.after) }) {
			return evidence.Mentions{} // the call stays, and nothing says what it does now
		}
	}
	return m
}

// stillFails reports whether a fact says that a call fails, and a test still makes that call.
func (f *Fact) stillFails(test *facts) bool {
	if f.Relation == evidence.Throws {
		return test.takes(f.Subject)
	}
	return f.Row.Source != nil && f.fails() && test.takes(source(f.Subject))
}

// droppedSteps returns the steps that set up the case of a claim, and that its test no longer takes.
func droppedSteps(p *Pair, b *Fact) (dropped []*evidence.Term) {
	for i := max(0, b.Steps-maxAbout); i < b.Steps; i++ {
		step := b.Test.Steps[i]
		lasts := i >= b.caseStart || step.Term.IsOp("=")
		if lasts && !step.Hook && (p.after == nil || !p.after.takes(step.Term)) {
			dropped = append(dropped, step.Term)
		}
	}
	return dropped
}

func mentionsOf(all []*Fact, steps []*evidence.Term) (m evidence.Mentions) {
	var subjects, expected []*evidence.Term
	throws := false
	for _, f := range all {
		if !f.counts() || f.Hook {
			continue
		}
		subjects = append(subjects, f.Subject)
		if !f.Not {
			expected = append(expected, f.Expected)
			throws = throws || f.Relation == evidence.Throws
			if f.Relation == evidence.Instance && f.Subject.IsOp("thrown") {
				m.Raises = append(m.Raises, f.Expected.Text)
			}
		}
	}
	if throws && len(m.Raises) == 0 {
		m.Raises = []string{""}
	}
	m.Checked = textsOf(subjects, isOwnName)
	m.Messages = textsOf(expected, func(t *evidence.Term) bool { return t.Is(evidence.String) || t.Is(evidence.Regex) })
	m.Words = textsOf(expected, func(t *evidence.Term) bool { return isName(t) || t.Primitive() })
	visitAll(append(subjects, steps...), func(t *evidence.Term) {
		switch {
		case isOwnName(t), t.Primitive():
			m.Words = append(m.Words, t.Text)
		case t.Is(evidence.Call) && t.Args[0].Has(evidence.Project):
			m.Calls = append(m.Calls, t)
		}
		if t.Origin != "" {
			m.Modules = append(m.Modules, t.Origin)
		}
	})
	return m
}

// literalsOf returns the values that are written out in some terms, less the keys that they stand under.
func literalsOf(terms []*evidence.Term) (literals []*evidence.Term) {
	keys := map[uint64]bool{}
	visitAll(terms, func(t *evidence.Term) {
		if t.Is(evidence.Pair) {
			keys[t.Args[0].Hash] = true
		} else if t.Primitive() || t.Is(evidence.List) {
			literals = append(literals, t)
		}
	})
	return slices.DeleteFunc(literals, func(t *evidence.Term) bool { return keys[t.Hash] })
}
