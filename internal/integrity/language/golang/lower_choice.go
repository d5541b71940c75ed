package golang

import (
	"go/ast"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// clause is one case of a switch or select. The default has no condition.
type clause struct{ condition, body *tree.Node }

// chain joins clauses into Ifs, with the default last, after the statements that come first.
func (l *lowerer) chain(whole ast.Node, clauses []clause, first ...*tree.Node) *tree.Node {
	var rest *tree.Node
	if i := slices.IndexFunc(clauses, func(c clause) bool { return c.condition == nil }); i >= 0 {
		rest = clauses[i].body
	}
	for _, c := range slices.Backward(clauses) {
		if c.condition != nil {
			rest = l.at(whole, tree.If, "", c.condition, c.body, rest)
		}
	}
	return l.at(whole, tree.Block, "", append(first, rest)...).Flag(tree.Breakable)
}

// cases lowers the clauses of a switch, given the condition that each listed value stands for.
func (l *lowerer) cases(body *ast.BlockStmt, test func(ast.Expr) *tree.Node) (all []clause) {
	for _, s := range body.List {
		c, ok := s.(*ast.CaseClause)
		if !ok {
			continue
		}
		var condition *tree.Node
		for _, value := range c.List {
			if condition == nil {
				condition = test(value)
			} else {
				condition = l.at(value, tree.Binary, "||", condition, test(value))
			}
		}
		all = append(all, clause{condition, l.at(c, tree.Block, "", l.statements(c.Body)...)})
	}
	return all
}

// switched is the variable that holds what a switch is on.
const switched = "switched on"

func (l *lowerer) choice(s *ast.SwitchStmt) *tree.Node {
	if s.Tag == nil {
		return l.chain(s, l.cases(s.Body, l.expression))
	}
	tag := l.at(s.Tag, tree.Name, switched)
	equal := func(value ast.Expr) *tree.Node { return l.at(value, tree.Binary, "==", tag, l.expression(value)) }
	return l.chain(s, l.cases(s.Body, equal), l.at(s.Tag, tree.Declare, "", tag, l.expression(s.Tag)))
}

func (l *lowerer) typeChoice(s *ast.TypeSwitchStmt) *tree.Node {
	declaration := l.statement(s.Assign)
	if !declaration.Is(tree.Declare) {
		declaration = l.at(s.Assign, tree.Declare, "", l.at(s.Assign, tree.Name, switched), declaration)
	}
	instance := func(of ast.Expr) *tree.Node {
		if isName(of, "nil") {
			return l.at(of, tree.Binary, "==", declaration.Kid(0), l.expression(of))
		}
		return l.at(of, tree.Binary, "instanceof", declaration.Kid(0), l.typeName(of))
	}
	return l.chain(s, l.cases(s.Body, instance), declaration)
}

// selection lowers a select. The cases that fail at once come first, so that the others run under no condition.
func (l *lowerer) selection(s *ast.SelectStmt) *tree.Node {
	var failing, passing []clause
	for _, statement := range s.Body.List {
		c, ok := statement.(*ast.CommClause)
		if !ok {
			continue
		}
		communication, body := l.statement(c.Comm), l.statements(c.Body)
		channel := communication
		if channel.Is(tree.Declare) || channel.Is(tree.Assign) {
			channel, body = channel.Kid(1), append([]*tree.Node{communication}, body...)
		}
		fails := slices.ContainsFunc(body, func(n *tree.Node) bool { return (n.Is(tree.Call) || n.Is(tree.Throw)) && soundsFailing(n) })
		ready := l.at(c, tree.Other, opReady, channel.Kid(0), l.boolean(c, fails))
		ready.End = max(ready.Start, int32(l.offset(c.Colon)))
		if lowered := (clause{ready, l.at(c, tree.Block, "", body...)}); fails {
			failing = append(failing, lowered)
		} else {
			passing = append(passing, lowered)
		}
	}
	if len(passing) > 0 {
		passing[len(passing)-1].condition = nil
	}
	return l.chain(s, append(failing, passing...))
}
