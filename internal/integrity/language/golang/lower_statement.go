package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func (l *lowerer) block(b *ast.BlockStmt) *tree.Node {
	return l.at(b, tree.Block, "", l.statements(b.List)...)
}

func (l *lowerer) statements(list []ast.Stmt) (all []*tree.Node) {
	for i, s := range list {
		if deferred, ok := s.(*ast.DeferStmt); ok && mayCheck(deferred.Call) {
			return append(all, l.deferring(deferred, list[i+1:]))
		}
		if n := l.statement(s); n.Is(tree.Block) && n.Has(tree.Inline) {
			all = append(all, n.Kids...)
		} else if n != nil {
			all = append(all, n)
		}
	}
	return all
}

// mayCheck reports whether it can matter that a deferred call runs last. For a method, such as Close, it does not.
func mayCheck(call *ast.CallExpr) bool {
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	return isMethod && method.Sel.Name == "Wait" || !isMethod && !isName(call.Fun, "cancel")
}

// deferring lowers a defer and the statements after it to a Try. A recover that checks nothing is a catch of everything.
func (l *lowerer) deferring(s *ast.DeferStmt, rest []ast.Stmt) *tree.Node {
	l.descend()
	defer func() { l.depth-- }()
	call := l.expression(s.Call)
	try := l.at(s, tree.Try, "", l.at(s, tree.Block, "", l.statements(rest)...), l.at(s, tree.List, ""), l.at(s, tree.Block, ""), call)
	if len(rest) > 0 {
		try.End = max(try.End, int32(l.offset(rest[len(rest)-1].End())))
		try.Kids[0].Start, try.Kids[0].End = min(call.End, try.End), try.End
	}
	if swallows(call.Kid(0)) {
		try.Kids[1].Kids = []*tree.Node{l.at(s, tree.Catch, "", nil, l.at(s, tree.List, ""), l.at(s, tree.Block, ""))}
	}
	return try
}

// swallows reports whether a function recovers, and then does nothing but log.
func swallows(function *tree.Node) (recovers bool) {
	for n := range function.Walk() {
		switch callee := n.Kid(0); {
		case n.Is(tree.Call) && callee.Text == "recover":
			recovers = true
		case n.Is(tree.Throw), n.Is(tree.Assign) && callee.Text != "_", n.Is(tree.Call) && !among(callee.Text, "Log Logf Print Printf Println"):
			return false
		}
	}
	return recovers
}

func (l *lowerer) statement(statement ast.Stmt) *tree.Node {
	l.descend()
	defer func() { l.depth-- }()
	switch s := statement.(type) {
	case *ast.ExprStmt:
		return l.expression(s.X)
	case *ast.DeclStmt:
		if group, ok := s.Decl.(*ast.GenDecl); ok {
			return l.at(s, tree.Block, "", l.declarations(group)...).Flag(tree.Inline)
		}
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.IncDecStmt:
		return l.at(s, tree.Assign, "", l.expression(s.X), l.at(s, tree.Binary, s.Tok.String()[:1], l.expression(s.X), l.at(s, tree.Number, "1")))
	case *ast.SendStmt:
		return l.at(s, tree.Call, "", l.at(s, tree.Member, "send", l.expression(s.Chan)), l.expression(s.Value))
	case *ast.GoStmt:
		return l.at(s, tree.Other, opGo, l.at(s, tree.Func, "", l.at(s, tree.List, ""), l.at(s, tree.Block, "", l.expression(s.Call))))
	case *ast.DeferStmt:
		return l.expression(s.Call)
	case *ast.ReturnStmt:
		return l.returning(s)
	case *ast.BranchStmt:
		return l.branch(s)
	case *ast.LabeledStmt:
		l.labels = append(l.labels, s.Label.Name)
		return l.statement(s.Stmt)
	case *ast.BlockStmt:
		return l.block(s)
	case *ast.IfStmt:
		return l.after(s, s.Init, func() *tree.Node {
			return l.at(s, tree.If, "", l.expression(s.Cond), l.block(s.Body), l.statement(s.Else))
		})
	case *ast.ForStmt:
		return l.loop(s)
	case *ast.RangeStmt:
		return l.forEach(s, s.Key, s.Value, s.X, s.Body)
	case *ast.SwitchStmt:
		return l.after(s, s.Init, func() *tree.Node { return l.choice(s) })
	case *ast.TypeSwitchStmt:
		return l.after(s, s.Init, func() *tree.Node { return l.typeChoice(s) })
	case *ast.SelectStmt:
		return l.selection(s)
	}
	return nil
}

// after puts a statement in the scope of the short one that comes before its condition.
func (l *lowerer) after(whole ast.Node, init ast.Stmt, rest func() *tree.Node) *tree.Node {
	if init == nil {
		return rest()
	}
	return l.at(whole, tree.Block, "", l.statement(init), rest())
}

func (l *lowerer) tuple(at ast.Node, values []ast.Expr) *tree.Node {
	if len(values) == 1 {
		return l.expression(values[0])
	}
	all := l.at(at, tree.List, "")
	for _, value := range values {
		all.Kids = append(all.Kids, l.expression(value))
	}
	return all
}

