package python

import (
	"iter"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// blocks finds each test function, with its decorators, whose name occurs once in the file.
func blocks(text string) []tree.Span {
	var found []tree.Span
	inClass := false
	uses := map[string]int{}
	for word := range wordlist.Names(text) {
		if strings.HasPrefix(word, "test") {
			uses[word]++
		}
	}
	start, decorators, margin := -1, -1, 0
	for line := range statementLines(text) {
		code := strings.TrimLeft(text[line.Start:line.End], " \t")
		indent := line.End - line.Start - len(code)
		if start >= 0 && indent > margin {
			found[len(found)-1].End = line.End
			continue
		}
		if start = -1; decorators < 0 {
			decorators = line.Start
		}
		if strings.HasPrefix(code, "@") {
			continue
		}
		signature, defines := strings.CutPrefix(strings.TrimPrefix(code, "async "), "def ")
		title, _, _ := strings.Cut(signature, "(")
		if defines && uses[title] == 1 && indent <= len("    ") && !strings.Contains(text[decorators:line.Start], "fixture") && (indent == 0 || inClass) {
			start, margin = decorators, indent
			found = append(found, tree.Span{Start: start, End: line.End})
		}
		if decorators = -1; indent == 0 {
			inClass = strings.HasPrefix(code, "class ")
		}
	}
	return found
}

// statementLines yields each logical line: brackets, strings and backslashes join physical ones, and comments and blank lines are left out.
func statementLines(text string) iter.Seq[tree.Span] {
	return func(yield func(tree.Span) bool) {
		start, depth, empty := 0, 0, true
		for i := 0; i < len(text); i++ {
			switch c := text[i]; c {
			case ' ', '\t':
				continue
			case '#':
				comment, _, _ := strings.Cut(text[i:], "\n")
				i += len(comment) - 1
				continue
			case '\n':
				if depth > 0 {
					continue
				}
				if !empty && !yield(tree.Span{Start: start, End: i + 1}) {
					return
				}
				start, empty = i+1, true
				continue
			case '\\':
				i++
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			case '"', '\'':
				i = tree.QuoteEnd(text, i) - 1
			}
			empty = false
		}
		if !empty {
			yield(tree.Span{Start: start, End: len(text)})
		}
	}
}
