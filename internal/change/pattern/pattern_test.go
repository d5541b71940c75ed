package pattern

import (
	"maps"
	"testing"
)

func TestAttributes(t *testing.T) {
	list := List{}.
		WithAttributes("", []byte("# note\n* text=auto eol=lf\n*.png binary filter=lfs\n\"a b.txt\" -text\n[attr]x text\n")).
		WithAttributes("sub/", []byte("/own.* text !eol\n"))
	for path, want := range map[string]map[string]string{
		"a.js":           {"text": "auto", "eol": "lf"},
		"sub/a.png":      {"text": Unset, "eol": "lf", "filter": "lfs"},
		"a b.txt":        {"text": Unset, "eol": "lf"},
		"sub/own.js":     {"text": Set},
		"sub/sub/own.js": {"text": "auto", "eol": "lf"},
	} {
		if got := list.Attributes(path); !maps.Equal(got, want) {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("a/**/[[:alpha:]]{b}\\  \n!*.x -text\n\"q\" a=b", "a/b/c")
	f.Add("**/a/**/a/**/a/**/a/**/a/**/a/**/b\n*a*a*a*a*a*a*a*a*b", "a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")
	f.Fuzz(func(_ *testing.T, file, path string) {
		List{}.WithIgnores("", []byte(file)).Selects(path, true, false)
		List{}.WithAttributes("", []byte(file)).Attributes(path)
	})
}
