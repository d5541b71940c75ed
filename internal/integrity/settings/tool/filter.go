package tool

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// A filter on tests is told as settings. By default a runner "runs" every
// term and "skips" none; a filter lowers the names that it takes away.
const (
	runs  = "runs:"
	skips = "skips:"
)

// keepOnly notes that only the tests that match one of the terms run.
func keepOnly(s *setting.Setup, group string, from setting.Origin, terms []string) {
	if len(terms) == 0 || slices.ContainsFunc(terms, func(term string) bool {
		return wordlist.Has(". .* .+ ^ * Test ^Test ^Test.* Test.*", term) || term == ""
	}) {
		return
	}
	s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: runs + group + ":*", Origin: from})
	for _, term := range terms {
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: runs + group + ":" + term + ":", Level: 1, Origin: from})
	}
}

// leaveOut notes that the tests that match any of the terms do not run.
func leaveOut(s *setting.Setup, group string, from setting.Origin, terms []string) {
	for _, term := range terms {
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: skips + group + ":" + term + ":", Origin: from, Needle: needle(term)})
	}
}

// needle is a word that the source of a test must hold for a term to match it, or "".
func needle(term string) string {
	if strings.ContainsAny(strings.TrimSuffix(term, "$"), `[\?{$`) {
		return ""
	}
	first, _, _ := strings.Cut(term, "/") // what follows may be a name that the test computes
	parts := strings.FieldsFunc(strings.TrimPrefix(first, "(?i)"), func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
	return slices.MaxFunc(append(parts, ""), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// literalOf returns the longest text that each match of a regular expression holds, or "".
func literalOf(pattern string) (longest string) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat && parsed.Op != syntax.OpLiteral {
		return ""
	}
	for _, part := range append(parsed.Sub, parsed) {
		if text := string(part.Rune); part.Op == syntax.OpLiteral && len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

// alternatives splits patterns at "|".
func alternatives(v *value.Value) []string {
	var terms []string
	for _, element := range v.Elements() {
		if element.Is(value.Bool) {
			continue
		}
		pattern := cmp.Or(element.Str(), element.Text)
		if inner := strings.Trim(pattern, "^$"); strings.HasPrefix(inner, "(") && strings.Count(inner, "(") == 1 && strings.HasSuffix(inner, ")") {
			pattern = inner[1 : len(inner)-1]
		}
		if strings.Contains(pattern, "(") {
			terms = append(terms, pattern)
		} else {
			terms = append(terms, strings.Split(pattern, "|")...)
		}
	}
	return terms
}

// titles reads the options that keep, and those that leave out, tests by a pattern on their names.
func (r *reading) titles(s *setting.Setup, keeping, leaving string) {
	if v := r.get(keeping); keeping != "" && v != nil {
		label, _, _ := strings.Cut(keeping, "|")
		keepOnly(s, "title", origin(label, v), alternatives(v))
	}
	if v := r.get(leaving); leaving != "" && v != nil {
		label, _, _ := strings.Cut(leaving, "|")
		leaveOut(s, "title", origin(label, v), alternatives(v))
	}
}

// expression reads a filter such as "fast and not (db or net)".
func expression(s *setting.Setup, group, label string, v *value.Value) {
	elements := v.Elements()
	if len(elements) == 0 {
		return
	}
	v = elements[len(elements)-1]
	from := origin(label, v)
	spelled := strings.NewReplacer("(", " ", ")", " ", "&&", " and ", "&", " and ", "||", " or ", "|", " or ", ",", " or ", "!", " not ").Replace(v.Text)
	for i, clause := range strings.Split(strings.Join(strings.Fields(spelled), " "), " and ") {
		if terms, negated := strings.CutPrefix(clause, "not "); negated {
			leaveOut(s, group, from, strings.Split(terms, " or "))
		} else {
			keepOnly(s, group+strconv.Itoa(i), from, strings.Split(clause, " or "))
		}
	}
}
