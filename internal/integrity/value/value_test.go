package value

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type reader func(string, []byte) (*Value, error)

func TestFormatsShareOneTree(t *testing.T) {
	for _, c := range []struct {
		name, text string
		read       reader
		want       string
		lastLine   int
	}{
		{"json", "{\"run\": {\"floor\": 8e1, // why\n\"omit\": [\"a\",\n\"b\",]}} // end", JSON, `{"floor": 80, "omit": ["a", "b"]}`, 3},
		{"yaml", "x: &x {floor: 80.0, omit: []}\nrun:\n  <<: *x\n  omit:\n  - a\n  - b", YAML, `{"floor": 80, "omit": ["a", "b"]}`, 6},
		{"toml", "[run]\nfloor = 8_0\nomit = [\n'a',\n\"b\",\n]", TOML, `{"floor": 80, "omit": ["a", "b"]}`, 5},
		{"ini", "[run]\n  floor: 80\n  omit =\n    a\n\n# why\n    b", INI, `{"floor": "80", "omit": "\n a\n \n \n b"}`, 7},
		{"xml", "<p><run>\n<floor> 80 </floor>\n<omit>a,b</omit></run></p>", XML, `{"floor": "80", "omit": "a,b"}`, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, err := c.read("f", []byte(c.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := root.Get("run").String(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if floor, _ := root.At("run.floor").Float(); floor != 80 {
				t.Errorf("floor = %v", floor)
			}
			omit := root.At("run.omit").Split(",")
			if len(omit) != 2 || omit[1].Text != "b" || omit[1].Line != c.lastLine {
				t.Errorf("omit = %v, last on line %d, want line %d", omit, omit[len(omit)-1].Line, c.lastLine)
			}
		})
	}
}

func TestTOMLArraysOfTables(t *testing.T) {
	root, err := TOML("f", []byte("[[a.b]]\nx = 1\n[a.b.c]\ny.z = {k = true}\n[[a.b]]\nx = 2\n"))
	want := `{"a": {"b": [{"c": {"y": {"z": {"k": true}}}, "x": 1}, {"x": 2}]}}`
	if err != nil || root.String() != want {
		t.Errorf("got %s, %v", root, err)
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for _, c := range []struct {
		text string
		read reader
		line int
	}{
		{"{\n\"a\": }", JSON, 2},
		{strings.Repeat("[", 1<<20), JSON, 1},
		{"a: 1\nb: c: d", YAML, 2},
		{bomb, YAML, 1},
		{"a = 1\nb = = 2", TOML, 2},
		{"<a>\n<b></a>", XML, 2},
		{strings.Repeat(" ", MaxBytes+1), INI, 1},
	} {
		_, err := c.read("f", []byte(c.text))
		if known, ok := errors.AsType[*Error](err); !ok || known.Line != c.line {
			t.Errorf("%.20q: got %v, want an error on line %d", c.text, err, c.line)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{`{"a": [1, null]}`, "a: &x [1]\nb: {<<: *x}", "[[a]]\nb.c = 1", "[a]\nb =\n c", "<a b='c'>d</a>"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, read := range []reader{JSON, YAML, TOML, INI, XML} {
			if root, err := read("f", text); err == nil && root.String() == "undefined" {
				t.Errorf("neither a value nor an error for %q", text)
			}
		}
	})
}
