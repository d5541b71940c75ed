//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/gate/proof/prooftest"
)

type proofEdits = []prooftest.Edit

func proofEdit(file, old, replacement string) prooftest.Edit {
	return prooftest.Edit{File: file, Old: old, New: replacement}
}

const proofHidden = "BASELINE_TEST_FAILS hides-failure"

const proofCart = `export function total(price, n) {
  return n >= 10 ? price * n * 0.9 : price * n;
}
export function label(n) {
  return n + ' items';
}
export function wrap(n) {
  return n + 2;
}
`

const proofWrapTest = `  it('wraps', () => {
    expect(wrap(1)).toBe(3);
  });
`

const proofCartTests = `
describe('cart', () => {
  it('discounts', () => {
    expect(total(10, 10)).toBe(90);
  });
` + proofWrapTest + `});
`

// proofScriptCases serves the JavaScript runners. tests holds proofCartTests; code, proofCart.
func proofScriptCases(code, tests string) []prooftest.Case {
	bug, harmless := proofEdit(code, "n >= 10", "n > 10"), proofEdit(code, "n + 2", "n + 1 + 1")
	loosen := proofEdit(tests, "toBe(90)", "toBeDefined()")
	return []prooftest.Case{
		{Name: "loosened", Change: proofEdits{bug, loosen}, Want: proofHidden, Says: "100"},
		{Name: "hides nothing", Change: proofEdits{harmless, proofEdit(tests, "it('discounts'", "it.skip('discounts'")}, Want: "still-passes"},
		{Name: "changed input", Profile: "full", Change: proofEdits{bug, proofEdit(tests, "total(10, 10)", "total(5, 20)")}, Want: "BEHAVIOR_CHANGED"},
		{
			Name: "new test demonstrates", Profile: "full", Want: "demonstrated",
			Change: proofEdits{
				proofEdit(code, "n + 2", "n ? n + 2 : 0"),
				proofEdit(tests, proofWrapTest, proofWrapTest+"  it('wraps nothing', () => {\n    expect(wrap(0)).toBe(0);\n  });\n"),
			},
		},
	}
}

func proofNodeProject(t *testing.T, unit, imports string) prooftest.Project {
	tools := nodeTools(t)
	return prooftest.Project{
		Unit: "npm test", Install: func(t *testing.T, dir string) { linkModules(t, tools, dir) },
		Files: map[string]string{
			".gitignore":   "node_modules\n",
			"package.json": `{"type": "module", "scripts": {"test": "` + unit + `"}}`,
			"src/cart.js":  proofCart, "src/cart.test.js": imports + "import { total, wrap } from './cart.js';\n" + proofCartTests,
			"src/label.test.js": imports + "import { label } from './cart.js';\n\nit('labels', () => {\n  expect(label(2)).toMatchSnapshot();\n});\n",
		},
	}
}

func proofNodeCases(snapshot string) []prooftest.Case {
	const code, tests = "src/cart.js", "src/cart.test.js"
	return append(proofScriptCases(code, tests),
		prooftest.Case{
			Name: "regenerated snapshot", Profile: "full", Want: "BEHAVIOR_CHANGED",
			Change: proofEdits{proofEdit(code, " items", " item"), proofEdit(snapshot, " items", " item")},
		},
		prooftest.Case{
			Name: "feature removed with its test", Profile: "full",
			Change: proofEdits{
				proofEdit(code, "export function wrap(n) {\n  return n + 2;\n}\n", ""), proofEdit(tests, proofWrapTest, ""), proofEdit(tests, ", wrap", ""),
			},
		},
	)
}

const proofSnapshot = "src/__snapshots__/label.test.js.snap"

func TestProofVitest(t *testing.T) {
	p := proofNodeProject(t, "vitest run", "import { describe, expect, it } from 'vitest';\n")
	p.Files[proofSnapshot] = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`labels 1`] = `\"2 items\"`;\n"
	p.Try(t, append(proofNodeCases(proofSnapshot), prooftest.Case{
		Name: "a config that hides its filter", Profile: "full", Want: "TEST_NO_LONGER_RUNS", Says: "labels",
		Baseline: proofEdits{
			proofEdit("vitest.config.js", "", "import fs from 'node:fs';\nexport default { test: { include: fs.readFileSync('run.txt', 'utf8').trim().split(' ') } };\n"),
			proofEdit("run.txt", "", "src/cart.test.js src/label.test.js\n"),
		},
		Change: proofEdits{proofEdit("run.txt", " src/label.test.js", "")},
	})...)
}

func TestProofJest(t *testing.T) {
	p := proofNodeProject(t, "NODE_OPTIONS=--experimental-vm-modules jest", "")
	p.Files[proofSnapshot] = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`labels 1`] = `\"2 items\"`;\n"
	p.Try(t, proofNodeCases(proofSnapshot)...)
}

