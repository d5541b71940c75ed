package eval

import (
	"path"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

type scope struct {
	parent *scope
	unit   *Unit
	names  map[string]*binding
	// methods holds those of a class that join names on first use.
	methods map[string]*tree.Node
	// wild holds the modules of which every name is imported.
	wild []*Term
	// object is set on the scope that holds a class's members.
	object   *Term
	function bool
	// owner and doubt are the run and its doubt when the scope opened.
	owner *run
	doubt int
}

type binding struct {
	value *Term
	// pending is the hoisted declaration that gives the value, until it is evaluated.
	pending *tree.Node
}

// slot is a variable (in a *scope) or a field (of a *Term).
type slot struct {
	in   any
	name string
}

// exportPrefix keeps the names that a file only exports apart from those that it uses.
const exportPrefix = "export "

func (m *Machine) open(parent *scope) *scope {
	return &scope{parent: parent, unit: parent.unit, owner: m.run, doubt: m.doubt}
}

// nested runs do in a new scope.
func (m *Machine) nested(do func()) {
	outer := m.scope
	m.scope = m.open(outer)
	do()
	m.scope = outer
}

func (s *scope) declare(name string, b *binding) {
	if s.names == nil {
		s.names = map[string]*binding{}
	}
	s.names[name] = b
}

// read returns a scope's own variable, or nil.
func (m *Machine) read(s *scope, name string) *Term {
	b := m.binding(s, name)
	if b == nil {
		return nil
	}
	if value := m.written[slot{s, name}]; value != nil {
		return value
	}
	if declaration := b.pending; declaration != nil {
		b.pending, b.value = nil, evidence.New(evidence.Op, "value of "+name)
		m.aside(s, func() { m.declareNow(declaration) })
		return s.names[name].value
	}
	return b.value
}

// Lookup returns what a name means in the code that is being evaluated.
func (m *Machine) Lookup(name string) *Term {
	for s := m.scope; s != nil; s = s.parent {
		if s.object != nil {
			if name == "this" {
				return s.object
			}
			if name == "super" {
				return inherited(s)
			}
			if !m.language.ImplicitThis && s != m.scope {
				continue
			}
			if own := m.privateMethod(s, name); own != nil {
				return own
			}
			if value := m.field(s.object, name); value != nil {
				return value
			}
		}
		if value := m.read(s, name); value != nil {
			return value
		}
	}
	return m.global(name)
}

// privateMethod returns a private method of the class whose members a scope holds, or nil.
func (m *Machine) privateMethod(s *scope, name string) *Term {
	if o, ok := s.object.Ref.(*object); !ok || o.holder(name) == s {
		return nil // no subclass has the name
	}
	if own := m.read(s, name); own != nil && Definition(own).Has(tree.Private) {
		return own
	}
	return nil
}

// holder returns the scope that an assignment to a name writes to, and declares the name if none does.
func (m *Machine) holder(name string) *scope {
	var function *scope
	for s := m.scope; s != nil; s = s.parent {
		if s.object != nil && m.language.ImplicitThis {
			if member := s.object.Ref.(*object).holder(name); member != nil {
				return member
			}
		}
		if s.has(name) && (s.object == nil || s == m.scope) {
			return s
		}
		if function == nil && (s.function || s.object != nil || s.parent == nil) {
			function = s
			if m.language.LocalAssignment {
				break
			}
		}
	}
	if function.owner != m.run {
		function = m.scope
	}
	function.declare(name, &binding{value: evidence.Void()})
	return function
}

// Set assigns to a variable, as the code that is being evaluated would.
func (m *Machine) Set(name string, value *Term) {
	if m.dead != nil || name == "_" {
		return
	}
	s := m.holder(name)
	doubt := 0
	if s.owner == m.run {
		doubt = s.doubt
	}
	if m.doubt > doubt && !value.Is(evidence.Code) {
		value = m.doubted(m.read(s, name), value, m.doubt-doubt)
	}
	if s.owner == m.run {
		s.declare(name, &binding{value: value})
	} else {
		m.write(slot{s, name}, value)
	}
}

// doubted returns the value of a variable after an assignment that may not happen. A flag
// that one condition turns on stands for that condition, as in "catch { threw = true }".
func (m *Machine) doubted(old, value *Term, depth int) *Term {
	if last := len(m.guards) - 1; last >= 0 && depth <= 2 && m.guards[last].Condition.IsOp("throws") &&
		old.Constant() && old.Same(evidence.Boolean(false)) && value.Same(evidence.Boolean(true)) {
		return m.guards[last].Condition
	}
	return value.With(evidence.Volatile)
}

func (m *Machine) write(at slot, value *Term) {
	if m.written == nil {
		m.written = map[slot]*Term{}
	}
	m.written[at] = value
}

// Define declares a variable in the current scope.
func (m *Machine) Define(name string, value *Term) {
	if name != "_" {
		m.scope.declare(name, &binding{value: value})
	}
}

// bind takes a value apart by a pattern and hands each piece to store.
func (m *Machine) bind(pattern *tree.Node, value *Term, store func(name string, value *Term)) {
	if pattern == nil {
		return
	}
	switch pattern.Kind {
	case tree.Name:
		store(pattern.Text, value)
	case tree.Default:
		if value.IsVoid() {
			value = m.Eval(pattern.Kid(1))
		}
		m.bind(pattern.Kid(0), value, store)
	case tree.List:
		for i, kid := range pattern.Kids {
			if kid.Is(tree.Spread) && value.Is(evidence.List) {
				m.bind(kid.Kid(0), evidence.New(evidence.List, "", value.Args[min(i, len(value.Args)):]...), store)
			} else {
				m.bind(kid, m.index(value, evidence.Num(float64(i)), pattern), store)
			}
		}
	case tree.Map:
		for _, kid := range pattern.Kids {
			if kid.Is(tree.Pair) {
				m.bind(kid.Kid(1), m.index(value, m.Eval(kid.Kid(0)), kid), store)
			} else {
				m.bind(kid, value, store)
			}
		}
	case tree.Spread:
		m.bind(pattern.Kid(0), evidence.New(evidence.Op, "rest", value), store)
	case tree.Member, tree.Index:
		m.assignMember(pattern, value)
	default:
		for _, kid := range pattern.Kids {
			m.bind(kid, value, store)
		}
	}
}

// labelled tells apart two variables that are built alike, such as two spies.
func labelled(name string, value *Term) *Term {
	if value.Is(evidence.Call) || value.Is(evidence.Member) || value.Primitive() || value.Complete() && len(value.Args) == 0 {
		return value.Labelled(name)
	}
	return value
}

func (m *Machine) declareNow(n *tree.Node) {
	since, pattern := len(m.closures), n.Kid(0)
	value := m.settled(n.Kid(1))
	if pattern.Is(tree.Name) {
		m.keep(n.Kid(1), value, since)
	}
	if pattern.Is(tree.Spread) && pattern.Kid(0) == nil {
		m.scope.wild = append(m.scope.wild, value)
		return
	}
	m.bind(pattern, value, func(name string, value *Term) {
		if m.language.LocalAssignment && n.Kid(1).Is(tree.Func) && m.scope.has(name) && m.onlyFallback(name) {
			return
		}
		if n.Has(tree.Exported) {
			name = exportPrefix + name
		}
		if earlier := m.scope.names[name]; earlier != nil && n.Has(tree.Hoisted) {
			overload(value, earlier.value)
		}
		m.Define(name, labelled(name, value))
	})
}

// onlyFallback reports whether a def replaces nothing: it never runs, or only where a library's function is not to be had.
func (m *Machine) onlyFallback(name string) bool {
	if m.dead != nil || m.doubt <= m.scope.doubt {
		return m.dead != nil
	}
	earlier := m.scope.names[name]
	if earlier == nil || !earlier.value.Is(evidence.Symbol) {
		return false
	}
	from := earlier.value.Origin
	return from != "" && path.Ext(from) != path.Ext(m.file.Path)
}

// hoist declares the names that are known throughout a block.
func (m *Machine) hoist(block *tree.Node) {
	for _, n := range block.Kids {
		switch {
		case !n.Is(tree.Declare) || !n.Has(tree.Hoisted):
		case n.Kid(1).Is(tree.Func) || n.Kid(1).Is(tree.Class):
			m.declareNow(n)
		default:
			for _, name := range n.Kid(0).Bound() {
				if n.Has(tree.Exported) {
					name = exportPrefix + name
				}
				m.scope.declare(name, &binding{pending: n})
			}
		}
	}
}
