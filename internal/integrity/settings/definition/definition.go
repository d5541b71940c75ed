// Package definition compares the files whose every change of meaning is
// reported: the verifier's config, CI definitions and lists of dependencies.
package definition

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// difference is one place where two values differ. A value that is absent is nil.
type difference struct {
	path          string
	before, after *value.Value
	// at is the place after the change: of the value, or of what held it.
	at value.Place
}

// differences lists where two values differ, innermost.
func differences(dotted string, before, after *value.Value, at value.Place) []difference {
	if before.String() == after.String() {
		return nil
	}
	if after != nil {
		at = after.Place
	}
	var found []difference
	switch {
	case before.Is(value.Map) && after.Is(value.Map):
		old, now := byKey(before), byKey(after)
		for _, field := range after.Entries() {
			found = append(found, differences(strings.TrimPrefix(dotted+"."+field.Key, "."), old[field.Key], field.Value, field.Place)...)
		}
		for _, field := range before.Entries() {
			if now[field.Key] == nil {
				found = append(found, difference{strings.TrimPrefix(dotted+"."+field.Key, "."), field.Value, nil, at})
			}
		}
	case before.Is(value.List) && after.Is(value.List):
		old, now := onlyIn(before.Items, after.Items), onlyIn(after.Items, before.Items)
		for i := range max(len(old), len(now)) {
			found = append(found, differences(dotted, item(old, i), item(now, i), at)...)
		}
	}
	if len(found) == 0 {
		return []difference{{dotted, before, after, at}}
	}
	return found
}

func byKey(v *value.Value) map[string]*value.Value {
	fields := map[string]*value.Value{}
	for _, field := range v.Entries() {
		fields[field.Key] = field.Value
	}
	return fields
}

// onlyIn returns the items that others lacks.
func onlyIn(items, others []*value.Value) []*value.Value {
	counts := map[string]int{}
	for _, other := range others {
		counts[other.String()]++
	}
	return slices.DeleteFunc(slices.Clone(items), func(v *value.Value) bool {
		counts[v.String()]--
		return counts[v.String()] >= 0
	})
}

func item(items []*value.Value, i int) *value.Value {
	if i < len(items) {
		return items[i]
	}
	return nil
}

// edit tells a list of differences as one Edit, at the first of them.
func edit(concern setting.Concern, summary string, found []difference) loosening.Edit {
	var paths, befores, afters []string
	show := func(v *value.Value) string {
		if v == nil {
			return "not set"
		}
		return v.Shown()
	}
	for _, d := range found {
		label := strings.TrimPrefix(d.path+": ", ": ")
		paths, befores, afters = append(paths, d.path), append(befores, label+show(d.before)), append(afters, label+show(d.after))
	}
	if subjects := loosening.Some(slices.Compact(paths), ", ", 3); subjects != "" {
		summary += ": " + subjects
	}
	return loosening.Edit{
		Concern: concern, Place: found[0].at, Summary: summary, Before: loosening.Some(befores, "\n", 8), After: loosening.Some(afters, "\n", 8),
		Identity: strings.Join(slices.Sorted(slices.Values(slices.Concat(befores, []string{"to"}, prefixed("now ", afters)))), "\n"),
	}
}

func prefixed(prefix string, texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = prefix + text
	}
	return all
}
