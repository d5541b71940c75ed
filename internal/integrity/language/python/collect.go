package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// collector finds the tests of one file, as pytest and unittest do.
type collector struct {
	m       *eval.Machine
	options func() options
	// uses counts each word of the file.
	uses func() map[string]int
}

// group is a module or a class, with what it hands down to its tests.
type group struct {
	parent *group
	// class is nil for the module.
	class      *term
	decorators []*term
	fixtures   *fixtures
}

func collect(m *eval.Machine, root *tree.Node) {
	c := &collector{
		m:       m,
		options: sync.OnceValue(func() options { return optionsOf(m.Side().FS, m.File().Path) }),
		uses:    sync.OnceValue(func() map[string]int { return eval.CountWords(m.File().Text) }),
	}
	module := &group{decorators: declared(m.Lookup("pytestmark")).OneOrMore(), fixtures: moduleFixtures(m, root)}
	if m.Lookup("__test__").IsFalse() {
		m.Mark(evidence.Mark{Kind: evidence.Exclude, Place: m.Lookup("__test__").At})
	}
	for _, mark := range c.marks(module.decorators) {
		m.Mark(mark)
	}
	c.hooks(module, "setUpModule setup_module setup_function", "teardown_function teardown_module tearDownModule")
	for level := module.fixtures; level != nil; level = level.outer {
		c.autouse(module, level)
	}
	if m.File().Role != eval.Tests {
		return
	}
	c.definitions(root, func(n *tree.Node) {
		c.member(module, n, m.Lookup(n.Text))
	})
	c.imported(module, root)
}

// declared returns nil for a name that nothing defines.
func declared(t *term) *term {
	if t.Is(evidence.Symbol) || t.Is(evidence.Member) && t.Args[0].Is(evidence.Code) {
		return nil
	}
	return t
}

// definitions visits each def and class of a block, under the conditions around it.
func (c *collector) definitions(n *tree.Node, visit func(*tree.Node)) {
	switch {
	case n.Is(tree.Declare) && (n.Kid(1).Is(tree.Func) || n.Kid(1).Is(tree.Class)):
		visit(n.Kid(1))
	case n.Is(tree.If):
		c.m.Branch(c.m.Eval(n.Kid(0)), c.m.At(n.Kid(0)), func() { c.definitions(n.Kid(1), visit) }, func() { c.definitions(n.Kid(2), visit) })
	case n.Is(tree.Block), n.Is(tree.Try), n.Is(tree.With):
		for _, kid := range n.Kids {
			c.definitions(kid, visit)
		}
	}
}

// imported declares the tests that a file takes from another by importing them.
func (c *collector) imported(module *group, root *tree.Node) {
	for _, n := range root.Kids {
		if title := n.Kid(0); isImport(n) && title.Is(tree.Name) && strings.HasPrefix(title.Text, "test_") {
			if value := c.m.Lookup(title.Text); eval.Definition(value).Is(tree.Func) {
				c.member(module, eval.Definition(value), value)
			}
		}
	}
}

// member declares a def or a class. Bound is what its name means in the end, which a later statement may have changed.
func (c *collector) member(g *group, n *tree.Node, bound *term) {
	var marks []evidence.Mark
	value := bound
	if eval.Definition(bound) != n {
		if !strings.HasPrefix(strings.ToLower(n.Text), "test") && !n.Is(tree.Class) {
			return
		}
		value = c.m.Eval(n)
		// "test_x = decorate(test_x)" keeps the test.
		if !bound.Is(evidence.Call) {
			marks = append(marks, excluded(bound.At, value))
		}
	}
	if switchedOff := c.m.Select(value, "__test__"); switchedOff.IsFalse() {
		marks = append(marks, excluded(switchedOff.At, value))
	}
	switch {
	case n.Is(tree.Class):
		c.class(g, value, marks)
	case decorated(n, "property cached_property"):
	case !strings.HasPrefix(n.Text, "test") && !c.checksAlone(n):
	case decorated(n, "fixture"):
		if c.checksAlone(n) && !strings.Contains(value.At.Text(), "autouse") {
			c.test(g, n.Text, value, append(marks, excluded(evidence.Place{}, value)))
		}
	case isGenerator(n) && !slices.ContainsFunc(n.Kid(2).Items(), drivesGenerator), !strings.HasPrefix(n.Text, "test") && !c.options().matches("python_functions", n.Text):
		c.test(g, n.Text, value, append(marks, excluded(evidence.Place{}, value)))
	default:
		c.test(g, n.Text, value, marks)
	}
}

