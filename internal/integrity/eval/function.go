package eval

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// closure is a function that the tests define.
type closure struct {
	node  *tree.Node
	scope *scope
	// earlier is another function of the same name, which a different number of arguments selects.
	earlier *closure
	// kept is true of one that is written straight into a variable; uses counts what names that variable.
	kept, called bool
	uses         int
}

// frame is a call of a closure.
type frame struct {
	caller  *frame
	node    *tree.Node
	depth   int
	results []*Term
	// when holds the condition of each result; guards counts those that the call began under.
	when   []*Term
	guards int
	// suspended is 1 more than the Count at the first await.
	suspended int
}

func closureOf(t *Term) *closure {
	if t == nil {
		return nil
	}
	c, _ := t.Ref.(*closure)
	return c
}

// Definition returns the tree.Func or tree.Class of a value that the tests define, or nil.
func Definition(t *Term) *tree.Node {
	if t == nil {
		return nil
	}
	switch ref := t.Ref.(type) {
	case *closure:
		return ref.node
	case *class:
		return ref.node
	}
	return nil
}

// ResultName names one result of a function. A language that lists them as the
// Strings among a Func's decorators lets a check of a result go when that result does.
func ResultName(function, position string) string { return function + "#" + position }

// Params returns the parameter patterns of a function that the tests define, without its receiver.
func Params(function *Term) []*tree.Node {
	c := closureOf(function)
	if c == nil {
		return nil
	}
	return c.params()
}

func (c *closure) params() []*tree.Node {
	params := c.node.Kid(0).Items()
	if c.node.Has(tree.Receiver) && c.scope.object != nil && len(params) > 0 {
		return params[1:]
	}
	return params
}

// Decorators evaluates the decorators, annotations or attributes of a function
// or class, where it is defined. Each value's At is where it is written.
func (m *Machine) Decorators(t *Term) (values []*Term) {
	var in *scope
	switch ref := t.Ref.(type) {
	case *closure:
		in = ref.scope
	case *class:
		in = ref.scope
	default:
		return nil
	}
	m.aside(in, func() {
		for _, n := range Definition(t).Kid(2).Items() {
			values = append(values, m.writtenAt(n, m.Eval(n).With(0)))
		}
	})
	return values
}

// code returns the value of a function or class. Its At is its definition.
func (m *Machine) code(n *tree.Node) *Term {
	t := m.writtenAt(n, evidence.New(evidence.Code, ""))
	t.Hash = m.shape(n)
	t.Tag = t.Hash
	if n.Is(tree.Class) {
		t.Ref = &class{node: n, scope: m.scope}
		if m.dead == nil && m.test.Place.Holds(t.At) && len(n.Kid(0).Items()) > 0 {
			m.classes = append(m.classes, t)
		}
		return t
	}
	c := &closure{node: n, scope: m.scope}
	if m.dead == nil && m.test.Place.Holds(t.At) {
		m.closures = append(m.closures, c)
	}
	t.Ref = c
	return t
}

// shape hashes code without the names of its variables.
func (m *Machine) shape(n *tree.Node) uint64 {
	if n == nil {
		return 0
	}
	if n.Is(tree.Func) && len(n.Kid(2).Items()) > 0 {
		return uint64(tree.Func) // a command or a route that a test sets up is the same subject however it is edited
	}
	if n.Is(tree.Func) {
		if known, ok := m.shapes[n]; ok {
			return known
		}
	}
	if n.Is(tree.Block) && len(n.Kids) == 1 {
		return m.shape(n.Kids[0])
	}
	hash := uint64(n.Kind)
	if n.Text != "" && n.Kind != tree.Name && n.Kind != tree.Func {
		hash = evidence.Mix(hash, evidence.HashText(n.Text))
	}
	for _, kid := range n.Kids {
		hash = evidence.Mix(hash, m.shape(kid))
	}
	if n.Is(tree.Func) {
		m.shapes[n] = hash
	}
	return hash
}

func overload(later, earlier *Term) {
	if c := closureOf(later); c != nil && c != closureOf(earlier) {
		c.earlier = closureOf(earlier)
	}
}

