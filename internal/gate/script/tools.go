package script

import (
	"path"
	"slices"
	"strings"
)

// Role is the kind of check that a tool makes.
type Role string

// The roles of a tool.
const (
	Formats Role = "formatter"
	Lints   Role = "linter"
	Types   Role = "type checker"
	Tests   Role = "test runner"
	Builds  Role = "builder"
)

// Tool is a program, or one of its subcommands, that we know.
type Tool struct {
	// Name is the program and its subcommand: "vitest", "go test", "node --test".
	Name string
	Role Role
	// Package is the npm package that brings the program, if one does.
	Package string
}

// tools lists a subcommand before its bare program, since the first match wins.
var tools = []Tool{
	{"vitest", Tests, "vitest"},
	{"jest", Tests, "jest"},
	{"react-scripts test", Tests, "react-scripts"},
	{"mocha", Tests, "mocha"},
	{"node --test", Tests, ""},
	{"tsx --test", Tests, "tsx"},
	{"ng test", Tests, "@angular/cli"},
	{"go test", Tests, ""},
	{"pytest", Tests, ""},
	{"cargo test", Tests, ""},
	{"cargo llvm-cov", Tests, ""},

	{"prettier", Formats, "prettier"},
	{"biome format", Formats, "@biomejs/biome"},
	{"gofmt", Formats, ""},
	{"ruff format", Formats, ""},
	{"black", Formats, ""},
	{"cargo fmt", Formats, ""},

	{"eslint", Lints, "eslint"},
	{"ng lint", Lints, "@angular/cli"},
	{"biome", Lints, "@biomejs/biome"},
	{"oxlint", Lints, "oxlint"},
	{"go vet", Lints, ""},
	{"golangci-lint", Lints, ""},
	{"ruff", Lints, ""},
	{"flake8", Lints, ""},
	{"cargo clippy", Lints, ""},

	{"tsc", Types, "typescript"},
	{"vue-tsc", Types, "vue-tsc"},
	{"ngc", Types, "@angular/compiler-cli"},
	{"mypy", Types, ""},
	{"cargo check", Types, ""},

	{"ng build", Builds, "@angular/cli"},
	{"go build", Builds, ""},
	{"cargo build", Builds, ""},
}

// launchers start another program, which is among their arguments.
var launchers = []string{
	"npx", "bunx", "npm", "pnpm", "yarn", "node", "cross-env", "env", "dotenv", "c8", "nyc", "xvfb-run", "timeout",
	"nice", "exec", "time", "python", "python3", "py", "coverage", "uv", "poetry", "pdm", "pipenv",
}

// installing holds the launchers' subcommands whose arguments name a package, and start nothing.
var installing = []string{"install", "i", "add", "remove", "pip", "ls", "why", "update", "sync"}

// Program returns the name of the program that a word starts, without its folder, extension or version.
func Program(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	for _, extension := range []string{".exe", ".cmd", ".js", ".mjs", ".cjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	name, _, _ = strings.Cut(name, "@")
	switch {
	case name == "_mocha":
		return "mocha"
	case name == "py.test":
		return "pytest"
	case strings.HasPrefix(name, "python3."):
		return "python3"
	}
	return name
}

// identify finds a known tool among the words of one command. It returns the
// index of the program, and that of the first argument after its subcommand.
func identify(words []string) (tool Tool, program, args int, ok bool) {
	launcher := Program(words[0])
	for i, word := range words {
		// "node scripts/jest.js" is the project's own program, whatever its name, and what follows is its own business.
		if i > 0 && ownScript(word) {
			if !strings.HasPrefix(words[i-1], "-") {
				break
			}
			continue
		}
		// npm keeps the flags that follow a program for itself, unless "--" came first.
		if tool, n, ok := match(words[i:]); ok && (launcher != "npm" || slices.Contains(words[:i], "--")) {
			return tool, i, i + n, true
		}
		runsScript := word == "--run" || word == "run" && slices.Contains([]string{"npm", "pnpm", "yarn"}, launcher)
		if !slices.Contains(launchers, launcher) || slices.Contains(installing, word) || runsScript {
			break
		}
	}
	return Tool{}, 0, 0, false
}

func ownScript(word string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".py", ".sh"}, path.Ext(word)) && !strings.Contains(word, "node_modules")
}

// match returns the tool that words start with, and how many of them name it.
func match(words []string) (Tool, int, bool) {
	if slices.Contains(words, "--version") || slices.Contains(words, "--help") {
		return Tool{}, 0, false
	}
	name := Program(words[0])
	for _, tool := range tools {
		program, subcommand, _ := strings.Cut(tool.Name, " ")
		if program != name {
			continue
		}
		at := slices.Index(words, subcommand)
		switch {
		case subcommand == "":
			return tool, 1, true
		// Cargo's toolchain, and Node's own flags, may come before the subcommand.
		case at == 1, at == 2 && strings.HasPrefix(words[1], "+"), at > 1 && subcommand == "--test" && strings.HasPrefix(words[1], "-"):
			return tool, at + 1, true
		}
	}
	return Tool{}, 0, false
}
