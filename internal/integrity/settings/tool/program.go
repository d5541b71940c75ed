package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// program is a command that checks something.
type program struct {
	// command is its name and subcommands, with "|" between spellings.
	command string
	kind    setting.Kind
	// tool names it in findings and, if there is a tool of that name, reads its settings. The default is the command.
	tool string
	// inert lists the arguments that leave it unable to fail; needs, those without one of which it checks nothing.
	inert, needs string
	// covers lists the tools whose work it can do, with "|" between them.
	covers string
	// ownRules is set if it reads none of their configs, and has none that is known.
	ownRules bool
	// prints is set if it exits 0 and leaves the verdict to whoever reads its output.
	prints bool
	// imported is set if it has only those files to check which import it.
	imported bool
}

// inertEverywhere lists the arguments that stop any tool from checking.
const inertEverywhere = "--version --help -h --dry-run --exit-zero --print-config --showConfig"

// rewriting lists the arguments with which a check may write over sources or tools.
const rewriting = "--fix --write -w --apply --apply-unsafe -o"

const pythonLinters = "flake8|isort|black|pylint|pyflakes|pycodestyle|pydocstyle|bandit"

// programs is searched in order, so a subcommand stands before its bare command.
var programs = []program{
	{command: "vitest bench|vitest init|cargo bench|playwright install"},
	{command: "vitest run|vitest watch|vp test|vitest", kind: setting.Tests, tool: "vitest", inert: "list -u --update -v"},
	{command: "jest|react-scripts test|craco test", kind: setting.Tests, tool: "jest", inert: "--listTests -u --updateSnapshot --clearCache"},
	{command: "mocha|_mocha|ts-mocha", kind: setting.Tests, tool: "mocha", inert: "-V --list-reporters --list-interfaces"},
	{command: "playwright test", kind: setting.Tests, tool: "playwright", inert: "--list -u --update-snapshots"},
	{command: "cypress run", kind: setting.Tests, tool: "cypress"},
	{command: "karma start|karma", kind: setting.Tests, tool: "karma"},
	{command: "jasmine", kind: setting.Tests},
	{command: "ava", kind: setting.Tests, inert: "-u --update-snapshots"},
	{command: "node --test|tsx --test", kind: setting.Tests, tool: "node --test", inert: "--test-update-snapshots"},
	{command: "bun test", kind: setting.Tests, inert: "-u --update-snapshots"},
	{command: "ng test", kind: setting.Tests, tool: "ng", inert: "--list-tests"},
	{command: "tap|tape|uvu", kind: setting.Tests, imported: true},
	{command: "deno test|borp|qunit|wtr|web-test-runner|ng e2e|vue-cli-service test:unit", kind: setting.Tests},
	{command: "egg-bin test|egg-bin cov|ember test|tsdx test|kcd-scripts test|aegir test|rstest|testcafe|wdio", kind: setting.Tests},
	{command: "stryker run", kind: setting.Tests, tool: "stryker"},
	{command: "nyc", kind: setting.Measurement},
	{command: "c8", kind: setting.Measurement},
	{command: "eslint|next lint|vue-cli-service lint", kind: setting.Lint, tool: "eslint", inert: "--suppress-all -v --env-info --inspect-config"},
	{command: "ng lint|tsdx lint|dts lint|kcd-scripts lint|gts lint|expo lint", kind: setting.Lint, inert: "--force --force=true", covers: "eslint"},
	{command: "oxlint|vp lint|vp check", kind: setting.Lint, tool: "oxlint", covers: "eslint"},
	{command: "biome check|biome ci|biome lint", kind: setting.Lint, tool: "biome", covers: "eslint|prettier"},
	{command: "stylelint", kind: setting.Lint},
	{command: "xo|standard|standardx|semistandard|ts-standard", kind: setting.Lint, covers: "eslint", ownRules: true},
	{command: "tslint|deno lint|knip|publint|shellcheck", kind: setting.Lint},
	{command: "prettier", kind: setting.Format, needs: "--check -c -l --list-different"},
	{command: "biome format", kind: setting.Format, inert: "--write --fix", covers: "prettier"},
	{command: "oxfmt", kind: setting.Format, needs: "--check --list-different", covers: "prettier"},
	{command: "deno fmt|dprint", kind: setting.Format, needs: "--check check"},
	{command: "tsc|vue-tsc|tsgo|ngc|svelte-check|kcd-scripts typecheck", kind: setting.Types, tool: "tsc", inert: "-v --listFilesOnly --noCheck --clean --init"},
	{command: "tsd|tstyche", kind: setting.Types, imported: true},
	{command: "flow check|deno check|astro check|nuxi typecheck|nuxt typecheck", kind: setting.Types},
	{command: "size-limit", kind: setting.Size},
	{command: "bundlewatch|bundlesize", kind: setting.Size, tool: "bundlewatch"},
	{command: "ng build", kind: setting.Build, tool: "ng"},
	{command: "vite build|next build|webpack|rollup|tsup|tsdown|go build|cargo build|cargo doc", kind: setting.Build},
	{command: "npm audit|pnpm audit|yarn audit|pip-audit|govulncheck|gosec|cargo audit|cargo deny", kind: setting.Audit, inert: "-no-fail"},
	{command: "pytest|py.test", kind: setting.Tests, tool: "pytest", inert: "--collect-only --co --setup-only --setup-plan --fixtures --fixtures-per-test --markers -V --snapshot-update"},
	{command: "unittest|nose2|nosetests|manage.py test|django-admin test", kind: setting.Tests},
	{command: "coverage run|coverage report|coverage xml|coverage json|coverage html|coverage lcov", kind: setting.Measurement, tool: "coverage"},
	{command: "diff-cover", kind: setting.Measurement},
	{command: "mypy|dmypy run", kind: setting.Types, tool: "mypy", inert: "-V"},
	{command: "pyright|basedpyright", kind: setting.Types, tool: "pyright"},
	{command: "ty check|pyrefly check|pytype", kind: setting.Types},
	{command: "ruff format", kind: setting.Format, needs: "--check --diff --exit-non-zero-on-format", covers: "black"},
	{command: "ruff check|ruff", kind: setting.Lint, tool: "ruff", inert: "-e --fix-only --add-noqa --show-files --show-settings", covers: pythonLinters},
	{command: "flake8", kind: setting.Lint},
	{command: "pylint", kind: setting.Lint, inert: "--list-msgs --generate-rcfile --generate-toml-config"},
	{command: "pyflakes|pycodestyle|pydocstyle|bandit", kind: setting.Lint},
	{command: "black|blue|isort", kind: setting.Format, needs: "--check --check-only -c"},
	{command: "go test|gotestsum|richgo test|gotest", kind: setting.Tests, tool: "go test", inert: "-c -n -list -test.list -count=0 -update"},
	{command: "ginkgo", kind: setting.Tests},
	{command: "go vet", kind: setting.Lint, inert: "-n -json"},
	{command: "golangci-lint run", kind: setting.Lint, tool: "golangci-lint", covers: "go vet|staticcheck|golint|revive|errcheck|gofmt|goimports|gofumpt|gosec"},
	{command: "staticcheck|golint|revive|errcheck", kind: setting.Lint},
	{command: "gofmt|goimports|gofumpt", kind: setting.Format, needs: "-l -d", prints: true},
	{command: "go-test-coverage", kind: setting.Measurement},
	{command: "cargo test|cargo t|cargo nextest run|cross test", kind: setting.Tests, tool: "cargo test", inert: "--no-run --list"},
	{command: "cargo llvm-cov|cargo tarpaulin", kind: setting.Tests, tool: "cargo coverage", inert: "--no-run --ignore-run-fail", covers: "cargo test"},
	{command: "cargo clippy", kind: setting.Lint, tool: "clippy", covers: "cargo check"},
	{command: "cargo check", kind: setting.Build},
	{command: "cargo fmt|rustfmt", kind: setting.Format, tool: "rustfmt", needs: "--check"},
	{
		command: "mvn|mvnw", kind: setting.Tests, tool: "maven", needs: "test verify package install deploy integration-test surefire:test prepare-package post-integration-test",
		inert: "-DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec -Dmaven.test.failure.ignore -DtestFailureIgnore -fn --fail-never",
	},
	{command: "gradle|gradlew", kind: setting.Tests, tool: "gradle", inert: "-m --test-dry-run"},
	{command: "bazel test|bazelisk test|wasm-pack test|dotnet test|ctest|phpunit|rspec|bats", kind: setting.Tests},
	{command: "agent-verify", kind: setting.Verdict, inert: "plan explain report logs doctor init"},
}

