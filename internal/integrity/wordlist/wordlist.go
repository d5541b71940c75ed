// Package wordlist searches lists of names that are kept as one string. Such a
// table is a constant, so it costs nothing when the program starts.
package wordlist

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Has reports whether a word is in a list that single spaces separate.
func Has(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
	return false
}

// ContainsAny reports whether a text holds one of the parts, which need not be whole words.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Split returns the words of a title or a name, in lower case. It splits at spaces, punctuation and capitals.
func Split(text string) []string {
	var spaced strings.Builder
	lower := false
	for _, r := range text {
		if lower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		lower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Names yields each run of characters that could be a name.
func Names(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Spells reports whether a name is among the Names of a text.
func Spells(text, name string) bool {
	for other := range Names(text) {
		if other == name {
			return true
		}
	}
	return false
}
