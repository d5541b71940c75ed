package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func (l *lowerer) expression(expr ast.Expr) *tree.Node {
	l.descend()
	defer func() { l.depth-- }()
	switch x := expr.(type) {
	case nil:
		return nil
	case *ast.Ident:
		return l.identifier(x)
	case *ast.BasicLit:
		return l.basic(x)
	case *ast.CompositeLit:
		return l.composite(x, nil)
	case *ast.FuncLit:
		return l.function(x, nil, x.Type, x.Body)
	case *ast.ParenExpr:
		return l.expression(x.X)
	case *ast.StarExpr:
		return l.expression(x.X)
	case *ast.TypeAssertExpr:
		if x.Type == nil { // that of a type switch
			return l.expression(x.X)
		}
		return l.at(x, tree.Other, opCast, l.expression(x.X), l.typeName(x.Type))
	case *ast.IndexListExpr:
		return l.expression(x.X)
	case *ast.SelectorExpr:
		return l.at(x, tree.Member, x.Sel.Name, l.expression(x.X))
	case *ast.IndexExpr:
		return l.at(x, tree.Index, "", l.expression(x.X), l.expression(x.Index))
	case *ast.SliceExpr:
		return l.at(x, tree.Other, opSlice, l.expression(x.X), l.expression(x.Low), l.expression(x.High))
	case *ast.CallExpr:
		return l.call(x)
	case *ast.UnaryExpr:
		return l.at(x, tree.Unary, x.Op.String(), l.expression(x.X))
	case *ast.BinaryExpr:
		return l.at(x, tree.Binary, x.Op.String(), l.expression(x.X), l.expression(x.Y))
	case *ast.BadExpr, *ast.KeyValueExpr, *ast.Ellipsis:
		return l.at(x, tree.Other, "unreadable")
	}
	return l.typeName(expr)
}

func (l *lowerer) identifier(id *ast.Ident) *tree.Node {
	switch {
	case id.Name == "nil":
		return l.at(id, tree.Null, "null")
	case id.Name == "true" || id.Name == "false":
		return l.at(id, tree.Bool, id.Name)
	case id.Name == "iota" && l.iota >= 0:
		return l.at(id, tree.Number, strconv.Itoa(l.iota))
	}
	return l.name(id)
}

func (l *lowerer) basic(x *ast.BasicLit) *tree.Node {
	if x.Kind != token.STRING && x.Kind != token.CHAR {
		return l.at(x, tree.Number, x.Value)
	}
	if x.Kind == token.CHAR {
		char, _, _, _ := strconv.UnquoteChar(x.Value[1:], '\'')
		return l.at(x, tree.Number, strconv.Itoa(int(char)))
	}
	text, _ := strconv.Unquote(x.Value)
	return l.at(x, tree.String, text)
}

func (l *lowerer) call(x *ast.CallExpr) *tree.Node {
	function := ast.Unparen(x.Fun)
	if len(x.Args) > 0 {
		switch f := function.(type) {
		case *ast.ArrayType, *ast.MapType, *ast.InterfaceType, *ast.FuncType, *ast.ChanType, *ast.StarExpr:
			if star, ok := f.(*ast.StarExpr); !ok || isName(x.Args[0], "nil") || ast.IsExported(baseName(star)) {
				return l.expression(x.Args[0])
			}
		case *ast.Ident:
			if made := l.made(f.Name, x); made != nil {
				return made
			}
		case *ast.IndexExpr: // F[int](x), unless it is table[i](x)
			if _, literal := f.Index.(*ast.BasicLit); !literal && namesType(f.Index) {
				function = f.X
			}
		}
	}
	n := l.at(x, tree.Call, "", l.expression(function))
	for _, arg := range x.Args {
		n.Kids = append(n.Kids, l.expression(arg))
	}
	if last := len(x.Args); x.Ellipsis.IsValid() && last > 0 {
		n.Kids[last] = l.at(x.Args[last-1], tree.Spread, "", n.Kids[last])
	}
	if isName(function, "panic") {
		return l.at(x, tree.Throw, "", n.Kid(1))
	}
	return n
}

func namesType(x ast.Expr) bool {
	id, bare := x.(*ast.Ident)
	return !bare || ast.IsExported(id.Name) || among(id.Name, numberTypes+" string bool any error")
}

func isName(x ast.Expr, name string) bool {
	id, ok := x.(*ast.Ident)
	return ok && id.Name == name
}

// made lowers a call of new or make that gives an empty value, or returns nil.
func (l *lowerer) made(builtin string, x *ast.CallExpr) *tree.Node {
	switch _, computed := x.Args[0].(*ast.CallExpr); {
	case builtin == "new" && !computed:
		if _, literal := x.Args[0].(*ast.BasicLit); literal {
			return l.expression(x.Args[0])
		}
		return l.at(x, tree.Other, opLiteral, l.typeName(x.Args[0]), l.at(x, tree.Map, ""))
	case builtin != "make":
		return nil
	}
	switch l.underlying(x.Args[0]).(type) {
	case *ast.MapType:
		return l.at(x, tree.Map, "")
	case *ast.ArrayType:
		if length, ok := x.Args[min(1, len(x.Args)-1)].(*ast.BasicLit); ok && length.Value == "0" {
			return l.at(x, tree.List, "")
		}
	}
	return nil
}

