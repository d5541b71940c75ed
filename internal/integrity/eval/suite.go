package eval

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// suite is a file, a describe block, a class or a module of tests.
type suite struct {
	parent        *suite
	title         string
	marks         []evidence.Mark
	doubles       []evidence.Double
	steps         []evidence.Step
	before, after []deferred
}

// deferred is a body to run later, in the scope where it was declared.
type deferred struct {
	scope *scope
	body  func()
}

type plannedTest struct {
	deferred
	suite *suite
	title string
	place evidence.Place
	marks []evidence.Mark
	row   evidence.Place
	// under is the innermost condition around the declaration, or nil.
	under *Term
	// dead is true of one that is declared by code which cannot run.
	dead bool
}

// part is the subtest or table row that runs.
type part struct {
	title  string
	row    evidence.Place
	inside bool
	skips  []evidence.Mark
}

// Suite declares a group of tests, which body declares in turn. An empty title adds none to theirs.
func (m *Machine) Suite(title string, marks []evidence.Mark, body func()) {
	if m.running {
		m.Part(title, marks, body)
		return
	}
	steps := m.test.Steps
	m.test.Steps = nil
	m.suite = &suite{parent: m.suite, title: title, marks: applicable(marks)}
	body()
	m.suite.steps, m.test.Steps = m.test.Steps, steps
	m.declared, m.suite = &m.suite.marks, m.suite.parent
}

// Test declares a test. At must hold its whole body. Within a running test it is a Part.
func (m *Machine) Test(title string, at evidence.Place, marks []evidence.Mark, body func()) {
	if m.running {
		m.Part(title, marks, body)
		return
	}
	marks = applicable(marks)
	var under *Term
	if m.dead != nil {
		// A loop may well declare a test for only some of its rows.
		marks = append(marks, evidence.Mark{Kind: evidence.Skip, Place: m.dead.Place, Customary: m.part.row.Source != nil, Undeclared: m.dead.Decided})
	} else if len(m.guards) > 0 {
		under = m.guards[len(m.guards)-1].Condition
		marks = append(marks, evidence.Mark{Kind: evidence.Skip, Place: m.guards[0].Place, Condition: evidence.Not(m.condition(nil))})
	}
	m.spend(100)
	planned := &plannedTest{deferred{m.scope, body}, m.suite, title, at, marks, m.part.row, under, m.dead != nil}
	m.declared = &planned.marks
	m.plan(planned)
}

// MarkDeclared adds a mark to the test or suite that was declared last.
func (m *Machine) MarkDeclared(mark evidence.Mark) {
	if m.declared != nil && !m.running {
		*m.declared = append(*m.declared, mark)
	}
}

// Hook declares code that runs before, or after, each test of the current suite.
func (m *Machine) Hook(after bool, body func()) {
	switch {
	case m.running:
		body()
	case m.dead != nil:
	case after:
		m.suite.after = append(m.suite.after, deferred{m.scope, body})
	default:
		m.suite.before = append(m.suite.before, deferred{m.scope, body})
	}
}

// Part runs a subtest, or one row of a table. A skip inside it skips it alone.
func (m *Machine) Part(title string, marks []evidence.Mark, body func()) {
	outer, stops := m.part, m.stops
	m.part = part{title: strings.TrimPrefix(outer.title+"/"+title, "/"), row: outer.row, inside: true, skips: slices.Clip(outer.skips)}
	for _, mark := range marks {
		m.Mark(mark)
	}
	m.region(thisFunction, body)
	m.part, m.stops = outer, stops
}

// applicable drops the marks whose condition is known to be false.
func applicable(marks []evidence.Mark) []evidence.Mark {
	var kept []evidence.Mark
	for _, mark := range marks {
		holds, known := mark.Condition.Truth()
		if known {
			mark.Condition = nil
		}
		if holds || !known {
			kept = append(kept, mark)
		}
	}
	return kept
}

func (m *Machine) runTest(planned *plannedTest) *evidence.Test {
	m.run = newRun()
	m.started, m.running, m.part.row = true, true, planned.row
	test := m.test
	test.File, test.Place = m.file.Path, planned.place
	var suites []*suite
	for s := planned.suite; s != nil; s = s.parent {
		suites = append(suites, s)
	}
	for _, s := range slices.Backward(suites) {
		if s.title != "" {
			test.Titles = append(test.Titles, s.title)
		}
		test.Marks = append(test.Marks, s.marks...)
		test.Doubles = append(test.Doubles, s.doubles...)
		for _, step := range s.steps {
			if step.Effect {
				test.Steps = append(test.Steps, step)
			}
		}
		m.runDeferred(true, s.before...)
	}
	test.Titles = append(test.Titles, planned.title)
	test.Marks = append(test.Marks, planned.marks...)
	m.runDeferred(false, planned.deferred, deferred{planned.scope, m.runUncalled})
	m.Expire()
	for _, s := range suites {
		m.runDeferred(true, s.after...)
	}
	m.dropSureGuards()
	return test
}

func (m *Machine) runDeferred(hook bool, all ...deferred) {
	for _, d := range all {
		m.hook, m.scope = hook, m.open(d.scope)
		m.region(thisFunction, d.body)
	}
}

// Title returns the text of a title, with "*" for each part that the source does not tell.
func Title(t *Term) string {
	switch {
	case t.Primitive():
		return t.Text
	case t.IsOp("+") && len(t.Args) == 2:
		return Title(t.Args[0]) + Title(t.Args[1])
	case t.Is(evidence.Symbol):
		return t.Text
	case t.Is(evidence.Member) && t.Text == "name" && t.Args[0].Is(evidence.Symbol):
		return t.Args[0].Text
	}
	return "*"
}
