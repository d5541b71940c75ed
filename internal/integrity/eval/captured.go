package eval

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Capture says that the functions within some code may run at any time. The flags and counters that they
// assign to are then never taken for constants: in the test that runs or, outside a test, in all of the file's.
func (m *Machine) Capture(code *tree.Node) {
	if code == nil {
		return
	}
	m.spend(1)
	if !code.Is(tree.Func) {
		for _, kid := range code.Kids {
			m.Capture(kid)
		}
		return
	}
	into := &m.capturedInFile
	if m.running {
		into = &m.captured
	}
	for _, name := range m.outerAssignments(code) {
		if *into == nil {
			*into = map[string]bool{}
		}
		(*into)[name] = true
	}
}

// outerAssignments lists the variables that a function assigns to and does not declare.
func (m *Machine) outerAssignments(function *tree.Node) (names []string) {
	var assigned []string
	own := map[string]bool{}
	for n := range function.Walk() {
		m.spend(1)
		if n.Is(tree.Assign) && n.Kid(0).Is(tree.Name) {
			assigned = append(assigned, n.Kid(0).Text)
		} else if n.Is(tree.Declare) || n.Is(tree.Func) {
			for _, name := range n.Kid(0).Bound() {
				own[name] = true
			}
		}
	}
	for _, name := range assigned {
		if !own[name] {
			names = append(names, name)
		}
	}
	return names
}

// variable returns the value of a name that the code reads.
func (m *Machine) variable(name string) *Term {
	value := m.Lookup(name)
	if value.Primitive() && (value.Has(evidence.Volatile) || m.captured[name] || m.capturedInFile[name]) {
		value = value.With(evidence.Volatile)
		value.Ref = evidence.Variable(name)
	}
	return value
}
