package eval

import (
	"iter"
	"strings"
)

// CodeLines yields each line of text, and whether it starts outside every string and comment.
// At each quote or slash, skip returns the length of the string or comment that starts there, or 0.
func CodeLines(text string, skip func(text string, at int) int) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start, scanned := 0, 0
		for line := range strings.Lines(text) {
			if !yield(line, scanned <= start) {
				return
			}
			end := start + len(line)
			for scanned = max(scanned, start); scanned < end; scanned++ {
				if c := text[scanned]; c == '"' || c == '\'' || c == '`' || c == '/' {
					scanned += max(0, skip(text, scanned)-1)
				}
			}
			start = end
		}
	}
}

// Through returns the length of text up to the end of the first closer after its first bytes, or all of it.
// With escapes, a backslash hides the byte that follows.
func Through(text string, first int, closer string, escapes bool) int {
	for i := first; i < len(text); i++ {
		if escapes && text[i] == '\\' {
			i++
		} else if text[i] == closer[0] && strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
	}
	return len(text)
}
