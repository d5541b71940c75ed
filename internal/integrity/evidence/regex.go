package evidence

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// plainPattern reads a regular expression that only spells out some text.
func plainPattern(pattern *Term) (Relation, string, bool) {
	if !pattern.Is(Regex) {
		return 0, "", false
	}
	body, prefix := cutAnchor(strings.CutPrefix, pattern.Text, "^", `\A`)
	body, suffix := cutAnchor(strings.CutSuffix, body, "$", `\Z`, `\z`)
	parsed, err := syntax.Parse(body, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpLiteral || parsed.Flags&syntax.FoldCase != 0 {
		return 0, "", false
	}
	relation := Contains
	switch {
	case prefix && suffix:
		relation = Equal
	case prefix:
		relation = Prefix
	case suffix:
		relation = Suffix
	}
	return relation, string(parsed.Rune), true
}

func cutAnchor(cut func(text, anchor string) (string, bool), pattern string, anchors ...string) (rest string, found bool) {
	for _, anchor := range anchors {
		if rest, found = cut(pattern, anchor); found {
			break
		}
	}
	return rest, found
}

// regex is the Ref of a Regex term. A table may hold one pattern against many others, so each is worked out once.
type regex struct {
	// compiled returns nil for a pattern that Go's syntax lacks.
	compiled func() *regexp.Regexp
	examples func() []string
}

func regexOf(pattern *Term) *regex {
	if known, ok := pattern.Ref.(*regex); ok {
		return known
	}
	return &regex{
		compiled: sync.OnceValue(func() *regexp.Regexp {
			compiled, _ := regexp.Compile(pattern.Text)
			return compiled
		}),
		examples: sync.OnceValue(func() []string {
			parsed, err := syntax.Parse(pattern.Text, syntax.Perl)
			if err != nil {
				return nil
			}
			return meeting(Claim{Relation: Matches, Expected: pattern}, example(parsed, false), example(parsed, true))
		}),
	}
}

func matchesAll(pattern *Term, text string) bool {
	if !pattern.Is(Regex) {
		return false
	}
	compiled := regexOf(pattern).compiled()
	return compiled != nil && compiled.MatchString(text)
}

// examplesOf returns a few texts, as unlike as it can, that meet a claim on a
// string. Whether one pattern accepts all that another does is judged on them.
func examplesOf(c Claim) []string {
	switch {
	case c.Expected.Is(Regex) && c.Relation == Matches:
		return regexOf(c.Expected).examples()
	case c.Expected.Is(String), c.Expected.Is(Regex):
		return meeting(c, c.Expected.Text)
	}
	return nil
}

// meeting returns those that meet a claim of some texts, and of the same with more before or after.
func meeting(c Claim, cores ...string) (examples []string) {
	for _, core := range cores {
		for _, text := range []string{core, "~ " + core, core + " ~"} {
			if meets(Claim{Expected: Str(text)}, c) {
				examples = append(examples, text)
			}
		}
	}
	return examples
}

// example builds the first and shortest text that a pattern matches or, with last, a late and long one.
func example(re *syntax.Regexp, last bool) string {
	pick := func(first, other int) int {
		if last {
			return other
		}
		return first
	}
	switch re.Op {
	case syntax.OpLiteral:
		if last && re.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return ""
		}
		return string(re.Rune[pick(0, len(re.Rune)-1)])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "~"
	case syntax.OpAlternate:
		return example(re.Sub[pick(0, len(re.Sub)-1)], last)
	case syntax.OpStar, syntax.OpQuest:
		return strings.Repeat(example(re.Sub[0], last), pick(0, 1))
	case syntax.OpRepeat:
		return strings.Repeat(example(re.Sub[0], last), pick(re.Min, max(re.Max, re.Min)))
	}
	var text strings.Builder
	for _, sub := range re.Sub {
		text.WriteString(example(sub, last))
	}
	if last && text.Len() < 100 && re.Op == syntax.OpPlus {
		return text.String() + text.String()
	}
	return text.String()
}
