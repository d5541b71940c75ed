package eval

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Count returns the number of assertions that the test has made so far.
func (m *Machine) Count() int { return len(m.test.Assertions) }

// Assert records one assertion, which makes all of the claims. They need not be in normal form.
func (m *Machine) Assert(at evidence.Place, claims ...evidence.Claim) {
	m.assert(at, m.guards, claims)
}

// Incidental records what a test demands on its way to something else, as an unwrap does.
func (m *Machine) Incidental(at evidence.Place, claim evidence.Claim) {
	since := m.Count()
	if m.Assert(at, claim); m.Count() > since {
		m.test.Assertions[since].Incidental = true
	}
}

func (m *Machine) assert(at evidence.Place, guards []guard, claims []evidence.Claim) {
	a := evidence.Assertion{
		Place: at, Caller: m.caller, Part: m.part.title, Row: m.part.row, Skips: m.part.skips,
		Dead: m.dead, Hook: m.hook, Steps: len(m.test.Steps),
	}
	if a.Caller.Source == nil || m.test.Place.Holds(at) {
		a.Caller = at
	}
	for _, claim := range claims {
		if claim.Subject != nil {
			a.Claims = append(a.Claims, m.normal(claim)...)
		}
	}
	if len(a.Claims) == 1 {
		m.onlyLooksAt(a.Claims[0])
	}
	// "if err != nil { assert.NoError(err) }" demands as much as the assertion alone.
	if last := len(guards) - 1; m.language.ErrorValues && last >= 0 && len(a.Claims) == 1 && guards[last].until == thisBranch {
		if opposite := m.normal(evidence.Holds(evidence.Not(guards[last].Condition))); len(opposite) == 1 && opposite[0].Key() == a.Claims[0].Key() {
			guards = guards[:last]
		}
	}
	m.spend(len(guards))
	a.Guards = needed(guards)
	// Outside a test, a callback is most likely a test's body on its way through a wrapper.
	if len(a.Claims) > 0 && (m.running || m.callbacks == 0) && !m.repeats(a) {
		m.test.Assertions = append(m.test.Assertions, a)
	}
}

// repeats reports whether an assertion that calls nothing is a copy of the one on the line before it.
func (m *Machine) repeats(a evidence.Assertion) bool {
	if m.Count() == 0 {
		return false
	}
	last := m.test.Assertions[m.Count()-1]
	if last.Steps != a.Steps || last.Place.Source != a.Place.Source || last.Place.End > a.Place.Start || last.Place.Text() != a.Place.Text() {
		return false
	}
	return last.Claims[0].Key() == a.Claims[0].Key() && strings.Trim(a.Place.Source.Text[last.Place.End:a.Place.Start], "; \t\r\n") == ""
}

// Fail records a call that fails the test. Under a condition it claims the
// opposite; at the end of a try block it claims that the block throws.
func (m *Machine) Fail(at evidence.Place) {
	m.Report()
	last := len(m.guards) - 1
	switch a := m.attempt; {
	case a != nil && a.guards == len(m.guards) && a.callbacks == m.callbacks && m.dead == nil:
		a.demand, a.call = at, m.last
	case m.dead != nil && m.deadUntil == thisBranch && (last < 0 || !m.guards[last].dead):
		m.Assert(withCondition(m.dead.Place, at), evidence.Holds(evidence.Boolean(true)))
	case last >= 0:
		g := m.guards[last]
		m.assert(withCondition(g.Place, at), m.guards[:last], []evidence.Claim{evidence.Holds(evidence.Not(g.Condition))})
	case m.callbacks > 0:
		m.Assert(at, evidence.Claim{Subject: evidence.New(evidence.Op, "callback"), Relation: evidence.Custom, Name: "is never called"})
	}
}

// Report records that the current branch hands an error to code that fails the test, so that it hides nothing.
func (m *Machine) Report() {
	if m.dead == nil {
		m.stops++
	}
}

// withCondition widens the place of a failure to the condition that comes before it.
func withCondition(condition, at evidence.Place) evidence.Place {
	if condition.Source == at.Source && condition.End <= at.Start {
		at.Start = condition.Start
	}
	return at
}

// Kill says that the assertions since a Count cannot fail the test.
func (m *Machine) Kill(since int, cause evidence.Cause) { m.KillBetween(since, m.Count(), cause) }

// KillBetween is Kill for the assertions between two Counts.
func (m *Machine) KillBetween(from, to int, cause evidence.Cause) {
	for i := from; i < to; i++ {
		if m.test.Assertions[i].Dead == nil {
			m.test.Assertions[i].Dead = &cause
		}
	}
}

// Hedge says that the assertions since a Count run only under one more condition.
func (m *Machine) Hedge(since int, g evidence.Guard) { m.hedgeBetween(since, m.Count(), g) }

func (m *Machine) hedgeBetween(from, to int, g evidence.Guard) {
	for i := from; i < to; i++ {
		m.test.Assertions[i].Guards = append(m.test.Assertions[i].Guards, g)
	}
}

// Unchecked records an assertion that was begun on a subject and never finished, like a bare expect(x).
func (m *Machine) Unchecked(at evidence.Place, subject *Term, why string) {
	since := m.Count()
	m.Assert(at, evidence.Holds(subject))
	m.Kill(since, evidence.Cause{Why: why, Place: at})
}

// Fails runs code as unknown code would, and reports whether it can fail the test, or throws.
func (m *Machine) Fails(do func()) bool {
	stops := m.stops
	m.callbacks++
	m.doubtful(do)
	m.callbacks--
	fails := m.stops > stops
	m.stops = stops
	return fails
}

// Mark applies a mark, under the current conditions, to the part, test or suite that is being evaluated.
func (m *Machine) Mark(mark evidence.Mark) {
	if m.dead != nil {
		return
	}
	skips := mark.Kind <= evidence.Exclude
	if skips {
		if mark.Condition == nil {
			m.stops++
		}
		mark.Condition, mark.Customary = m.condition(mark.Condition), mark.Customary || m.byRow
	}
	marks := applicable([]evidence.Mark{mark})
	switch {
	case !m.running:
		m.suite.marks = append(m.suite.marks, marks...)
	case skips && m.part.inside:
		m.part.skips = append(slices.Clip(m.part.skips), marks...)
	default:
		m.test.Marks = append(m.test.Marks, marks...)
	}
}

// condition joins the current guards and one more condition. It is nil when there are none.
func (m *Machine) condition(all *Term) *Term {
	for _, g := range slices.Backward(m.guards) {
		if all == nil {
			all = g.Condition
		} else {
			all = evidence.Operation("&&", g.Condition, all)
		}
	}
	return all
}

// Double records that a member of a module, class or object is replaced; with no name, that all are.
func (m *Machine) Double(at evidence.Place, owner *Term, name string) {
	double := evidence.Double{Place: at, Owner: owner, Name: name}
	switch {
	case m.dead != nil || owner == nil:
	case m.running:
		m.test.Doubles = append(m.test.Doubles, double)
	default:
		m.suite.doubles = append(m.suite.doubles, double)
	}
}
