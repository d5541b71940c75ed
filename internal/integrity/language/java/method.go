package java

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// looking are the methods that stay calls, and that record may still take into a claim.
const looking = "substring compareTo getClass toString hashCode values"

// method reads the methods by which any object is compared, measured or taken apart, and the call of a lambda.
func method(m *eval.Machine, c *eval.Call) *term {
	object, first := c.Receiver, c.Args.At(0)
	switch {
	case object != nil && len(c.Args) == 1 && eval.Among(c.Name, "isInstance cast isAssignableFrom"):
		return byClass(object, c.Name, first)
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
	case c.Name == "entrySet" && object.Is(evidence.Map) && !m.Escaped(object):
		var entries []*term
		for _, pair := range object.Args {
			entries = append(entries, evidence.New(evidence.Op, "entry", pair.Args...).Placed(pair.Args[0].At))
		}
		return evidence.ListOf(entries...)
	case c.Name == "getKey" && object.IsOp("entry"):
		return object.Args[0]
	case c.Name == "getValue" && object.IsOp("entry"):
		return object.Args[1]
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
		m.Look(c) // the method may be the project's own
	}
	if value == nil && eval.Among(c.Name, looking) {
		return m.Look(c)
	}
	if c.Name == "orElseThrow" && value != nil {
		m.Incidental(c.Place, isPresent(object))
	}
	return value
}

func isPresent(optional *term) evidence.Claim {
	return evidence.Claim{Subject: evidence.Len(optional), Relation: evidence.AtLeast, Expected: evidence.Num(1)}
}

// byClass reads a method of Class that does what a cast or instanceof does.
func byClass(class *term, method string, value *term) *term {
	switch object, getter, _ := eval.Invocation(value); {
	case !capitalised(class.Text) && eval.Definition(class) == nil:
	case method == "cast" && !capitalised(value.Text):
		return value
	case method == "isInstance":
		return evidence.Operation("instanceof", value, class)
	case method == "isAssignableFrom" && getter == "getClass" && object != nil:
		return evidence.Operation("instanceof", object, class)
	}
	return nil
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
		case "hasNext":
			if source, made, _ := eval.Invocation(object); made == "iterator" && source != nil {
				return observed(source, "isPresent", nil)
			}
		case "get", "getAsInt", "getAsLong", "getAsDouble", "orElseThrow", "getFirst":
			return evidence.Select(object, "0")
		case "getLast":
			return evidence.Select(object, "-1")
		case "getMessage":
			return message(object)
		case "getCause":
			return evidence.Select(object, "cause")
		case "keySet":
			return evidence.Operation("keys", object)
		case "intValue", "longValue", "doubleValue", "booleanValue", "stream", "toArray":
			return object
		}
	}
	if len(args) != 1 {
		return nil
	}
	switch first := args[0]; method {
	case "toArray": // the argument only gives the type
		return object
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
	case "containsValue":
		return evidence.Operation("contains", sent(object, "values"), first)
	case "indexOf":
		return evidence.Operation("indexOf", object, first)
	case "isBefore":
		return evidence.Operation("<", object, first)
	case "isAfter":
		return evidence.Operation(">", object, first)
	case "orElseThrow":
		return evidence.Select(object, "0")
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
