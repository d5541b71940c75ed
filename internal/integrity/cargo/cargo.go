// Package cargo tells which of a crate's features a workflow runs the tests with.
package cargo

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Workflows is the folder whose files TestsWith reads.
const Workflows = ".github/workflows"

// TestsWith reports whether a workflow runs the tests with a feature on, by its name or with all the others.
// The option may stand in the command, or in a value of the matrix under a key that the command uses.
func TestsWith(workflow, feature string) bool {
	var commands, options [][]string
	var previous []string
	for line := range strings.Lines(workflow) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" =,/\"'{}\r\n", c) })
		// The action actions-rs/cargo takes the command and its arguments apart.
		if len(words) > 0 && words[0] == "args:" && slices.Equal(previous, []string{"command:", "test"}) {
			words = append(words, "test")
		}
		previous = words
		has := func(list string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return wordlist.Has(list, word) })
		}
		turnsOn := has("--features -F") && slices.Contains(words, feature) || has("--all-features")
		switch tests := has("test nextest llvm-cov") && !has("--no-run --doc --lib"); {
		case tests && turnsOn:
			return true
		case tests:
			commands = append(commands, words)
		case turnsOn:
			options = append(options, words)
		}
	}
	used := map[string]bool{}
	for _, word := range slices.Concat(commands...) {
		if key, ok := strings.CutPrefix(word, "matrix."); ok {
			used[key+":"] = true
		}
	}
	return slices.ContainsFunc(options, func(words []string) bool { return used[words[0]] || words[0] == "-" && used[words[1]] })
}

// Enables reports whether a script or a manifest may turn a feature on: it asks for all, or names that one other than to declare it.
func Enables(text, feature string) bool {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t=,/\"'{}[]\r\n", c) })
		declares := strings.HasPrefix(strings.ReplaceAll(line, " ", ""), feature+"=")
		if slices.Contains(words, feature) && !declares || wordlist.ContainsAny(line, "--all-features", "--each-feature", "--feature-powerset") {
			return true
		}
	}
	return false
}
