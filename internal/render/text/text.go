// Package text keeps what the repository wrote from acting on a terminal or a CI log.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one harmless line. Control and direction characters are
// spelled out, and the two openings of a GitHub workflow command are broken up.
func Line(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	line := strings.ReplaceAll(out.String(), "##[", `##\[`)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `:\:`, 1)
	}
	return line
}

// Lines splits s into harmless lines. An empty s has none.
func Lines(s string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(s, "\r\n")) {
		lines = append(lines, Line(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

// Cut shortens s to at most limit bytes, between characters, and marks the cut.
func Cut(s string, limit int) string {
	const mark = "…"
	if len(s) <= limit {
		return s
	}
	end := max(limit-len(mark), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + mark
}

// Count puts a number before a noun whose plural takes an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Duration spells milliseconds as a person reads them.
func Duration(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", ms)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
