package markdown

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

// The most bytes shown of one sentence and of one block, before escaping.
const (
	maxSentence = 600
	maxBlock    = 3000
)

// prose returns s as one line that renders as written. What s holds between backticks is shown as code.
func prose(s string) string {
	parts := strings.Split(oneLine(s), "`")
	if len(parts)%2 == 0 {
		return escape(oneLine(s))
	}
	var out strings.Builder
	for i, part := range parts {
		// Two spans that touch would read as one with a longer delimiter.
		if i%2 == 0 && part == "" && i > 0 && i < len(parts)-1 {
			return escape(oneLine(s))
		}
		if i%2 == 0 {
			out.WriteString(escape(part))
		} else {
			out.WriteString(code(part))
		}
	}
	return out.String()
}

// cell returns s for a table, where a code span cannot hold every text.
func cell(s string) string { return escape(oneLine(s)) }

func oneLine(s string) string { return text.Cut(strings.TrimSpace(text.Line(s)), maxSentence) }

// joiner is invisible, and keeps GitHub from making a link, a mention or an emoji of what it stands in.
const joiner = "&#8288;"

// escape disarms Markdown, HTML, maths and GitHub's automatic links.
func escape(s string) string {
	var out strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '<':
			out.WriteString("&lt;")
		case c == '>':
			out.WriteString("&gt;")
		case c == '&':
			out.WriteString("&amp;")
		case c == '_' && wordAt(s, i-1) && wordAt(s, i+1):
			out.WriteByte(c)
		case c == '@', c == ':' && i+1 < len(s) && s[i+1] != ' ' && (!digitAt(s, i+1) || !wordAt(s, i-1)),
			c == '.' && i >= 3 && strings.EqualFold(s[i-3:i], "www"):
			out.WriteString(joiner + string(c) + joiner)
		case c == '#':
			out.WriteString(`\#` + joiner)
		case strings.IndexByte("\\`*_[]~|$", c) >= 0, opensBlock(s, i):
			out.WriteString(`\` + string(c))
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// opensBlock reports whether s[i] would make a list, a rule or a heading of a line that starts with s.
func opensBlock(s string, i int) bool {
	if i == 0 {
		return strings.IndexByte("-+=", s[i]) >= 0
	}
	return (s[i] == '.' || s[i] == ')') && strings.Trim(s[:i], "0123456789") == ""
}

func digitAt(s string, i int) bool { return '0' <= s[i] && s[i] <= '9' }

func wordAt(s string, i int) bool {
	return i >= 0 && i < len(s) && (digitAt(s, i) || 'a' <= s[i]|0x20 && s[i]|0x20 <= 'z')
}

// code returns s as a code span.
func code(s string) string {
	s = oneLine(s)
	if s == "" {
		return ""
	}
	delimiter := ticks(s, 1)
	if len(delimiter) > 1 {
		s = " " + s + " "
	}
	return delimiter + s + delimiter
}

// fenced returns lines, which text.Lines has made harmless, as a code block.
func fenced(language string, lines []string) string {
	body := strings.Join(lines, "\n")
	fence := ticks(body, 3)
	return fence + language + "\n" + body + "\n" + fence
}

// excerpt returns the start of s as harmless lines, each behind a prefix.
func excerpt(prefix, s string) []string {
	lines := text.Lines(text.Cut(strings.Join(text.Lines(s), "\n"), maxBlock))
	for i, line := range lines {
		lines[i] = prefix + line
	}
	return lines
}

// ticks returns a run of at least least backticks that s does not hold.
func ticks(s string, least int) string {
	for _, run := range strings.FieldsFunc(s, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
