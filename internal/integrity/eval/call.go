package eval

import (
	"slices"
	"strconv"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Args are the arguments of a call. A keyword argument is a Pair.
type Args []*Term

// At returns the positional argument at i, counted from the end if negative; or nil.
func (a Args) At(i int) *Term {
	positional := a.Positional()
	if i < 0 {
		i += len(positional)
	}
	if i < 0 || i >= len(positional) {
		return nil
	}
	return positional[i]
}

// Get returns the argument at i, or Void where code that would not compile leaves it out.
func (a Args) Get(i int) *Term {
	if i < 0 || i >= len(a) {
		return evidence.Void()
	}
	return a[i]
}

// Positional returns the arguments that come before the first keyword.
func (a Args) Positional() Args {
	if i := slices.IndexFunc(a, func(t *Term) bool { return t.Kind == evidence.Pair }); i >= 0 {
		return a[:i]
	}
	return a
}

// Keyword returns the argument of a name, or nil.
func (a Args) Keyword(name string) *Term {
	return (&Term{Kind: evidence.Map, Args: a}).Field(name)
}

// Link is one name in a chain such as expect(x).not.toBe(1).
type Link struct {
	// Name is "" for the call of what a call returned, and for a root that has no name.
	Name string
	// Term is the value up to the name, before any call of it.
	Term   *Term
	Called bool
	Args   Args
}

// maxLinks bounds a chain that a loop keeps extending.
const maxLinks = 32

// Chain reads a term as a root followed by members and calls. It is never empty.
func Chain(t *Term) []Link {
	links := make([]Link, 0, 4)
	for {
		link := Link{}
		if t.Kind == evidence.Call {
			link.Called, link.Args, t = true, t.Args[1:], t.Args[0]
		}
		link.Term = t
		if t.Kind == evidence.Member || t.Kind == evidence.Symbol || t.Kind == evidence.Module || t.Kind == evidence.Code {
			link.Name = t.Text
		}
		links = append(links, link)
		if t.Kind != evidence.Member && t.Kind != evidence.Call || len(links) == maxLinks {
			slices.Reverse(links)
			return links
		}
		if t.Kind == evidence.Member {
			t = t.Args[0]
		}
	}
}

// Call is a call of something that the tests do not define.
type Call struct {
	// Term is the whole call. Return it to leave no trace: no step, and no callback run.
	Term *Term
	// Chain ends in the link that is being called, whose Name and Args are repeated here.
	Chain []Link
	Name  string
	Args  Args
	// Receiver is the object of a method, or nil.
	Receiver *Term
	// Node is nil for a call that Invoke makes.
	Node  *tree.Node
	Place evidence.Place
	// Since is Count as it was before the callee and the arguments were evaluated.
	Since int

	floating int
}

func (m *Machine) call(n *tree.Node) *Term {
	c := &Call{Node: n, Place: m.At(n), Since: m.Count(), floating: len(m.floating)}
	var callee *Term
	if target := n.Kid(0); target.Is(tree.Member) {
		callee = m.Select(m.Eval(target.Kid(0)), target.Text)
	} else {
		callee = m.Eval(target)
	}
	args := m.elements(n.Kids[1:])
	outer := m.caller
	if m.test.Place.Holds(c.Place) || m.caller.Source == nil {
		m.caller = c.Place
	}
	result := m.apply(callee, args, c)
	m.caller = outer
	return result
}

// Invoke calls any value.
func (m *Machine) Invoke(callee *Term, args ...*Term) *Term {
	return m.apply(callee, args, &Call{Place: m.caller, Since: m.Count(), floating: len(m.floating)})
}

func (m *Machine) apply(callee *Term, args Args, c *Call) *Term {
	if callee.Is(evidence.Module) {
		if main := m.modules[callee.Origin]; main != nil && m.Exported(callee.Origin, "default") != nil {
			callee = m.Exported(callee.Origin, "default")
		}
	}
	switch ref := callee.Ref.(type) {
	case *closure:
		var result *Term
		if enter := func() { result = m.enter(ref, args) }; m.underOwnDecorator(ref) {
			m.Fails(enter)
		} else {
			enter()
		}
		if result != nil {
			return result
		}
	case *class:
		return m.New(callee, args...)
	}
	c.Term = evidence.New(evidence.Call, "", slices.Concat([]*Term{callee}, args)...)
	c.Chain = Chain(c.Term)
	c.Name, c.Args = c.Chain[len(c.Chain)-1].Name, args
	if callee.Is(evidence.Member) {
		c.Receiver = callee.Args[0]
	}
	if result := m.language.Call(m, c); result != nil {
		return result
	}
	return m.Opaque(c)
}

// Opaque does what is done with any call that nothing is known of: it is a step,
// it may change its arguments, and it is taken to call and await the functions among them.
func (m *Machine) Opaque(c *Call) *Term {
	m.setEscaped(c.Receiver, true)
	for _, arg := range c.Args {
		m.handOver(arg, c, 0)
	}
	m.floating = m.floating[:min(c.floating, len(m.floating))]
	m.step(c.Term, false)
	m.last = c.Term
	return c.Term
}

// maxHandOverDepth is how deep in an argument a callback is looked for.
const maxHandOverDepth = 4

func (m *Machine) handOver(arg *Term, c *Call, depth int) {
	m.spend(1)
	if depth == 0 {
		m.setEscaped(arg, true)
	}
	switch {
	case closureOf(arg) != nil:
		m.Callback(arg, m.standIns(arg, c.Term.Args[0])...)
	case arg.Is(evidence.Code):
		m.handOverObject(arg)
	case arg.Has(evidence.Symbolic) && depth < maxHandOverDepth && (arg.Is(evidence.Map) || arg.Is(evidence.List) || arg.Is(evidence.Pair)):
		for _, inner := range arg.Args {
			m.handOver(inner, c, depth+1)
		}
	}
}

// standIns returns an unknown value for each parameter of a function that caller calls.
func (m *Machine) standIns(function, caller *Term) []*Term {
	args := make([]*Term, len(Params(function)))
	for i := range args {
		args[i] = evidence.New(evidence.Op, "argument"+strconv.Itoa(i), caller)
	}
	return args
}

// Callback runs a function as unknown code would: perhaps later, perhaps often. A throw in it fails nothing.
func (m *Machine) Callback(function *Term, args ...*Term) (result *Term) {
	m.Fails(func() { result = m.Invoke(function, args...) })
	return result
}

// underOwnDecorator reports whether a test calls a helper through a decorator from production code, which may call it any number of times.
func (m *Machine) underOwnDecorator(helper *closure) bool {
	return m.language.Wrappers && m.InFunction() && slices.ContainsFunc(helper.node.Kid(2).Items(), func(decorator *tree.Node) (own bool) {
		// Its arguments are not evaluated: they may call the helper in turn.
		for decorator.Is(tree.Call) || decorator.Is(tree.Member) {
			decorator = decorator.Kid(0)
		}
		if decorator.Is(tree.Name) {
			m.aside(helper.scope, func() { own = m.Lookup(decorator.Text).Has(evidence.Project) })
		}
		return own
	})
}

// InCallback reports whether unknown code is what calls the current function.
func (m *Machine) InCallback() bool { return m.callbacks > 0 }

func (m *Machine) setEscaped(t *Term, escaped bool) {
	if !t.Is(evidence.List) && !t.Is(evidence.Map) || escaped && m.dead != nil {
		return
	}
	if m.escaped == nil {
		m.escaped = map[*Term]bool{}
	}
	if _, decided := m.escaped[t]; !decided {
		m.escaped[t] = escaped
	}
}

// Arrange records a call that is there for what it sets up, whatever is done with its value.
func (m *Machine) Arrange(c *Call) { m.step(c.Term, true) }

// Involve records that the test runs production code which it names and does not call.
func (m *Machine) Involve(name *Term) { m.step(name, false) }

func (m *Machine) step(t *Term, effect bool) {
	if m.dead == nil {
		m.test.Steps = append(m.test.Steps, evidence.Step{Term: t, Effect: effect, Hook: m.hook || !m.running})
	}
}
