package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type walker struct {
	source    string
	functions map[string]*syntax.Stmt
	commands  []Command
	index     map[commandKey]int
	// statement is the outermost list being walked.
	statement *syntax.Stmt
	// tested is set where errexit does not apply; consumed, where output is read.
	tested, consumed bool
	steps, depth     int
}

func (w *walker) list(statements []*syntax.Stmt, states []state) []state {
	for _, statement := range statements {
		var next []state
		for _, s := range states {
			next = append(next, w.stmt(statement, s)...)
		}
		states = merge(next)
	}
	return states
}

func (w *walker) stmt(n *syntax.Stmt, s state) []state {
	if w.steps += 1 + len(s.vars)/16; w.depth > maxDepth {
		w.steps = maxSteps + 1
	}
	if s.flow != running || w.steps > maxSteps {
		return []state{s}
	}
	outer, tested := w.statement, w.tested
	if _, chained := n.Cmd.(*syntax.BinaryCmd); outer == nil && (chained || isCall(n)) {
		w.statement = n
	}
	w.depth++
	w.tested = tested || n.Negated
	states := w.command(n.Cmd, s)
	w.depth--
	w.statement, w.tested = outer, tested
	for i, after := range states {
		switch {
		case n.Background:
			states[i] = after.back(s).status(false)
			if after.failing {
				states[i] = states[i].with(backgroundStatus, "1")
			}
		case after.flow != running:
		case n.Negated:
			states[i].failing = !after.failing
		case after.failing && after.errexit && !tested && tripsErrexit(n.Cmd):
			states[i] = after.leave()
		}
	}
	return states
}

// backgroundStatus is the variable that stands for a background job having failed.
const backgroundStatus = "&"

func isCall(n *syntax.Stmt) bool {
	_, ok := n.Cmd.(*syntax.CallExpr)
	return ok
}

// tripsErrexit is false for compounds, whose failing part has tripped it already or is exempt.
func tripsErrexit(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return c.Op == syntax.Pipe || c.Op == syntax.PipeAll
	}
	return false
}

func (w *walker) command(command syntax.Command, s state) []state {
	switch c := command.(type) {
	case *syntax.CallExpr:
		return w.call(c, s)
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
			return w.chain(c, s)
		}
		return w.pipe(c, s)
	case *syntax.Block:
		return w.list(c.Stmts, []state{s})
	case *syntax.Subshell:
		return w.subshell(c.Stmts, s)
	case *syntax.IfClause:
		return w.conditional(c, s)
	case *syntax.WhileClause:
		states := w.test(c.Cond, s)
		if !slices.ContainsFunc(states, func(s state) bool { return s.failing == c.Until }) {
			return succeed(states)
		}
		return w.iterate(c.Do, succeed(states))
	case *syntax.ForClause:
		return w.loop(c, s)
	case *syntax.CaseClause:
		return w.cases(c, s)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return w.stmt(c.Stmt, s)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			w.functions[c.Name.Value] = c.Body
		}
	case *syntax.DeclClause:
		// Its own status hides that of a substitution.
		return succeed(w.captures(c, w.assign(c.Args, s).status(false)))
	case *syntax.TestClause, *syntax.ArithmCmd:
		text := strings.Trim(w.text(c), "[]() \n")
		if file, err := parse("test " + strings.NewReplacer(">", "-gt", "<", "-lt").Replace(text)); err == nil && len(file.Stmts) == 1 && isCall(file.Stmts[0]) {
			inner := walker{source: "test " + text, steps: w.steps, depth: w.depth, index: map[commandKey]int{}}
			if words := inner.fields(file.Stmts[0].Cmd.(*syntax.CallExpr).Args, s); Known(strings.Join(words, " ")) {
				return outcomes(words[1:], s)
			}
		}
		if asksForHelp(text) {
			return []state{s.status(true)}
		}
		return w.doubt(c, s)
	}
	return []state{s.status(false)}
}

