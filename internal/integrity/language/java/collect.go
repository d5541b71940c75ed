package java

import (
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// collector finds the tests of one file, as JUnit does.
type collector struct {
	m *eval.Machine
	// uses counts each word of the file, and build is the text of its Maven or Gradle build.
	uses  func() map[string]int
	build func() string
}

// group is a class of tests.
type group struct {
	outer *group
	class *term
	// row holds the arguments that JUnit 4's Parameterized gives the constructor.
	row []*term
	// byName is true where a method is a test by its name, as in JUnit 3.
	byName bool
	// allPublic is true where every public method is one, as under TestNG's Test on a class.
	allPublic bool
}

func collect(m *eval.Machine, root *tree.Node) {
	if m.File().Role != eval.Tests {
		return
	}
	c := &collector{
		m:    m,
		uses: sync.OnceValue(func() map[string]int { return eval.CountWords(m.File().Text) }),
		build: sync.OnceValue(func() string {
			text, _ := buildFiles(m.Side().FS, m.File().Path)
			return text
		}),
	}
	for _, n := range root.Kids {
		if n.Is(tree.Declare) && n.Kid(1).Is(tree.Class) {
			c.class(nil, m.Lookup(n.Kid(1).Text))
		}
	}
}

func (c *collector) class(outer *group, class *term) {
	m, definition := c.m, eval.Definition(class)
	if !definition.Is(tree.Class) {
		return
	}
	ancestry := m.Ancestry(class)
	if outer != nil && !slices.ContainsFunc(ancestry, holdsTests) {
		return
	}
	own := c.annotations(class)
	marks := c.marks(own)
	for _, ancestor := range ancestry[1:] {
		// @Ignore and @Disabled are not inherited.
		marks = append(marks, slices.DeleteFunc(c.marks(c.annotations(ancestor)), func(mark evidence.Mark) bool { return mark.Kind == evidence.Skip })...)
	}
	switch {
	case annotated(definition, "interface"), annotated(definition, "abstract") && c.isBase(definition):
		// Its tests run through the classes that extend it.
		if c.uses()[definition.Text] > 1 && strings.Contains(m.File().Text, "extends "+definition.Text) {
			return
		}
	case annotated(definition, "abstract private"), outer != nil && own.find("Nested static") == nil:
		marks = append(marks, excluded(class, own.find("abstract private")))
	}
	g := group{outer: outer, class: class, byName: slices.ContainsFunc(ancestry, isTestCase)}
	g.allPublic = own.find("Test") != nil
	c.eachInstance(class, func(row []*term) {
		g := g
		g.row = row
		m.Suite(definition.Text, marks, func() { c.members(&g, ancestry) })
	})
}

// isTestCase reports whether a base that is not seen into is JUnit 3's, or is named like one that extends it.
func isTestCase(base *term) bool {
	return (base.Is(evidence.Symbol) || base.Is(evidence.Member)) && strings.HasSuffix(base.Text, "TestCase")
}

// isBase reports whether an abstract class looks made to be extended.
func (c *collector) isBase(class *tree.Node) bool {
	side, file := c.m.Side(), c.m.File()
	return strings.Contains(class.Text, "Abstract") || strings.Contains(class.Text, "Base") || strings.Contains(class.Text, "Contract") ||
		slices.ContainsFunc(append(neighbours(side.FS, file.Path), file.Path), func(other string) bool {
			unit := side.Unit(file.Language, other)
			return unit != nil && unit.Role != eval.Production && strings.Contains(unit.Text, "extends "+class.Text)
		}) ||
		slices.ContainsFunc(class.Kid(1).Items(), func(n *tree.Node) bool { return n.Kid(1).Is(tree.Func) && annotated(n.Kid(1), "abstract") })
}

func holdsTests(class *term) bool {
	var holds func(class *tree.Node) bool
	holds = func(class *tree.Node) bool {
		return annotated(class, "Nested") || slices.ContainsFunc(class.Kid(1).Items(), func(n *tree.Node) bool {
			return n.Kid(1).Is(tree.Func) && annotated(n.Kid(1), testAnnotations) || n.Kid(1).Is(tree.Class) && holds(n.Kid(1))
		})
	}
	return holds(eval.Definition(class))
}

// excluded marks what the runner passes over, at the modifier that is the cause or else at its name.
func excluded(definition, cause *term) evidence.Mark {
	at := definition.At
	if cause != nil {
		at = cause.At
	} else if i := strings.Index(at.Text(), " "+eval.Definition(definition).Text); i >= 0 {
		at.Start += int32(i)
	}
	at.End = at.Start
	return evidence.Mark{Kind: evidence.Exclude, Place: at.WholeLines()}
}

// find returns the method of an object that a node defines, among those of its name.
func find(m *eval.Machine, object *term, method *tree.Node) *term {
	return eval.Overload(m.Select(object, method.Text), method)
}

func (c *collector) members(g *group, ancestry []*term) {
	m := c.m
	m.Hook(false, func() { g.owner(m) })
	for _, ancestor := range slices.Backward(ancestry) {
		for _, n := range eval.Definition(ancestor).Kid(1).Items() {
			c.hook(g, ancestor, n)
		}
	}
	for _, ancestor := range ancestry {
		for _, n := range eval.Definition(ancestor).Kid(1).Items() {
			switch member := n.Kid(1); {
			case !n.Is(tree.Declare):
			case member.Is(tree.Class) && (ancestor == g.class || g.inherits(member, ancestor)):
				c.class(g, m.Select(g.class, member.Text))
			case member.Is(tree.Func):
				// One that a subclass overrides is not found.
				if method := find(m, g.class, member); method != nil {
					c.method(g, method, ancestor == g.class)
				}
			}
		}
	}
}

// inherits reports whether the tests of a class within a base class run again for the group.
// JUnit takes no static class for nested, and does not follow a class that extends one around it.
func (g *group) inherits(nested *tree.Node, base *term) bool {
	for outer := g.outer; outer != nil; outer = outer.outer {
		if eval.Definition(outer.class) == eval.Definition(base) {
			return false
		}
	}
	return annotated(nested, "Nested") && !annotated(nested, "static")
}

func (c *collector) hook(g *group, home *term, n *tree.Node) {
	m, method := c.m, n.Kid(1)
	if n.Is(tree.Declare) && annotated(n, "Rule ClassRule") {
		if mark, ok := timeoutRule(m.Select(g.class, n.Kid(0).Text)); ok {
			mark.Place = home.At.Source.Span(int(n.Start), int(n.End))
			m.Mark(mark)
		}
	}
	if !method.Is(tree.Func) {
		return
	}
	before := annotated(method, "Before BeforeEach BeforeClass BeforeAll BeforeMethod") || g.byName && method.Text == "setUp"
	if before || annotated(method, "After AfterEach AfterClass AfterAll AfterMethod") || g.byName && method.Text == "tearDown" {
		m.Hook(!before, func() {
			if bound := find(m, g.owner(m), method); bound != nil {
				m.Invoke(bound, resolved(m, bound, nil)...)
			}
		})
	}
}

// owner returns the object whose methods a test of the group runs, made once for each test.
func (g *group) owner(m *eval.Machine) *term {
	title := eval.Definition(g.class).Text
	if self := m.Noted("this " + title); self != nil {
		return self
	}
	class := g.class
	if g.outer != nil {
		class = m.Select(g.outer.owner(m), title)
	}
	self := m.TestInstance(class)
	m.Note("this "+title, self)
	if construct := m.Select(self, constructor); eval.Definition(construct) != nil {
		m.Invoke(construct, resolved(m, construct, g.row)...)
		return self
	}
	for _, n := range eval.Definition(class).Kid(1).Items() {
		for _, a := range n.Kid(2).Items() {
			if n.Is(tree.Declare) && a.Kid(0).Text == "Parameter" && len(g.row) > 0 {
				position := m.Eval(a.Kid(1).Kid(0).Kid(1)).FloatOr(0)
				m.SetField(self, n.Kid(0).Text, eval.Args(g.row).Get(int(position)))
			}
		}
	}
	return self
}

// resolved adds to a row the parameters that an extension supplies.
func resolved(m *eval.Machine, method *term, row []*term) []*term {
	args, params := slices.Clone(row), eval.Params(method)
	for _, param := range params[min(len(args), len(params)):] {
		if param.Is(tree.Name) {
			args = append(args, evidence.New(evidence.Op, "unset", m.Lookup(typeOf(param))))
		} else {
			args = append(args, evidence.Void())
		}
	}
	return args
}

func (c *collector) method(g *group, method *term, own bool) {
	m, definition := c.m, eval.Definition(method)
	if definition.Kid(1) == nil || annotated(definition, "abstract") || isLauncher(definition) {
		return
	}
	all := c.annotations(method)
	marks := c.marks(all)
	switch cause := all.find("private static " + returnsValue); {
	case all.find(testAnnotations) != nil && cause != nil:
		marks = append(marks, excluded(method, cause))
	case all.find(testAnnotations) != nil, g.byName && isTestByName(definition) && !annotated(definition, returnsValue):
	case g.allPublic && !isHook(definition) && !annotated(definition, "DataProvider Factory") && strings.Contains(method.At.Text(), "public void "+definition.Text+"("):
	case own && c.checksAlone(definition):
		marks = append(marks, excluded(method, nil))
	default:
		return
	}
	c.eachRow(g, method, all, func(row []*term) {
		m.Test(definition.Text, method.At, marks, func() {
			bound := find(m, g.owner(m), definition)
			if bound == nil {
				bound = method
			}
			run(m, all.find("Test"), func() { m.Invoke(bound, resolved(m, bound, row)...) })
		})
	})
}

// isTestByName reports whether a method has the name and parameters of a JUnit 3 test.
func isTestByName(method *tree.Node) bool {
	return strings.HasPrefix(method.Text, "test") && len(method.Kid(0).Items()) == 0
}

// isLauncher reports whether a method is a program's entry point.
func isLauncher(method *tree.Node) bool {
	return method.Text == "main" && annotated(method, "static") && len(method.Kid(0).Items()) == 1
}

// isHook reports whether a method runs before or after the tests.
func isHook(method *tree.Node) bool {
	return slices.ContainsFunc(method.Kid(2).Items(), func(a *tree.Node) bool {
		return strings.HasPrefix(a.Kid(0).Text, "Before") || strings.HasPrefix(a.Kid(0).Text, "After")
	})
}

// checksAlone reports whether a method looks like a test that lost its annotation: it asserts, and nothing in its file refers to it.
func (c *collector) checksAlone(method *tree.Node) bool {
	if isHook(method) || method.Text == constructor || annotated(method, "static") || eval.SoundsLikeAssertion(method.Text) || eval.Among(method.Text, "setUp tearDown") {
		return false
	}
	if len(method.Kid(0).Items()) > 0 && len(method.Kid(2).Items()) == 0 { // a helper that is left over
		return false
	}
	if strings.Contains(method.Text, "_test") { // how JUnit 3 users switch one off
		return c.uses()[method.Text] == 1
	}
	for n := range method.Kid(1).Walk() {
		if called := n.LastName(); n.Is(tree.Call) && (strings.HasPrefix(called, "assert") || eval.Among(called, "verify fail")) {
			return c.uses()[method.Text] == 1
		}
	}
	return false
}
