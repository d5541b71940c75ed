package eval

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

const (
	maxExpansionDepth = 48
	// parseWork is what it costs to parse a node, in visits of one.
	parseWork = 20
)

// Expand evaluates, in the current scope, code that quoted code stands for. It calls lower once for each key.
func (m *Machine) Expand(key *tree.Node, lower func() *tree.Node) *Term {
	if m.expansions == maxExpansionDepth {
		return evidence.New(evidence.Op, "too deep")
	}
	code, known := m.expanded[key]
	if !known {
		if m.expanded == nil {
			m.expanded = map[*tree.Node]*tree.Node{}
		}
		code = lower()
		m.expanded[key] = code
		for range code.Walk() {
			m.spend(parseWork)
		}
	}
	m.expansions++
	defer func() { m.expansions-- }()
	return m.Eval(code)
}
