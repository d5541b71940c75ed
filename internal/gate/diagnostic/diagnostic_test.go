package diagnostic_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/gatetest"
)

func read(output string) (diagnostic.Reader, []string) {
	var reader diagnostic.Reader
	preview := diagnostic.Preview{Size: 6}
	lines := diagnostic.Lines{Width: diagnostic.MaxLine, Sample: true, Each: func(line string) {
		reader.Line(diagnostic.Plain(line))
		preview.Line(diagnostic.Plain(line))
	}}
	for chunk := range slices.Chunk([]byte(output), 4093) {
		_, _ = lines.Write(chunk)
	}
	lines.Flush()
	return reader, preview.Lines()
}

// The recorded samples hold each tool's output on Linux. These are the forms that they do not.
func TestOtherForms(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b[96msrc\\a b.ts\x1b[0m:\x1b[93m3\x1b[0m:7 - \x1b[91merror\x1b[0m TS1: no\r\n": `0 src\a b.ts:3:7 TS1: no`,
		"C:\\x\\a.js\r\n  2:1  error  No var  no-var\r\n":                                  `0 C:\x\a.js:2:1 No var no-var`,
		"C:\\x\\a.go:4:2: undefined: b":                                                    `0 C:\x\a.go:4:2 undefined: b`,
		"a.py:1:8: F401 unused\n":                                                          "0 a.py:1:8 F401 unused",
		"a.py:3: note: see here\n":                                                         "1 a.py:3:0 see here",
		"Would reformat: é.py\n":                                                           "2 é.py:0:0 ",
		"Diff in /x/a.rs at line 9:\n":                                                     "2 /x/a.rs:9:0 ",
		"X [ERROR] TS2: no [plugin angular-compiler]\n\n    a.ts:2:0:\n":                   "0 a.ts:2:1 TS2: no",
		"/usr/bin/python3: No module named pytest\n":                                       "5 :0:0 /usr/bin/python3: No module named pytest",
		"go: warning: \"./...\" matched no packages\n":                                     `4 :0:0 "./..." matched no packages`,
		"see http://localhost:3000: ready\n12:30:01 started\n":                             "",
	} {
		reader, _ := read(output)
		got := ""
		for _, d := range reader.Found {
			got += fmt.Sprintf("%d %s:%d:%d %s", d.Kind, d.Name, d.Line, d.Column, d.Message)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestPreviewShowsTheFailure(t *testing.T) {
	banner := "> check --fail-on error\n0 errors so far\n" + strings.Repeat("loading src/error.ts\n", 50)
	for output, want := range map[string]string{
		banner + "TypeError: no\na\nb\nc\nd\ne\n" + strings.Repeat("noise\n", 50) + "1 of 2\nbye\n": "TypeError: no|a|b|c|1 of 2|bye",
		banner + "a\nb\nc\nd\ne\nf\n":                                       "a|b|c|d|e|f",
		strings.Repeat(strings.Repeat("x", 999)+"\n", 20_000) + "FAIL late": "FAIL late",
		strings.Repeat("é", 500):                                            strings.Repeat("é", 199) + "…",
	} {
		if _, got := read(output); strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLongOutputIsSampled(t *testing.T) {
	count, last := 0, ""
	lines := diagnostic.Lines{Width: 10, Sample: true, Each: func(line string) { count, last = count+1, line }}
	chunk := bytes.Repeat([]byte(strings.Repeat("x", 1023)+"\n"), 1024)
	for range 100 {
		_, _ = lines.Write(chunk)
	}
	_, _ = lines.Write([]byte("the very end"))
	lines.Flush()
	if !lines.Skipped || last != "the very e" || count > (diagnostic.MaxRead+diagnostic.MaxTail)/1024+1 {
		t.Errorf("read %d lines, the last %q", count, last)
	}
}

func FuzzReader(f *testing.F) {
	for _, output := range gatetest.Recorded(f, "output") {
		f.Add(string(output))
	}
	f.Fuzz(func(t *testing.T, output string) {
		reader, preview := read(output)
		for _, d := range reader.Found {
			if len(d.Output) == 0 {
				t.Errorf("no output for %+v", d)
			}
		}
		for _, line := range preview {
			if len(preview) > 6 || utf8.RuneCountInString(line) > diagnostic.MaxPreviewWidth {
				t.Errorf("the preview is too large: %q", preview)
			}
		}
	})
}
