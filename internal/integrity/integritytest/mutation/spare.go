package mutation

import (
	"regexp"
	"slices"
	"strings"
)

// spareLines tells which lines no edit can weaken: production code, a test that is already
// off, a check of nothing but literals, and a check that the statements right after it imply.
func (d dialect) spareLines(file string, lines []string, code []bool) []bool {
	spare := d.productionLines(file, lines, code)
	idle, constant := regexp.MustCompile(d.idle), regexp.MustCompile(d.constant)
	for i, line := range lines[:len(lines)-1] {
		if i > 0 && line == lines[i-1] && strings.Count(line, "(") == 1 { // a copy that calls nothing
			spare[i-1], spare[i] = true, true
		}
		if constant.MatchString(line) {
			spare[i] = true
		}
		if code[i] && idle.MatchString(line+d.nextStatement(lines[i+1:])) {
			for first, last := declarationAround(lines, code, i); first <= last; first++ {
				spare[first] = true
			}
		}
	}
	for _, rule := range d.implied {
		check := regexp.MustCompile(rule.check)
		for i := 1; i < len(lines); i++ {
			if parts := check.FindStringSubmatch(lines[i-1] + lines[i]); parts != nil && rule.foundIn(rightAfter(lines, i), parts[1:]) {
				spare[i] = true
			}
		}
	}
	return spare
}

// nextStatement returns the first of some lines that is no comment.
func (d dialect) nextStatement(lines []string) string {
	for _, line := range lines {
		if !strings.HasPrefix(strings.TrimSpace(line), d.comment) {
			return line
		}
	}
	return ""
}

// productionLines tells which lines are outside the test code of a file whose path does not say that it is all tests.
func (d dialect) productionLines(file string, lines []string, code []bool) []bool {
	if d.inline == "" || strings.Contains(file, "test") {
		return make([]bool, len(lines))
	}
	production, marks := slices.Repeat([]bool{true}, len(lines)), regexp.MustCompile(d.inline)
	for i, line := range lines {
		if code[i] && production[i] && marks.MatchString(line) {
			first, last := declarationAround(lines, code, i)
			clear(production[first : last+1])
		}
	}
	return production
}

// foundIn reports whether a text has the use that implies a check, given what the check's groups matched.
func (rule implication) foundIn(text string, parts []string) bool {
	use := strings.NewReplacer("$1", regexp.QuoteMeta(parts[0]), "$2", regexp.QuoteMeta(parts[len(parts)-1])).Replace(rule.use)
	return regexp.MustCompile(use).MatchString(text)
}

// rightAfter returns the checks that follow a line, and the first other statement, as far as they are sure to run next.
func rightAfter(lines []string, at int) string {
	const most = 12
	var text strings.Builder
	indent, ended := indentOf(lines[at]), false
	if opener := lines[at-1]; strings.HasPrefix(strings.TrimSpace(opener), "if ") && strings.HasPrefix(lines[min(at+1, len(lines)-1)], indentOf(opener)+"}\n") {
		indent, at = indentOf(opener), at+1 // a check that is written by hand
	}
	for _, line := range lines[at+1 : min(at+1+most, len(lines))] {
		body := strings.TrimSpace(line)
		switch {
		case body == "" || startsWith(body, "//", "# "):
			continue
		case len(indentOf(line)) < len(indent), indentOf(line) == indent && ended:
			return text.String()
		case indentOf(line) == indent && !startsWith(body, ")"):
			ended = !startsWith(body, "expect(", "assert", "require.", "t.", "self.assert")
		}
		text.WriteString(line)
		if strings.HasSuffix(body, "{") || strings.HasSuffix(body, ":") { // a block may not run
			break
		}
	}
	return text.String()
}

// declarationAround returns the lines of the test or class that a line starts or is an attribute of, its attributes included.
func declarationAround(lines []string, code []bool, at int) (first, last int) {
	for first = at; first > 0 && isAttribute(lines[first-1]); {
		first--
	}
	begun := !isAttribute(lines[at])
	for last = at; last+1 < len(lines); last++ {
		next := lines[last+1]
		body := strings.TrimSpace(next)
		if body == "" || !code[last+1] || len(indentOf(next)) > len(indentOf(lines[at])) || startsWith(body, ")", "]", "{", "}", "//") {
			continue
		}
		if begun {
			break
		}
		begun = !isAttribute(next)
	}
	return first, last
}

// isAttribute reports whether a line holds annotations, decorators or attributes, and not what they apply to.
func isAttribute(line string) bool {
	return startsWith(strings.TrimSpace(line), "@", "#[") && !strings.Contains(line, " void ") && !strings.Contains(line, " fn ")
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
