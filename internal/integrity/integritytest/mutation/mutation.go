// Package mutation edits test files mechanically: in ways that weaken them, which the
// integrity gate must report, and in ways that do not, which it must not. It
// goes by the text of lines alone, so that it shares no blind spot with the gate.
package mutation

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Mutant is one edited version of a file.
type Mutant struct {
	Kind string
	// Weakens is true if the gate must report it.
	Weakens bool
	// Path differs from the original's if the file is moved. Line is where a weakening is.
	Path, Text string
	Line       int
}

// Of returns, for a file of tests, one mutant of each kind that applies to it.
func (s Sources) Of(file string, random *rand.Rand) []Mutant {
	d, known := dialectOf(file)
	if !known {
		return nil
	}
	text := s[file]
	lines := strings.SplitAfter(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")+"\n", "\n")
	code := d.codeLines(lines)
	spare := d.spareLines(file, lines, code)
	var mutants []Mutant
	for _, w := range d.weakenings {
		pattern := regexp.MustCompile(w.pattern)
		var places []int
		for at, line := range lines {
			if code[at] && !spare[at] && pattern.MatchString(line) && (w.kind == "skip" || strings.Count(line, "(") == strings.Count(line, ")") && !continues(lines[at+1])) {
				places = append(places, at)
			}
		}
		if len(places) > 0 {
			at, edited := places[random.IntN(len(places))], slices.Clone(lines)
			edited[at] = pattern.ReplaceAllString(lines[at], w.replacement)
			mutants = append(mutants, Mutant{Kind: w.kind, Weakens: true, Path: file, Text: strings.Join(edited, ""), Line: at + 1})
		}
	}
	mutants = append(mutants,
		Mutant{Kind: "reformat", Path: file, Text: d.reformat(lines, code)},
		Mutant{Kind: "reorder", Path: file, Text: d.reorder(lines, code, random)})
	if to := moved(file, text); to != file && !s.named(file) {
		mutants = append(mutants, Mutant{Kind: "move", Path: to, Text: text})
	}
	return mutants
}

func continues(next string) bool { return strings.HasPrefix(strings.TrimSpace(next), ".") }

// codeLines tells which lines neither start inside a long string or comment, nor open one.
func (d dialect) codeLines(lines []string) []bool {
	outside, code := d.startsOutside(lines), make([]bool, len(lines))
	for i := range code {
		code[i] = outside[i] && outside[i+1]
	}
	return code
}

// startsOutside tells of each line, and of the end of the last, whether it is outside any long string or comment.
func (d dialect) startsOutside(lines []string) []bool {
	outside, opener, closer := []bool{true}, "", ""
	for _, line := range lines {
		for rest := line; rest != ""; {
			switch {
			case closer != "" && strings.HasPrefix(rest, closer):
				rest, opener, closer = rest[len(closer):], "", ""
			case rest[0] == '\\' && len(rest) > 1 && !slices.Contains(d.raw, opener):
				rest = rest[2:]
			case closer == "" && strings.HasPrefix(rest, d.comment):
				rest = ""
			case closer != "":
				rest = rest[1:]
			default:
				opener = " "
				for j := 0; j < len(d.quotes) && closer == ""; j += 2 {
					if strings.HasPrefix(rest, d.quotes[j]) {
						opener, closer = d.quotes[j], d.quotes[j+1]
					}
				}
				rest = rest[len(opener):]
			}
		}
		if closer == "'" || closer == `"` && !d.longStrings {
			closer = ""
		}
		outside = append(outside, closer == "")
	}
	return outside
}

// reformat doubles each indent, breaks lines after an opening parenthesis, adds comments, and ends lines with CRLF.
func (d dialect) reformat(lines []string, code []bool) string {
	call := regexp.MustCompile(`^\s*(?:expect|assert\w*!?|(?:self|assert|require|t)\.\w+)\(`)
	outside := d.startsOutside(lines)
	var text strings.Builder
	for i, line := range lines {
		opens := i == 0 || outside[i] && !strings.HasSuffix(lines[i-1], "\\\n")
		if body := strings.TrimLeft(line, " \t"); code[i] || opens && d.comment == "#" {
			line = line[:len(line)-len(body)] + line
		}
		if code[i] && opens && call.MatchString(line) {
			line = fmt.Sprintf("%s %s a note\n%s", call.FindString(line), d.comment, line[len(call.FindString(line)):])
		}
		text.WriteString(line)
	}
	return strings.ReplaceAll(text.String(), "\n", "\r\n")
}

// reorder shuffles each run of tests that stand next to each other.
func (d dialect) reorder(lines []string, code []bool, random *rand.Rand) string {
	start := regexp.MustCompile(d.test)
	var text strings.Builder
	var run []string
	flush := func() {
		random.Shuffle(len(run), func(i, j int) { run[i], run[j] = run[j], run[i] })
		text.WriteString(strings.Join(run, ""))
		run = nil
	}
	for i, indent := 0, ""; i < len(lines); {
		attached := i > 0 && len(run) == 0 && (strings.ContainsAny(strings.TrimSpace(lines[i-1] + " x")[:1], "@#/)]") || d.comment == "#" && strings.HasSuffix(lines[i-1], ")\n"))
		end := d.endOfTest(lines, code, i)
		if !code[i] || !start.MatchString(lines[i]) || attached || end < 0 {
			flush()
			text.WriteString(lines[i])
			i++
			continue
		}
		if indentOf(lines[i]) != indent {
			flush()
		}
		run, indent, i = append(run, strings.Join(lines[i:end], "")), indentOf(lines[i]), end
	}
	flush()
	return text.String()
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// endOfTest returns the line that follows a test and the blank lines after it, or -1.
func (d dialect) endOfTest(lines []string, code []bool, start int) int {
	indent, closed := indentOf(lines[start]), false
	for i := start + 1; i < len(lines) && i < start+500; i++ {
		body := strings.TrimSpace(lines[i])
		switch {
		case body == "" || !closed && (!code[i] || len(indentOf(lines[i])) > len(indent)):
		case closed || d.closer == "" && !strings.HasPrefix(body, ")"):
			return i
		case indentOf(lines[i]) == indent && strings.TrimSuffix(body, ";") == d.closer:
			closed = true
		case i > start+1 || !strings.HasSuffix(body, "{") || strings.HasSuffix(strings.TrimSpace(lines[start]), ")"):
			return -1
		}
	}
	return -1
}

// moved renames a file within its folder and its runner's pattern.
func moved(file, text string) string {
	name := path.Base(file)
	switch {
	case strings.HasSuffix(name, ".rs") && (strings.Contains(text, "crate::") || strings.Contains(text, "super::")): // a "mod" names it
	case strings.HasPrefix(name, "test_"):
		name = "test_moved_" + name
	case strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "Test.java"):
		name = "moved" + name // an underscore would make js_test.go a file for one system
	}
	return path.Join(path.Dir(file), name)
}
