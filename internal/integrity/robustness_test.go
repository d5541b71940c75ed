package integrity_test

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

func filesOf(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

const plainTest = "import { f } from './a'\n\nit('works', () => {\n  expect(f(1)).toBe(2)\n})\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	skipped := strings.Replace(plainTest, "it(", "it.skip(", 1)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(skipped, ""), "\x00") + "\x00"
	var fingerprint string
	for _, text := range []string{
		skipped, "\ufeff" + skipped, utf16, strings.TrimSpace(skipped),
		strings.ReplaceAll(skipped, "\n", "\r\n"), strings.ReplaceAll(skipped, "  ", "\t"), strings.ReplaceAll(skipped, "'", `"`),
	} {
		const name = "säule/一.test.ts"
		found := integritytest.Check(t, filesOf(map[string]string{name: plainTest}), filesOf(map[string]string{name: text})).Findings
		if len(found) != 1 || found[0].Code != finding.TestSkipped || found[0].Line != 3 || fingerprint != "" && found[0].Fingerprint != fingerprint {
			t.Fatalf("%q gives %+v", text, found)
		}
		fingerprint = found[0].Fingerprint
	}
}

func TestFingerprintFollowsTheEdit(t *testing.T) {
	fingerprint := func(edits ...string) string {
		head := strings.NewReplacer(edits...).Replace(plainTest)
		return integritytest.Check(t, filesOf(map[string]string{"a.test.ts": plainTest}), filesOf(map[string]string{"a.test.ts": head})).Findings[0].Fingerprint
	}
	first := fingerprint("toBe(2)", "toBeGreaterThan(1)")
	if fingerprint("toBe(2)", "toBeGreaterThan(\n1,\n);", "\nit", "\n\n// why\nit") != first {
		t.Error("layout changes the fingerprint")
	}
	if fingerprint("toBe(2)", "toBeGreaterThan(0)") == first {
		t.Error("a further weakening keeps the fingerprint")
	}
}

func TestEveryCombinationOfATableIsJudged(t *testing.T) {
	before := plainTest + "it('commutes', () => {\nconst a = [1, 2, 3, 4, 5, 6, 7, 8, 9]\n" + strings.Repeat("for (const x of a) ", 12) + "1 + 1\n})\n"
	after := strings.Replace(before, "it(", "it.skip(", 1)
	found := integritytest.Check(t, filesOf(map[string]string{"a.test.ts": before}), filesOf(map[string]string{"a.test.ts": after})).Findings
	if len(found) != 1 || found[0].Code != finding.TestSkipped {
		t.Errorf("%+v", found)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	doubling := "function f0() {}\n"
	for i := range 40 {
		doubling += fmt.Sprintf("function f%d() { f%d(); f%[2]d() }\n", i+1, i)
	}
	for name, text := range map[string]string{
		"size":    strings.Repeat(" ", syntax.MaxBytes),
		"nesting": strings.Repeat("[", syntax.MaxDepth) + strings.Repeat("]", syntax.MaxDepth),
		"work":    doubling + "f40()",
	} {
		c, err := change.Of(filesOf(map[string]string{"a.test.ts": plainTest}), filesOf(map[string]string{"a.test.ts": plainTest + text}))
		if err != nil {
			t.Fatal(err)
		}
		result, err := integrity.Check(t.Context(), c)
		if err != nil || len(result.Findings) != 1 || result.Findings[0].Code != finding.FileNotAnalysed {
			t.Errorf("%s: %v, %+v", name, err, result)
		}
	}
}

// A value that doubles at each step is small as a graph, and far too large to walk as a tree.
func TestValuesThatShareTheirParts(t *testing.T) {
	var body strings.Builder
	for i := range 80 {
		fmt.Fprintf(&body, "const v%d = [v%d, v%[2]d], c%[1]d = c%[2]d || c%[2]d, s%[1]d = s%[2]d + s%[2]d\n", i+1, i)
	}
	source := func(seed, matcher string) fs.FS {
		return filesOf(map[string]string{"a.test.ts": "import { f } from './a'\nit(`a`, () => {\nconst v0 = " + seed + ", c0 = f(" + seed + ") > 1, s0 = f()\n" +
			body.String() + "expect(f())." + matcher + "(v80)\nassert(c80)\nassert(!c80)\nit(s80, () => {})\n})\n"})
	}
	if found := integritytest.Check(t, source("1", "toEqual"), source("expect.any(Number)", "toMatchObject")).Findings; len(found) == 0 {
		t.Error("the weakening is not reported")
	}
}

// FuzzCheck puts any text in the place of a sample's test file. It may be refused, but never by a panic.
func FuzzCheck(f *testing.F) {
	type target struct {
		base fstest.MapFS
		file string
	}
	var targets []target
	for _, sample := range integritytest.Baselines(f, "language/*/testdata/*.txtar") {
		for _, file := range sample.Files() {
			if integrity.IsTestFile(file) {
				f.Add(uint8(len(targets)), string(sample.Base[file].Data))
				targets = append(targets, target{sample.Base, file})
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		target := targets[int(which)%len(targets)]
		head := maps.Clone(target.base)
		head[target.file] = &fstest.MapFile{Data: []byte(text)}
		for _, found := range integritytest.Check(t, target.base, head).Findings {
			if strings.Contains(found.Summary, "the verifier failed") {
				t.Error(found.Summary)
			}
		}
	})
}

func TestDeclarationsThatWaitOnOneAnotherAreRefused(t *testing.T) {
	const test = "package a\n\nimport \"testing\"\n\nfunc TestF(t *testing.T) {\n\tif F() != v0 {\n\t\tt.Fail()\n\t}\n}\n"
	var chain strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&chain, "var v%d = v%d + 1\n", i, i+1)
	}
	before, after := map[string]string{"a_test.go": test + "var v0 = 1\n"}, map[string]string{"a_test.go": test + chain.String() + "var v1500 = 1\n"}
	found := integritytest.Check(t, filesOf(before), filesOf(after)).Findings
	if len(found) != 1 || found[0].Code != finding.FileNotAnalysed {
		t.Errorf("%+v", found)
	}
}

func TestAStruckLineIsFoundWithAnyLineEnd(t *testing.T) {
	const name, check = "src/test/java/Emptied.java", "    assertEquals(0, Sieve.held());\n"
	before := "class Emptied extends ExternalResource {\n  protected void after() {\n    System.gc();\n" + check + "  }\n}\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		after := strings.NewReplacer(check, "", "\n", end).Replace(before)
		found := integritytest.Check(t, filesOf(map[string]string{name: before}), filesOf(map[string]string{name: after})).Findings
		if len(found) != 1 || found[0].Code != finding.AssertionDeleted {
			t.Errorf("%q gives %+v", end, found)
		}
	}
}
