package script

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Limits on following package scripts. Past one, a script is run as it stands.
const (
	maxDepth   = 12
	maxScripts = 5000
)

// stateful holds the commands that change the shell for those after them.
var stateful = []string{"cd", "pushd", "popd", "source", ".", "set", "unset", "export", "eval", "trap", "umask", "ulimit", "exit", "exec", "alias"}

type expander struct {
	files   fs.FS
	scripts int
	// plugAndPlay is by lock file, which may be megabytes long.
	plugAndPlay map[string]bool
}

// scope is where a line runs, and how it was reached.
type scope struct {
	dir   string
	env   []string
	depth int
}

// Expand returns the steps of a shell line that starts in dir. Package scripts
// that lead to a known tool are replaced by their text, because flags given to
// "npm test" reach only its last command. A line with no known tool is one step, as written.
func Expand(files fs.FS, dir, line string) []Step {
	dir = path.Clean(dir)
	steps := (&expander{files: files, plugAndPlay: map[string]bool{}}).line(scope{dir: dir}, line)
	if len(Calls(steps)) == 0 {
		return []Step{{Dir: dir, Line: line}}
	}
	return steps
}

func parse(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

func (e *expander) line(in scope, line string) []Step {
	file, err := parse(line)
	if err != nil || len(file.Stmts) != 1 {
		return []Step{e.whole(in, line)}
	}
	links := chain(file.Stmts[0])
	start := in
	var steps []Step
	for _, link := range links {
		text := line[link.Pos().Offset():link.End().Offset()]
		if len(links) == 1 {
			text = line // A here-document lies past the end of its statement.
		}
		call, _ := link.Cmd.(*syntax.CallExpr)
		sub, _ := link.Cmd.(*syntax.Subshell)
		bare := len(link.Redirs) == 0 && !link.Background && !link.Negated
		if dir, ok := destination(in.dir, line, call); ok && bare {
			in.dir = dir
		} else if sub != nil && bare {
			steps = append(steps, e.line(in, line[sub.Lparen.Offset()+1:sub.Rparen.Offset()])...)
		} else if changesState(line, link) || len(links) > 1 && (link.Background || strings.Contains(line, "<<")) {
			return []Step{e.whole(start, line)}
		} else if inlined, ok := e.follow(in, line, call); ok && bare {
			steps = append(steps, inlined...)
		} else {
			step := e.whole(in, text)
			step.Plain = call != nil && bare && len(step.Calls) == 1 && !strings.HasPrefix(step.Line, "(")
			steps = append(steps, step)
		}
	}
	return steps
}

// chain returns the statements that && joins.
func chain(stmt *syntax.Stmt) []*syntax.Stmt {
	and, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if !ok || and.Op != syntax.AndStmt || stmt.Background || stmt.Negated || len(stmt.Redirs) > 0 {
		return []*syntax.Stmt{stmt}
	}
	return append(chain(and.X), chain(and.Y)...)
}

// destination returns the folder that a cd leads to, if that is plain and inside the repository.
func destination(from, line string, call *syntax.CallExpr) (string, bool) {
	if call == nil || len(call.Args) != 2 {
		return "", false
	}
	words := values(line, call.Args)
	dir := path.Join(from, words[1])
	plain := !path.IsAbs(words[1]) && !strings.ContainsAny(words[1], "$`~*%\\:") && words[1] != "-"
	return dir, words[0] == "cd" && plain && fs.ValidPath(dir)
}

func changesState(line string, stmt *syntax.Stmt) (found bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.DeclClause, *syntax.FuncDecl:
			found = true
		case *syntax.CallExpr:
			found = found || len(n.Args) == 0 || slices.Contains(stateful, value(line, n.Args[0]))
		}
		return !found
	})
	return found
}

func values(line string, words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = value(line, word)
	}
	return texts
}

// value returns a word without its quotes, or as written if only the shell can know it.
func value(line string, word *syntax.Word) string {
	written := source(line, word)
	if strings.ContainsAny(written, "$`~<>") {
		return written
	}
	text, err := expand.Literal(nil, word)
	if err != nil {
		return written
	}
	return text
}

func source(line string, node syntax.Node) string {
	return line[node.Pos().Offset():node.End().Offset()]
}
