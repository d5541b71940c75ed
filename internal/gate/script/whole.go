package script

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// whole makes one step of a line that cannot be split.
func (e *expander) whole(in scope, line string) Step {
	step := Step{Dir: in.dir, Env: in.env}
	var text strings.Builder
	copied := 0
	eachCommand(in.dir, line, func(dir string, call *syntax.CallExpr) {
		start, end := int(call.Pos().Offset()), int(call.End().Offset())
		inner, ok := e.follow(scope{dir, in.env, in.depth}, line, call)
		if ok && !slices.ContainsFunc(inner, func(s Step) bool { return s.Dir != dir }) {
			var lines []string
			for _, s := range inner {
				lines = append(lines, "( "+s.Line+" )")
				step.Env = s.Env
			}
			text.WriteString(line[copied:start] + "( " + strings.Join(lines, " && ") + " )")
			copied = end
		} else if e.needsYarn(dir, in.depth > 0, values(line, call.Args)) {
			at := int(call.Args[0].Pos().Offset())
			text.WriteString(line[copied:at] + "yarn exec ")
			copied = at
		}
	})
	step.Line = text.String() + line[copied:]
	eachCommand(in.dir, step.Line, func(dir string, command *syntax.CallExpr) {
		if call, ok := recognise(dir, step.Line, command); ok {
			step.Calls = append(step.Calls, call)
		}
	})
	return step
}

// eachCommand visits the simple commands of a line with the folder that each starts in.
func eachCommand(dir, line string, visit func(dir string, call *syntax.CallExpr)) {
	file, err := parse(line)
	if err != nil {
		return
	}
	var walk func(dir string, stmts []*syntax.Stmt)
	walk = func(dir string, stmts []*syntax.Stmt) {
		for _, stmt := range stmts {
			syntax.Walk(stmt, func(node syntax.Node) bool {
				switch n := node.(type) {
				case *syntax.Subshell:
					walk(dir, n.Stmts)
				case *syntax.CallExpr:
					if next, ok := destination(dir, line, n); ok {
						dir = next
					} else if len(n.Args) > 0 && !interrupted(stmt, n) {
						visit(dir, n)
					}
				case *syntax.Redirect, *syntax.CmdSubst:
				default:
					return true
				}
				return false
			})
		}
	}
	walk(dir, file.Stmts)
}

// interrupted reports whether a redirection stands among a command's words, where rewriting would lose it.
func interrupted(stmt *syntax.Stmt, call *syntax.CallExpr) (found bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		if r, ok := node.(*syntax.Redirect); ok && r.Pos().After(call.Pos()) && call.End().After(r.Pos()) {
			found = true
		}
		return !found
	})
	return found
}

func recognise(dir, line string, command *syntax.CallExpr) (Call, bool) {
	words := values(line, command.Args)
	tool, program, args, ok := identify(words)
	if !ok {
		return Call{}, false
	}
	call := Call{
		Tool: tool, Dir: dir, Launcher: words[:program:program], Program: words[program:args:args], Args: words[args:],
		start: int(command.Args[0].Pos().Offset()), end: int(command.End().Offset()), spelled: map[string]string{},
	}
	for i, word := range words {
		call.spelled[word] = source(line, command.Args[i])
	}
	return call, true
}

// needsYarn reports whether only Yarn can start a command: under Plug'n'Play there is no node_modules/.bin.
func (e *expander) needsYarn(dir string, inScript bool, words []string) bool {
	tool, _, _, _ := identify(words)
	if words[0] == "yarn" || slices.Contains(stateful, words[0]) || !inScript && tool.Package == "" {
		return false
	}
	lock := yarnLock(e.files, dir)
	if _, known := e.plugAndPlay[lock]; !known {
		e.plugAndPlay[lock] = PlugAndPlay(e.files, dir)
	}
	return e.plugAndPlay[lock]
}

// PlugAndPlay reports whether dir is in a Yarn project that keeps no node_modules.
func PlugAndPlay(files fs.FS, dir string) bool {
	name := yarnLock(files, dir)
	if name == "" {
		return false
	}
	lock, _ := fs.ReadFile(files, name)
	settings, _ := fs.ReadFile(files, path.Join(path.Dir(name), ".yarnrc.yml"))
	_, linker, _ := strings.Cut(string(settings), "nodeLinker:")
	linker, _, _ = strings.Cut(linker, "\n")
	return bytes.Contains(lock, []byte("\n__metadata:")) && !strings.Contains(linker, "node-modules") && !strings.Contains(linker, "pnpm")
}

func yarnLock(files fs.FS, dir string) string {
	for _, d := range npm.Ancestors(dir) {
		if _, err := fs.Stat(files, path.Join(d, "yarn.lock")); err == nil {
			return path.Join(d, "yarn.lock")
		}
	}
	return ""
}

// shellWords holds the commands that a shell has built in, beside the stateful ones.
var shellWords = []string{":", "[", "test", "true", "false", "echo", "printf", "command", "read", "wait", "kill", "type", "return", "shift"}

// Programs returns the program that a step starts first, unless the shell provides it or works out its name.
func (s Step) Programs() []string {
	var programs []string
	eachCommand(s.Dir, s.Line, func(dir string, call *syntax.CallExpr) {
		name := value(s.Line, call.Args[0])
		if dir != s.Dir || strings.ContainsAny(name, "$`~%") || slices.Contains(slices.Concat(stateful, shellWords), name) {
			name = ""
		}
		programs = append(programs, name)
	})
	if len(programs) == 0 || programs[0] == "" {
		return nil
	}
	return programs[:1]
}
