package rust

import (
	"strings"
	"unicode/utf8"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// blocks finds each function that has a plain test attribute, from its first attribute to the brace
// that closes it, and each call at the margin of a macro that is named for tests and given a closure.
func blocks(text string) []tree.Span {
	var found []tree.Span
	start, offset, isTest, opened, indent := -1, 0, false, false, ""
	macroEnd := "" // the line that will close a macro_rules, whose tests other files may stamp out
	for line, isCode := range eval.CodeLines(text, literalAt) {
		code := strings.TrimSpace(line)
		margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		switch {
		case code == "" || !isCode:
		case macroEnd != "":
			if margin+code == macroEnd {
				macroEnd = ""
			}
		case !opened && strings.HasPrefix(code, "macro_rules!") && strings.HasSuffix(code, "{"):
			start, isTest, macroEnd = -1, false, margin+"}"
		case opened && len(margin) <= len(indent):
			closes := isTest && code == "}" || !isTest && among(code, "}); );") && strings.Contains(text[start:offset], "| {")
			if margin == indent && closes && !wordlist.ContainsAny(text[start:offset], "macro_rules", "impl ") {
				found = append(found, tree.Span{Start: start, End: offset + len(line)})
			}
			start, isTest, opened = -1, false, false
		case opened:
		case strings.HasPrefix(code, "#[") && strings.HasSuffix(code, "]"):
			if start < 0 {
				start, indent = offset, margin
			}
			isTest = isTest || code == "#[test]" || code == "#[tokio::test]"
		case isTest && (strings.HasPrefix(code, "fn ") || strings.HasPrefix(code, "async fn ")) && strings.HasSuffix(code, "{"):
			opened = true
		case start < 0 && margin == "" && strings.Contains(code, "test!(") && (strings.HasSuffix(code, "| {") || strings.HasSuffix(code, "!(")):
			start, indent, opened = offset, "", true
		case start >= 0 && strings.HasPrefix(code, "//"):
		default:
			start, isTest = -1, false
		}
		offset += len(line)
	}
	return found
}

// literalAt returns the length of the string, character or comment that starts at an offset, or 0.
func literalAt(text string, at int) int {
	before, text := text[:at], text[at:]
	switch unfenced := strings.TrimRight(before, "#"); {
	case strings.HasPrefix(text, "//"):
		return eval.Through(text, 2, "\n", false)
	case strings.HasPrefix(text, "/*"):
		end := eval.Through(text, 2, "*/", false)
		if strings.Contains(text[2:end], "/*") { // comments nest; take the rest of the file for doubtful
			return len(text)
		}
		return end
	case text[0] == '"' && strings.HasSuffix(unfenced, "r"):
		return eval.Through(text, 1, `"`+before[len(unfenced):], false)
	case text[0] == '"', strings.HasPrefix(text, `'\`):
		return eval.Through(text, 1, text[:1], true)
	case text[0] == '\'':
		if _, size := utf8.DecodeRuneInString(text[1:]); strings.HasPrefix(text[1+size:], "'") { // or else a lifetime
			return size + 2
		}
	}
	return 0
}
