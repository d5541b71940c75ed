package python

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// member reads submodules, properties, and what the frameworks' own objects hold.
func member(m *eval.Machine, object *term, name string, at evidence.Place) *term {
	switch ref := object.Ref.(type) {
	case *expectation:
		if ref.warning {
			return ref.warned(m, object, name, at)
		}
		return ref.caught(name)
	case asker:
		if name == "param" {
			return ref.params[ref.name]
		}
		if eval.Among(name, "cls instance") && ref.group.class != nil {
			return ref.group.owner(m)
		}
	}
	switch {
	case object.Is(evidence.Module):
		if condition := versionConstant(m, object, name); condition != nil {
			return condition
		}
		return moduleMember(m, object, name)
	case object.Is(evidence.Code):
		if getter := m.Select(object, name); decorated(eval.Definition(getter), "property cached_property") {
			if slices.ContainsFunc(m.Decorators(getter), isShipped) { // the descriptor is what is tested
				m.Callback(getter)
				return evidence.Select(object, name).With(evidence.Project)
			}
			return m.Invoke(getter)
		}
		if managedField(m, object, name) {
			return evidence.Select(object, name).With(evidence.Project)
		}
	case object.Is(evidence.Symbol) && object.Text == "mark" && object.Origin == "pytest":
		return evidence.Select(object, name).Placed(at)
	case object.Is(evidence.Symbol) && object.Text == "mocker" && name == "ANY":
		return eval.Anything()
	case name == "0" && object.Is(evidence.Member) && object.Text == "args" && (object.Args[0].IsOp("thrown") || object.Args[0].IsOp("warning")):
		return message(object.Args[0])
	case object.IsOp("record"):
		return recordMember(object, name)
	case name == "__class__":
		return op("typeof", object)
	case name == "0" && isCaptured(object):
		return evidence.Select(object, "out")
	case name == "1" && isCaptured(object):
		return evidence.Select(object, "err")
	}
	return spyMember(object, name)
}

// isCaptured reports whether a value is the named tuple that capsys and capfd give.
func isCaptured(t *term) bool { return t.Is(evidence.Call) && t.Args[0].Text == "readouterr" }

// aliases are the names, in other modules, of builtin classes.
var aliases = []struct{ names, builtin string }{
	{"six.text_type six.string_types", "str"}, {"six.binary_type", "bytes"}, {"six.integer_types", "int"},
	{"socket.error select.error os.error", "OSError"}, {"socket.timeout asyncio.TimeoutError", "TimeoutError"},
}

func moduleMember(m *eval.Machine, module *term, name string) *term {
	for _, row := range aliases {
		if eval.Among(module.Origin+"."+name, row.names) {
			return evidence.Named(evidence.Symbol, row.builtin, "", false)
		}
	}
	switch origin := module.Origin; {
	case name == "ANY" && eval.Among(origin, "mock unittest.mock"):
		return eval.Anything()
	case name == "TYPE_CHECKING" && eval.Among(origin, "typing typing_extensions"):
		return evidence.Boolean(false)
	case eval.Among(origin+"."+name, submodules):
		return m.Import(origin + "." + name)
	case path.Base(origin) == packageTop:
		// A package often exports a function under the name of the module that holds it.
		inner := path.Join(path.Dir(origin), name)
		if sourceAt(m.Side().FS, inner) != "" && !reexports(m.Side().Unit(m.File().Language, origin), name) {
			return m.Import("/" + inner)
		}
	case module.Has(evidence.Project) && !strings.HasSuffix(origin, ".py"):
		dotted := origin + "." + name
		if strings.HasSuffix(origin, ".") {
			dotted = origin + name
		}
		if inner := m.Import(dotted); inner.Origin != dotted {
			return inner
		}
	}
	return nil
}

func reexports(unit *eval.Unit, name string) bool {
	return unit != nil && strings.Contains(unit.Text, "."+name+" import "+name)
}

// method reads the methods of strings, lists, sets and dicts that state conditions and build tables.
func method(m *eval.Machine, c *eval.Call, _ string) *term {
	object, first := c.Receiver, c.Args.At(0)
	switch {
	case object == nil:
	case c.Name == "split" && object.Is(evidence.String) && object.Constant():
		return split(object, c.Args)
	case len(c.Args) == 0:
		return view(object, c.Name)
	case c.Name == "get" && len(c.Args) == 2 && first.Is(evidence.String) && c.Args[1].Primitive() && !object.Is(evidence.Symbol) && nameOf(object) != "os.environ":
		m.Opaque(c)
		return evidence.Operation("??", evidence.Select(object, first.Text), c.Args[1])
	case first == nil || len(c.Args) > 1:
	case c.Name == "startswith" && nameOf(object) == "sys.platform" && first.Text == "win":
		return evidence.Operation("==", object, evidence.Str("win32"))
	case c.Name == "startswith":
		return evidence.WithAny("prefix", object, first.OneOrMore())
	case c.Name == "endswith":
		return evidence.WithAny("suffix", object, first.OneOrMore())
	case c.Name == "has_key":
		return evidence.Operation("contains", object, first)
	case c.Name == "issubset":
		return includes(first, object)
	case c.Name == "issuperset":
		return includes(object, first)
	case object.Is(evidence.Regex):
		return search(c.Name, object, first)
	case c.Name == "getfixturevalue" && first.Is(evidence.String):
		if r, ok := object.Ref.(asker); ok {
			return r.fixture(first.Text, r.group.fixtures)
		}
	case c.Name == "get" && object.Is(evidence.Map) && first.Primitive() && !m.Escaped(object):
		return object.Field(first.Text)
	case c.Name == "append" && object.Is(evidence.List) && len(object.Args) < maxBuilt && !m.InCallback() && c.Node.Kid(0).Kid(0).Is(tree.Name):
		if variable := c.Node.Kid(0).Kid(0); m.Local(variable.Text) {
			m.Set(variable.Text, evidence.ListOf(append(slices.Clip(object.Args), first)...).With(object.Traits&evidence.Volatile))
		}
	}
	return nil
}

func view(object *term, name string) *term {
	switch {
	case name == "keys":
		return evidence.Operation("keys", object)
	case name == "tolist", name == "all" && object.Predicate():
		return object
	case name != "items" && name != "values" || !object.Is(evidence.Map) || !object.Complete() || len(object.Args) == 0:
		return nil
	}
	items := make([]*term, len(object.Args))
	for i, pair := range object.Args {
		if items[i] = orNone(pair.Arg(1)); name == "items" {
			items[i] = evidence.ListOf(pair.Args...).Placed(orNone(pair.Arg(0)).At.WholeLines())
		}
	}
	return evidence.ListOf(items...).With(object.Traits & evidence.Volatile)
}