func (l *lowerer) assignment(s *ast.AssignStmt) *tree.Node {
	target := l.tuple(s, s.Lhs)
	var value *tree.Node
	if len(s.Lhs) > 1 && len(s.Rhs) == 1 {
		value = l.commaOK(s.Rhs[0])
	} else {
		value = l.tuple(s, s.Rhs)
	}
	switch s.Tok {
	case token.DEFINE:
		return l.at(s, tree.Declare, "", target, value)
	case token.ASSIGN:
		return l.at(s, tree.Assign, "", target, value)
	}
	return l.at(s, tree.Assign, "", target, l.at(s, tree.Binary, strings.TrimSuffix(s.Tok.String(), "="), target, value))
}

func (l *lowerer) returning(s *ast.ReturnStmt) *tree.Node {
	values := s.Results
	if len(values) == 0 {
		for _, id := range l.results {
			values = append(values, id)
		}
	}
	if len(values) == 0 {
		return l.at(s, tree.Return, "")
	}
	return l.at(s, tree.Return, "", l.tuple(s, values))
}

// branch lowers a jump. A labelled one is taken for one of the innermost loop, and a goto ahead for a return.
func (l *lowerer) branch(s *ast.BranchStmt) *tree.Node {
	switch {
	case s.Tok == token.BREAK:
		return l.at(s, tree.Break, "")
	case s.Tok == token.CONTINUE:
		return l.at(s, tree.Continue, "")
	case s.Label != nil && !slices.Contains(l.labels, s.Label.Name):
		return l.at(s, tree.Return, "")
	}
	return l.at(s, tree.Other, s.Tok.String())
}

// loop lowers "for i := 0; i < n; i++" as the range that it equals, and any other as a Loop.
func (l *lowerer) loop(s *ast.ForStmt) *tree.Node {
	init, _ := s.Init.(*ast.AssignStmt)
	condition, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if init != nil && condition != nil && post != nil && len(init.Lhs) == 1 && condition.Op == token.LSS && post.Tok == token.INC {
		counter := baseName(init.Lhs[0])
		if start, ok := init.Rhs[0].(*ast.BasicLit); ok && start.Value == "0" && isName(condition.X, counter) && isName(post.X, counter) {
			return l.forEach(s, init.Lhs[0], nil, condition.Y, s.Body)
		}
	}
	return l.after(s, s.Init, func() *tree.Node {
		return l.at(s, tree.Loop, "", l.expression(s.Cond), l.block(s.Body), l.statement(s.Post))
	})
}

func (l *lowerer) forEach(s ast.Stmt, key, value, collection ast.Expr, body *ast.BlockStmt) *tree.Node {
	if call, ok := collection.(*ast.CallExpr); ok && isName(call.Fun, "len") && len(call.Args) == 1 {
		collection = call.Args[0]
	}
	pattern := l.at(s, tree.List, "", l.expression(key), l.expression(value))
	over := l.at(collection, tree.Other, opRange, l.expression(collection), l.boolean(collection, key != nil && !isName(key, "_")))
	loop := l.at(s, tree.ForEach, "", pattern, over, l.block(body)).Flag(tree.Keyed)
	if search := searchIn(loop); search != nil {
		return search
	}
	return loop
}

// searchIn rewrites a loop that only looks for an element, as in "for _, v := range all { if v == x { return true } }",
// to the test that slices.Contains makes. It returns nil for any other loop.
func searchIn(loop *tree.Node) *tree.Node {
	element, test := loop.Kid(0).Kid(1), loop.Kid(2).Kid(0)
	if len(loop.Kid(2).Kids) != 1 || !element.Is(tree.Name) || !test.Is(tree.If) || test.Kid(2) != nil || !test.Kid(0).Is(tree.Binary) || test.Kid(0).Text != "==" {
		return nil
	}
	condition, then := *test.Kid(0), test.Kid(1)
	side := slices.IndexFunc(condition.Kids, func(n *tree.Node) bool { return n.Is(tree.Name) && n.Text == element.Text })
	if side < 0 {
		return nil
	}
	condition.Text, condition.Kids = "contains", []*tree.Node{loop.Kid(1).Kid(0), condition.Kids[1-side]}
	found := *loop
	switch first := then.Kid(0); {
	case first.Is(tree.Return) && first.Kid(0).Is(tree.Bool):
		found.Kind, found.Flags, found.Kids = tree.If, 0, []*tree.Node{&condition, then}
	case first.Is(tree.Assign) && first.Kid(1).Is(tree.Bool) && first.Kid(1).Text == "true" && (len(then.Kids) == 1 || then.Kid(1).Is(tree.Break)):
		either := condition
		either.Text, either.Kids = "||", []*tree.Node{first.Kid(0), &condition}
		found.Kind, found.Flags, found.Kids = tree.Assign, 0, []*tree.Node{first.Kid(0), &either}
	default:
		return nil
	}
	return &found
}