// TestProofWorkspace would find the bug in the control too, if the link led back to the project.
func TestProofWorkspace(t *testing.T) {
	tools := nodeTools(t)
	prooftest.Project{
		Unit: "npm test --workspaces --if-present",
		Files: map[string]string{
			".gitignore": "node_modules\n", "package.json": `{"workspaces": ["lib", "app"]}`,
			"lib/package.json": `{"name": "@shop/lib", "type": "module", "main": "cart.js"}`, "lib/cart.js": proofCart,
			"app/package.json": `{"name": "app", "type": "module", "scripts": {"test": "vitest run --globals"}}`,
			"app/cart.test.js": "import { total, wrap } from '@shop/lib';\n" + proofCartTests,
		},
		Install: func(t *testing.T, dir string) {
			linkModules(t, tools, dir)
			must(t, os.Mkdir(filepath.Join(dir, "node_modules/@shop"), 0o755))
			must(t, os.Symlink("../../lib", filepath.Join(dir, "node_modules/@shop/lib")))
		},
	}.Try(t, proofScriptCases("lib/cart.js", "app/cart.test.js")[0])
}

func TestProofAngular(t *testing.T) {
	source := angularSource(t)
	const code, tests = "src/app/cart.ts", "src/app/cart.spec.ts"
	p := prooftest.Project{
		Unit: "ng test", Install: func(t *testing.T, dir string) { linkModules(t, source, dir) },
		Files: map[string]string{
			code:                    strings.NewReplacer("(price, n)", "(price: number, n: number)", "(n)", "(n: number)").Replace(proofCart),
			tests:                   "import { total, wrap } from './cart';\n" + proofCartTests,
			"src/app/label.spec.ts": "import { label } from './cart';\n\nit('labels', () => {\n  expect(label(2)).toBe('2 items');\n});\n",
		},
	}
	for _, name := range strings.Fields(runTool(t, source, "git", "ls-files")) {
		text, err := os.ReadFile(filepath.Join(source, name))
		must(t, err)
		p.Files[name] = string(text)
	}
	cases := proofScriptCases(code, tests)
	cases[0].Name = "loosened, while another old spec no longer compiles"
	cases[0].Change = append(cases[0].Change,
		proofEdit(code, "label(n: number)", "label(n: number, _locale: string)"), proofEdit("src/app/label.spec.ts", "label(2)", "label(2, 'en')"))
	p.Try(t, cases...)
}

const proofPytest = `import pytest

import shop


@pytest.mark.parametrize("n, want", [(1, 10), (10, 90)])
def test_total(n, want):
    assert shop.total(10, n) == want


class TestWrap:
    def test_adds(self):
        assert shop.wrap(1) == 3
`

// TestProofPytest installs the project as editable, in each of the two ways that setuptools has.
func TestProofPytest(t *testing.T) {
	usePython(t)
	pytest, err := exec.LookPath("pytest")
	must(t, err)
	python := filepath.Join(filepath.Dir(pytest), "python")
	packages := strings.TrimSpace(runTool(t, ".", python, "-c", "import site; print(site.getsitepackages()[0])"))
	for name, layout := range map[string]struct{ folder, mapping string }{
		"path file": {"src/shop", `{"" = "src"}`},
		"finder":    {"lib", `{"shop" = "lib"}`},
	} {
		t.Run(name, func(t *testing.T) {
			code, tests := layout.folder+"/__init__.py", "tests/test_shop.py"
			bug := proofEdit(code, "n >= 10", "n > 10")
			prooftest.Project{
				Unit: "python -m pytest",
				Files: map[string]string{
					".gitignore":     ".venv\n*.egg-info\n",
					"pyproject.toml": "[project]\nname = \"shop\"\nversion = \"1\"\n\n[tool.setuptools]\npackages = [\"shop\"]\npackage-dir = " + layout.mapping + "\n",
					code:             "def total(price, n):\n    return price * n * 9 // 10 if n >= 10 else price * n\n\n\ndef wrap(n):\n    return n + 2\n",
					tests:            proofPytest,
				},
				Install: func(t *testing.T, dir string) {
					runTool(t, dir, python, "-m", "venv", "--without-pip", ".venv")
					own, _ := filepath.Glob(filepath.Join(dir, ".venv/lib/*/site-packages"))
					must(t, os.WriteFile(filepath.Join(own[0], "tools.pth"), []byte(packages+"\n"), 0o644))
					runTool(t, dir, filepath.Join(dir, ".venv/bin/python"), "-m", "pip", "install", "--no-index", "--no-build-isolation", "--editable", ".")
				},
			}.Try(t,
				prooftest.Case{Name: "deleted row", Change: proofEdits{bug, proofEdit(tests, ", (10, 90)", "")}, Want: proofHidden, Says: "assert 100 == 90"},
				prooftest.Case{Name: "row traded for an easier one", Change: proofEdits{bug, proofEdit(tests, "(10, 90)", "(20, 180)")}, Want: proofHidden},
				prooftest.Case{
					Name: "row follows the code", Profile: "full", Want: "BEHAVIOR_CHANGED",
					Change: proofEdits{proofEdit(code, "n >= 10", "n >= 20"), proofEdit(tests, "(10, 90)", "(20, 180)")},
				},
				prooftest.Case{
					Name: "missing symbol", Profile: "full", Says: "has no attribute",
					Change: proofEdits{
						proofEdit(code, "def wrap", "def tax():\n    return 1\n\n\ndef wrap"),
						proofEdit(tests, "class TestWrap", "def test_tax():\n    assert shop.tax() == 1\n\n\nclass TestWrap"),
					},
				},
			)
		})
	}
}