func (w *walker) text(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(w.source))
	return w.source[min(int(n.Pos().Offset()), end):end]
}

func succeed(states []state) []state {
	for i := range states {
		states[i].failing = states[i].failing && states[i].flow != running
	}
	return states
}

func (w *walker) test(statements []*syntax.Stmt, s state) []state {
	tested := w.tested
	w.tested = true
	defer func() { w.tested = tested }()
	return w.list(statements, []state{s})
}

func (w *walker) subshell(statements []*syntax.Stmt, s state) []state {
	states := w.list(statements, []state{s})
	for i := range states {
		states[i] = states[i].back(s)
	}
	return merge(states)
}

func (w *walker) chain(c *syntax.BinaryCmd, s state) []state {
	var states []state
	for _, left := range w.test([]*syntax.Stmt{c.X}, s) {
		if left.failing == (c.Op == syntax.OrStmt) {
			states = append(states, w.stmt(c.Y, left)...)
		} else {
			states = append(states, left)
		}
	}
	return merge(states)
}

// passesOnFailure lists the filters that exit non-zero when the results that they read show a failure.
var passesOnFailure = []string{"tparse", "gotestfmt", "-set-exit-code", "tap-", "faucet", "xargs"}

func (w *walker) pipe(c *syntax.BinaryCmd, s state) []state {
	consumed := w.consumed
	w.consumed = true
	lefts := w.subshell([]*syntax.Stmt{c.X}, s)
	w.consumed = consumed
	strict := s.pipefail || slices.ContainsFunc(passesOnFailure, func(name string) bool { return strings.Contains(w.text(c.Y), name) })
	var states []state
	for _, left := range lefts {
		for _, right := range w.subshell([]*syntax.Stmt{c.Y}, left.back(s)) {
			right.failing = right.failing || strict && left.failing
			if strings.Contains(w.source, "PIPESTATUS") {
				right = right.with("PIPESTATUS", code(left.failing))
			}
			states = append(states, right)
		}
	}
	return merge(states)
}

func (w *walker) conditional(c *syntax.IfClause, s state) []state {
	if len(c.Cond) == 0 {
		return w.list(c.Then, []state{s})
	}
	var states []state
	for _, tested := range w.test(c.Cond, s) {
		switch {
		case tested.flow != running:
			states = append(states, tested)
		case !tested.failing:
			states = append(states, w.list(c.Then, []state{tested})...)
		case c.Else != nil:
			states = append(states, w.conditional(c.Else, tested)...)
		default:
			states = append(states, tested.status(false))
		}
	}
	return merge(states)
}

func (w *walker) iterate(body []*syntax.Stmt, states []state) []state {
	states = w.list(body, states)
	for i := range states {
		if states[i].flow == looping {
			states[i].flow = running
		}
	}
	return states
}

// loop walks the body once for each word that is known, and once for all that are not.
func (w *walker) loop(c *syntax.ForClause, s state) []state {
	states := []state{s.status(false)}
	over, ok := c.Loop.(*syntax.WordIter)
	if !ok || !over.InPos.IsValid() {
		return w.iterate(c.Do, states)
	}
	for _, word := range w.fields(over.Items, s) {
		for i := range states {
			states[i] = states[i].with(over.Name.Value, word)
		}
		states = w.iterate(c.Do, states)
	}
	return states
}

func (w *walker) cases(c *syntax.CaseClause, s state) []state {
	subject := w.word(c.Word, s)
	var states []state
	for _, item := range c.Items {
		matches := slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool {
			matched, _ := path.Match(w.word(pattern, s), strings.ReplaceAll(subject, "/", "_")) // a bad pattern matches nothing
			return matched
		})
		if matches || !Known(subject) && !asksForHelp(w.text(item.Patterns[len(item.Patterns)-1])) {
			states = append(states, w.list(item.Stmts, []state{s.status(false)})...)
		}
		if matches {
			return merge(states)
		}
	}
	return merge(append(states, s.status(false)))
}
