package coverage_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/gate/gatetest"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
)

const source = "web/src/shop/cart.x"

func read(text string) (coverage.Data, error) {
	tree := locate.Tree{Root: "/repo", Dir: "web", Files: fstest.MapFS{source: {}, "web/go.mod": {Data: []byte("module example.com/web\n")}}}
	return coverage.Read(strings.NewReader(text), tree.File)
}

// reports say, of the file NAME, that line 2 ran and line 3 did not.
var reports = map[string]string{
	"lcov": "TN:\nSF:NAME\nDA:2,1,abc\nDA:3,0\nend_of_record\nSF:NAME\nDA:2,0\nend_of_record\n",
	"istanbul": `{"NAME": {"statementMap": {"0": {"start": {"line": 2}, "end": {"line": 353}}, "1": {"start": {"line": 2}},
		"2": {"start": {"line": 3}}}, "s": {"0": 4, "1": 0, "2": 0}}}`,
	"cobertura": `<?xml version="1.0" encoding="ISO-8859-1"?>
		<coverage><packages><package><classes><class filename="NAME"><lines>
		<line number="2" hits="1"/><line number="3" hits="0"/></lines></class></classes></package></packages></coverage>`,
	"jacoco": `<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report><package name="">
		<sourcefile name="NAME"><line nr="2" mi="1" ci="3"/><line nr="3" mi="2" ci="0"/></sourcefile></package></report>`,
	"go": "mode: set\nNAME:2.1,2.9 1 0\nNAME:3.1,3.9 1 0\nNAME:2.1,2.9 1 1\nNAME:5.1,6.1 0 0\n",
}

func TestEveryFormatPathAndEncodingReadsTheSame(t *testing.T) {
	want := coverage.Data{source: {2: true, 3: false}}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for format, report := range reports {
		for _, name := range []string{
			"src/shop/cart.x", "./src/shop/cart.x", `src\shop\cart.x`, "/repo/" + source, "/other/checkout/" + source,
			`C:\work\web\src\shop\cart.x`, "shop/cart.x", "example.com/web/src/shop/cart.x",
		} {
			if format == "istanbul" {
				name = strings.ReplaceAll(name, `\`, `\\`)
			}
			clean := strings.ReplaceAll(report, "NAME", name)
			wide, _ := utf16.String(clean)
			for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), wide} {
				if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s, %s: %v, %v", format, name, got, err)
				}
			}
		}
	}
}

func TestBadReportsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                "empty",
		"hello":                              "not istanbul JSON, lcov",
		"SF:a\nDA:1,1\n":                     "cut short",
		"SF:a\nDA:one,1\nend_of_record":      "line 2",
		`{"total": {"lines": {"pct": 100}}}`: "json-summary",
		`{"a": {"statementMap": {}}`:         "cut short",
		"<coverage><class filename='a'>":     "not valid XML",
		"<coverage><project/></coverage>":    "Clover",
		"<testsuites/>":                      "root element",
		"mode: set\na.go:1.1,99999999.1 1 1": "line 2",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, report := range reports {
		f.Add([]byte(report))
	}
	for _, recorded := range gatetest.Recorded(f, "cover*") {
		f.Add(recorded)
	}
	f.Fuzz(func(t *testing.T, report []byte) {
		if data, err := coverage.Read(bytes.NewReader(report), func(string) string { return "a" }); (err == nil) == (data == nil) {
			t.Errorf("data %v with error %v", data, err)
		}
	})
}