// drivesGenerator reports whether a decorator runs a generator to its end: Tornado's, Twisted's, asyncio's, or a project's that is named after one.
func drivesGenerator(decorator *tree.Node) bool {
	return wordlist.ContainsAny(strings.Join(wordlist.Split(decorator.LastName()), ""), "gentest", "coroutine", "inlinecallbacks")
}

// excluded marks a test that the runner passes over, at the cause or else at its own first line.
func excluded(cause evidence.Place, definition *term) evidence.Mark {
	if cause.Source == nil {
		cause = definition.At
	}
	cause.End = cause.Start
	return evidence.Mark{Kind: evidence.Exclude, Place: cause.WholeLines()}
}

const hookNames = "setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpTestData setUpModule tearDownModule runTest " +
	"setup teardown setup_method teardown_method setup_class teardown_class setup_function teardown_function setup_module teardown_module"

// checksAlone reports whether a function looks like a test that lost its name: it asserts, and nothing in its file refers to it.
func (c *collector) checksAlone(function *tree.Node) bool {
	if eval.Among(function.Text, hookNames) || strings.HasSuffix(function.Text, "__") || eval.SoundsLikeAssertion(strings.TrimLeft(function.Text, "_")) {
		return false
	}
	return asserts(function) && c.uses()[function.Text] == 1
}

func asserts(function *tree.Node) bool {
	for n := range function.Kid(1).Walk() {
		if called := n.LastName(); n.Is(tree.Call) && (called == assertStatement || called == "raises" || strings.HasPrefix(called, "assert")) {
			return true
		}
	}
	return false
}

func (c *collector) class(outer *group, class *term, marks []evidence.Mark) {
	m, title := c.m, eval.Definition(class).Text
	ancestry := m.Ancestry(class)
	if !slices.ContainsFunc(ancestry, holdsTests) && !strings.HasPrefix(title, "Test") && !slices.ContainsFunc(ancestry, isTestCase) {
		return
	}
	if !c.collectsClass(class, ancestry) {
		marks = append(marks, excluded(evidence.Place{}, class))
	}
	// A base class or a mixin runs through those that extend it.
	if len(marks) > 0 && c.extended(title) {
		return
	}
	if !namedAsTest(m.File().Path) && (strings.Contains(title, "Mixin") || strings.Contains(title, "Base")) {
		marks = nil
	}
	g := &group{parent: outer, class: class, fixtures: classFixtures(m, class, outer.fixtures)}
	for _, ancestor := range ancestry {
		g.decorators = append(g.decorators, m.Decorators(ancestor)...)
	}
	g.decorators = append(g.decorators, declared(m.Select(class, "pytestmark")).OneOrMore()...)
	if skip := m.Select(class, "__unittest_skip__"); skip.IsTrue() {
		marks = append(marks, evidence.Mark{Kind: evidence.Skip, Place: skip.At})
	}
	m.Suite(title, append(marks, c.marks(g.decorators)...), func() {
		c.hooks(g, "setUpClass setUpTestData setup_class setUp asyncSetUp setup_method"+plainSetup(m), "teardown_method asyncTearDown tearDown teardown_class tearDownClass")
		c.autouse(g, g.fixtures)
		overridden := map[string]bool{}
		for _, ancestor := range ancestry {
			var own []string
			declare := func(n *tree.Node) {
				if own = append(own, n.Text); !overridden[n.Text] && (ancestor == class || strings.HasPrefix(n.Text, "test")) {
					c.member(g, n, m.Select(class, n.Text))
				}
			}
			m.Where(ancestor, func() { c.definitions(eval.Definition(ancestor).Kid(1), declare) })
			for _, name := range own {
				overridden[name] = true
			}
		}
	})
}

