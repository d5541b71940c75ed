package ci

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// Command is one run of tests whose failure fails a job that judges changes.
type Command struct {
	// Words holds its arguments, with lists and the values of options split.
	Words []string
	// open is true if it has a part that only running could tell; variables holds the words that may stand there.
	open      bool
	variables map[string]bool
	setups    []*setting.Setup
}

// Has reports whether one of some words is among the command's.
func (c Command) Has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(c.Words, word) })
}

// MayHave is Has, with the words that a variable may bring.
func (c Command) MayHave(words ...string) bool { return c.Has(words...) || c.open && c.Sets(words...) }

// Sets reports whether a variable of its job has one of some words. A tool may read one that the command does not name.
func (c Command) Sets(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return c.variables[word] })
}

// Values returns the words that follow some options, up to the next option.
func (c Command) Values(options ...string) (values []string) {
	follows := false
	for _, word := range c.Words {
		if word[0] == '-' {
			follows = slices.Contains(options, word)
		} else if follows {
			values = append(values, word)
		}
	}
	return values
}

// Answer says how well it is known that a command does something.
type Answer uint8

// The answers, from the least to the most.
const (
	No Answer = iota
	Maybe
	Yes
)

// gives tells whether one of some options has one of some values.
func (c Command) gives(options []string, values ...string) Answer {
	switch {
	case slices.ContainsFunc(c.Values(options...), func(given string) bool { return slices.Contains(values, given) }):
		return Yes
	case c.open && c.Sets(values...) && c.MayHave(options...):
		return Maybe
	}
	return No
}

// Tag tells whether a command of Go's sets a build tag.
func (c Command) Tag(name string) Answer { return c.gives([]string{"-tags", "--tags"}, name) }

// Feature tells whether a command of Cargo's turns on one of some features.
func (c Command) Feature(names ...string) Answer {
	named := c.gives([]string{"--features", "-F"}, names...)
	switch {
	case len(names) == 0:
		return No
	case c.Has("--all-features"):
		return Yes
	case c.MayHave("--all-features", "--each-feature", "--feature-powerset"):
		return max(Maybe, named)
	}
	return named
}

// Reaches reports whether the command may run every test of a file: it has no filter on names, and its paths and targets take the file in.
func (c Command) Reaches(file string) bool {
	targets := c.Values("--test")
	inTarget := slices.ContainsFunc(targets, func(target string) bool {
		return strings.Contains(file, "tests/"+target+"/") || path.Base(file) == target+".rs"
	})
	next := slices.Index(c.Words, "test") + 1
	byName := c.Has("cargo") && next > 0 && next < len(c.Words) && !strings.ContainsAny(c.Words[next][:1], "-$")
	switch {
	case byName, c.Has("--doc", "-run", "-k"):
		return false
	case (c.Has("--lib") || len(targets) > 0) && !c.Has("--tests", "--all-targets"):
		return inTarget || c.Has("--lib") && strings.Contains("/"+file, "/src/")
	}
	return !slices.ContainsFunc(c.setups, func(s *setting.Setup) bool {
		return s.Family.Subject == setting.TestFiles && s.Family.Job == "" && !setting.Rust.Has(file) && !s.Files.Has(file)
	})
}

// Best returns the best answer among the commands that reach a file.
func Best(commands []Command, file string, ask func(Command) Answer) (best Answer) {
	for _, c := range commands {
		if answer := ask(c); answer > best && c.Reaches(file) {
			best = answer
		}
	}
	return best
}
