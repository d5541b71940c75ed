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
	named := m.namedIn(expression)
	if m.scope.object != nil || expression == nil || len(named) == 0 && since == len(m.closures) && !expression.Is(tree.Func) {
		return
	}
	held := map[*closure]bool{}
	for _, c := range closuresIn(value, 0) {
		held[c] = true
		writtenHere := c.node == expression || !IsFunction(value) && m.At(expression).Holds(c.scope.unit.At(c.node))
		if c.kept = c.kept || writtenHere; !IsFunction(value) {
			m.holders[value.Hash] = append(m.holders[value.Hash], c)
		}
	}
	for _, c := range named {
		if held[c] { // any other is out of sight, and may be called
			c.uses--
		}
	}
}

// heldBy returns the functions that the value of a variable is or holds.
func (m *Machine) heldBy(value *Term) []*closure {
	if c := closureOf(value); c != nil {
		return []*closure{c}
	}
	held := m.holders[value.Key()]
	m.spend(len(held))
	return held
}

// namedIn returns the functions that an expression reaches by no more than naming variables.
func (m *Machine) namedIn(n *tree.Node) (all []*closure) {
	switch {
	case len(m.closures) == 0:
	case n.Is(tree.Name):
		return m.heldBy(m.Lookup(n.Text))
	case n.Is(tree.Unary), n.Is(tree.List), n.Is(tree.Map), n.Is(tree.Pair):
		for _, kid := range n.Kids {
			all = append(all, m.namedIn(kid)...)
		}
	}
	return all
}

// LeaveUnused says that the value of an expression, which has been evaluated, is dropped.
func (m *Machine) LeaveUnused(n *tree.Node) {
	for _, c := range m.namedIn(n) {
		c.uses--
	}
}

// onlyLooksAt takes back the use of a function by a claim that it exists, or is of some type.
func (m *Machine) onlyLooksAt(claim evidence.Claim) {
	subject := claim.Subject
	if subject.IsOp("typeof") {
		subject = subject.Arg(0)
	}
	if IsFunction(subject) && (claim.Relation == evidence.Truthy || claim.Relation == evidence.Instance || claim.Relation == evidence.Equal) {
		closureOf(subject).uses--
	}
}
