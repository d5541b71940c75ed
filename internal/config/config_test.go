package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

var samplePreset = Preset{Name: "node", Commands: []Command{
	{Name: Unit, Run: "npm test", Paths: []string{"src/**"}},
	{Name: Lint, Run: "npm run lint"},
	{Name: Build, Run: "npm run build", DependsOn: []string{Lint}},
}}

func loadText(name, text string) (*Config, error) {
	file := "web/" + Dir + "/" + name
	return Load(fstest.MapFS{file: {Data: []byte(text)}}, []string{file}, func(string) (Preset, error) { return samplePreset, nil })
}

func mustLoad(t *testing.T, text string) *Config {
	t.Helper()
	cfg, err := loadText("config.json", text)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestEveryFormGivesTheSameConfig(t *testing.T) {
	want := mustLoad(t, `{"coverage": {"lines": 75}, "commands": {"e2e": {"run": "make e2e", "timeoutMs": 120000}}}`)
	const object = "{ coverage: { lines: floor }, commands: { e2e: { run: `make e2e`, timeoutMs: 2 * 60_000 } } }"
	const define = "import { defineConfig } from '@vanmarkic/agent-verifier'\n"
	for name, text := range map[string]string{
		"config.json": "\ufeff{\r\n// floors\r\n\"commands\": {\"e2e\": {\"timeoutMs\": 1.2e5, \"run\": \"make e2e\"}}, \"coverage\": {\"lines\": 75.0},}",
		"config.mjs":  define + "const floor = 75\nexport default defineConfig(" + object + ")",
		"config.js":   "const floor = 75\nmodule.exports = " + object,
		"config.ts":   define + "const floor: number = 75\nexport default " + object + " satisfies Config",
	} {
		if got, err := loadText(name, text); err != nil || got.Digest() != want.Digest() {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestEveryErrorIsReportedAtOnce(t *testing.T) {
	_, err := loadText("config.mjs", `export default {
  preset: 'angular',
  covrage: {},
  coverage: { lines: 120, changedLines: process.env.FLOOR },
  policy: { TEST_SKPPED: 'BLOCK', TEST_DELETED: 'block' },
  exempt: [{ code: 'TEST_DELETED', paths: ['a/[b'] }],
  commands: {
    a: { run: 'x', dependsOn: ['b'] },
    b: { run: 'y', dependsOn: ['a', 'biuld', 'lint'], cwd: '../..' },
    c: { timeoutMs: 5 },
    lint: null,
    integrity: 'true',
  },
  concurrency: 2,
  concurrency: 3,
}`)
	want := []string{
		`2 did you mean "angular-21"`, `3 did you mean "coverage"`, `4 from 0 to 100, not 120`, `4 never executed`,
		`5 did you mean "TEST_SKIPPED"`, `5 did you mean "BLOCK"`, `6 lacks the key "reason"`, `6 does not close`,
		`8 a → b → a`, `9 inside the repository`, `9 did you mean "build"`, `9 turned off`, `10 lacks the key "run"`,
		`12 not integrity`, `15 written twice`,
	}
	got := finding.AllFromError(err)
	if len(got) != len(want) {
		t.Fatalf("got %d errors, want %d: %+v", len(got), len(want), got)
	}
	for i, f := range got {
		line, words, _ := strings.Cut(want[i], " ")
		if f.Code != finding.ConfigInvalid || f.Place() != "web/.agent-verify/config.mjs:"+line || !strings.Contains(f.Summary, words) {
			t.Errorf("got %s %s, want %s", f.Place(), f.Summary, want[i])
		}
	}
}

func TestUnreadableConfigsAreInvalid(t *testing.T) {
	for _, c := range [][2]string{{"config.json", "{\n\"a\" 1}"}, {"config.json", ""}, {"config.json", "[]"}, {"config.json", "null"}, {"config.js", "const a = 1"}, {"config.ts", "export default {"}} {
		_, err := loadText(c[0], c[1])
		if got := finding.AllFromError(err); len(got) != 1 || got[0].Code != finding.ConfigInvalid || got[0].Line == 0 {
			t.Errorf("%q: got %+v", c, got)
		}
	}
}

func TestFileAdjustsReplacesAndTurnsOff(t *testing.T) {
	cfg := mustLoad(t, `{"commands": {"z": "z", "lint": null, "unit": {"timeoutMs": 5}, "format": "fmt", "a": {"run": "a", "profiles": ["full"]}}}`)
	var got []string
	for _, c := range cfg.Commands {
		got = append(got, fmt.Sprint(c.Name, ": ", c.Run, c.Profiles, c.DependsOn, c.Paths, c.TimeoutMs, c.FromPreset))
	}
	want := []string{
		"format: fmt[fast agent full] [] [] 900000 false",
		"unit: npm test[fast agent full] [] [src/**] 5 true",
		"build: npm run build[agent full] [] [] 900000 true",
		"a: a[full] [] [] 900000 false",
		"z: z[fast agent full] [] [] 900000 false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLaxer(t *testing.T) {
	preset := mustLoad(t, `{}`)
	for text, want := range map[string]string{
		`{"commands": {"lint": null}}`:                                          "turns off lint",
		`{"commands": {"unit": "true"}}`:                                        "replaces unit",
		`{"commands": {"unit": {"cwd": "empty"}}}`:                              "replaces unit",
		`{"commands": {"unit": {"profiles": []}}}`:                              "runs unit less often",
		`{"commands": {"lint": {"exclude": ["**"]}}}`:                           "runs lint less often",
		`{"commands": {"x": {"run": "x", "env": ["TOKEN"]}}}`:                   "passes variables to x",
		`{"commands": {"x": {"run": "x", "coverage": "lcov.info"}}}`:            "adds coverage data from x",
		`{"coverage": {"changedLines": 79}}`:                                    "lowers coverage.changedLines",
		`{"policy": {"TEST_DELETED": "INFO"}}`:                                  "lowers TEST_DELETED to INFO",
		`{"profiles": {"full": {"failOn": "BLOCK"}}}`:                           "fails full only on BLOCK",
		`{"exempt": [{"code": "TEST_DELETED", "paths": ["a"], "reason": "r"}]}`: "exempts TEST_DELETED",
		`{"allowCliPolicyOverride": true}`:                                      "lets flags loosen the policy",

		`{"commands": {"unit": "npm test", "x": "x"}, "coverage": {"lines": 1, "changedLines": 90}}`: "",
		`{"policy": {"TEST_DELETED": "BLOCK"}, "acceptance": {"allowAuthor": true}}`:                 "",
	} {
		if got := strings.Join(mustLoad(t, text).Laxer(preset), ", "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFlagsOnlyTighten(t *testing.T) {
	strict, open := mustLoad(t, `{"coverage": {"lines": 70}}`), mustLoad(t, `{"coverage": {"lines": 70}, "allowCliPolicyOverride": true}`)
	loose := Flags{FailOn: finding.Block, Lines: new(0.0), ChangedLines: new(79.9), Accepts: true}
	if _, err := strict.With(Full, loose); len(finding.AllFromError(err)) != 4 {
		t.Errorf("want four refusals, got %v", err)
	}
	if cfg, err := open.With(Full, loose); err != nil || *cfg.Coverage.Lines != 0 || cfg.Profiles[Full].FailOn != finding.Block {
		t.Errorf("got %+v, %v", cfg, err)
	}
	cfg, err := strict.With(Agent, Flags{FailOn: finding.Review, Lines: new(90.0)})
	if err != nil || *cfg.Coverage.Lines != 90 || cfg.Profiles[Agent].FailOn != finding.Review || strict.Profiles[Agent].FailOn != finding.Block {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestGlobsStayInTheProjectsFolder(t *testing.T) {
	cfg := &Config{Folder: "apps/[web]"}
	for _, c := range []struct {
		glob, file string
		want       bool
	}{
		{"docs/**", "apps/[web]/docs/a.md", true},
		{"./docs/*", "apps/[web]/docs/a.md", true},
		{"**", "apps/api/a.go", false},
		{"../../*.lock", "yarn.lock", true},
		{"DOCS/**", "apps/[web]/docs/a.md", false},
	} {
		if cfg.Matches(c.glob, c.file) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"commands": {"a": {"run": "x", "dependsOn": ["a", 1], "cwd": 2}}, "exempt": [null, {"paths": "x"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, form := range [][2]string{{"config.json", text}, {"config.ts", "export default " + text}} {
			cfg, err := loadText(form[0], form[1])
			if faults := finding.AllFromError(err); cfg == nil && faults[0].Code != finding.ConfigInvalid {
				t.Errorf("%s: %v", form[0], err)
			}
		}
	})
}
