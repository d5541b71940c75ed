package eval

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Eval returns the value of a node in the current scope, and records what evaluating it does.
func (m *Machine) Eval(n *tree.Node) *Term {
	if n == nil {
		return evidence.Void()
	}
	m.spend(1)
	switch n.Kind {
	case tree.Name:
		value := m.variable(n.Text)
		for _, c := range m.heldBy(value) {
			c.uses++
		}
		if value == m.context {
			m.nameContext()
		}
		return value
	case tree.String:
		return m.writtenAt(n, evidence.Str(n.Text))
	case tree.Number:
		return m.writtenAt(n, evidence.ParseNumber(n.Text))
	case tree.Bool:
		return m.writtenAt(n, evidence.New(evidence.Bool, n.Text))
	case tree.Null:
		return m.writtenAt(n, evidence.New(evidence.Null, n.Text))
	case tree.Regex:
		return m.writtenAt(n, evidence.New(evidence.Regex, n.Text))
	case tree.Template:
		return m.template(n)
	case tree.List:
		return m.writtenAt(n, evidence.New(evidence.List, "", m.elements(n.Kids)...))
	case tree.Map:
		return m.writtenAt(n, MapOf(m.elements(n.Kids)))
	case tree.Pair:
		return evidence.New(evidence.Pair, "", m.Eval(n.Kid(0)), m.Eval(n.Kid(1)))
	case tree.Member:
		return m.member(m.Eval(n.Kid(0)), n.Text, n)
	case tree.Index:
		return m.index(m.Eval(n.Kid(0)), m.Eval(n.Kid(1)), n)
	case tree.Call:
		return m.call(n)
	case tree.Unary:
		return m.operate(n, m.Eval(n.Kid(0)))
	case tree.Binary:
		return m.folded(n, m.binary(n))
	case tree.Await:
		return m.await(n)
	case tree.Func, tree.Class:
		return m.code(n)
	case tree.Import:
		return m.Data(m.Import(n.Text))
	case tree.Other, tree.Spread, tree.Default:
		if n.Has(tree.Quoted) {
			return m.operate(n)
		}
		return m.operate(n, m.elements(n.Kids)...)
	}
	return m.statement(n)
}

func (m *Machine) operate(n *tree.Node, operands ...*Term) *Term {
	if m.language.Operator != nil {
		if value := m.language.Operator(m, n, operands); value != nil {
			return value
		}
	}
	if n.Is(tree.Unary) || n.Is(tree.Binary) {
		return evidence.Operation(n.Text, operands...)
	}
	return evidence.New(evidence.Op, n.Text, operands...)
}

func (m *Machine) writtenAt(n *tree.Node, fresh *Term) *Term {
	fresh.At = m.At(n)
	return fresh
}

// folded gives a number that arithmetic yields the place of that arithmetic.
func (m *Machine) folded(n *tree.Node, value *Term) *Term {
	if value.Is(evidence.Number) && value.At.Source == nil {
		return m.writtenAt(n, value.With(0))
	}
	return value
}

func (m *Machine) template(n *tree.Node) *Term {
	parts := m.elements(n.Kids)
	text := evidence.Str("")
	for _, part := range parts {
		if text.Is(evidence.String) && text.Text == "" && !part.Constant() {
			text = evidence.New(evidence.Op, "text", part)
		} else {
			text = evidence.Operation("+", text, part)
		}
	}
	return m.writtenAt(n, text)
}

// elements evaluates a list of nodes, and opens the spreads whose content is known.
func (m *Machine) elements(nodes []*tree.Node) []*Term {
	values := make([]*Term, 0, len(nodes))
	for _, n := range nodes {
		if !n.Is(tree.Spread) {
			values = append(values, m.Eval(n))
			continue
		}
		spread := m.Eval(n.Kid(0))
		if (spread.Is(evidence.List) || spread.Is(evidence.Map)) && !spread.Has(evidence.Volatile) {
			m.spend(len(spread.Args))
			values = append(values, spread.Args...)
		} else {
			values = append(values, evidence.New(evidence.Op, "...", spread))
		}
	}
	return values
}

// MapOf builds a Map in which a later pair replaces an earlier one of the same key.
func MapOf(pairs []*Term) *Term {
	kept := make([]*Term, 0, len(pairs))
	position := make(map[uint64]int, len(pairs))
	for _, pair := range pairs {
		if pair.Is(evidence.Pair) {
			if i, ok := position[pair.Args[0].Hash]; ok {
				kept[i] = pair
				continue
			}
			position[pair.Args[0].Hash] = len(kept)
		}
		kept = append(kept, pair)
	}
	return evidence.New(evidence.Map, "", kept...)
}

