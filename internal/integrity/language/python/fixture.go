package python

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

type fixture struct {
	name     string
	function *term
	// options are the arguments of its decorator.
	options eval.Args
}

// fixtures are those that one class, module or conftest.py declares.
type fixtures struct {
	outer *fixtures
	// mentions says whether a word is there at all, so that a conftest.py is not parsed for nothing.
	mentions func(word string) bool
	all      func() []fixture
}

func anyWord(string) bool { return true }

// fixturesIn lists the fixtures that a block defines or imports. Meaning gives the value of one of its names.
func fixturesIn(m *eval.Machine, block *tree.Node, meaning func(name string) *term) (found []fixture) {
	for _, n := range block.Items() {
		if !n.Is(tree.Declare) || !n.Kid(0).Is(tree.Name) || !isImport(n) && !decorated(n.Kid(1), "fixture yield_fixture") {
			continue
		}
		function := meaning(n.Kid(0).Text)
		if !decorated(eval.Definition(function), "fixture yield_fixture") {
			continue
		}
		f := fixture{name: n.Kid(0).Text, function: function}
		for _, decorator := range m.Decorators(function) {
			if strings.HasSuffix(nameOf(decorator), "fixture") {
				f.options = arguments(decorator)
			}
		}
		if alias := f.options.Keyword("name"); alias.Is(evidence.String) {
			f.name = alias.Text
		}
		found = append(found, f)
	}
	return found
}

func moduleFixtures(m *eval.Machine, root *tree.Node) *fixtures {
	own := fixturesIn(m, root, m.Lookup)
	nearest := &fixtures{mentions: anyWord, all: func() []fixture { return own }}
	last := nearest
	for dir := path.Dir(m.File().Path); ; dir = path.Dir(dir) {
		file := path.Join(dir, conftest)
		if unit := m.Side().Unit(m.File().Language, file); unit != nil && file != m.File().Path {
			last.outer = &fixtures{mentions: unit.Spells, all: sync.OnceValue(func() []fixture {
				lowered, err := unit.Tree()
				if err != nil {
					return nil
				}
				return fixturesIn(m, lowered.Root, func(name string) *term { return m.Exported(file, name) })
			})}
			last = last.outer
		}
		if dir == "." {
			return nearest
		}
	}
}

func classFixtures(m *eval.Machine, class *term, outer *fixtures) *fixtures {
	var own []fixture
	for _, ancestor := range m.Ancestry(class) {
		own = append(own, fixturesIn(m, eval.Definition(ancestor).Kid(1), func(name string) *term { return m.Select(class, name) })...)
	}
	return &fixtures{outer: outer, mentions: anyWord, all: func() []fixture { return own }}
}

// find returns the nearest fixture of a name and where it is declared, which is nil if there is none.
func (level *fixtures) find(name string) (fixture, *fixtures) {
	for ; level != nil; level = level.outer {
		if !level.mentions(name) {
			continue
		}
		if i := slices.IndexFunc(level.all(), func(f fixture) bool { return f.name == name }); i >= 0 {
			return level.all()[i], level
		}
	}
	return fixture{}, nil
}

func (level *fixtures) automatic() []fixture {
	if !level.mentions("autouse") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(level.all()), func(f fixture) bool { return !f.options.Keyword("autouse").IsTrue() })
}

// tables adds the params of the fixtures that a test asks for, and of those that they need.
func (level *fixtures) tables(asked []string, tables []table) []table {
	var seen []string
	for _, t := range tables {
		seen = append(seen, t.names...)
	}
	for queue := asked; len(queue) > 0; queue = queue[1:] {
		if slices.Contains(seen, queue[0]) {
			continue
		}
		seen = append(seen, queue[0])
		if f, home := level.find(queue[0]); home != nil {
			queue = append(queue, needs(f.function)...)
			if rows := f.options.Keyword("params"); rows != nil {
				tables = append(tables, table{names: []string{f.name}, indirect: []string{f.name}, whole: true, rows: rows, at: f.function.At})
			}
		}
	}
	return tables
}

// needs returns the parameters of a function that have no default.
func needs(function *term) (names []string) {
	for _, param := range eval.Params(function) {
		if param.Is(tree.Name) {
			names = append(names, param.Text)
		}
	}
	return names
}

// usedFixtures returns the names in a usefixtures mark, and none for any other decorator.
func usedFixtures(decorator *term) []string {
	if nameOf(decorator) != "pytest.mark.usefixtures" {
		return nil
	}
	return namesIn(evidence.ListOf(arguments(decorator)...))
}