// IsChecker reports whether a package is named after a program that checks.
func IsChecker(name string) bool {
	return wordlist.Has("typescript @playwright/test @angular/cli @biomejs/biome @vitest/coverage-v8 @vitest/coverage-istanbul chai expect", name) ||
		slices.ContainsFunc(programs, func(p program) bool {
			return p.kind != setting.Build && strings.Contains("|"+p.command+"|", "|"+name+"|")
		})
}

// Check is a command that was recognised.
type Check struct {
	setting.Run
	// Inert is set if its arguments leave it unable to fail; Prints, if only a reader of its output can.
	Inert, Prints bool
}

// Recognise reads a command whose first word is a program's bare name. It returns nil for one that checks nothing.
func (r *Reader) Recognise(command Invocation) *Check {
	if p, spelling, args := identify(command.Args); p.kind != "" {
		return r.check(p, spelling, command, args)
	}
	return nil
}

// Rewrites reports whether a command has an argument with which it may write over sources or tools.
func Rewrites(words []string) bool { return anyOn(rewriting, words) }

// IsCheck reports whether a command is a check that is not asked to fix what it finds.
func IsCheck(words []string) bool {
	p, _, args := identify(words)
	return p.kind != "" && !p.inertWith(args) && !slices.Contains(args, "--fix")
}