// enter runs a closure. It returns nil for a recursive call, or one nested too deep.
func (m *Machine) enter(c *closure, args Args) *Term {
	if c = m.overloadFor(c, args); m.isRunning(c) {
		return nil
	}
	if m.frame.depth >= maxCallDepth && m.running || m.work > easyWork && m.frame.depth > 2 && m.running {
		return nil
	}
	c.called = true
	f := &frame{caller: m.frame, node: c.node, depth: m.frame.depth + 1, guards: len(m.guards)}
	outer := m.scope
	m.frame, m.scope = f, m.open(c.scope)
	m.scope.function = !c.node.Has(tree.Inline)
	m.bindParams(c, args)
	m.region(thisFunction, func() { m.Eval(c.node.Kid(1)) })
	m.frame, m.scope = f.caller, outer
	switch caller := m.frame.node; {
	case !c.node.Has(tree.Async) || f.suspended == 0:
	case m.callbacks > 0 && caller != nil && !caller.Has(tree.Async): // an effect or a handler, which cannot await it
		m.FloatUntilWait(f.suspended - 1)
	default:
		m.Float(f.suspended - 1)
	}
	switch len(f.results) {
	case 0:
		return evidence.Void()
	case 1:
		return f.results[0]
	}
	if m.language.ErrorValues {
		return f.chosen()
	}
	return evidence.New(evidence.Op, "either", f.results...)
}

func (m *Machine) bindParams(c *closure, args Args) {
	params, positional := c.params(), args.Positional()
	if all := c.node.Kid(0).Items(); len(params) < len(all) {
		m.bind(all[0], c.scope.object, m.Define)
	}
	// A lone argument for several parameters is a call with as many results.
	if m.language.ErrorValues && len(args) == 1 && len(params) > 1 && !params[len(params)-1].Is(tree.Spread) {
		positional = Args{evidence.New(evidence.Op, "...", args[0])}
	}
	for i, param := range params {
		value := positional.At(i)
		switch names := param.Bound(); {
		case param.Is(tree.Spread) && param.Text == "**":
			param, value = param.Kid(0), MapOf(args[len(positional):])
		case param.Is(tree.Spread):
			param, value = param.Kid(0), evidence.New(evidence.List, "", positional[min(i, len(positional)):]...)
		case len(positional) > 0 && i >= len(positional)-1 && positional.At(-1).IsOp("..."):
			value = evidence.Select(positional.At(-1).Args[0], evidence.Num(float64(i-len(positional)+1)).Text)
		case value == nil && len(names) == 1:
			value = args.Keyword(names[0])
		}
		if value == nil {
			value = evidence.Void()
		}
		m.bind(param, value, m.Define)
	}
}

// runUncalled runs the functions that a test defines and that nothing was seen to call.
func (m *Machine) runUncalled() {
	for _, defined := range m.classes {
		if !defined.Ref.(*class).made { // it is handed to unknown code, which calls its methods
			m.Instance(defined)
		}
	}
	known, ran := len(m.closures), map[*tree.Node]bool{}
	for i := 0; i < len(m.closures); i++ {
		c := m.closures[i]
		// A method that makes an object of its own class makes itself again.
		if c.called || i >= known && ran[c.node] {
			continue
		}
		ran[c.node] = true
		function := &Term{Kind: evidence.Code, Ref: c}
		run := func() { m.Callback(function, m.standIns(function, evidence.Void())...) }
		if c.idle() {
			m.unreachable(evidence.Cause{Why: "is in a function that nothing calls", Place: c.scope.unit.At(c.node)}, run)
		} else {
			run()
		}
	}
}

// IsFunction reports whether a value is a function that the tests define.
func IsFunction(t *Term) bool { return closureOf(t) != nil }

// Overload returns the function that a node defines, from among those that share a name; or nil.
func Overload(function *Term, definition *tree.Node) *Term {
	for c := closureOf(function); c != nil; c = c.earlier {
		if c.node == definition {
			c.called = true
			alone := function.Placed(c.scope.unit.At(definition))
			alone.Ref = &closure{node: c.node, scope: c.scope}
			return alone
		}
	}
	return nil
}
