package eval

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// A function that a test keeps in a variable runs only if that variable is used. To name it is
// no use if the value is dropped, goes to another variable, or is only said to be there.

// idle reports whether nothing can call a function.
func (c *closure) idle() bool { return c.kept && c.uses <= 0 }

// closuresIn returns the function that a value is, or those that a List or Map holds.
func closuresIn(value *Term, depth int) (all []*closure) {
	if c := closureOf(value); c != nil {
		return []*closure{c}
	}
	container := value.Is(evidence.List) || value.Is(evidence.Map) || value.Is(evidence.Pair)
	if container && value.Has(evidence.Symbolic) && depth < maxHandOverDepth {
		for _, inner := range value.Args {
			all = append(all, closuresIn(inner, depth+1)...)
		}
	}
	return all
}

// keep says that a new variable holds the value of an expression. Since counts the test's functions before that was evaluated.
func (m *Machine) keep(expression *tree.Node, value *Term, since int) {
	if m.scope.object != nil {
		return
	}
	m.LeaveUnused(expression)
	if c := closureOf(value); c != nil {
		c.kept = c.kept || expression.Is(tree.Func)
		return
	}
	if since == len(m.closures) && !expression.Is(tree.List) && !expression.Is(tree.Map) {
		return
	}
	held := closuresIn(value, 0)
	for _, c := range held {
		c.kept = c.kept || expression != nil && m.At(expression).Holds(c.scope.unit.At(c.node))
	}
	if len(held) > 0 {
		if m.holders == nil {
			m.holders = map[uint64][]*closure{}
		}
		m.holders[value.Hash] = append(m.holders[value.Hash], held...)
	}
}

// countUse adds to the uses of the functions in a variable's value.
func (m *Machine) countUse(value *Term, step int) {
	if c := closureOf(value); c != nil {
		c.uses += step
	}
	for _, c := range m.holders[value.Key()] {
		m.spend(1)
		c.uses += step
	}
}

// LeaveUnused takes back the uses that were counted for an expression which only names variables.
func (m *Machine) LeaveUnused(n *tree.Node) {
	switch {
	case len(m.closures) == 0:
	case n.Is(tree.Name):
		m.countUse(m.Lookup(n.Text), -1)
	case n.Is(tree.Unary), n.Is(tree.List), n.Is(tree.Map), n.Is(tree.Pair):
		for _, kid := range n.Kids {
			m.LeaveUnused(kid)
		}
	}
}

// onlyLooksAt takes back the use of a function by a claim that it exists, or is of some type.
func (m *Machine) onlyLooksAt(claim evidence.Claim) {
	subject := claim.Subject
	if subject.IsOp("typeof") {
		subject = subject.Arg(0)
	}
	if IsFunction(subject) && (claim.Relation == evidence.Truthy || claim.Relation == evidence.Instance || claim.Relation == evidence.Equal) {
		m.countUse(subject, -1)
	}
}
