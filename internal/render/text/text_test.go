package text

import (
	"slices"
	"testing"
)

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"naïve 日本語\tstd::vec": "naïve 日本語\tstd::vec",
		"\x1b]0;title\a":      `\x1b]0;title\a`,
		"a\r::error::b\nc":    `a\r::error::b\nc`,
		"\u00a0 ::error::x":   "\u00a0 :\\:error::x",
		"x ##[error]y":        `x ##\[error]y`,
		"\u202egnp\u009b":     `\u202egnp\u009b`,
		"bad \xff":            "bad \ufffd",
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLines(t *testing.T) {
	if got, want := Lines("a\r\n::b\n\n"), []string{"a", `:\:b`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutKeepsWholeCharacters(t *testing.T) {
	if got := Cut("日本語日本語", 10); got != "日本…" {
		t.Errorf("got %q", got)
	}
}
