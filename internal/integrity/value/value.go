// Package value is the one tree that every settings format is read into, so
// that knowledge of a tool is a table of paths, whatever file holds them.
package value

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is what a Value holds.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	// Pattern is a regular expression literal.
	Pattern
	// Choice is one of its Items, picked by a condition that only running could settle.
	Choice
	// Unknown is an expression that only running could evaluate. It compares by its tokens.
	Unknown
)

// Place is where something is written. Line starts at 1.
type Place struct {
	File string
	Line int
}

// Value is a node of the tree. A nil *Value is a setting that is absent, and
// every method accepts it. Nodes are shared, so they are never altered once read.
type Value struct {
	Kind Kind
	Place
	// Text is a scalar's content, a Choice's condition or an Unknown's tokens.
	Text string
	// Items are a List's elements, a Choice's alternatives, or the arguments of an Unknown call.
	// An Unknown element may stand for several: it may have been spread.
	Items []*Value
	// Fields are a Map's entries as written, duplicates included. The last of a key is in force.
	Fields []Field
}

// Field is an entry of a Map. Its Place is that of the key.
type Field struct {
	Key string
	Place
	Value *Value
}

// Spread is the key under which a Map holds an Unknown that was spread into it.
const Spread = "..."

// Of makes a scalar or an Unknown.
func Of(kind Kind, text string, at Place) *Value {
	return &Value{Kind: kind, Text: text, Place: at}
}

// OfString makes a String.
func OfString(text string, at Place) *Value { return Of(String, text, at) }

// OfNumber makes a Number, in the one spelling that all formats share.
func OfNumber(n float64, at Place) *Value {
	return Of(Number, strconv.FormatFloat(n, 'f', -1, 64), at)
}

// OfBool makes a Bool.
func OfBool(b bool, at Place) *Value { return Of(Bool, strconv.FormatBool(b), at) }

// Is reports whether v is present and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Get follows keys through Maps, and through each alternative of a Choice.
func (v *Value) Get(keys ...string) *Value {
	switch {
	case len(keys) == 0:
		return v
	case v.Is(Choice):
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Get(keys...)
		}
		return Either(v.Text, items...)
	case v.Is(Map):
		for _, field := range slices.Backward(v.Fields) {
			if field.Key == keys[0] {
				return field.Value.Get(keys[1:]...)
			}
		}
	}
	return nil
}

// At is Get with the keys joined by dots.
func (v *Value) At(path string) *Value {
	if path == "" {
		return v
	}
	return v.Get(strings.Split(path, ".")...)
}

// Entries lists the fields in force, each key where it was first written.
func (v *Value) Entries() []Field {
	if v.Is(Choice) {
		var all Value
		for _, item := range v.Items {
			all.Fields = append(all.Fields, item.Entries()...)
		}
		all.Kind = Map
		entries := all.Entries()
		for i := range entries {
			entries[i].Value = v.Get(entries[i].Key)
		}
		return entries
	}
	if !v.Is(Map) {
		return nil
	}
	entries := make([]Field, 0, len(v.Fields))
	index := make(map[string]int, len(v.Fields))
	for _, field := range v.Fields {
		if i, seen := index[field.Key]; seen && field.Key != Spread {
			entries[i] = field
			continue
		}
		index[field.Key] = len(entries)
		entries = append(entries, field)
	}
	return entries
}

// All lists the value of every field with the key: the repeated elements of XML.
func (v *Value) All(key string) []*Value {
	if !v.Is(Map) {
		return nil
	}
	var all []*Value
	for _, field := range v.Fields {
		if field.Key == key {
			all = append(all, field.Value)
		}
	}
	return all
}

// Elements reads v as a list: nested Lists and every alternative of a Choice
// are flattened, and anything else is a list of one.
func (v *Value) Elements() []*Value {
	if v == nil || v.Kind == Null {
		return nil
	}
	if v.Kind != List && v.Kind != Choice {
		return []*Value{v}
	}
	var all []*Value
	for _, item := range v.Items {
		all = append(all, item.Elements()...)
	}
	return all
}

// Alternatives lists what v may be. An alternative that is absent is nil.
func (v *Value) Alternatives() []*Value {
	if !v.Is(Choice) {
		return []*Value{v}
	}
	var all []*Value
	for _, item := range v.Items {
		all = append(all, item.Alternatives()...)
	}
	return all
}

// Either makes a Choice, unless every alternative is the same node.
func Either(condition string, items ...*Value) *Value {
	first := slices.IndexFunc(items, func(item *Value) bool { return item != nil })
	if first < 0 {
		return nil
	}
	if !slices.ContainsFunc(items, func(item *Value) bool { return item != items[first] }) {
		return items[first]
	}
	return &Value{Kind: Choice, Place: items[first].Place, Text: condition, Items: items}
}

// Str returns the text of a Bool, Number or String, and "" for anything else.
func (v *Value) Str() string {
	if v.Is(Bool) || v.Is(Number) || v.Is(String) {
		return v.Text
	}
	return ""
}

// Float reads a Number, or a String that spells one: INI, XML and flags have only strings.
func (v *Value) Float() (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(v.Str()), 64)
	return n, err == nil
}

// Truth reads a Bool, or one of the words that INI and older YAML use for one.
func (v *Value) Truth() (truth, ok bool) {
	switch strings.ToLower(v.Str()) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// True reports whether any alternative of v reads as true.
func (v *Value) True() bool {
	return slices.ContainsFunc(v.Alternatives(), func(item *Value) bool {
		truth, _ := item.Truth()
		return truth
	})
}

// Merge lays over on base. Maps merge key by key; Lists join if joinLists is
// set; anything else is replaced.
func Merge(base, over *Value, joinLists bool) *Value {
	switch {
	case over == nil:
		return base
	case base.Is(List) && over.Is(List) && joinLists:
		return &Value{Kind: List, Place: over.Place, Items: slices.Concat(base.Items, over.Items)}
	case !base.Is(Map) || !over.Is(Map):
		return over
	}
	merged := &Value{Kind: Map, Place: over.Place, Fields: base.Entries()}
	index := make(map[string]int, len(merged.Fields))
	for i, field := range merged.Fields {
		index[field.Key] = i
	}
	for _, field := range over.Entries() {
		if i, shared := index[field.Key]; shared && field.Key != Spread {
			field.Value = Merge(merged.Fields[i].Value, field.Value, joinLists)
			merged.Fields[i] = field
		} else {
			merged.Fields = append(merged.Fields, field)
		}
	}
	return merged
}
