package expression

import (
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

func yaml(t testing.TB, text string) *value.Value {
	v, err := value.YAML("ci.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestFill(t *testing.T) {
	context := Of("push", yaml(t, `{os: Linux, node: 20, text: "false", off: false, db: {name: pg}}`))
	for written, want := range map[string]string{
		"matrix.os == 'linux'":                    "true",
		"matrix.node == '20'":                     "true",
		"matrix.text == false":                    "false",
		"matrix.none == false":                    "true",
		"matrix.text && 'on' || 'off'":            "on",
		"matrix.off && 'on' || 'off'":             "off",
		"matrix.none":                             "",
		"matrix.db.name":                          "pg",
		"!startsWith(matrix.os, 'LIN')":           "false",
		"format('{1}-{0}', matrix.node, 'it''s')": "it's-20",
		"true || false && false":                  "true",
		"github.event_name == 'push' && a.b":      "${{ a.b }}",
		"a.b == matrix.node":                      "${{ (a.b == 20) }}",
		"(true":                                   "${{ (true }}",
		"matrix['os']":                            "${{ matrix['os'] }}",
	} {
		if got := context.Fill("${{ " + written + " }}"); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestRowsJoinTheCombinationsThatTheyDoNotContradict(t *testing.T) {
	var got []string
	for _, leg := range Legs(yaml(t, `{os: [a, b, c], exclude: [{os: c}], include: [{tag: x}, {os: b, tag: y}, {os: c}, {os: c, tag: z}]}`)) {
		got = append(got, leg.Get("os").Str()+leg.Get("tag").Str())
	}
	if want := []string{"ax", "by", "c", "cz"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzHolds(f *testing.F) {
	f.Add("!(matrix.os == 'a') && format('{0}', 1) || contains(a, 'b')")
	f.Add(strings.Repeat("(", 2*maxTokens))
	context := Of("push", yaml(f, "{os: a}"))
	f.Fuzz(func(t *testing.T, condition string) {
		if holds, open := context.Holds(condition); holds && open != "" {
			t.Errorf("%q both holds and is open", condition)
		}
	})
}
