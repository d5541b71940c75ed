package golang

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// blocks finds each test function that nothing else in the file names.
func blocks(text string) []tree.Span {
	mentions := map[string]int{}
	for rest := text; ; {
		i := strings.Index(rest, "Test")
		if i < 0 {
			break
		}
		name := eval.LeadingName(rest[i:])
		if !strings.HasSuffix(rest[:i], "// ") {
			mentions[name]++
		}
		rest = rest[i+len(name):]
	}
	var found []tree.Span
	start, offset := -1, 0
	for line, isCode := range eval.CodeLines(text, literalAt) {
		switch {
		case !isCode:
		case start >= 0 && line == "}\n":
			if !strings.Contains(text[start:offset], "suite.Run(") {
				found = append(found, tree.Span{Start: start, End: offset + len(line)})
			}
			start = -1
		case strings.HasPrefix(line, "func "):
			start = -1
			if name := eval.LeadingName(line[len("func "):]); mentions[name] == 1 && strings.HasSuffix(line, " *testing.T) {\n") {
				start = offset
			}
		}
		offset += len(line)
	}
	return found
}

// literalAt returns the length of the string, character or comment that starts at an offset, or 0.
func literalAt(text string, at int) int {
	switch text = text[at:]; {
	case strings.HasPrefix(text, "//"):
		return eval.Through(text, 2, "\n", false)
	case strings.HasPrefix(text, "/*"):
		return eval.Through(text, 2, "*/", false)
	case text[0] == '/':
		return 0
	}
	return eval.Through(text, 1, text[:1], text[0] != '`')
}