// extended reports whether the file names a class as the base of another.
func (c *collector) extended(class string) bool {
	for line := range strings.Lines(c.m.File().Text) {
		if _, bases, _ := strings.Cut(line, "("); strings.HasPrefix(strings.TrimSpace(line), "class ") && wordlist.Spells(bases, class) {
			return true
		}
	}
	return false
}

func (c *collector) collectsClass(class *term, ancestry []*term) bool {
	title := eval.Definition(class).Text
	if slices.ContainsFunc(ancestry, mayBeTestCase) || c.m.Select(class, "__test__").IsTrue() {
		return true
	}
	// pytest passes over a class that has a constructor.
	constructs := eval.Definition(c.m.Select(class, "__init__")) != nil || eval.Definition(c.m.Select(class, "__new__")) != nil
	return !constructs && (strings.HasPrefix(title, "Test") || c.options().matches("python_classes", title))
}

// isTestCase reports whether a base that the tests do not define is unittest's, or is named as if it extended that.
func isTestCase(base *term) bool {
	return !base.Is(evidence.Code) && (strings.Contains(base.Text, "Test") || strings.HasSuffix(base.Text, "Case"))
}

// mayBeTestCase is isTestCase, and also true of a library's class that cannot be seen into.
func mayBeTestCase(base *term) bool {
	unseen := !base.Is(evidence.Code) && !isShipped(base) && eval.Chain(base)[0].Term.Origin != ""
	return isTestCase(base) || unseen && !eval.Among(eval.Chain(base)[0].Term.Origin, "abc typing typing_extensions enum unittest unittest.mock mock collections")
}

func holdsTests(class *term) bool {
	return slices.ContainsFunc(eval.Definition(class).Kid(1).Items(), func(n *tree.Node) bool {
		return n.Kid(1).Is(tree.Func) && strings.HasPrefix(n.Kid(1).Text, "test") || n.Kid(1).Is(tree.Class) && strings.HasPrefix(n.Kid(1).Text, "Test")
	})
}

// owner returns the object whose methods a test of the group runs, made once for each test.
func (g *group) owner(m *eval.Machine) *term {
	key := "self " + eval.Definition(g.class).Text
	self := m.Noted(key)
	if self == nil {
		self = m.TestInstance(g.class)
		m.Note(key, self)
	}
	return self
}

// bound returns a function of the group as the running test sees it.
func (g *group) bound(m *eval.Machine, function *term) *term {
	if definition := eval.Definition(function); g.class != nil && definition != nil {
		if method := m.Select(g.owner(m), definition.Text); eval.Definition(method) == definition {
			return method
		}
	}
	return function
}

func (c *collector) hooks(g *group, before, after string) {
	for i, names := range []string{before, after} {
		for title := range strings.FieldsSeq(names) {
			hook := c.m.Lookup(title)
			if g.class != nil {
				hook = c.m.Select(g.class, title)
			}
			if eval.Definition(hook).Is(tree.Func) && !decorated(eval.Definition(hook), "fixture") {
				c.m.Hook(i == 1, func() { (&request{m: c.m, group: g}).invoke(hook, nil) })
			}
		}
	}
}

func (c *collector) autouse(g *group, level *fixtures) {
	for _, f := range level.automatic() {
		c.m.Hook(false, func() { (&request{m: c.m, group: g}).fixture(f.name, g.fixtures) })
	}
}

// plainSetup returns " setup" if the baseline's file had a hook of that name. From version 8, pytest calls none.
func plainSetup(m *eval.Machine) string {
	if strings.Contains(m.Side().FormerText(m.File().Path), "def setup(") {
		return " setup"
	}
	return ""
}
