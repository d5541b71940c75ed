package task

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Script is shell text that a task runs.
type Script struct {
	shell.Script
	Dir string
	// Hindered is set if its task may skip it, or overlook its failure.
	Hindered bool
}

// Called returns the scripts that a command starts by the name of a task or a file, in order.
// It is nil for a command that does more than that, or that passes options.
func Called(tree *source.Tree, dir string, words []string) []Script {
	startsTasks := wordlist.Has("npm pnpm yarn bun make just bash sh", words[0]) || strings.Contains(words[0], "/")
	if !startsTasks || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") || strings.ContainsAny(word, "=$") }) {
		return nil
	}
	entry := setting.Entry{Tasks: map[string]setting.Origin{}}
	f := &follower{
		tree: tree, tools: tool.NewReader(tree), reaches: func(string) bool { return true },
		books: map[string]*book{}, workspaces: map[string][]string{}, shallow: true,
	}
	f.command(words, trail{entry: &entry, dir: dir})
	if len(entry.Runs)+len(entry.Opaque) > 0 || slices.ContainsFunc(f.scripts, func(s Script) bool { return len(s.Args) > 0 }) {
		return nil
	}
	return f.scripts
}
