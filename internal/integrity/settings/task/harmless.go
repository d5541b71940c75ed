package task

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Commands that are no checks, and leave the checks after them as they were. Flags are left out.
const (
	bystanders = "echo|printf|true|false|test|[|ls|pwd|cat|head|tail|wc|diff|grep|which|date|uname|printenv|sleep|git diff|git status|git log" +
		"|go version|go env|go list|go mod download|go mod verify|cargo bench|cargo clean|cargo fetch|cargo tree|cargo miri" +
		"|cargo semver-checks|cargo outdated|cargo udeps|cargo machete|stubtest|mypy.stubtest|actionlint|attw|sphinx-build" +
		"|pip list|pip freeze|pip check|npm ls|twine check|codecov|coveralls"
	// An installer can do no more than an edit to a list of dependencies can.
	installers = "apt-get install|apt-get update|apt install|apt update|brew install|choco install|pip install|pip3 install|pipx install|uv pip install|uv tool install|npm ci|npm install|npm i" +
		"|pnpm install|yarn install|playwright install|playwright install-deps|go install|go get|cargo install|rustup component add|rustup target add"
	// altering lists the words with which a task runner changes the project, whatever else it is told.
	altering = "pkg config set add remove rm un uninstall link patch exec dlx x skip disable"
	// azureCommand starts a line of output that tells Azure to set a variable or a result.
	azureCommand = "##vso["
)

// Unwrapped returns the command that words as they are written start, without what only launches it.
func Unwrapped(written []string) []string {
	words := shell.Fields(strings.Join(written, " "))
	for len(words) > 0 {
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

var launchers = []wrapper{{command: "python -m|pnpm exec|travis_retry|travis_wait"}}

// Installs reports whether a command installs packages from a registry.
func Installs(written []string) bool {
	words := Unwrapped(written)
	return isAmong(installers, words) && !slices.ContainsFunc(words, isStandIn)
}

// Harmless reports whether a command only checks, builds, installs or shows something.
func Harmless(written []string) bool {
	switch words := Unwrapped(written); {
	case len(words) == 0 || tool.Rewrites(words) || strings.Contains(strings.Join(words, " "), azureCommand):
		return false
	case isAmong(installers, words):
		return Installs(written)
	case wordlist.Has("npm pnpm yarn bun make just tox nox", words[0]) && namesCheck(strings.Join(words[1:], " ")):
		return true
	default:
		return isAmong(bystanders, words) || tool.IsCheck(words) || len(words) == 2 && words[1] == "--version"
	}
}

func isAmong(commands string, words []string) bool {
	operands := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") })
	line := strings.Join(operands, " ") + " "
	return slices.ContainsFunc(strings.Split(commands, "|"), func(command string) bool { return strings.HasPrefix(line, command+" ") })
}

// namesCheck reports whether the arguments of a task runner name a check or a build.
func namesCheck(arguments string) bool {
	if says(arguments, altering) {
		return false
	}
	return kindOf(arguments) != "" || says(arguments, "build check") && !says(arguments, servingWords)
}

// isStandIn reports whether an installer's argument may bring other code, or an older version, under a tool's name.
func isStandIn(word string) bool {
	isLocal := strings.HasPrefix(word, ".") && strings.Contains(word, "/") && !strings.HasSuffix(word, "...")
	at := strings.LastIndexAny(strings.TrimRight(word, "0123456789.*x^~"), "@=<")
	pinsChecker := at > 0 && tool.IsChecker(strings.TrimRight(word[:at], "=<~"))
	return isLocal || pinsChecker || strings.Contains(word, ":")
}