// request is one run of a test or a hook.
type request struct {
	m     *eval.Machine
	group *group
	choice
}

// run calls a test with its rows, its patches and its fixtures. The first few decorators are its own, innermost first.
func (r *request) run(function *term, decorators []*term, own int) {
	m := r.m
	function = r.group.bound(m, function)
	args := slices.Clone(r.positional)
	called := function
	for i, decorator := range decorators {
		for _, name := range usedFixtures(decorator) {
			r.fixture(name, r.group.fixtures)
		}
		switch {
		case isPatcher(decorator):
			if stand, passed := patch(m, decorator, decorator.At); passed {
				args = append(args, stand)
			}
		case i >= own && eval.Definition(decorator).Is(tree.Func) && names(eval.Definition(decorator), "skip skipif skipIf skipUnless xfail"):
			m.Invoke(decorator, function) // what it does to a class, it does to each test
		case i < own && eval.Definition(decorator).Is(tree.Func):
			// A wrapper may skip the test, or swallow its failure.
			if wrapped := m.Invoke(decorator, called); eval.Definition(wrapped).Is(tree.Func) {
				called = wrapped
			}
		}
	}
	args = r.complete(function, args, "")
	if params := eval.Params(called); called != function && len(params) > 0 && params[0].Is(tree.Name) && params[0].Text == "self" {
		called = function
	}
	m.Invoke(called, args...)
}

// invoke calls a hook under its own patches.
func (r *request) invoke(function *term, args []*term) *term {
	for _, decorator := range slices.Backward(r.m.Decorators(function)) {
		if isPatcher(decorator) {
			stand, _ := patch(r.m, decorator, decorator.At)
			args = append(args, stand)
		}
	}
	return r.m.Invoke(r.group.bound(r.m, function), args...)
}

// complete adds to a function's first arguments the fixtures that its other parameters name. Owner is the fixture that asks, if any.
func (r *request) complete(function *term, args []*term, owner string) []*term {
	names := needs(function)
	for _, name := range names[min(len(args), len(names)):] {
		var value *term
		switch name {
		case "request":
			value = r.describe(owner)
		case owner:
			_, home := r.group.fixtures.find(name)
			value = r.make(name, home.outer)
		default:
			value = r.fixture(name, r.group.fixtures)
		}
		args = append(args, evidence.New(evidence.Pair, "", evidence.Str(name), value))
	}
	return args
}

// describe returns pytest's request object.
func (r *request) describe(fixture string) *term {
	t := evidence.Named(evidence.Symbol, "request", "", false)
	t.Ref = asker{r, fixture}
	return t
}

// asker is the Ref of a request object.
type asker struct {
	*request
	name string
}

// fixture returns the value of a name, made once for each test.
func (r *request) fixture(name string, from *fixtures) *term {
	if value := r.values[name]; value != nil {
		return value
	}
	key := "fixture " + name
	if value := r.m.Noted(key); value != nil {
		return value
	}
	if _, live := r.m.Reached(); !live {
		return r.make(name, nil)
	}
	r.m.Note(key, r.make(name, nil)) // what a circular request gets
	value := r.make(name, from)
	r.m.Note(key, value)
	return value
}

// pytestFixtures come with pytest and its usual plugins.
const pytestFixtures = "tmp_path tmpdir tmp_path_factory monkeypatch capsys capfd capsysbinary caplog mocker subtests snapshot pytestconfig self cls check"

func (r *request) make(name string, from *fixtures) *term {
	f, home := from.find(name)
	if home == nil && name == "recwarn" {
		return recorder(evidence.Place{})
	}
	if home == nil {
		return evidence.Named(evidence.Symbol, name, "", !eval.Among(name, pytestFixtures))
	}
	owner := r.group
	for owner.parent != nil && owner.fixtures != home {
		owner = owner.parent
	}
	function := owner.bound(r.m, f.function)
	if nearest, _ := r.group.fixtures.find(name); nearest.function != f.function && slices.Contains(needs(function), name) {
		return r.make(name, nil)
	}
	var value *term
	r.m.AsHook(func() { value = r.m.Invoke(function, r.complete(function, nil, name)...) })
	if isGenerator(eval.Definition(function)) {
		value = firstYielded(value)
	}
	return value.Labelled(name)
}

func firstYielded(t *term) *term {
	for t.Is(evidence.List) || t.IsOp("...") || t.IsOp("map") {
		if first := orNone(t.Arg(0)); t.IsOp("map") || !first.IsOp("...") && t.Is(evidence.List) {
			return first
		}
		t = t.Arg(0)
	}
	return t
}
