package rust

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// mutate follows a method that changes a value which is written out and kept in a variable.
func mutate(m *eval.Machine, c *eval.Call) {
	variable, value := c.Node.Kid(0).Kid(0), c.Receiver
	switch {
	case variable.Is(tree.Name) && strings.HasPrefix(c.Name, "sort") && !value.Literal():
		m.Set(variable.Text, evidence.New(evidence.Op, "sorted", value))
	case !variable.Is(tree.Name) || !value.Is(evidence.List) && !value.Is(evidence.String):
	case value.Is(evidence.List) && c.Name == "push" && len(value.Args) < maxPushed:
		m.Set(variable.Text, evidence.ListOf(slices.Concat(value.Args, c.Args)...).With(value.Traits&evidence.Volatile))
	default:
		m.Set(variable.Text, c.Term)
	}
}

// iterator reads what is done with each element of a collection.
func iterator(m *eval.Machine, c *eval.Call) *term {
	all, first := c.Receiver, c.Args.Get(0)
	if all == nil {
		return nil
	}
	if among(c.Name, "for_each map all any filter zip rev enumerate") {
		all = items(m, all)
	}
	if c.Name == "map" && neverConsumed(c.Place) {
		defer m.Kill(m.Count(), evidence.Cause{Why: "is in an iterator that nothing consumes", Place: c.Place})
	}
	written := all.Is(evidence.List) && all.Complete() && !all.Has(evidence.Volatile) && len(all.Args) > 0
	count, counted := first.Float()
	count = max(0, min(count, float64(len(all.Args))))
	var result []*term
	switch {
	case among(c.Name, mutators):
		mutate(m, c)
		return nil
	case c.Name == "for_each" && eval.Definition(first) != nil:
		m.Each(all, c.Place, func(_, element *term) { m.Invoke(first, element) })
		return evidence.Void()
	case c.Name == "any" && isFunction(first) && !written:
		return anyOf(m, all, first)
	case c.Name == "all" && isFunction(first) && !written: // as a loop of assertions would say it
		return ofEach(m, all, first)
	case !written:
		return nil
	case c.Name == "enumerate":
		for i, element := range all.Args {
			result = append(result, pairAt(element, evidence.Num(float64(i)), element))
		}
	case c.Name == "zip":
		for i, element := range all.Args {
			result = append(result, pairAt(element, element, evidence.Select(items(m, first), evidence.Num(float64(i)).Text)))
		}
	case c.Name == "rev":
		result = slices.Clone(all.Args)
		slices.Reverse(result)
	case c.Name == "take" && counted:
		result = all.Args[:int(count)]
	case c.Name == "skip" && counted:
		result = all.Args[int(count):]
	case c.Name == "chain" && first.Is(evidence.List) && len(all.Args) < maxPushed:
		result = slices.Concat(all.Args, first.Args)
	case c.Name == "map" && eval.Definition(first) != nil:
		m.Each(all, c.Place, func(_, element *term) { result = append(result, m.Invoke(first, element)) })
	case c.Name == "all" && eval.Definition(first) != nil:
		holds := evidence.Boolean(true)
		m.Each(all, c.Place, func(_, element *term) { holds = evidence.Operation("&&", holds, m.Invoke(first, element)) })
		return holds
	case c.Name == "filter" && eval.Definition(first) != nil:
		return eval.Filter(all.Args, func(i int) *term { return m.Invoke(first, all.Args[i]) })
	default:
		return nil
	}
	return evidence.ListOf(result...)
}

// anyOf is the condition that some element of an unknown collection passes a test.
func anyOf(m *eval.Machine, all, passes *term) *term {
	return evidence.Some(ofEach(m, all, passes))
}

// ofEach is what a function says of an element of an unknown collection.
func ofEach(m *eval.Machine, all, test *term) *term {
	return applied(m, test, evidence.New(evidence.Op, "each", all))
}

// isFunction reports whether a value is a closure, or may be a method that is given by its path.
func isFunction(value *term) bool { return eval.Definition(value) != nil || value.Is(evidence.Member) }

// applied is what such a function gives for a value.
func applied(m *eval.Machine, function, value *term) *term {
	if function.Is(evidence.Member) {
		return m.Invoke(evidence.Select(value, function.Text))
	}
	return m.Callback(function, value)
}

// neverConsumed reports whether a call on an iterator is a whole statement, or is given to "let _".
func neverConsumed(call evidence.Place) bool {
	line, text := call.WholeLines(), call.Source.Text
	before := strings.TrimSpace(text[line.Start:call.Start])
	return (before == "" || before == "let _ =") && strings.HasPrefix(text[call.End:], ";") && strings.Contains(call.Text(), "iter()")
}

// pairAt makes a pair that stands where a row does.
func pairAt(row, first, second *term) *term {
	pair := evidence.ListOf(first, second)
	pair.At = row.At
	return pair
}
