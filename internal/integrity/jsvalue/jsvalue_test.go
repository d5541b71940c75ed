package jsvalue

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

func project(source string) fstest.MapFS {
	return fstest.MapFS{
		"app/config.ts":  {Data: []byte(source)},
		"app/base.ts":    {Data: []byte("export const FLOOR = 80, skip = ['a'];\nexport default { test: { skip, floor: FLOOR } }")},
		"app/legacy.cjs": {Data: []byte("exports.n = 1; module.exports.m = 2")},
		"data.json":      {Data: []byte(`{"floor": 70}`)},
	}
}

var exports = []struct{ source, want string }{
	{"export default { a: 45 * 1_000, b: -0x10, 'c': `x${1 + 1}\\n`, d: /a/i, e: null } as const", `{"a": 45000, "b": -16, "c": "x2\n", "d": /(?i)a/, "e": null}`},
	{"const a = [1], o = { a }; module.exports = { ...o, b: [...a, 2] } satisfies T", `{"a": [1], "b": [1, 2]}`},
	{"import { defineConfig as d } from 'x'; export default d(({ mode }) => ({ a: mode === 'ci' ? 1 : 2 }))", `{"a": (===(config.mode, "ci") ? 1 : 2)}`},
	{"import base, { FLOOR } from './base.js'; import * as v from 'vite'; export default v.mergeConfig(base, { test: { skip: ['b'], floor: FLOOR + 1 } })", `{"test": {"floor": 81, "skip": ["a", "b"]}}`},
	{"const { n, ...rest } = require('./legacy'); export default { n, rest, j: require('../data.json').floor }", `{"j": 70, "n": 1, "rest": {"m": 2}}`},
	{"export { default } from './base'", `{"test": {"floor": 80, "skip": ["a"]}}`},
	{"module.exports = function (karma) { karma.set({ a: 1 }); karma.set({ b: 2 }) }", `{"a": 1, "b": 2}`},
	{"const c = { a: 1, b: [], z: 1 }; c.a += 1; c.b.push('x'); delete c.z; if (process.env.CI) c.a = 0; export default c", `{"a": (process.env.CI ? 0 : 2), "b": ["x"]}`},
	{"export default make({ floor: 5 }); function make({ floor = 1, n = 2 }) { return { floor, n } }", `{"floor": 5, "n": 2}`},
	{"export default { a: 1, ...(process.env.CI && { a: 2 }), t: Number(process.env.T ?? 9) }", `{"a": (process.env.CI ? 2 : 1), "t": (process.env.T ? Number(process.env.T) : 9)}`},
	{"export default Object.fromEntries(['a', 'b'].map(k => [k, 9]))", `{"a": 9, "b": 9}`},
	{"import { join } from 'node:path'; export default [join(__dirname, 'src'), undefined]", `["/app/src", undefined]`},
	{"import x from 'x'; export default { ...x.base, a: x(1), [x.k]: 2 }", `{"...": import("x").base, "a": import("x")(1), "...": [ x . k ] : 2}`},
	{"const c = { a: 1 }; tweak(c); export default c", `tweak c`},
	{"let n = 9; while (n) n--; export default { n }", `while n n --`},
	{"const defineConfig = () => ({ a: 0 }); export default defineConfig({ a: 9 })", `{"a": 0}`},
}

func TestExport(t *testing.T) {
	for _, c := range exports {
		if got, err := Export(project(c.source), "app/config.ts"); err != nil || got.String() != c.want {
			t.Errorf("%s\ngot  %s, %v\nwant %s", c.source, got, err, c.want)
		}
	}
}

func TestPlacesAndDuplicates(t *testing.T) {
	got, err := Export(project("\uFEFFimport { FLOOR } from './base'\r\nexport default {\r\n a: 1,\r\n a: FLOOR }"), "app/config.ts")
	if err != nil || len(got.Fields) != 2 {
		t.Fatalf("got %v, %v", got, err)
	}
	if last := got.Fields[1]; last.Line != 4 || last.Value.Place != (value.Place{File: "app/base.ts", Line: 1}) {
		t.Errorf("key at %v, value at %v", last.Place, last.Value.Place)
	}
}

func TestRefusals(t *testing.T) {
	doubling := func(format string) string {
		source := "const v0 = [1];"
		for i := range 60 {
			source += fmt.Sprintf("const v%d = %s;", i+1, strings.ReplaceAll(format, "v", fmt.Sprint("v", i)))
		}
		return source + "export default v60"
	}
	for _, source := range []string{
		"const a = 1",
		"export default { a: ",
		"const f = () => f(); export default f()",
		"const a = {}; a.a = a; export default a",
		"const f = s => f(s + s); export default f('x')",
		doubling("[v, v]"), doubling("[...v, ...v]"), doubling("x ? v : [v]"), doubling("v.concat(v)"),
	} {
		if _, err := Export(project(source), "app/config.ts"); err == nil {
			t.Errorf("no error for %.60s", source)
		} else if _, ok := errors.AsType[*value.Error](err); !ok {
			t.Errorf("no place in %v", err)
		}
	}
}

func FuzzExport(f *testing.F) {
	for _, c := range exports {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if v, err := Export(project(source), "app/config.ts"); err == nil && v == nil {
			t.Error("neither a value nor an error")
		}
	})
}
