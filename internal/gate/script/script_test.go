package script

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var project = fstest.MapFS{
	"package.json": {Data: []byte("\ufeff" + `{"workspaces": ["packages/*", "!packages/old"], "scripts": {
		"test": "vitest && echo done", "pretest": "node prepare.js", "unit": "jest", "loop": "npm run loop",
		"check:a": "eslint .", "check:b": "tsc", "all": "run-s check:*", "say": "echo hello", "raw": "jest $npm_config_x"}}`)},
	"turbo.json":                {Data: []byte(`{"tasks": {"test": {"dependsOn": ["^build"]}}} // cached`)},
	"packages/app/package.json": {Data: []byte(`{"name": "@x/app", "dependencies": {"lib": "*"}, "scripts": {"test": "jest"}}`)},
	"packages/lib/package.json": {Data: []byte(`{"name": "lib", "scripts": {"test": "mocha"}}`)},
	"packages/doc/package.json": {Data: []byte(`{"name": "doc"}`)},
	"packages/old/package.json": {Data: []byte(`{"name": "old", "scripts": {"test": "mocha"}}`)},
}

func describe(steps []Step) string {
	var parts []string
	for _, step := range steps {
		part := strings.TrimPrefix(step.Dir+": ", ".: ") + step.Line
		for _, call := range step.Calls {
			part += fmt.Sprintf(" <%s>", strings.TrimSuffix(call.Name+" in "+call.Dir, " in "+step.Dir))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func TestExpand(t *testing.T) {
	const members = "packages/lib: mocha <mocha> | packages/app: jest <jest>"
	for line, want := range map[string]string{
		"npm test":                               "node prepare.js | vitest <vitest> | echo done",
		"npm run -s unit -- -t 'a b'":            "jest -t 'a b' <jest>",
		"yarn unit --ci":                         "jest --ci <jest>",
		"pnpm jest":                              "pnpm jest <jest>",
		"npm run all":                            "eslint . <eslint> | tsc <tsc>",
		"cross-env A=1 npm run unit":             "jest <jest>",
		"nyc -r text npm run unit":               "nyc -r text jest <jest>",
		"npm test --workspaces --if-present":     members,
		"pnpm --color -r run test":               members,
		"pnpm -r test":                           members,
		"yarn workspaces foreach -A run test":    members,
		"turbo run test":                         "turbo run build | " + members,
		"pnpm --filter ./packages/app test":      "packages/app: jest <jest>",
		"yarn workspace @x/app test":             "packages/app: jest <jest>",
		"(cd packages/lib && npm t) && go vet .": "packages/lib: mocha <mocha> | go vet . <go vet>",
		"export A=1; npm run unit || true":       "export A=1; ( ( jest ) ) || true <jest>",
		"set -e; cd packages; pytest":            "set -e; cd packages; pytest <pytest in packages>",
		"uv run python -m pytest -q":             "uv run python -m pytest -q <pytest>",
		"node node_modules/jest/bin/jest.js":     "node node_modules/jest/bin/jest.js <jest>",
		"node --import tsx --test test":          "node --import tsx --test test <node --test>",
		"jest --config <(cat a) !(b)":            "jest --config <(cat a) !(b) <jest>",
		"cargo +stable test":                     "cargo +stable test <cargo test>",

		// Each of these stays as it is written.
		"npm run say":                  "npm run say",
		"npm run loop":                 "npm run loop",
		"npm run raw":                  "npm run raw",
		"npm run absent":               "npm run absent",
		"npm install jest":             "npm install jest",
		"echo jest":                    "echo jest",
		"node scripts/jest.js":         "node scripts/jest.js",
		"node run.js jest":             "node run.js jest",
		"node run.js --test":           "node run.js --test",
		"npm run jest":                 "npm run jest",
		"npm exec jest":                "npm exec jest",
		"jest --version":               "jest --version",
		"pnpm --filter '...lib' test":  "pnpm --filter '...lib' test",
		"npm test --some-future-flag":  "npm test --some-future-flag",
		"if then (":                    "if then (",
		"mkdir -p out && touch out/ok": "mkdir -p out && touch out/ok",
	} {
		if got := describe(Expand(project, ".", line)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestPlugAndPlayStartsToolsThroughYarn(t *testing.T) {
	files := fstest.MapFS{"package.json": project["package.json"], "yarn.lock": {Data: []byte("#\n__metadata:\n")}}
	if got := describe(Expand(files, ".", "yarn run unit")); got != "yarn exec jest <jest>" {
		t.Error(got)
	}
}

func TestScriptsKeepTheirEnvironment(t *testing.T) {
	files := fstest.MapFS{"package.json": project["package.json"], ".npmrc": {Data: []byte("a=b\r\nnode-options = \"--x=1 --y\"\r\n")}}
	env := Expand(files, ".", "A='b c' npm run unit")[0].Env
	for _, want := range []string{"A=b c", "npm_lifecycle_event=unit", "NODE_OPTIONS=--x=1 --y"} {
		if !slices.Contains(env, want) {
			t.Errorf("%q lacks %q", env, want)
		}
	}
}

func TestNewWordsNeverReachTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the check uses sh")
	}
	step := Expand(project, ".", `A=1 jest "$HOME" '*.js'; echo end`)[0]
	hostile := "$(echo run); `x` \"q\" 'r'\n.js"
	step = step.With(0, step.Calls[0].Append(hostile, "plain.js"))
	cmd := exec.Command("sh", "-c", `jest() { printf '[%s]' "$@"; }; `+step.Line)
	cmd.Env = append([]string{"HOME=/home"}, step.Env...)
	output, err := cmd.Output()
	if want := "[/home][*.js][" + hostile + "][plain.js]end\n"; string(output) != want || err != nil || strings.Contains(step.Line, "run") {
		t.Errorf("%s printed %q, %v", step.Line, output, err)
	}
}

func FuzzExpand(f *testing.F) {
	for _, line := range []string{"npm test -- a", "(cd a && jest) | cat <<E\nx\nE", "A= env B=1 pnpm -r test", "nyc npm run unit; ! jest >x &"} {
		f.Add(line, "jest")
	}
	f.Fuzz(func(_ *testing.T, line, text string) {
		files := fstest.MapFS{"package.json": {Data: fmt.Appendf(nil, `{"scripts": {"test": %q, "unit": "npm test && npm test"}}`, text)}}
		for _, step := range Expand(files, ".", line) {
			step.Programs()
			for i, call := range step.Calls {
				step = step.With(i, call.Append("a b"))
			}
		}
	})
}
