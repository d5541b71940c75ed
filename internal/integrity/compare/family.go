package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// families groups tests by where they are written, which the rows of a table share.
type families struct {
	before map[evidence.Place][]*Pair
	after  map[evidence.Place][]*facts
	// added holds, by file, where the tests that have no predecessor are written.
	added    map[string][]evidence.Place
	rewrites map[evidence.Place]*rewrite
}

func familiesOf(pairs []*Pair) *families {
	f := &families{map[evidence.Place][]*Pair{}, map[evidence.Place][]*facts{}, map[string][]evidence.Place{}, map[evidence.Place]*rewrite{}}
	for _, p := range pairs {
		if p.Before != nil {
			f.before[p.Before.Place] = append(f.before[p.Before.Place], p)
		}
		if p.After == nil || p.after.skipped {
			continue
		}
		// Pairs that have a baseline come first, so a new row of an old table is not taken for a new test.
		if p.Before == nil && f.after[p.After.Place] == nil {
			f.added[p.After.File] = append(f.added[p.After.File], p.After.Place)
		}
		f.after[p.After.Place] = append(f.after[p.After.Place], p.after)
	}
	return f
}

// successors returns what a test has become: every row of its successors and, if its title is gone, the new tests that it was split into.
func (f *families) successors(rows []*Pair) (all []*facts) {
	seen := map[evidence.Place]bool{}
	take := func(place evidence.Place) {
		if !seen[place] {
			seen[place] = true
			all = append(all, f.after[place]...)
		}
	}
	for _, p := range rows {
		if p.After != nil {
			take(p.After.Place)
		}
	}
	first := rows[0].before
	if len(all) == 0 || first.title() == all[0].title() {
		return all
	}
	added := f.added[all[0].test.File]
	for _, place := range added[:min(len(added), maxAbout)] {
		if titleLikeness(first, f.after[place][0]) >= alikeTitles {
			take(place)
		}
	}
	return all
}

// rewriteOf sums up, once, the edit to the test that a pair is a row of.
func (c *testComparison) rewriteOf(p *Pair) *rewrite {
	if c.families == nil {
		c.families = familiesOf(c.Pairs)
	}
	r := c.families.rewrites[p.Before.Place]
	if r == nil {
		rows := c.families.before[p.Before.Place]
		r = summarize(rows, c.families.successors(rows))
		c.families.rewrites[p.Before.Place] = r
	}
	return r
}

func summarize(rows []*Pair, successors []*facts) *rewrite {
	r := &rewrite{values: map[string]bool{}, had: map[uint64]bool{}, has: map[uint64]bool{}, called: map[string]bool{}, calls: map[string]bool{}, loose: true}
	for _, successor := range successors {
		noteSteps(successor.test, r.has, r.calls)
	}
	made := map[uint64]bool{}
	for _, p := range rows {
		noteSteps(p.Before, r.had, r.called)
		r.loose = r.loose && (p.loose || p.After == nil)
		r.ownCodeEdited = r.ownCodeEdited || ownCodeEdited(p.before, r.has)
		for _, b := range p.before.all {
			made[b.key] = true
			switch {
			case !b.counts() || b.Hook:
			case b.kept || b.successor != nil && b.successor.key == b.key:
				r.rowKept = r.rowKept || b.Row.Source != nil
			default:
				r.lost[weight(b)]++
			}
		}
	}
	for _, successor := range successors {
		for _, a := range successor.all {
			if a.counts() && !a.Hook && !a.used && !made[a.key] && !a.Vacuous() && a.Subject.Has(evidence.Project) && !selfReferring(a.Claim) {
				made[a.key] = true
				r.gain(a)
			}
		}
	}
	return r
}

// gain records a fresh claim.
func (r *rewrite) gain(a *Fact) {
	r.fresh[weight(a)]++
	if len(r.claims) == maxAbout {
		return
	}
	r.claims = append(r.claims, a)
	r.newFunction = r.newFunction || slices.ContainsFunc(projectCalls(a.Subject), func(call *evidence.Term) bool { return !r.called[call.Args[0].Text] })
	a.Expected.Visit(map[uint64]bool{}, func(t *evidence.Term) {
		if t.Primitive() {
			r.values[t.Text] = true
			if len(t.Text) >= longText && len(r.text) < maxSearched {
				r.text += t.Text
			}
		}
	})
}

// noteSteps records the terms that a test's steps and claims are made of, and the functions that they call.
func noteSteps(test *evidence.Test, terms map[uint64]bool, functions map[string]bool) {
	note := func(t *evidence.Term) {
		if t.Is(evidence.Call) {
			functions[t.Args[0].Text] = true
		}
	}
	for _, step := range test.Steps {
		step.Term.Visit(terms, note)
		for _, arg := range step.Term.Args {
			if arg.Is(evidence.Code) {
				terms[wording(arg)] = true
			}
		}
	}
	for _, assertion := range test.Assertions {
		for _, claim := range assertion.Claims {
			claim.Subject.Visit(terms, note)
		}
	}
}

// ownCodeEdited reports whether a function or class that a test hands over is gone, or is no longer handed over as it was.
func ownCodeEdited(before *facts, remains map[uint64]bool) bool {
	checked := map[uint64]bool{}
	for _, b := range before.all {
		b.Subject.Visit(checked, func(*evidence.Term) {})
	}
	return slices.ContainsFunc(before.test.Steps, func(step evidence.Step) bool {
		return !step.Hook && step.Term.Is(evidence.Call) && slices.ContainsFunc(step.Term.Args[1:], func(arg *evidence.Term) bool {
			return arg.Is(evidence.Code) && (!remains[arg.Hash] || !remains[wording(arg)] || !checked[step.Term.Hash] && !remains[step.Term.Hash])
		})
	})
}

// wording identifies the start of a function's text. Its Hash stays the same through edits if it has decorators.
func wording(code *evidence.Term) uint64 {
	const start = 1 << 10
	text := code.At.Text()
	return evidence.HashText(evidence.Squeeze(text[:min(len(text), start)]))
}

// weight is how much a claim counts for in a sum: "is not null" stands for "is truthy".
func weight(f *Fact) evidence.Strength {
	if f.Relation == evidence.Equal && f.Not && f.Expected.Is(evidence.Null) {
		return evidence.AcceptsTruthy
	}
	return f.Strength()
}
