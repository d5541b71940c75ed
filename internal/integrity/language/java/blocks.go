package java

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// blocks finds each test method that has its lines to itself, and whose name occurs once in the file.
func blocks(text string) []tree.Span {
	var found []tree.Span
	uses := eval.CountWords(text)
	// start is where the member that is being read begins, and call is the last parenthesis that opened at its top.
	start, call, parentheses, braces, isTest := -1, 0, 0, 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if end := commentEnd(text, i); end > i {
			i = end - 1
			continue
		}
		if start < 0 && c > ' ' {
			start = i
		}
		switch {
		case c == '"' || c == '\'':
			i = tree.QuoteEnd(text, i) - 1
		case c == '(':
			if parentheses++; parentheses == 1 && braces == 0 {
				call = i
			}
		case c == ')':
			parentheses--
		case c == '@' && braces == 0:
			isTest = isTest || isTestAnnotation(text[i:])
		case !isTest && (c == '{' || c == '}' || c == ';') && (parentheses == 0 || text[start] != '@'):
			start, parentheses = -1, 0
		case !isTest || parentheses > 0:
		case c == '{':
			braces++
		case c == '}' && braces > 1:
			braces--
		case c == '}', c == ';' && braces == 0:
			header := strings.Fields(text[start:max(start, call)])
			if span, whole := wholeLines(text, start, i+1); whole && len(header) > 0 && uses[header[len(header)-1]] == 1 {
				found = append(found, span)
			}
			start, braces, isTest = -1, 0, false
		}
	}
	return found
}

// commentEnd returns the offset after a comment that opens at start, or start if none does.
func commentEnd(text string, start int) int {
	if text[start] != '/' || start+1 == len(text) {
		return start
	}
	closer := "*/"
	if text[start+1] == '/' {
		closer = "\n"
	} else if text[start+1] != '*' {
		return start
	}
	_, rest, _ := strings.Cut(text[start+2:], closer)
	return len(text) - len(rest)
}

// wholeLines widens a range to its lines, and reports whether they hold nothing else.
func wholeLines(text string, start, end int) (tree.Span, bool) {
	before, after := strings.TrimRight(text[:start], " \t"), strings.TrimLeft(text[end:], " \t")
	return tree.Span{Start: len(before), End: len(text) - len(after) + 1}, strings.HasSuffix(before, "\n") && strings.HasPrefix(after, "\n")
}
