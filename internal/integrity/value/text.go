package value

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// String spells v in one line, with keys sorted. Two values mean the same
// exactly when they are spelled the same.
func (v *Value) String() string {
	var b strings.Builder
	v.write(&b)
	return b.String()
}

// Shown spells v for a reader: a scalar without quotes, and anything else as String does.
func (v *Value) Shown() string { return cmp.Or(v.Str(), v.String()) }

func (v *Value) write(b *strings.Builder) {
	if v == nil {
		b.WriteString("undefined")
		return
	}
	switch v.Kind {
	case Null:
		b.WriteString("null")
	case String:
		b.WriteString(strconv.Quote(v.Text))
	case Pattern:
		b.WriteString("/" + v.Text + "/")
	case List:
		writeItems(b, "[", v.Items, ", ", "]")
	case Choice:
		writeItems(b, "("+v.Text+" ? ", v.Items, " : ", ")")
	case Map:
		v.writeFields(b)
	default:
		b.WriteString(v.Text)
		if v.Items != nil {
			writeItems(b, "(", v.Items, ", ", ")")
		}
	}
}

func writeItems(b *strings.Builder, open string, items []*Value, between, end string) {
	b.WriteString(open)
	for i, item := range items {
		if i > 0 {
			b.WriteString(between)
		}
		item.write(b)
	}
	b.WriteString(end)
}

func (v *Value) writeFields(b *strings.Builder) {
	entries := v.Entries()
	// An unknown spread may override what stands before it, so then order is meaning.
	if v.Get(Spread) == nil {
		slices.SortFunc(entries, func(x, y Field) int { return cmp.Compare(x.Key, y.Key) })
	}
	b.WriteString("{")
	for i, field := range entries {
		if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(strconv.Quote(field.Key) + ": ")
		field.Value.write(b)
	}
	b.WriteString("}")
}

// Split cuts a String at any of the separators into trimmed, non-empty
// Strings, each on its own line. A List is split element by element.
func (v *Value) Split(separators string) []*Value {
	var parts []*Value
	for _, element := range v.Elements() {
		if !element.Is(String) {
			parts = append(parts, element)
			continue
		}
		at := element.Place
		for line := range strings.SplitSeq(element.Text, "\n") {
			for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				if part = strings.TrimSpace(part); part != "" {
					parts = append(parts, Of(String, part, at))
				}
			}
			at.Line++
		}
	}
	return parts
}

// Strings lists the text of v's scalar elements.
func (v *Value) Strings() []string {
	var texts []string
	for _, element := range v.Elements() {
		if text := element.Str(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
