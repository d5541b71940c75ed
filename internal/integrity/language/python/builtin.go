package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const builtins = "abs all any bin bool bytearray bytes callable chr complex dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id " +
	"input int isinstance issubclass iter len list locals map max memoryview min next object open ord pow print property range repr reversed round set setattr delattr slice sorted " +
	"staticmethod classmethod str sum super tuple type vars zip Exception BaseException StopIteration KeyboardInterrupt SystemExit NotImplemented Ellipsis"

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
	case function == "":
		return nil
	case eval.Among(function, "dict types.SimpleNamespace") && first == nil:
		return eval.MapOf(c.Args).Placed(c.Place)
	case eval.Among(function, "list tuple set frozenset") && len(c.Args) == 0:
		return evidence.ListOf().Placed(c.Place)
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
	case "len", "abs":
		return evidence.Operation(function, first)
	case "bool":
		return evidence.Not(evidence.Not(first))
	case "all", "any", "round":
		return op(function, c.Args...)
	case "asyncio.run":
		m.Opaque(c)
		return first
	case "copy.copy", "copy.deepcopy":
		return first.With(0)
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

func converted(function string, value *term) *term {
	switch function {
	case "str":
		if value.Is(evidence.String) {
			return value
		}
		return message(value)
	case "type":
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
		return unordered(strings.TrimPrefix(strings.TrimPrefix(function, "frozen"), "collections."), value)
	case "re.escape":
		return escaped(value)
	case "re.compile":
		return expression("", value, "")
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

func escaped(text *term) *term {
	if !text.Is(evidence.String) {
		return op("escape", text)
	}
	return evidence.Str(regexp.QuoteMeta(text.Text)).Placed(text.At)
}

func expression(before string, pattern *term, after string) *term {
	if !pattern.Is(evidence.String) && !pattern.Is(evidence.Regex) {
		return op("pattern "+before+after, pattern)
	}
	return evidence.Anchored(before, pattern, after)
}

// search is the result of a regular expression's search, match or fullmatch; or nil.
func search(how string, pattern, text *term) *term {
	switch how {
	case "search":
		return op("search", text, expression("", pattern, ""))
	case "match":
		return op("search", text, expression("^", pattern, ""))
	case "fullmatch":
		return op("search", text, expression("^", pattern, "$"))
	}
	return nil
}

func compared(m *eval.Machine, function string, args eval.Args) *term {
	first, second := args[0], args[1]
	switch function {
	case "isinstance":
		return instanceOf(first, second)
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
		if len(args) == 2 {
			return search(function[len("re."):], first, second)
		}
	}
	return nil
}

// known reports whether the elements of a list are all written out.
func known(t *term) bool {
	return t.Is(evidence.List) && t.Complete() && len(t.Args) > 0 && !t.Has(evidence.Volatile)
}

// iterable returns the keys of a Map, and any other value as it is.
func iterable(t *term) *term {
	if t.Is(evidence.Map) && len(t.Args) > 0 {
		return evidence.Operation("keys", t)
	}
	return t
}

// built works out the functions that make one table from others.
func built(function string, args eval.Args) *term {
	if function == "range" {
		return counted(args)
	}
	tables := args.Positional()
	if function == "enumerate" {
		tables = tables[:1]
	}
	if !eval.Among(function, "enumerate zip reversed itertools.product itertools.chain") || slices.ContainsFunc(tables, func(t *term) bool { return !known(t) }) {
		return nil
	}
	var rows []*term
	row := func(at *term, cells ...*term) { rows = append(rows, evidence.ListOf(cells...).Placed(at.At)) }
	switch function {
	case "enumerate":
		for i, item := range tables[0].Args {
			row(item, evidence.Num(amount(0, argument(args, 1, "start"))+float64(i)), item)
		}
	case "zip":
		for i := 0; !slices.ContainsFunc(tables, func(t *term) bool { return i >= len(t.Args) }); i++ {
			var cells []*term
			for _, t := range tables {
				cells = append(cells, t.Args[i])
			}
			row(cells[0], cells...)
		}
	case "reversed":
		rows = slices.Clone(tables[0].Args)
		slices.Reverse(rows)
	case "itertools.chain":
		for _, t := range tables {
			rows = append(rows, t.Args...)
		}
	default:
		if len(tables) != len(args) {
			return nil
		}
		rows = []*term{evidence.ListOf()}
		for _, t := range tables {
			if len(rows)*len(t.Args) > maxBuilt {
				return nil
			}
			starts := rows
			rows = nil
			for _, start := range starts {
				for _, item := range t.Args {
					row(item, append(slices.Clip(start.Args), item)...)
				}
			}
		}
	}
	return evidence.ListOf(rows...)
}

// maxCounted bounds a range that is followed round by round.
const maxCounted = 20

func counted(args eval.Args) *term {
	if len(args) > 2 || slices.ContainsFunc(args, func(t *term) bool { return !t.Is(evidence.Number) || !t.Constant() }) {
		return nil
	}
	from, to := amount(0, args.At(-2)), amount(0, args.At(-1))
	if !(to-from <= maxCounted) {
		return nil
	}
	var numbers []*term
	for i := 0.0; i < to-from; i++ {
		numbers = append(numbers, evidence.Num(from+i))
	}
	return evidence.ListOf(numbers...)
}

func sliced(whole *term, bounds eval.Args) *term {
	if !known(whole) || slices.ContainsFunc(bounds, func(t *term) bool { return !t.Literal() }) || amount(1, bounds[2]) < 1 {
		if bounds[1].Same(evidence.Num(0)) {
			return evidence.ListOf()
		}
		return op("[:]", append([]*term{whole}, bounds...)...)
	}
	position := func(bound *term, otherwise int) int {
		i := int(amount(float64(otherwise), bound))
		if i < 0 {
			i += len(whole.Args)
		}
		return max(0, min(i, len(whole.Args)))
	}
	var items []*term
	for i := position(bounds[0], 0); i < position(bounds[1], len(whole.Args)); i += max(1, position(bounds[2], 1)) {
		items = append(items, whole.Args[i])
	}
	return evidence.ListOf(items...)
}
