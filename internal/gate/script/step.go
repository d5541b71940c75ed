// Package script finds the tools behind a shell command, through package
// scripts and workspaces, and gives them other arguments. It runs nothing.
package script

import (
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Step is one shell line. A command is its steps in order, up to the first that fails.
type Step struct {
	// Dir is relative to the repository's root.
	Dir  string
	Line string
	// Env holds NAME=value pairs that the line needs.
	Env []string
	// Calls holds the known tools that the line starts.
	Calls []Call
	// Plain is set when the line is one simple command, whose exit status is its tool's.
	Plain bool
}

// Call is one start of a known tool.
type Call struct {
	Tool
	// Dir is where the tool starts, relative to the repository's root.
	Dir string
	// Launcher holds the words before the program, such as "npx" or "python -m".
	Launcher []string
	// Program holds the program and its subcommand; Args, the rest.
	Program, Args []string

	// start and end are the words' place in the line.
	start, end int
	// spelled holds how the line writes each word, which keeps its globs and variables alive.
	spelled map[string]string
}

// Words returns the whole command.
func (c Call) Words() []string { return slices.Concat(c.Launcher, c.Program, c.Args) }

// With returns the step with its call i replaced by an edited copy of it. A
// new word that the shell could act on travels in a variable, so no file name
// or test title ever becomes part of a command.
func (s Step) With(i int, edited Call) Step {
	s.Env, s.Calls = slices.Clone(s.Env), slices.Clone(s.Calls)
	old := s.Calls[i]
	edited.spelled = maps.Clone(old.spelled)
	var words []string
	for _, word := range edited.Words() {
		if _, ok := edited.spelled[word]; !ok && harmless(word) {
			edited.spelled[word] = word
		} else if !ok {
			name := "AGENT_VERIFY_ARG_" + strconv.Itoa(len(s.Env))
			s.Env = append(s.Env, name+"="+word)
			edited.spelled[word] = reference(name)
		}
		words = append(words, edited.spelled[word])
	}
	text := strings.Join(words, " ")
	s.Line = s.Line[:old.start] + text + s.Line[old.end:]
	edited.start, edited.end = old.start, old.start+len(text)
	s.Calls[i] = edited
	for j, other := range s.Calls {
		if j != i && other.start >= old.end {
			s.Calls[j].start += edited.end - old.end
			s.Calls[j].end += edited.end - old.end
		}
	}
	return s
}

// Show returns the step as a person would type it in its folder.
func (s Step) Show() string {
	var pairs []string
	for _, pair := range s.Env {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AGENT_VERIFY_ARG_") {
			pairs = append(pairs, reference(name), Quote(value))
		}
	}
	return strings.NewReplacer(pairs...).Replace(s.Line)
}

// Quote spells a word for a person to paste into a POSIX shell.
func Quote(word string) string {
	if harmless(word) {
		return word
	}
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return "''"
	}
	return quoted
}

func harmless(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !letter && !strings.ContainsRune("-_=./:,+@", r)
	})
}

func reference(variable string) string {
	if runtime.GOOS == "windows" {
		return `"%` + variable + `%"`
	}
	return `"$` + variable + `"`
}

// Calls returns the calls of all steps.
func Calls(steps []Step) []Call {
	var calls []Call
	for _, step := range steps {
		calls = append(calls, step.Calls...)
	}
	return calls
}

// Plays reports whether the steps start a tool with the given role.
func Plays(steps []Step, role Role) bool {
	return slices.ContainsFunc(Calls(steps), func(c Call) bool { return c.Role == role })
}