// binary evaluates the right side of "&&" and "||" only under the condition that the left gives.
func (m *Machine) binary(n *tree.Node) *Term {
	left := m.Eval(n.Kid(0))
	if n.Text != "&&" && n.Text != "||" {
		right := m.Eval(n.Kid(1))
		value := m.operate(n, left, right)
		// A test that passes shows that code which was not followed has set the field.
		if n.Has(tree.Demanded) && value.IsFalse() && (n.Kid(0).Is(tree.Member) || n.Kid(0).Is(tree.Index)) {
			return m.operate(n, left.With(evidence.Volatile), right)
		}
		return value
	}
	condition := left
	if n.Text == "||" {
		condition = evidence.Not(left)
	}
	var right *Term
	m.Branch(condition, m.At(n.Kid(0)), func() { right = m.Eval(n.Kid(1)) }, nil)
	return evidence.Operation(n.Text, left, right)
}

func (m *Machine) member(object *Term, name string, n *tree.Node) *Term {
	if m.language.Member != nil {
		if value := m.language.Member(m, object, name, m.At(n)); value != nil {
			return value
		}
	}
	value := m.Select(object, name)
	if value.Is(evidence.Member) && value.Args[0] == object && object.Complete() && !object.Has(evidence.Volatile) && !m.escaped[object] {
		if object.Is(evidence.Map) || strings.Trim(name, "0123456789") == "" && len(object.Args) > 0 {
			return evidence.Void()
		}
	}
	return value
}

// Select returns a member of any value, without asking the language.
func (m *Machine) Select(object *Term, name string) *Term {
	if value := m.written[slot{object, name}]; value != nil {
		return value
	}
	switch object.Kind {
	case evidence.Module:
		return m.moduleMember(object, name)
	case evidence.Code:
		if value := m.field(object, name); value != nil {
			return value
		}
	case evidence.Map, evidence.List:
		if field := object.Field(name); field.Primitive() && m.escaped[object] {
			return field.With(evidence.Volatile)
		}
	}
	return evidence.Select(object, name)
}

func (m *Machine) index(object, key *Term, n *tree.Node) *Term {
	if key.Primitive() && key.Constant() {
		return m.member(object, key.Text, n)
	}
	// "x[len(x)-1]" is the last element.
	if back, ok := key.Arg(1).Float(); ok && key.IsOp("-") && key.Args[0].Same(evidence.Len(object)) {
		return m.Select(object, evidence.Num(-back).Text)
	}
	return evidence.New(evidence.Op, "index", object, key)
}

func (m *Machine) assign(n *tree.Node) *Term {
	since, target := len(m.closures), n.Kid(0)
	value := m.settled(n.Kid(1))
	if target.Is(tree.Name) && (target.Text == "_" || m.language.LocalAssignment && !m.Local(target.Text)) {
		m.keep(n.Kid(1), value, since)
	}
	m.bind(target, value, func(name string, value *Term) {
		if !m.assignGlobal(name, value, n) {
			m.Set(name, labelled(name, value))
		}
	})
	return value
}

// assignGlobal reports whether a name is a variable of production code, which keeps its unknown value.
func (m *Machine) assignGlobal(name string, value *Term, n *tree.Node) bool {
	if m.language.OwnGlobal == nil || m.language.LocalAssignment || name == "_" {
		return false
	}
	variable := m.Lookup(name)
	if !variable.Is(evidence.Symbol) || !variable.Has(evidence.Project) || variable.Text != name {
		return false
	}
	if closureOf(value) != nil {
		m.Double(m.At(n.Kid(0)), variable, "")
	}
	m.step(evidence.New(evidence.Op, "=", variable, value), true)
	return true
}

func (m *Machine) assignMember(target *tree.Node, value *Term) {
	owner, key := m.Eval(target.Kid(0)), evidence.Str(target.Text)
	if target.Is(tree.Index) {
		key = m.Eval(target.Kid(1))
	}
	switch {
	case m.dead != nil:
	case owner.Is(evidence.Code):
		m.SetField(owner, key.Text, value)
	case owner.Is(evidence.Map) && target.Kid(0).Is(tree.Name) && !m.escaped[owner]:
		m.spend(len(owner.Args))
		m.Set(target.Kid(0).Text, MapOf(append(owner.Args[:len(owner.Args):len(owner.Args)], evidence.New(evidence.Pair, "", key, value))))
	default:
		if m.language.Assigned != nil {
			m.language.Assigned(m, owner, key.Text, value, m.At(target))
		}
		if owner.Has(evidence.Project) && key.Is(evidence.String) && (value.Is(evidence.Code) || value.Is(evidence.Call) && Among(Chain(value)[0].Name, doubleMakers)) {
			m.Double(m.At(target), owner, key.Text)
		}
		m.setEscaped(owner, true)
		m.step(evidence.New(evidence.Op, "=", evidence.New(evidence.Member, key.Text, owner), value), true)
	}
}

// doubleMakers are what the languages call the functions that make a stand-in.
const doubleMakers = "spy stub fake mock mocker Mock MagicMock AsyncMock create_autospec"
