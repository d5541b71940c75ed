package python

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const builtins = "abs all any bin bool bytearray bytes callable chr complex dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id " +
	"input int isinstance issubclass iter len list locals map max memoryview min next object open ord pow print property range repr reversed round set setattr delattr slice sorted " +
	"staticmethod classmethod str sum super tuple type vars zip Exception BaseException StopIteration KeyboardInterrupt SystemExit NotImplemented Ellipsis " +
	"pytest unittest" // which "import *" may well have brought

// ownGlobal takes a name that nothing declares to have come from the project by "import *".
func ownGlobal(name string) bool {
	return !eval.Among(name, builtins) && !strings.HasPrefix(name, "<") && !strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "Error") && !strings.HasSuffix(name, "Warning")
}

// maxBuilt bounds a list that range, product or append builds.
const maxBuilt = 1000

// builtin reads the parts of the standard library that build tables and state conditions.
func builtin(m *eval.Machine, c *eval.Call, function string) *term {
	first, second := c.Args.At(0), c.Args.At(1)
	switch {
	case first != nil && (c.Name == "run_until_complete" || eval.Among(function, "asyncio.run uvloop.run")):
		m.Opaque(c)
		m.Drain()
		return first
	case function == "":
		return nil
	case eval.Among(function, "dict types.SimpleNamespace") && first == nil:
		return eval.MapOf(c.Args).Placed(c.Place)
	case eval.Among(function, "list tuple set frozenset") && len(c.Args) == 0:
		return evidence.ListOf().Placed(c.Place)
	case function == "contextlib.nullcontext", function == "functools.partial" && !slices.ContainsFunc(c.Args, holdsCode):
		return c.Term
	case strings.HasPrefix(function, "dirty_equals."):
		return eval.Unknown(nil, c.Name, c.Args, false).AsPattern()
	case function == "pytest.approx":
		return closeness("approx", orNone(argument(c.Args, 0, "expected")), c.Args)
	case first == nil:
		return nil
	}
	switch function {
	case gather:
		return m.Gather(func(add func(*term)) { m.Invoke(first, receiving(add)) })
	case lazily:
		return op(lazily, first)
	case slice:
		return sliced(first, c.Args[1:])
	case "range":
		if len(c.Args) == 1 {
			return eval.Counting(m, evidence.Num(0), first)
		} else if len(c.Args) == 2 && second != nil {
			return eval.Counting(m, first, second)
		}
	case "callable":
		if eval.IsFunction(first) {
			return first // it is as true as the function, and no call of it
		}
	case "len", "abs":
		return evidence.Operation(function, first)
	case "bool":
		return evidence.Not(evidence.Not(first))
	case "all", "any", "round":
		return op(function, c.Args...)
	case "copy.copy", "copy.deepcopy":
		if first.Is(evidence.List) || first.Is(evidence.Map) {
			return first.With(0)
		}
	case "staticmethod":
		return first
	case "re.compile":
		return expression("", flagged(first, argument(c.Args, 1, "flags")), "")
	case "importlib.import_module":
		if first.Is(evidence.String) && first.Constant() && !strings.HasPrefix(first.Text, ".") {
			return m.Import(first.Text)
		}
	case "functools.wraps":
		return c.Term
	}
	if len(c.Args) == 1 {
		if value := converted(function, first); value != nil {
			return value
		}
	}
	if second != nil {
		if value := compared(m, function, c.Args); value != nil {
			return value
		}
	}
	return built(function, c.Args)
}

// holdsCode reports whether an argument is something that the tests define, which unknown code may go on to call.
func holdsCode(arg *term) bool { return valueOf(arg).Is(evidence.Code) }

func converted(function string, value *term) *term {
	switch function {
	case "str":
		if value.Is(evidence.String) {
			return value
		}
		if x, ok := value.Ref.(*expectation); ok && x.call != nil && !x.warning {
			value = x.raised() // the text of what pytest.raises binds holds that of the error
		}
		return message(value)
	case "type":
		if value.Is(evidence.String) && value.Constant() {
			return evidence.Named(evidence.Symbol, "str", "", false)
		}
		return op("typeof", value)
	case "list", "tuple", "numpy.array", "numpy.asarray":
		if value.Is(evidence.Map) {
			return iterable(value)
		}
		return value
	case "dict":
		if value.Complete() && !slices.ContainsFunc(value.Args, func(item *term) bool { return !item.Is(evidence.Pair) }) {
			return eval.MapOf(value.Args)
		}
	case "set", "frozenset", "sorted", "collections.Counter":
		if strings.HasSuffix(function, "set") && value.Is(evidence.List) && value.Complete() && len(value.Args) == 0 {
			return value // as with no argument
		}
		return unordered(strings.TrimPrefix(strings.TrimPrefix(function, "frozen"), "collections."), withoutKeys(value))
	case "re.escape":
		return escaped(value)
	}
	return nil
}

// isSet is the Ref of a List that is written as a set.
type isSet struct{}

// unordered puts the elements of a literal in one order, so that no other order looks like a change.
func unordered(how string, value *term) *term {
	if !value.Is(evidence.List) || !value.Complete() || len(value.Args) == 0 || how == "Counter" {
		return op(how, value)
	}
	items := slices.Clone(value.Args)
	slices.SortStableFunc(items, func(a, b *term) int {
		if a.Is(evidence.Number) && b.Is(evidence.Number) && len(a.Text) != len(b.Text) {
			return len(a.Text) - len(b.Text)
		}
		return strings.Compare(a.String(), b.String())
	})
	ordered := evidence.ListOf(items...).Placed(value.At)
	if how == "set" {
		ordered.Ref = isSet{}
	}
	return ordered
}

func compared(m *eval.Machine, function string, args eval.Args) *term {
	first, second := args[0], args[1]
	switch function {
	case "isinstance":
		return isInstance(m, first, second)
	case "issubclass":
		if first.IsOp("typeof") {
			return instanceOf(first.Args[0], second)
		}
		if m.InRow() && isClass(first) && isError(first) && !first.Has(evidence.Project) && eval.Among(second.Text, "Exception BaseException") {
			return evidence.Boolean(true)
		}
	case "getattr":
		if second.Is(evidence.String) && len(args) == 2 {
			return m.Select(first, second.Text)
		}
		if second.Is(evidence.String) {
			return evidence.Operation("??", m.Select(first, second.Text), args[2])
		}
	case "math.isclose":
		first, second = oriented(first, second)
		return op("==", first, closeness("isclose", second, args))
	case "numpy.allclose", "numpy.isclose", "torch.allclose":
		first, second = oriented(first, second)
		return op("==", first, closeness("allclose", second, args))
	case "numpy.array_equal", "torch.equal":
		return op("==", first, second)
	case "re.search", "re.match", "re.fullmatch":
		return search(function[len("re."):], flagged(first, argument(args, 2, "flags")), second)
	}
	return nil
}
