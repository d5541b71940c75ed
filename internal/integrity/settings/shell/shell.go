// Package shell works out which commands a script runs, and whether the
// failure of each would fail the script. It runs nothing.
package shell

import (
	"errors"
	"maps"
	"math/big"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The budget of one script. The longest real ones take a few thousand steps.
const (
	maxBytes  = 256 << 10
	maxSteps  = 200_000
	maxDepth  = 100
	maxStates = 32
	maxWord   = 8 << 10
)

// ErrTooComplex is a script that is past the budget.
var ErrTooComplex = errors.New("the script is too long or too intricate to follow")

// Script is shell text and how it is started.
type Script struct {
	Text string
	// Args are the positional parameters. Nil stands for unknown ones.
	Args []string
	Env  map[string]string
	// Errexit and Pipefail are the options that the caller sets.
	Errexit, Pipefail bool
}

// Command is one simple command that a script runs when nothing has failed.
type Command struct {
	// Words are expanded. A part that only running could tell keeps its source, "$" included.
	Words []string
	Env   map[string]string
	// Dir is relative to the script's working directory.
	Dir string
	// Line counts from 1 within the script. Statement is the source of the outermost list that holds the command.
	Line      int
	Statement string
	// CanFail is set if the script can exit non-zero because this command did.
	CanFail bool
	// Always is set if the script cannot succeed without running it.
	Always bool
	// Consumed is set if its output is piped or captured.
	Consumed bool
}

// Commands follows every path through a script, supposing in turn that each
// command is the only one to fail.
func Commands(script Script) ([]Command, error) {
	file, err := parse(script.Text)
	if err != nil {
		return nil, err
	}
	w := &walker{source: script.Text, functions: map[string]*syntax.Stmt{}, index: map[commandKey]int{}}
	start := state{
		vars: maps.Clone(script.Env), args: script.Args, dir: ".", errexit: script.Errexit, pipefail: script.Pipefail,
		failed: bit(noFailure), ran: new(big.Int), blamed: new(big.Int),
	}
	var always *big.Int
	blamed := new(big.Int)
	for _, end := range w.list(file.Stmts, []state{start}) {
		switch end = end.leave(); {
		case end.trapped:
			fallthrough
		case !end.failing:
			if end.healthy() && always == nil {
				always = end.ran
			} else if end.healthy() {
				always = new(big.Int).And(always, end.ran)
			}
		default:
			blamed.Or(blamed, end.blamed)
		}
	}
	if w.steps > maxSteps {
		return nil, ErrTooComplex
	}
	for i := range w.commands {
		w.commands[i].CanFail = blamed.Bit(i+1) == 1
		w.commands[i].Always = always == nil || always.Bit(i+1) == 1
	}
	return w.commands, nil
}

func parse(text string) (*syntax.File, error) {
	if len(text) > maxBytes {
		return nil, ErrTooComplex
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// Canonical spells a script without its comments and layout.
func Canonical(text string) string {
	var b strings.Builder
	file, err := parse(text)
	if err != nil || syntax.NewPrinter(syntax.SingleLine(true)).Print(&b, file) != nil {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(b.String())
}

// Fields splits a line of arguments as the shell would.
func Fields(line string) []string { return FieldsIn(nil, line) }

// FieldsIn is Fields where some variables are known.
func FieldsIn(env map[string]string, line string) []string {
	commands, err := Commands(Script{Text: "x " + strings.ReplaceAll(line, "\n", " "), Env: env})
	if err != nil || len(commands) == 0 {
		return strings.Fields(line)
	}
	return commands[len(commands)-1].Words[1:]
}

// Join is the reverse of Fields.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\|&;()<>$`#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Known reports whether a word holds nothing that only running could tell.
func Known(word string) bool {
	i := strings.IndexByte(word, '$')
	return i < 0 || i == len(word)-1 || word[i+1] == '|' || word[i+1] == ')'
}
