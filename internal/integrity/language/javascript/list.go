package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// onList works out a method of an array that is written out.
func onList(m *eval.Machine, c *eval.Call) *term {
	items, first := c.Receiver.Args, c.Args.At(0)
	if c.Name == "push" {
		if variable := c.Node.Kid(0).Kid(0); variable.Is(tree.Name) && len(items) < maxPushed {
			m.Set(variable.Text, evidence.ListOf(slices.Concat(items, c.Args)...))
			// A list that a callback fills holds who knows how many.
			if m.Lookup(variable.Text).Has(evidence.Volatile) && len(items) == 0 {
				m.Set(variable.Text, evidence.New(evidence.Op, "recorded", c.Args...).Labelled(variable.Text))
			}
		}
		return nil
	}
	if len(items) == 0 || c.Receiver.Has(evidence.Volatile) {
		return nil
	}
	var result []*term
	switch {
	case c.Name == "slice" && first != nil:
		from, to := position(first, 0, len(items)), position(c.Args.At(1), len(items), len(items))
		result = items[from:max(from, to)]
	case c.Name == "concat" && first.Is(evidence.List) && len(c.Args) == 1 && len(items) < maxPushed:
		result = slices.Concat(items, first.Args)
	case eval.Among(c.Name, "map flatMap") && isFunction(first):
		m.Each(c.Receiver, c.Place, func(key, element *term) { result = append(result, m.Invoke(first, element, key)) })
		if c.Name == "flatMap" {
			return cmp.Or(flattened(result), c.Term)
		}
	case c.Name == "flat" && first == nil:
		return flattened(items)
	case c.Name == "entries":
		for i, element := range items {
			result = append(result, evidence.ListOf(evidence.Num(float64(i)), element).Placed(element.At))
		}
	case eval.Among(c.Name, "every some") && isFunction(first):
		return quantified(m, c)
	case c.Name == "filter" && isFunction(first):
		return eval.Filter(items, func(i int) *term { return m.Invoke(first, items[i], evidence.Num(float64(i))) })
	default:
		return nil
	}
	return evidence.ListOf(result...)
}

// quantified writes "every" or "some" as a condition on each element.
func quantified(m *eval.Machine, c *eval.Call) (all *term) {
	join := "&&"
	if c.Name == "some" {
		join = "||"
	}
	m.Each(c.Receiver, c.Place, func(key, element *term) {
		if holds := evidence.Not(evidence.Not(m.Invoke(c.Args[0], element, key))); all == nil {
			all = holds
		} else {
			all = evidence.Operation(join, all, holds)
		}
	})
	return all
}

// ofEach is the condition that a function accepts an element of a list that is not written out.
func ofEach(m *eval.Machine, list, test *term) *term {
	accepted := m.Callback(test, evidence.New(evidence.Op, "each", list), evidence.New(evidence.Op, "key", list))
	return evidence.Not(evidence.Not(accepted))
}

// maxPushed bounds a list that grows by one element at a time, each of which copies it.
const maxPushed = 1000

func position(index *term, otherwise, length int) int {
	value, ok := index.Float()
	if !ok {
		return otherwise
	}
	if value < 0 {
		value += float64(length)
	}
	return max(0, min(int(value), length))
}

// flattened opens the lists among some items. It returns nil if the source does not tell of one whether it is a list.
func flattened(items []*term) *term {
	var all []*term
	for _, item := range items {
		switch {
		case !knownKind(item):
			return nil
		case item.Is(evidence.List):
			all = append(all, item.Args...)
		default:
			all = append(all, item)
		}
	}
	return evidence.ListOf(all...)
}

// split works out the words of a text that is written out, or returns nil.
func split(text, separator *term) *term {
	if !text.Is(evidence.String) || !text.Constant() || !separator.Is(evidence.String) || strings.Count(text.Text, separator.Text) > maxPushed {
		return nil
	}
	var words []*term
	for word := range strings.SplitSeq(text.Text, separator.Text) {
		words = append(words, evidence.Str(word))
	}
	return evidence.ListOf(words...)
}

// elementsOf returns what a loop goes over: for a Map or a Set, the list that it is made from.
func elementsOf(collection *term) *term {
	chain := eval.Chain(collection)
	if from := chain[0].Args.At(0); len(chain) == 1 && framework(chain, "Map Set") && from.Is(evidence.List) && len(from.Args) > 0 {
		return from
	}
	return collection
}
