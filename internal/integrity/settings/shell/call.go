package shell

import (
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type commandKey struct {
	call       *syntax.CallExpr
	dir, words string
}

// The commands that are no checks: some are taken to succeed, and some may answer either way.
var (
	harmless = []string{
		":", "true", "echo", "printf", "rm", "mkdir", "cp", "mv", "cat", "tee", "ls", "touch", "sleep", "chmod", "ln",
		"popd", "unset", "read", "shopt", "pwd", "tail", "head", "sed", "sort", "tr", "cut", "wc", "kill", "date", "rimraf",
	}
	probes = []string{"grep", "egrep", "which", "type", "hash", "git", "diff", "cmp", "awk"}
)

// asksForHelp reports whether a test or a pattern looks for --help, which a run that checks never has.
func asksForHelp(text string) bool {
	return !strings.Contains(text, "!") && (strings.Contains(text, "--help") || strings.Contains(text, "= -h") || strings.Contains(text, `= "-h"`))
}

func code(failing bool) string {
	if failing {
		return "1"
	}
	return "0"
}

func (w *walker) call(c *syntax.CallExpr, s state) []state {
	words := w.fields(c.Args, s)
	if len(words) == 0 {
		states := w.captures(c, s.status(false))
		for i := range states {
			states[i].vars = w.assign(c.Assigns, s).vars
		}
		return states
	}
	if body := w.functions[words[0]]; body != nil {
		return w.function(body, words[1:], s)
	}
	if len(words) > 1 && words[0] == "trap" && w.functions[words[1]] != nil {
		words[1] = strings.TrimSuffix(w.text(w.functions[words[1]].Cmd), "}")
	}
	if states := builtin(words, s); states != nil {
		return states
	}
	switch {
	case words[0] == "test" || words[0] == "[":
		if args := slices.DeleteFunc(words[1:], func(word string) bool { return word == "]" }); Known(strings.Join(args, " ")) {
			return outcomes(args, s)
		}
		if asksForHelp(strings.Join(words, " ")) {
			return []state{s.status(true)}
		}
		return w.doubt(c, s)
	case slices.Contains(probes, words[0]) && w.tested, words[0] == "command" && slices.Contains(words, "-v"):
		return w.doubt(c, s)
	case slices.Contains(harmless, path.Base(words[0])), slices.Contains(probes, words[0]):
		return succeed(w.captures(c, s.status(false)))
	case words[0] == "exec" && len(words) > 1:
		states := w.run(c, words[1:], s)
		for i := range states {
			states[i] = states[i].leave()
		}
		return states
	}
	return w.run(c, words, s)
}

// run records a command, and forks the supposition that it fails.
func (w *walker) run(c *syntax.CallExpr, words []string, s state) []state {
	if !s.healthy() {
		return []state{s.status(false)}
	}
	key := commandKey{c, s.dir, strings.Join(words, "\x00")}
	if w.index[key] == 0 {
		w.commands = append(w.commands, Command{
			Words: words, Env: w.assign(c.Assigns, s).vars, Dir: s.dir, Consumed: w.consumed,
			Line: int(c.Pos().Line()), Statement: strings.TrimRight(w.text(w.statement), "; "),
		})
		w.index[key] = len(w.commands)
	}
	w.steps += len(w.commands) / 64
	s.ran = new(big.Int).SetBit(s.ran, w.index[key], 1)
	failure := s.status(true)
	failure.failed = bit(w.index[key])
	return []state{s.status(false), failure}
}

// captures walks the command substitutions under n. The status is that of the last.
func (w *walker) captures(n syntax.Node, s state) []state {
	states, consumed := []state{s}, w.consumed
	w.consumed = true
	syntax.Walk(n, func(node syntax.Node) bool {
		substitution, ok := node.(*syntax.CmdSubst)
		if ok {
			var next []state
			for _, s := range states {
				next = append(next, w.subshell(substitution.Stmts, s)...)
			}
			states = merge(next)
		}
		return !ok
	})
	w.consumed = consumed
	return states
}

// doubt is a test that may go either way. As a statement of its own, it
// asserts on the commands whose output it reads, and fails when they do.
func (w *walker) doubt(n syntax.Node, s state) []state {
	states := w.captures(n, s.status(false))
	if w.tested || len(states) == 1 {
		for _, captured := range states {
			states = append(states, captured.status(!captured.failing))
		}
	}
	return states
}

func (w *walker) function(body *syntax.Stmt, args []string, s state) []state {
	inner, statement := s, w.statement
	inner.args, w.statement = args, nil
	states := w.stmt(body, inner)
	w.statement = statement
	for i := range states {
		if states[i].args = s.args; states[i].flow == returned {
			states[i].flow = running
		}
	}
	return states
}

// builtin follows a command that changes the shell itself, or returns nil.
func builtin(words []string, s state) []state {
	args := words[1:]
	switch words[0] {
	case "false":
		return []state{s.status(true)}
	case "exit", "return", "travis_terminate":
		if len(args) > 0 {
			status, err := strconv.Atoi(args[0])
			s.failing = (err != nil || status%256 != 0) && (Known(args[0]) || !s.healthy())
		}
		if words[0] == "return" {
			s.flow = returned
			return []state{s}
		}
		return []state{s.leave()}
	case "wait":
		return []state{s.status(len(args) > 0 && s.vars[backgroundStatus] != "")}
	case "break", "continue":
		s.flow = looping
	case "cd", "pushd":
		// A directory that is worked out at run time is nearly always the project's own.
		if len(args) > 0 && Known(args[0]) && args[0] != "-" {
			s.dir = path.Join(s.dir, args[0])
		} else {
			s.dir = "."
		}
	case "popd":
		s.dir = "."
	case "shift":
		s.args = s.args[min(1, len(s.args)):]
	case "trap":
		succeeds := len(args) > 1 && strings.HasSuffix(strings.TrimRight(args[0], "; \t\n"), "exit 0") && strings.Count(args[0], "exit ") == 1
		if slices.Contains(args, "EXIT") || slices.Contains(args, "0") || succeeds && slices.Contains(args, "ERR") {
			s.trapped = succeeds
		}
	case "set":
		s = setOptions(args, s)
	default:
		return nil
	}
	return []state{s.status(false)}
}

func setOptions(args []string, s state) state {
	on := false
	for i, arg := range args {
		switch {
		case arg == "--":
			s.args = args[i+1:]
			return s
		case arg == "noexec" && on || len(arg) > 1 && arg[0] == '-' && strings.Contains(arg, "n"):
			return s.status(false).leave()
		case arg == "errexit":
			s.errexit = on
		case arg == "pipefail":
			s.pipefail = on
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			if on = arg[0] == '-'; strings.Contains(arg, "e") {
				s.errexit = on
			}
		}
	}
	return s
}

// outcomes evaluates the known arguments of test. A question about files has both answers.
func outcomes(args []string, s state) []state {
	answer := func(holds bool) []state { return []state{s.status(!holds)} }
	switch {
	case len(args) == 2 && (args[0] == "-z" || args[0] == "-n"):
		return answer((args[1] == "") == (args[0] == "-z"))
	case len(args) != 3:
	case args[1] == "=" || args[1] == "==" || args[1] == "!=":
		return answer((args[0] == args[2]) == (args[1] != "!="))
	default:
		x, errX := strconv.Atoi(args[0])
		y, errY := strconv.Atoi(args[2])
		holds, known := map[string]bool{"-eq": x == y, "-ne": x != y, "-gt": x > y, "-ge": x >= y, "-lt": x < y, "-le": x <= y}[args[1]]
		if known && errX == nil && errY == nil {
			return answer(holds)
		}
	}
	// A file that is missing is not the fault of a command that failed before.
	if !s.healthy() && s.failing {
		return answer(true)
	}
	return append(answer(true), answer(false)...)
}
