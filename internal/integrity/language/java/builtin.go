package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	listClasses = "List Set Stream IntStream LongStream DoubleStream EnumSet ImmutableList ImmutableSet Optional Arguments"
	// listFunctions build a list of their arguments, under whatever class they are named.
	listFunctions = "asList singletonList singleton emptyList emptySet newArrayList newHashSet arguments tuple"
	boxes         = "Integer Long Short Byte Double Float Boolean Character"
)

// factory reads the static methods and constructors of the standard library that build tables and state conditions.
func factory(_ *eval.Machine, c *eval.Call) *term {
	if !static(c) {
		return nil
	}
	class, first := c.Chain[0].Name, c.Args.At(0)
	switch {
	case c.Name == "asList" && len(c.Args) == 1 && (first.Is(evidence.List) || first.Has(evidence.Project) && !capitalised(first.Text) && !first.Is(evidence.Call)):
		return first
	case eval.Among(class, listClasses) && eval.Among(c.Name, "of empty"), eval.Among(c.Name, listFunctions):
		items := slices.Clone(c.Args)
		if strings.HasSuffix(class, "Set") {
			slices.SortStableFunc(items, func(a, b *term) int { return strings.Compare(a.String(), b.String()) })
		}
		return evidence.ListOf(items...).Placed(c.Place)
	case eval.Among(class, "Map ImmutableMap") && c.Name == "of", eval.Among(c.Name, "singletonMap emptyMap"):
		var pairs []*term
		for i := 1; i < len(c.Args); i += 2 {
			pairs = append(pairs, evidence.New(evidence.Pair, "", c.Args[i-1], c.Args[i]))
		}
		if len(pairs) == 0 {
			return evidence.ListOf()
		}
		return eval.MapOf(pairs).Placed(c.Place)
	case c.Name == "argumentSet" && first != nil:
		return evidence.ListOf(c.Args[1:]...).Placed(c.Place)
	case len(c.Args) == 1:
		return wrapped(class, c.Name, first)
	case len(c.Args) != 2:
	case eval.Among(class, "Objects Arrays") && eval.Among(c.Name, "equals deepEquals"):
		return evidence.Operation("==", first, c.Args[1])
	case c.Name == "named", class == "Named":
		return c.Args[1]
	}
	return nil
}

// wrapped reads a function of one value that only boxes, copies or measures it.
func wrapped(class, function string, value *term) *term {
	switch {
	case eval.Among(class, boxes) && eval.Among(function, "valueOf "+class) && !value.Is(evidence.String),
		class == "Character" && function == "valueOf", eval.Among(function, "ArrayList LinkedList") && value.Has(evidence.Project),
		class == "Arrays" && function == "stream", function == "copyOf", strings.HasPrefix(function, "unmodifiable"):
		return value
	case class == "Math" && function == "abs":
		return evidence.Operation("abs", value)
	case class == "Objects" && function == "isNull":
		return evidence.Operation("==", value, evidence.Nil())
	case class == "Objects" && function == "nonNull":
		return evidence.Operation("!=", value, evidence.Nil())
	}
	return nil
}

func member(_ *eval.Machine, object *term, name string, _ evidence.Place) *term {
	switch {
	case name == "length" && !object.Is(evidence.Code):
		return evidence.Len(object)
	case object.Is(evidence.Symbol) && object.Text == "Boolean" && eval.Among(name, "TRUE FALSE"):
		return evidence.Boolean(name == "TRUE")
	}
	return nil
}

// entry is what a list, an array or a map holds under a key.
func entry(whole, key *term) *term {
	if key.Primitive() && key.Constant() {
		return evidence.Select(whole, key.Text)
	}
	return evidence.New(evidence.Op, "index", whole, evidence.OrVoid(key))
}

// method reads the methods by which any object is compared, measured or taken apart, and the call of a lambda.
func method(m *eval.Machine, c *eval.Call) *term {
	object, first := c.Receiver, c.Args.At(0)
	switch {
	case object == nil || object.Is(evidence.Symbol) && capitalised(object.Text) && strings.ToUpper(object.Text) != object.Text:
		return nil
	case eval.IsFunction(object):
		return m.Invoke(object, c.Args...)
	case c.Name == "forEach" && eval.IsFunction(first):
		m.Each(object, c.Place, func(key, element *term) {
			if len(eval.Params(first)) == 2 {
				m.Invoke(first, key, element)
			} else {
				m.Invoke(first, element)
			}
		})
		return evidence.Void()
	case object.Is(evidence.List) && !m.Escaped(object):
		if value := onList(m, c); value != nil {
			return value
		}
	}
	if m.Escaped(object) {
		object = object.With(evidence.Volatile)
	}
	value := observed(object, c.Name, c.Args)
	if value != nil && !object.Literal() && !object.Is(evidence.List) {
		m.Opaque(c) // the method may be the project's own
	}
	return value
}

func observed(object *term, method string, args eval.Args) *term {
	if len(args) == 0 {
		switch method {
		case "size", "length":
			return evidence.Len(object)
		case "isEmpty":
			return evidence.Operation("==", evidence.Len(object), evidence.Num(0))
		case "isPresent":
			return evidence.Operation("!=", evidence.Len(object), evidence.Num(0))
		case "get", "orElseThrow", "getFirst":
			return evidence.Select(object, "0")
		case "getLast":
			return evidence.Select(object, "-1")
		case "getMessage":
			return message(object)
		case "getCause":
			return evidence.Select(object, "cause")
		case "keySet":
			return evidence.Operation("keys", object)
		case "intValue", "longValue", "doubleValue", "booleanValue", "stream":
			return object
		}
	}
	if len(args) != 1 {
		return nil
	}
	switch first := args[0]; method {
	case "equals":
		return evidence.Operation("==", object, first)
	case "equalsIgnoreCase":
		if object.Literal() {
			object, first = first, object
		}
		return evidence.Operation("==", blurred(object), first)
	case "contains", "containsKey":
		if object.IsOp("keys") {
			object = object.Args[0]
		}
		return evidence.Operation("contains", object, first)
	case "containsAll":
		return evidence.New(evidence.Op, "==", object, evidence.Claim{Relation: evidence.Subset, Expected: first}.AsPattern())
	case "startsWith":
		return evidence.Operation("prefix", object, first)
	case "endsWith":
		return evidence.Operation("suffix", object, first)
	case "matches":
		return evidence.Operation("matches", object, whole(first))
	case "get":
		return entry(object, first)
	}
	return nil
}

// onList works out a method of a list or a stream that is written out.
func onList(m *eval.Machine, c *eval.Call) *term {
	items, first := c.Receiver.Args, c.Args.At(0)
	var result []*term
	switch {
	case eval.Among(c.Name, "toList iterator boxed"):
		return c.Receiver
	case c.Name == "limit" && first.Is(evidence.Number):
		result = items[:max(0, min(len(items), int(first.FloatOr(0))))]
	case c.Name == "skip" && first.Is(evidence.Number):
		result = items[max(0, min(len(items), int(first.FloatOr(0)))):]
	case c.Name == "map" && (eval.IsFunction(first) || first.Is(evidence.Member) && first.Args[0].Text == "Arguments"):
		m.Each(c.Receiver, c.Place, func(_, element *term) { result = append(result, m.Invoke(first, element)) })
	default:
		return nil
	}
	return evidence.ListOf(result...)
}
