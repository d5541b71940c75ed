package tool

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// fold makes fail_under, fail-under and failUnder one key.
func fold(key string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || c == '_' {
			return -1
		}
		return unicode.ToLower(c)
	}, key)
}

// sameKey reports whether two keys fold to the same, without making either.
func sameKey(a, b string) bool {
	for {
		if a, b = trimJoiners(a), trimJoiners(b); a == "" || b == "" {
			return a == b
		}
		if a[0]|0x20 != b[0]|0x20 {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

func trimJoiners(key string) string {
	for key != "" && (key[0] == '-' || key[0] == '_') {
		key = key[1:]
	}
	return key
}

// find follows a dotted path, however its keys are spelled. It looks through a
// call that it cannot evaluate, such as withPlugin({...}), into its arguments.
func find(v *value.Value, dotted string) *value.Value {
	switch {
	case v == nil || dotted == "":
		return v
	case v.Is(value.Choice):
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = find(item, dotted)
		}
		return value.Either(v.Text, items...)
	case v.Is(value.Unknown):
		for _, argument := range slices.Backward(v.Items) {
			if found := find(argument, dotted); found != nil {
				return found
			}
		}
	}
	key, rest, _ := strings.Cut(dotted, ".")
	for _, field := range slices.Backward(v.Fields) {
		switch {
		case field.Key == dotted:
			return field.Value
		case field.Key == value.Spread:
			if found := find(field.Value, dotted); found != nil {
				return found
			}
		case sameKey(field.Key, key):
			return find(field.Value, rest)
		}
	}
	return nil
}

// get returns the value in force for any of the paths, which "|" separates.
func (r *reading) get(paths string) *value.Value {
	if all := r.all(paths); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// all returns what each layer has for the paths.
func (r *reading) all(paths string) []*value.Value {
	var all []*value.Value
	for _, layer := range r.layers {
		for dotted := range strings.SplitSeq(paths, "|") {
			if found := find(layer, dotted); found != nil {
				all = append(all, found)
			}
		}
	}
	return all
}

// joined is all as one List, for options that add up.
func (r *reading) joined(paths string) *value.Value {
	all := r.all(paths)
	if len(all) == 0 {
		return nil
	}
	return &value.Value{Kind: value.List, Place: all[len(all)-1].Place, Items: all}
}

// nearest is where an absent option would be written.
func (r *reading) nearest(paths string) value.Place {
	dotted, _, _ := strings.Cut(paths, "|")
	for {
		dotted = dotted[:max(0, strings.LastIndex(dotted, "."))]
		for _, layer := range slices.Backward(r.layers) {
			if found := find(layer, dotted); found != nil && layer != r.flags {
				return found.Place
			}
		}
		if dotted == "" {
			return r.At
		}
	}
}
