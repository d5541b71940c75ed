package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// ending follows a test that passes only if it calls the callback which it is given.
type ending struct {
	// awaited is true once the test is seen to call it.
	awaited bool
	// named is true once the test has named it, and common holds the guards that it was under each time.
	named  bool
	common []evidence.Guard
}

// EndsByCallback says that the test's Context is such a callback.
func (m *Machine) EndsByCallback() { m.awaited = m.awaited || m.dead == nil }

// nameContext notes one more way in which the test might end.
func (m *Machine) nameContext() {
	if m.dead != nil {
		return
	}
	m.spend(len(m.guards))
	shared := 0
	for !m.named && shared < len(m.guards) {
		m.common, shared = append(m.common, m.guards[shared].Guard), shared+1
	}
	for shared < min(len(m.common), len(m.guards)) && m.common[shared] == m.guards[shared].Guard {
		shared++
	}
	m.named, m.common = true, m.common[:shared]
}

// dropSureGuards takes from the assertions the conditions without which the test fails anyway.
func (m *Machine) dropSureGuards() {
	sure := func(g evidence.Guard) bool { return m.counted || m.awaited && slices.Contains(m.common, g) }
	for i := range m.test.Assertions {
		a := &m.test.Assertions[i]
		a.Guards = slices.DeleteFunc(a.Guards, sure)
	}
}
