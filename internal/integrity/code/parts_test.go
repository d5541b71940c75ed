package code

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Suites is a test file with each kind of block. Its titles are single capitals.
const Suites = `import { describe, expect, it } from 'vitest'
import {
  add,
} from './add'

const cases = [[1, 2], [3, 4]]

describe('outer', () => {
  let start: number
  beforeEach(() => {
    start = 1
  })

  it('A', () => {
    expect(add(start, 1)).toBe(2)
  })

  it.each([
    [1, 2],
  ])('B', (n, next) => {
    expect(add(n, 1)).toBe(next)
  })

  describe('inner', () => {
    beforeEach(() => {
      start = 5
    })
    it('C', () => {
      expect(add(start, ` + "`\nx\n`" + `)).toBe(6)
    })
    it('D', () => expect(add(start, 2)).toBe(7));
  })
})

it.each(cases)('E', (n, next) => {
  expect(add(n, 1)).toEqual(next)
})
`

// Project holds a test file, its subject and a helper.
func Project(tests string) fstest.MapFS {
	return fstest.MapFS{
		"add.test.ts":     {Data: []byte(tests)},
		"add.ts":          {Data: []byte("export const add = (a, b) => a + b\nexport const sub = (a, b) => a - b\n")},
		"test/helpers.ts": {Data: []byte("import { vi } from 'vitest'\nvi.mock('../add')\nexport const help = 1\n")},
	}
}

func TestOnlyWhatAnEditCanReachIsParsed(t *testing.T) {
	const all = "ABCDE"
	for _, c := range []struct{ old, now, want string }{
		{"toBe(2)", "toBe(3)", "A"},
		{"    [1, 2],\n", "", "B"},
		{"toBe(6)", "toBe(1)", "C"},
		{"toBe(7)", "toBe(1)", "D"},
		{"start = 5", "start = 6", "CD"},
		{"start = 1", "start = 2", "ABCD"},
		{"describe('inner'", "describe('other'", "CD"},
		{"it.each(cases)", "describe('new', () => {\n  it('F', () => {})\n})\nit.each(cases)", "F"},
		{"  add,\n", "  add,\n  sub,\n", ""},
		{"import {\n", "import fs from 'node:fs'\nimport {\n", ""},

		{"[3, 4]", "", all},
		{"describe('inner'", "describe.skip('inner'", all},
		{"it.each(cases)", "describe('new', () => {\n  cases.pop()\n})\nit.each(cases)", all},
		{"  add,\n", "  sub as add,\n", all},
		{"import {\n", "import { beforeEach } from './add'\nimport {\n", all},
		{"import {\n", "import { help } from './test/helpers'\nimport {\n", all},
		{"import {\n", "import './add'\nimport {\n", all},
		{"'./add'\n", "'./add'; process.exit(0)\n", all},
		{"toBe(2)\n", "toBe(2)\n    }); beforeEach(() => { start = 9\n", all},
		{"  it.each([", "  it('F', () => {\n    }) /*\n  })\n  it.each([", all},
	} {
		now := strings.Replace(Suites, c.old, c.now, 1)
		compared, err := change.Of(Project(Suites), Project(now))
		if err != nil || now == Suites {
			t.Fatal(c.old, err)
		}
		r, language := reader{}, LanguageOf("add.test.ts")
		r.before, r.after = eval.Sides(compared)
		got := all
		if _, part := r.editedParts(r.before.Unit(language, "add.test.ts"), r.after.Unit(language, "add.test.ts")); part != nil {
			got = ""
			for n := range part.Root.Walk() {
				if n.Is(tree.String) && len(n.Text) == 1 {
					got += n.Text
				}
			}
		}
		if got != c.want {
			t.Errorf("%q to %q: parsed %q, want %q", c.old, c.now, got, c.want)
		}
	}
}
