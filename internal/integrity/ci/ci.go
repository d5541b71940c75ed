// Package ci tells with which options CI runs the tests after a change, so
// that a test which one build leaves out is known to be in another.
package ci

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
)

// Command is one run of tests whose failure fails a job that judges changes.
type Command struct {
	// Words holds its arguments, with lists and the values of options split.
	Words []string
	// possible holds, if the command has a part that only running could tell, the words of the files that lead to it.
	possible map[string]bool
}

// Has reports whether one of some words is among the command's.
func (c Command) Has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(c.Words, word) })
}

// MayHave is Has, with the words that a variable or an unknown tool may bring.
func (c Command) MayHave(words ...string) bool {
	return c.Has(words...) || slices.ContainsFunc(words, func(word string) bool { return c.possible[word] })
}

// Tests is Read, once for a change.
func Tests(side *eval.Side, language setting.Language) []Command {
	return eval.OfChange(side, "tests in CI "+string(language), func(c *change.Change) []Command { return Read(c, language) })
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
		var possible map[string]bool
		for _, run := range entry.Runs {
			ofOthers := len(run.Setups) > 0 && !slices.ContainsFunc(run.Setups, func(s *setting.Setup) bool { return s.Family.Language == language })
			if !entry.CI || run.Kind != setting.Tests || len(run.Muted) > 0 || ofOthers {
				continue
			}
			command := Command{Words: wordsOf(run.Text)}
			if run.Guessed || len(run.Setups) == 0 || !shell.Known(run.Text) {
				if possible == nil {
					possible = wordsOnTheWay(head, entry)
				}
				command.possible = possible
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n=,'\"[]{}()", r) })
}

// wordsOnTheWay returns the words of the files that hold an entry's tasks, less those of comments.
func wordsOnTheWay(tree *source.Tree, entry setting.Entry) map[string]bool {
	words, seen := map[string]bool{}, map[string]bool{}
	for _, origin := range entry.Tasks {
		if seen[origin.File] {
			continue
		}
		seen[origin.File] = true
		for line := range strings.Lines(tree.Text(origin.File)) {
			line, _, _ = strings.Cut(line, "#")
			for _, word := range wordsOf(line) {
				words[word] = true
			}
		}
	}
	return words
}
