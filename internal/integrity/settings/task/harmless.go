package task

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Role is what a command means for the checks of a pipeline.
type Role struct {
	// Checks is set if less may be checked without it; Tampers, if it may change what later commands find.
	Checks, Tampers bool
	// Kind is what it is known to check.
	Kind setting.Kind
	// Installs is set for an installer, and Packages holds its arguments.
	Installs bool
	Packages []string
}

// Commands by their role. Flags are left out.
const (
	// bystanders neither check nor alter anything that a check reads.
	bystanders = "echo|printf|true|:|ls|pwd|cat|head|tail|wc|which|date|uname|printenv|env|sleep|mkdir|df|free|nproc|git log|go version|go env|go list" +
		"|cargo clean|cargo tree|rustc -vV|rustc -Vv|rustup show|rustup toolchain list|uv venv|venv|rustup self|pip list|pip freeze|pip cache|npm ls|yarn cache|pnpm store|poetry env|corepack" +
		"|codecov|codecovcli|coveralls|goveralls|java -version"
	// probes alter nothing, and may fail.
	probes = "false|test|[|diff|cmp|grep|git diff|git status|go mod verify|cargo bench|cargo miri|cargo deadlinks|cargo semver-checks|cargo outdated" +
		"|cargo udeps|cargo machete|cargo hack test|cargo hack check|cargo hack build|cargo hack clippy|cross build|cross check|stubtest|mypy.stubtest" +
		"|actionlint|zizmor|typos|codespell|attw|sphinx-build|mkdocs build|pip check|twine check|build|uv build|poetry check|poetry build|pre-commit run"
	// chores check nothing, and may alter anything.
	chores = "exit 0|rm|chmod|chown|wget|tar|unzip|gzip|git config|git fetch|git push|gh|twine upload|npm publish|cargo publish|docker login|docker push"
	// An installer can do no more than an edit to a list of dependencies can.
	installers = "apt-get install|apt-get update|apt install|apt update|apk add|brew install|brew update|choco install|pip install|pip3 install|pipx install" +
		"|uv pip install|uv tool install|uv sync|poetry install|pdm install|npm ci|npm install|npm i|pnpm install|pnpm i|yarn install|bun install" +
		"|playwright install|playwright install-deps|go install|go get|go mod download|cargo install|cargo fetch|rustup component add|rustup target add" +
		"|rustup update|rustup install|rustup toolchain install"
	// altering lists the words with which a task runner changes the project, whatever else it is told.
	altering = "pkg config set add remove rm un uninstall link patch exec dlx x skip disable"
	// steering lists what starts a line of output that tells the service to set a variable or a result.
	steering = "##vso[ ##[add-path ##[set- ::set-env ::set-output ::add-path"
)

var launchers = []wrapper{{command: "python -m|pnpm exec|travis_wait"}}

// unwrapped returns the command that words start, without what only launches it.
func unwrapped(words []string) []string {
	for words = slices.Clone(words); len(words) > 0; {
		words[0] = programName(words[0])
		_, rest := unwrap(launchers, words)
		if len(rest) == 0 {
			_, rest = unwrap(wrappers, words)
		}
		if len(rest) == 0 {
			break
		}
		words = rest
	}
	return words
}

// RoleOf tells what a command does. One that is not known may check, and may tamper.
func RoleOf(command []string) Role {
	words := unwrapped(command)
	if len(words) == 0 {
		return Role{}
	}
	isInstalled := wordlist.ContainsAny(command[0], ".bin/", "venv/", "$HOME/", "~/", "GOPATH", "/usr/") || wordlist.Has("mvnw gradlew", words[0])
	isOwn := strings.Contains(command[0], "/") && !isInstalled
	arguments := strings.Join(words[1:], " ")
	if isOwn || wordlist.ContainsAny(arguments, strings.Fields(steering)...) {
		return Role{Checks: true, Tampers: true, Kind: kindOf(words[0])}
	}
	if packages, installs := among(installers, withVerb(words)); installs {
		return Role{Installs: true, Packages: packages, Tampers: slices.ContainsFunc(packages, isStandIn)}
	}
	_, standsBy := among(bystanders, words)
	_, isProbe := among(probes, words)
	_, isChore := among(chores, words)
	runsTasks := wordlist.Has("npm pnpm yarn bun make just tox nox", words[0])
	if crate, runs := among("cargo run", words); runs {
		runsTasks, arguments = true, strings.ReplaceAll(strings.Join(crate, " "), "--release", "")
	}
	switch {
	case isChore && !slices.Contains(words, "--dry-run"):
		return Role{Tampers: true}
	case standsBy || len(words) == 2 && wordlist.Has("--version -V", words[1]):
		return Role{Tampers: tool.Rewrites(words)}
	case isProbe || tool.IsCheck(words):
		return Role{Checks: true, Tampers: tool.Rewrites(words), Kind: tool.KindOf(words)}
	case words[0] == "tox" && !says(arguments, servingWords):
		return Role{Checks: true, Kind: setting.Tests}
	case runsTasks && namesCheck(arguments):
		return Role{Checks: true, Tampers: tool.Rewrites(words), Kind: kindOf(arguments)}
	}
	return Role{Checks: true, Tampers: true, Kind: tool.KindOf(words)}
}

// withVerb spells out the "install" that yarn does when it is told nothing else.
func withVerb(words []string) []string {
	if words[0] == "yarn" && !slices.ContainsFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "--") || word == "--version" }) {
		return append(words, "install")
	}
	return words
}

// among returns the arguments of a command, if it is one of those listed.
func among(commands string, words []string) (arguments []string, found bool) {
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") }
	line := strings.Join(slices.DeleteFunc(slices.Clone(words), isFlag), " ") + " "
	for command := range strings.SplitSeq(commands, "|") {
		if strings.HasPrefix(line, command+" ") || shell.Join(words) == command {
			return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return wordlist.Has(command, word) }), true
		}
	}
	return nil, false
}

// namesCheck reports whether the arguments of a task runner name a check or a build.
func namesCheck(arguments string) bool {
	if says(arguments, altering) {
		return false
	}
	return kindOf(arguments) != "" || says(arguments, "build check") && !says(arguments, servingWords)
}

// isStandIn reports whether an installer's argument may bring other code under a tool's name.
func isStandIn(word string) bool {
	isLocal := strings.HasPrefix(word, ".") && strings.Contains(word, "/") && !strings.HasSuffix(word, "...")
	return isLocal || strings.Contains(word, ":")
}
