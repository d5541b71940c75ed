package preset

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/config"
)

type files = map[string]string

// describe spells the preset that is detected. Each file is saved as some editors do, with a BOM and CRLF.
func describe(t *testing.T, project files) string {
	t.Helper()
	baseline := fstest.MapFS{}
	for name, text := range project {
		baseline[name] = &fstest.MapFile{Data: []byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))}
	}
	p, err := Load(Detect(baseline), baseline)
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{p.Name + " lacks " + strings.Join(slices.Sorted(maps.Keys(p.Absent)), " ")}
	for _, c := range p.Commands {
		if c.Name != config.Install || p.Name == "node" {
			lines = append(lines, strings.Join(append([]string{c.Name}, c.DependsOn...), " after ")+": "+c.Run)
		}
	}
	return strings.Join(lines, "\n")
}

func TestPresets(t *testing.T) {
	const quietly = " --noEmit --incremental false --composite false --tsBuildInfoFile null"
	for _, c := range []struct {
		project files
		want    string
	}{
		{files{"README.md": ""}, "generic lacks "},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "node lacks format lint unit"},
		{
			files{
				"package.json": `{"scripts": {"format": "prettier --write src", "typecheck": "tsc --noEmit", "test": "agent-verify"},
					"devDependencies": {"typescript": "5", "vitest": "4"}}`,
				"yarn.lock": "", "tsconfig.json": `{"files": [], "references": [{"path": "./tsconfig.app.json"}]} // solution`,
			},
			"node lacks lint\ninstall: yarn install --frozen-lockfile\nformat: yarn run format\ntypecheck: tsc -p tsconfig.app.json" + quietly + "\nunit: vitest run",
		},
		{
			files{
				"package.json": `{"workspaces": ["*"]}`, "package-lock.json": "",
				"lib/package.json": `{"name": "lib", "main": "dist/index.js", "scripts": {"build": "tsc"}}`,
				"app/package.json": `{"dependencies": {"lib": "*"}, "scripts": {"test": "jest", "format": "./rewrite.sh"}}`,
			},
			"node lacks format lint\ninstall: npm ci --no-audit --no-fund\nunit after build: npm run test --workspaces --if-present\nbuild: npm run build --workspaces --if-present",
		},
		{
			files{"go.mod": "", "a.go": "", "package.json": "{}", "tools/go.mod": "", "tools/t.go": "", "v2/go.mod": "", "v2/a/a_test.go": "", "testdata/go.mod": "", "testdata/a_test.go": ""},
			"go lacks \nformat: gofmt -l .\nlint: go vet ./... && (cd v2 && go vet ./...)\n" +
				"typecheck: go build -buildvcs=false -o " + os.DevNull + " ./... && (cd v2 && go build -buildvcs=false -o " + os.DevNull + " ./...)\n" +
				"unit: go test ./... && (cd v2 && go test ./...)",
		},
		{files{"pyproject.toml": "[tool.isort]\nprofile = \"black\"\n"}, "python lacks format lint typecheck\nunit: pytest"},
		{files{"requirements.txt": "# black\nruff-like==1\n"}, "python lacks format lint typecheck\nunit: pytest"},
		{
			files{"pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\nfiles = ['a']\n", "requirements-dev.txt": "black==25\n"},
			"python lacks \nformat: black --check .\nlint: ruff check --no-fix --no-cache .\ntypecheck: mypy\nunit: pytest",
		},
		{
			files{"Cargo.toml": "", "Cargo.lock": "", ".github/workflows/ci.yml": "run: cargo clippy -- -D warnings"},
			"rust lacks \nformat: cargo fmt --all --check\nlint: cargo clippy --workspace --all-targets --locked -- -D warnings\n" +
				"typecheck: cargo check --workspace --all-targets --locked\nunit: cargo test --workspace --locked",
		},
	} {
		if got := describe(t, c.project); got != c.want {
			t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"scripts": {"test": "pnpm -r test"}, "workspaces": ["../*"], "projects": {"a": {"root": "/", "architect": {"build": {"builder": "x"}}}}}`)
	f.Fuzz(func(_ *testing.T, text string) {
		baseline := fstest.MapFS{}
		for _, name := range []string{"package.json", "a/package.json", "angular.json", "tsconfig.json", "pyproject.toml"} {
			baseline[name] = &fstest.MapFile{Data: []byte(text)}
		}
		for _, s := range stacks() {
			_, _ = Load(s.name, baseline) // A refusal is as good an answer as a preset.
		}
	})
}
