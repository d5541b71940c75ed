package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Reached reports whether the current statement can run, and on what condition. That is nil when there is none.
func (m *Machine) Reached() (condition *Term, live bool) { return m.condition(nil), m.dead == nil }

// LastCall returns the latest call that could have thrown.
func (m *Machine) LastCall() *Term {
	if m.last == nil {
		return evidence.New(evidence.Op, "nothing")
	}
	return m.last
}

// Escaped reports whether unknown code may have changed a List or Map.
func (m *Machine) Escaped(t *Term) bool { return m.escaped[t] }

// InRow reports whether the code runs for a row that some table writes out.
func (m *Machine) InRow() bool { return m.part.row.Source != nil }

// WrittenInRow reports whether a literal is part of that row, and no unknown code has had it.
func (m *Machine) WrittenInRow(t *Term) bool { return m.part.row.Holds(t.At) && !m.escaped[t] }

// CallbackOf is Callback with an unknown value for each parameter.
func (m *Machine) CallbackOf(function *Term) *Term {
	return m.Callback(function, m.standIns(function, evidence.Void())...)
}

// Unit returns the file of the code that is being evaluated.
func (m *Machine) Unit() *Unit { return m.scope.unit }

// InFunction reports whether the current statement is in a function.
func (m *Machine) InFunction() bool { return m.frame.depth > 0 }

// Note keeps a value under a key until the current test ends. Dead code keeps nothing.
func (m *Machine) Note(key string, value *Term) {
	if m.dead == nil {
		m.write(slot{m, key}, value)
	}
}

// Noted returns what Note kept, or nil.
func (m *Machine) Noted(key string) *Term { return m.written[slot{m, key}] }

// Asserted returns the value that the test has most recently demanded of a subject, or nil.
func (m *Machine) Asserted(subject *Term) *Term {
	const recent = 20
	all := m.test.Assertions
	for i := len(all) - 1; i >= max(0, len(all)-recent); i-- {
		for _, claim := range all[i].Claims {
			if all[i].Dead == nil && claim.Relation == evidence.Equal && !claim.Not && claim.Subject.Same(subject) {
				return claim.Expected
			}
		}
	}
	return nil
}

// Local reports whether a name is a variable of the function that runs, or of the top level if none does.
func (m *Machine) Local(name string) bool {
	for s := m.scope; s != nil; s = s.parent {
		if s.has(name) || s.function {
			return s.has(name)
		}
	}
	return false
}

// Subtest runs a Part that is no function of its own, so that a jump in it reaches the code around it.
func (m *Machine) Subtest(body func()) {
	outer, stops := m.part, m.stops
	m.part.inside, m.part.skips = true, slices.Clip(outer.skips)
	body()
	m.part, m.stops = outer, stops
}

// Register keeps, for every test of the file, a value that the top level hands to the framework.
func (m *Machine) Register(key string, value *Term) {
	if !m.running {
		m.registered[key] = value
	}
}

// Registered returns what Register kept, or nil.
func (m *Machine) Registered(key string) *Term { return m.registered[key] }

// Takes records the parameters of the test that runs, which the runner fills by name.
func (m *Machine) Takes(parameters []string) { m.test.Parameters = parameters }

// AsHook runs set-up code that a test asks for itself, such as a fixture.
func (m *Machine) AsHook(body func()) {
	outer := m.hook
	m.hook = true
	body()
	m.hook = outer
}
