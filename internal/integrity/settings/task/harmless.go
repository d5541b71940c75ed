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
		"|cargo semver-checks|pip list|pip freeze|pip check|npm ls|twine check|codecov|coveralls"
	// An installer can do no more than an edit to a list of dependencies can.
	installers = "apt-get|apt|brew install|choco install|pip install|pip3 install|pipx install|uv pip install|uv tool install|npm ci|npm install|npm i" +
		"|pnpm install|yarn install|playwright install|playwright install-deps|go install|go get|cargo install|rustup component add|rustup target add"
)

// Harmless reports whether a command only checks, builds, installs or shows something.
func Harmless(words []string) bool {
	words = shell.Fields(strings.Join(words, " "))
	for len(words) > 0 {
		words[0] = programName(words[0])
		if _, rest := unwrap(launchers, words); len(rest) > 0 {
			words = rest
		} else if _, rest := unwrap(wrappers, words); len(rest) > 0 {
			words = rest
		} else {
			return !tool.Rewrites(words) && isHarmless(words)
		}
	}
	return false
}

var launchers = []wrapper{{command: "python -m|travis_retry|travis_wait"}}

func isHarmless(words []string) bool {
	operands := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") })
	line := strings.Join(operands, " ") + " "
	isAmong := func(commands string) bool {
		return slices.ContainsFunc(strings.Split(commands, "|"), func(command string) bool { return strings.HasPrefix(line, command+" ") })
	}
	switch {
	case isAmong(installers):
		return !slices.ContainsFunc(words, isStandIn)
	case wordlist.Has("npm pnpm yarn bun make just tox nox", words[0]) && namesCheck(strings.Join(words[1:], " ")):
		return true
	}
	return isAmong(bystanders) || tool.IsCheck(words) || len(words) == 2 && words[1] == "--version"
}

// namesCheck reports whether the arguments of a task runner name a check or a build.
func namesCheck(arguments string) bool {
	return kindOf(arguments) != "" || says(arguments, "build check") && !says(arguments, servingWords)
}

// isStandIn reports whether an installer's argument may bring other code under a tool's name.
func isStandIn(word string) bool {
	isLocal := strings.HasPrefix(word, ".") && strings.Contains(word, "/") && !strings.HasSuffix(word, "...")
	return isLocal || strings.Contains(word, ":")
}
