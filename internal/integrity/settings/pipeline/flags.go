package pipeline

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// tightening lists the flags with which a command checks no less.
type tightening struct {
	command, switches, noise string
	// valued lists those that take the next word; starts, how those start that have their value attached.
	valued, starts string
	// floors lists those whose number, after "=", may rise; narrowing, those that may go.
	floors, narrowing string
	// phases lists goals of which each includes those before it. More goals may follow.
	phases string
}

var tightenings = []tightening{
	{command: "go test", switches: "-race -shuffle=on -vet=all -benchmem -cover -coverpkg=./... -count=1", starts: "-coverprofile=", noise: "-v", valued: "-bench", narrowing: "-short"},
	{command: "go", noise: "-v"},
	{command: "cargo clippy", switches: cargoSwitches + " --tests --all-targets -Dwarnings", noise: "-v", starts: "-D"},
	{command: "cargo", switches: cargoSwitches, noise: "-v"},
	{command: "cross", switches: cargoSwitches, noise: "-v"},
	{command: "pytest", switches: "--strict-markers --strict-config -Werror --cov-branch --doctest-modules", starts: "--cov=", noise: "-v -vv -q -ra", floors: "--cov-fail-under"},
	{command: "coverage report", noise: "-m --show-missing", floors: "--fail-under"},
	{command: "vitest", switches: "--coverage"},
	{command: "jest", switches: "--coverage --ci"},
	{command: "mypy", switches: "--strict"},
	{command: "eslint", switches: "--max-warnings=0 --report-unused-disable-directives"},
	{command: "mvn", noise: "-B -V -e -q --show-version --errors", narrowing: "-DskipTests -Denforcer.fail=false", phases: "compile test package verify install"},
	{command: "tox", noise: "-v -vv run"},
}

const cargoSwitches = "--all --workspace --all-features --locked --no-fail-fast"

func tighteningOf(words []string) tightening {
	line := strings.Replace(strings.Join(words[:min(len(words), 2)], " "), "./mvnw", "mvn", 1) + " "
	if at := slices.IndexFunc(tightenings, func(t tightening) bool { return strings.HasPrefix(line, t.command+" ") }); at >= 0 {
		return tightenings[at]
	}
	return tightening{}
}

func (t tightening) isNoise(word string) bool {
	return wordlist.Has(noise+" "+t.noise, word) || isAmong(reports, word)
}

// mayTakeValue reports whether a flag that is put after a word might be read as its value.
func (t tightening) mayTakeValue(word string) bool {
	isFlag := strings.HasPrefix(word, "-") && word != "--" && !strings.Contains(word, "=") && !strings.Contains(word, "::")
	return isFlag && !wordlist.Has(t.switches+" "+t.noise+" "+noise+" "+t.narrowing+" --no-default-features --release --lib --check", word)
}
