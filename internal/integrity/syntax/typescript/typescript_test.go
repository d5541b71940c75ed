package typescript

import (
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

func TestValidSourceHasNoGap(t *testing.T) {
	for _, c := range []struct{ name, source string }{
		{"a.ts", ""},
		{"a.ts", "const m = await importOriginal<typeof import('./a')>()"},
		{"a.ts", "let x: import('x').T<U> = 1"},
		{"a.ts", "const spy = jest.fn<<S>(s: S) => (s?: S) => void>()"},
		{"a.ts", "same<<K extends string, V = number>(key: K) => V>()"},
		{"a.ts", "export type * from './a'"},
		{"a.ts", "interface Box<in out T> { value: T }"},
		{"a.ts", "it.each<{ a: number }>`\na\n${1}\n`('x', () => {})"},
		{"a.ts", "interface F {\n  <T>(a: T): T\n  <T, U>(a: T, b: U): U\n}"},
		{"a.ts", "interface Filter {\n  not?: string\n  in?: string[]\n}"},
		{"a.ts", "interface Box<\n  // read only\n  out T extends object,\n> { value: T }"},
		{"a.ts", "const row = query<{\n  id: number\n  kind: { name: 'a' | 'b' }\n}>`select 1`.first()"},
		{"a.tsx", "const Box = paint(Base)<{ $wide?: boolean }>`color: red`; query<Row[]>`select 1`"},
		{"a.js", "export { default } from './a.json' with { type: 'json' }"},
		{"a.ts", "const n = <number>x"},
		{"a.js", "const frame = `a\x00b`"},
		{"a.js", "String.raw`C:\\users\\xml \\u0 \\u{ \\u{g} \\u{} \\x0 \\\\u \\u${a} \\u`"},
		{"a.jsx", "const a = <p>salt & pepper</p>"},
		{"a.tsx", `const a = <a href="/x?a=1&b=2">x</a>`},
	} {
		tree, err := Parse(c.name, c.source)
		if err != nil || len(tree.Gaps()) > 0 || tree.Source != c.source {
			t.Errorf("%q: error %v, or a gap, or changed source", c.source, err)
		}
	}
}

func TestNodes(t *testing.T) {
	tree, err := Parse("a.ts", "// note\nf(/* first */ 1,\n  'two')\nlet = = 3")
	if err != nil {
		t.Fatal(err)
	}
	call := tree.Root().Child(0).Child(0)
	args := call.Field("arguments").List()
	if call.Kind() != "call_expression" || len(args) != 2 || args[1].Text() != "'two'" || args[1].Line() != 3 {
		t.Errorf("read %s with %d arguments", call.Kind(), len(args))
	}
	if args[0].Parent().Parent() != call || call.Field("none").Child(0).Exists() {
		t.Error("a parent is wrong, or a missing field exists")
	}
	if gaps := tree.Gaps(); len(tree.Comments()) != 2 || len(gaps) != 1 || gaps[0].Line() != 4 {
		t.Errorf("%d comments and %d gaps", len(tree.Comments()), len(gaps))
	}
}

func TestSpansPassOverText(t *testing.T) {
	tree, err := Parse("a.ts", "f(() => { ??? })", syntax.Span{End: 9}, syntax.Span{Start: 14, End: 16})
	if err != nil || len(tree.Gaps()) > 0 {
		t.Errorf("error %v, or a gap", err)
	}
}

func TestLimits(t *testing.T) {
	for _, source := range []string{
		strings.Repeat(" ", syntax.MaxBytes+1),
		strings.Repeat(";", syntax.MaxNodes/2+1),
		strings.Repeat("/* ", 20_000), // each opening is scanned to the end of the file
		strings.Repeat("[", syntax.MaxDepth) + strings.Repeat("]", syntax.MaxDepth),
	} {
		if _, err := Parse("a.ts", source); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v, want a refusal that names the limit", err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("it('a', async () => { await f<typeof import('./a')>(`${1}`) })")
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := Parse("a.tsx", source)
		if err != nil {
			return
		}
		for n := range tree.Root().Descendants() {
			if n.Start() > n.End() || n.End() > len(source) {
				t.Fatalf("%s spans %d to %d", n.Kind(), n.Start(), n.End())
			}
		}
	})
}

func TestEveryLineEndEndsAComment(t *testing.T) {
	for _, end := range []string{"\r", "\u2028", "\u2029"} {
		for _, line := range []string{"// note" + end, "#!/bin/node" + end} {
			tree, err := Parse("a.ts", line+"stop()\n")
			if err != nil || tree.Root().Child(0).Text() != "stop()" {
				t.Errorf("%q: error %v, or the code after it is hidden", line, err)
			}
		}
	}
}
