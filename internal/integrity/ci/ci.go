// Package ci tells with which options CI runs the tests after a change, so
// that a test which one build leaves out is known to be in another.
package ci

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Tests is Read, remembered for the change.
func Tests(side *eval.Side, language setting.Language) []Command {
	return eval.OfChange(side, "tests in CI "+string(language), func(c *change.Change) []Command { return Read(c, language) })
}

// Runs reports whether CI runs the tests of a file with a command of some kind.
func Runs(m *eval.Machine, language setting.Language, fits func(Command) bool) bool {
	return slices.ContainsFunc(Tests(m.Side(), language), func(run Command) bool { return fits(run) && run.Reaches(m.File().Path) })
}

// Read returns the commands that may run the tests of a language.
func Read(c *change.Change, language setting.Language) (commands []Command) {
	base, head, err := source.Sides(c)
	if err != nil {
		return nil // the reading of settings reports it
	}
	// A new file of another service counts for nothing, as no service may be there to run it.
	pipelines := slices.DeleteFunc(slices.Clone(head.Under(".")), func(file string) bool {
		return !task.IsWorkflow(file) && (!task.IsPipeline(file) || !base.Has(file))
	})
	entries, _ := task.Entries(head, tool.NewReader(head), pipelines, func(string) bool { return false })
	for _, entry := range entries {
		variables := sync.OnceValue(func() map[string]bool { return variablesOf(head, entry) })
		for _, run := range entry.Runs {
			ofOthers := len(run.Setups) > 0 && !slices.ContainsFunc(run.Setups, func(s *setting.Setup) bool { return s.Family.Language == language })
			if entry.CI && run.Kind == setting.Tests && len(run.Muted) == 0 && !ofOthers {
				open := run.Guessed || len(run.Setups) == 0 || !shell.Known(run.Text)
				commands = append(commands, Command{Words: wordsOf(run.Text), open: open, variables: variables(), setups: run.Setups})
			}
		}
	}
	return commands
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n=,'\"[]{}()", r) })
}

// valueKeys hold, in a CI definition, what its commands may be given.
const valueKeys = "env environment variables matrix parameters with"

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(?:export )?\w+ ?[:?+]?=([^#\n]*)`) })

// variablesOf returns the words of the variables and matrices in the files that hold an entry's tasks.
func variablesOf(tree *source.Tree, entry setting.Entry) map[string]bool {
	words, seen := map[string]bool{}, map[string]bool{}
	add := func(text string) {
		for _, word := range wordsOf(text) {
			words[word] = true
		}
	}
	var visit func(v *value.Value, isValue bool)
	visit = func(v *value.Value, isValue bool) {
		if isValue {
			add(v.Text)
		}
		for _, item := range v.Items {
			visit(item, isValue)
		}
		for _, field := range v.Fields {
			visit(field.Value, isValue || wordlist.Has(valueKeys, field.Key))
		}
	}
	for _, origin := range entry.Tasks {
		if seen[origin.File] {
			continue
		}
		seen[origin.File] = true
		if task.IsPipeline(origin.File) && tree.Value(origin.File) != nil {
			visit(tree.Value(origin.File), false)
		}
		for _, match := range assignment().FindAllStringSubmatch(tree.Text(origin.File), -1) {
			add(match[1])
		}
	}
	return words
}
