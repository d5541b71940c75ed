package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// classBody sets a class's plain methods apart, to be declared on first use. Each test
// gets an object of its own, so declaring them all each time would be quadratic.
type classBody struct {
	methods map[string]*tree.Node
	rest    *tree.Node
}

// members declares the members of a class in the current scope.
func (m *Machine) members(body *tree.Node) {
	if m.test.Place.Holds(m.At(body)) { // what a test's own class never calls counts too
		m.statements(body)
		return
	}
	split, ok := m.bodies[body]
	if !ok {
		split = splitBody(body)
		m.bodies[body] = split
	}
	m.scope.methods = split.methods
	m.statements(split.rest)
}

func splitBody(body *tree.Node) classBody {
	declarations := map[string]int{}
	for _, n := range body.Kids {
		for _, name := range n.Kid(0).Bound() {
			declarations[name]++
		}
	}
	split := classBody{map[string]*tree.Node{}, new(*body)}
	split.rest.Kids = slices.DeleteFunc(slices.Clone(body.Kids), func(n *tree.Node) bool {
		plain := n.Is(tree.Declare) && !n.Has(tree.Exported) && n.Kid(0).Is(tree.Name) && n.Kid(1).Is(tree.Func) && declarations[n.Kid(0).Text] == 1
		if plain {
			split.methods[n.Kid(0).Text] = n
		}
		return plain
	})
	return split
}

func (s *scope) has(name string) bool { return s.names[name] != nil || s.methods[name] != nil }

// binding returns a scope's own variable, or nil.
func (m *Machine) binding(s *scope, name string) *binding {
	if method := s.methods[name]; method != nil && s.names[name] == nil {
		outer := m.scope
		m.scope = s
		m.declareNow(method)
		m.scope = outer
	}
	return s.names[name]
}