// commaOK lowers a value that several variables receive.
func (l *lowerer) commaOK(value ast.Expr) *tree.Node {
	n := l.expression(value)
	switch x := ast.Unparen(value).(type) {
	case *ast.IndexExpr:
		return l.at(x, tree.Other, opLookup, n.Kids...)
	case *ast.TypeAssertExpr:
		return l.at(x, tree.Other, opAssigned, n.Kids...)
	}
	return n
}

// testerTypes are the types of a parameter through which a function can fail the test.
const testerTypes = "testing.T testing.TB testing.F testing.B rapid.T assert.CollectT assert.TestingT require.TestingT qt.C quicktest.C check.C gomega.Gomega"

func isTester(of ast.Expr) bool {
	if pointer, ok := of.(*ast.StarExpr); ok {
		of = pointer.X
	}
	selector, ok := of.(*ast.SelectorExpr)
	return ok && among(baseName(selector.X)+"."+selector.Sel.Name, testerTypes)
}

func (l *lowerer) function(n ast.Node, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *tree.Node {
	params := l.at(signature, tree.List, "")
	var prologue []*tree.Node
	for _, field := range append(fields(receiver), fields(signature.Params)...) {
		names := field.Names
		if len(names) == 0 {
			names = []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}
		}
		for _, id := range names {
			param := l.name(id)
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				param = l.at(field, tree.Spread, "", param)
			} else if isTester(field.Type) {
				prologue = append(prologue, l.at(field, tree.Declare, "", param, l.at(field, tree.Other, opTester, param)))
			}
			params.Kids = append(params.Kids, param)
		}
	}
	function := l.at(n, tree.Func, "", params, nil)
	if receiver != nil {
		function.Flag(tree.Receiver)
	}
	if body == nil {
		return function
	}
	outer := l.results
	l.results = nil
	for _, field := range fields(signature.Results) {
		for _, id := range field.Names {
			l.results = append(l.results, id)
			prologue = append(prologue, l.at(field, tree.Declare, "", l.name(id), l.fresh(field.Type)))
		}
	}
	function.Kids[1] = l.at(body, tree.Block, "", append(prologue, l.statements(body.List)...)...)
	l.results = outer
	return function
}

// shareCaptured marks the variables that a function literal assigns to, where they are declared
// and where later code resets them. Code that is out of sight may call the literal at any time.
func shareCaptured(body *tree.Node) {
	// sharedFrom holds, by name, where the first such literal ends. Open holds the ends of those around a node.
	sharedFrom := map[string]int32{}
	var open []int32
	var plain []*tree.Node
	for n := range body.Walk() {
		for len(open) > 0 && n.Start >= open[len(open)-1] {
			open = open[:len(open)-1]
		}
		if n.Is(tree.Func) {
			open = append(open, n.End)
		}
		if n.Is(tree.Assign) && len(open) > 0 {
			for _, name := range n.Kid(0).Bound() {
				sharedFrom[name] = min(cmp.Or(sharedFrom[name], body.End), open[len(open)-1])
			}
		}
		if (n.Is(tree.Declare) || n.Is(tree.Assign)) && n.Kid(0).Is(tree.Name) && isPrimitive(n.Kid(1)) {
			plain = append(plain, n)
		}
	}
	for _, n := range plain {
		if from, shared := sharedFrom[n.Kid(0).Text]; shared && (n.Is(tree.Declare) || n.Start >= from) {
			share(n)
		}
	}
}

// shareSetUp marks the package's variables that init or TestMain assigns to. Those run before the tests of every file.
func shareSetUp(declarations []*tree.Node) {
	assigned := map[string]bool{}
	for _, declaration := range declarations {
		if !among(declaration.Kid(0).Text, "init TestMain") {
			continue
		}
		for n := range declaration.Walk() {
			if n.Is(tree.Assign) {
				for _, name := range n.Kid(0).Bound() {
					assigned[name] = true
				}
			}
		}
	}
	for _, n := range declarations {
		if assigned[n.Kid(0).Text] && isPrimitive(n.Kid(1)) {
			share(n)
		}
	}
}

// share keeps the value that a statement gives a variable from being taken for a constant.
func share(n *tree.Node) {
	n.Kids[1] = &tree.Node{Kind: tree.Other, Text: opCaptured, Kids: []*tree.Node{n.Kids[1]}, Start: n.Start, End: n.End}
}

func isPrimitive(n *tree.Node) bool { return n != nil && n.Kind >= tree.String && n.Kind <= tree.Null }

func fields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List[:len(list.List):len(list.List)]
}

// soundsFailing reports whether code has a call that is named as those that fail a test are.
func soundsFailing(code *tree.Node) bool {
	for n := range code.Walk() {
		callee := n.Kid(0)
		if n.Is(tree.Throw) || n.Is(tree.Call) && (strings.HasPrefix(callee.Text, "Fa") || among(callee.Text, "Error Errorf")) {
			return true
		}
	}
	return false
}