// KindOf returns what a command checks, or "".
func KindOf(words []string) setting.Kind {
	p, _, _ := identify(words)
	return p.kind
}

func identify(words []string) (p program, spelling string, args []string) {
	for _, p := range programs {
		if !strings.Contains(p.command, words[0]) {
			continue
		}
		for spelling := range strings.SplitSeq(p.command, "|") {
			if args, ok := after(words, spelling); ok {
				return p, spelling, args
			}
		}
	}
	return program{}, "", nil
}

func anyListed(list string, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return wordlist.Has(list, arg) })
}

// anyOn is anyListed for switches, however they are spelled: --listTests, --list-tests=true, -count 0.
func anyOn(list string, args []string) bool {
	for i, arg := range args {
		if wordlist.Has(list, arg) || i+1 < len(args) && wordlist.Has(list, arg+"="+args[i+1]) {
			return true
		}
		name, given, attached := strings.Cut(arg, "=")
		if len(name) < 3 || name[0] != '-' || attached && (given == "" || !shell.Known(given) || wordlist.Has("false 0 none missing new", strings.ToLower(given))) {
			continue
		}
		for flag := range strings.FieldsSeq(list) {
			if flag[0] == '-' && sameKey(flag, name) {
				return true
			}
		}
	}
	return false
}

func (p program) inertWith(args []string) bool {
	return anyOn(p.inert+" "+inertEverywhere, args) || p.needs != "" && !anyListed(p.needs, args) || p.tool == "gradle" && !gradleRunsTests(args)
}

// after returns the arguments that are left once a command and its subcommands are taken out.
func after(args []string, spelling string) ([]string, bool) {
	name, subcommands, _ := strings.Cut(spelling, " ")
	if args[0] != name {
		return nil, false
	}
	args = slices.Clone(args[1:])
	for subcommand := range strings.FieldsSeq(subcommands) {
		i := slices.IndexFunc(args, func(arg string) bool {
			return arg == subcommand || subcommand[0] != '-' && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && shell.Known(arg)
		})
		if i < 0 || args[i] != subcommand {
			return nil, false
		}
		args = slices.Delete(args, i, i+1)
	}
	return args, true
}

func (r *Reader) check(p program, spelling string, command Invocation, args []string) *Check {
	if goals := r.defaultGoals(p, command.Dir, args); goals != nil {
		words := strings.Fields(goals.Text)
		args, command.Args, command.At = slices.Concat(args, words), slices.Concat(command.Args, words), goals.Place
	}
	check := &Check{Prints: p.prints, Inert: p.inertWith(args), Run: setting.Run{
		Tool: cmp.Or(p.tool, spelling), Kind: p.kind, Dir: command.Dir,
		Covers: strings.Split(p.covers, "|"), OwnRules: p.ownRules, Imported: p.imported,
		Origin: setting.Origin{Place: command.At, Text: shell.Join(command.Args)},
	}}
	if p.tool == "vitest" && anyOn("--typecheck --typecheck.only --typecheck.enabled", args) && slices.ContainsFunc(r.tree.Under(command.Dir), testsTypes) {
		check.Covers = []string{"tsc", "tsd"}
	}
	if t := r.peer(check.Tool); t != nil && !anyListed("--version --help", args) {
		if command.Args = args; t.flags.subcommand {
			command.Args = slices.Concat(strings.Fields(spelling)[1:], args)
		}
		check.Setups = r.read(t, command, false)
	}
	return check
}
