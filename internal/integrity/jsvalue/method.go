package jsvalue

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// readsOnly reports whether an array method leaves its array as it was.
func readsOnly(method string) bool {
	return !slices.Contains([]string{"pop", "shift", "splice", "sort", "reverse", "fill", "copyWithin"}, method)
}

// method evaluates a method of an array, or returns nil.
func (e *evaluator) method(list *value.Value, name string, arguments []*value.Value, at value.Place) *value.Value {
	if !list.Is(value.List) || !e.spend(len(list.Items), at) {
		return nil
	}
	result := &value.Value{Kind: value.List, Place: at}
	switch name {
	case "push", "unshift":
		added := slices.Clone(arguments)
		for i := range added {
			if e.guard != "" {
				added[i] = e.either(e.guard, added[i], nil)
			}
		}
		if name == "push" {
			list.Items = slices.Concat(list.Items, added)
		} else {
			list.Items = slices.Concat(added, list.Items)
		}
		return value.OfNumber(float64(len(list.Items)), at)
	case "concat":
		result.Items = slices.Concat(list.Items, e.flatten(arguments))
	case "flat":
		result.Items = e.flatten(list.Items)
	case "join":
		return e.join(list, arguments, at)
	case "map", "flatMap", "forEach", "filter":
		if len(arguments) == 0 {
			return nil
		}
		for i, item := range list.Items {
			mapped := e.apply(arguments[0], []*value.Value{item, value.OfNumber(float64(i), at)}, at)
			if name != "filter" {
				result.Items = append(result.Items, mapped)
			} else if truth, known := truthy(mapped); !known {
				result.Items = append(result.Items, e.either(e.spell(mapped), item, nil))
			} else if truth {
				result.Items = append(result.Items, item)
			}
		}
		if name == "flatMap" {
			result.Items = e.flatten(result.Items)
		}
	default:
		return nil
	}
	return result
}

func (e *evaluator) flatten(items []*value.Value) []*value.Value {
	var flat []*value.Value
	for _, item := range items {
		if !item.Is(value.List) {
			flat = append(flat, item)
		} else if e.spend(len(item.Items), item.Place) {
			flat = append(flat, item.Items...)
		}
	}
	return flat
}

func (e *evaluator) join(list *value.Value, arguments []*value.Value, at value.Place) *value.Value {
	separator := value.Of(value.String, ",", at)
	if len(arguments) > 0 {
		separator = arguments[0]
	}
	var texts []string
	for _, item := range list.Items {
		if !scalar(item) || !scalar(separator) || !e.spend(len(item.Text)+len(separator.Text), at) {
			return nil
		}
		texts = append(texts, item.Text)
	}
	return value.Of(value.String, strings.Join(texts, separator.Str()), at)
}
