package typescript

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

// pairLines change the meaning of their neighbours: they continue a statement, or open and close a comment, template or block.
var pairLines = []string{
	"expect(a).toBe(1);", "const b = f(a)", "(a, b)", "[1, 2].forEach(g)", "a < b", "f<T>(c)", "if (a)", "return", "+ 1", ".not.toBe(2)",
	"/*", "// */", "// `", "`", "it('é', async () => {", "})", "await x", "/a/.test(b)", "let c: T = { a: 1 }", "", "x => x",
}

func outline(tree *syntax.Tree) (nodes []string) {
	for _, n := range append(slices.Collect(tree.Root().Descendants()), tree.Comments()...) {
		nodes = append(nodes, fmt.Sprintln(n.Kind(), n.Role(), n.Start(), n.End(), n.Parent().Start()))
	}
	return nodes
}

// checkPair reports whether the second text has no gap.
func checkPair(t *testing.T, old, now string, oldSpans, nowSpans []syntax.Span) bool {
	t.Helper()
	var pair syntax.Pair
	defer pair.Close()
	_, _ = ParseWith(pair.Parse, "a.ts", old, oldSpans...)
	got, gotErr := ParseWith(pair.Parse, "a.ts", now, nowSpans...)
	want, err := Parse("a.ts", now, nowSpans...)
	if (err == nil) != (gotErr == nil) || err == nil && !slices.Equal(outline(got), outline(want)) {
		t.Fatalf("%q %v is read otherwise after %q %v", now, nowSpans, old, oldSpans)
	}
	return err == nil && len(want.Gaps()) == 0
}

func TestSecondOfPairIsReadAsIfAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	line := func() string { return pairLines[random.IntN(len(pairLines))] + "\n" }
	write := func(lines []string, cut bool) (text string, spans []syntax.Span) {
		text = strings.Join(lines, "")
		if i := 1 + random.IntN(len(lines)-2); cut {
			end := uint32(len(strings.Join(lines[:i], "")))
			spans = []syntax.Span{{End: end}, {Start: end + uint32(len(lines[i])), End: uint32(len(text))}}
		}
		return text, spans
	}
	valid := 0
	for round := range 1500 {
		lines := []string{line(), line(), line(), line(), line()}
		old, oldSpans := write(lines, round%2 == 0)
		at := random.IntN(len(lines))
		now, nowSpans := write(slices.Replace(lines, at, at+random.IntN(2), line()), round%2 == 0)
		if checkPair(t, old, now, oldSpans, nowSpans) {
			valid++
		}
	}
	if valid < 150 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func FuzzPair(f *testing.F) {
	f.Add("a\n(b)\nc()\n", "a;\n(b)\nc()\n")
	f.Fuzz(func(t *testing.T, old, now string) { checkPair(t, old, now, nil, nil) })
}
