package eval

import (
	"go/token"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Struct returns a Map of fields that knows its type. As with a Symbol's origin, that is no part of its meaning.
func Struct(of, fields *Term) *Term {
	value := fields.With(of.Traits & evidence.Project)
	if value.Is(evidence.Map) && (of.Is(evidence.Symbol) || of.Is(evidence.Member)) {
		value.Text, value.Origin = of.Text, of.Origin
	}
	return value
}

// FieldNames returns the members of a class that are not methods, in order.
func FieldNames(class *tree.Node) (names []string) {
	for _, member := range class.Kid(1).Items() {
		if member.Is(tree.Declare) && !member.Kid(1).Is(tree.Func) {
			names = append(names, member.Kid(0).Text)
		}
	}
	return names
}

// Fake makes an object of a class that the tests define from a Map of its fields, as a struct
// literal does. Production code may call its methods, so what they assign to is unknown.
func (m *Machine) Fake(of, fields *Term) *Term {
	object := m.Instance(of, fields)
	// What a fake is does not depend on how its methods are written.
	object.Hash = evidence.Mix(evidence.HashText("object"), fields.Hash)
	object.At = fields.At
	changing := map[string]bool{}
	behaviour := evidence.New(evidence.Op, "fake")
	for _, part := range m.Ancestry(of) {
		for _, member := range Definition(part).Kid(1).Items() {
			if member.Kid(1).Is(tree.Func) && !strings.HasPrefix(member.Kid(0).Text, "Test") {
				behaviour.Hash += m.shape(member.Kid(1))
			}
		}
		for n := range Definition(part).Walk() {
			m.spend(1)
			if target := n.Kid(0); (n.Is(tree.Assign) || n.Is(tree.Unary) && n.Text == "&") && target.Is(tree.Member) {
				changing[target.Text] = true
			}
		}
		for _, name := range FieldNames(Definition(part)) {
			// A struct that is made empty is there to be filled, and a decoder can fill the fields that are exported.
			fillable := len(fields.Args) == 0 && token.IsExported(name)
			if changing[name] || fillable || m.Select(object, name).Is(evidence.Null) {
				m.SetField(object, name, evidence.New(evidence.Member, name, object))
			}
		}
	}
	m.step(behaviour, false) // but a test whose fake acts differently is set up differently
	for _, pair := range fields.Args {
		if !pair.Is(evidence.Pair) {
			continue
		}
		name, value := pair.Args[0].Text, pair.Args[1]
		if changing[name] && value.Literal() || value.Complete() && len(value.Args) == 0 {
			value = value.With(evidence.Volatile)
		}
		m.SetField(object, name, value)
	}
	return object
}

// Beside returns what a name means where a class is defined or, for any other value, in the current scope.
func (m *Machine) Beside(of *Term, name string) (value *Term) {
	m.Where(of, func() {
		for s := m.scope; s != nil && value == nil; s = s.parent {
			value = m.read(s, name)
		}
	})
	return value
}

// Where runs do where a class is defined, which may be in another file; for any other value, in the current scope.
func (m *Machine) Where(of *Term, do func()) {
	outer := m.scope
	if c, ok := of.Ref.(*class); ok {
		m.scope = c.scope
	}
	do()
	m.scope = outer
}
