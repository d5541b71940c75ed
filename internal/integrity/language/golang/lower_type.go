package golang

import (
	"go/ast"
	"go/types"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

const numberTypes = "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune float32 float64"

// baseName is the name of a type, without its pointer, package or type arguments.
func baseName(of ast.Expr) string {
	switch t := of.(type) {
	case *ast.Ident:
		return t.Name
	case *ast.SelectorExpr:
		return t.Sel.Name
	case *ast.StarExpr:
		return baseName(t.X)
	case *ast.ParenExpr:
		return baseName(t.X)
	case *ast.IndexExpr:
		return baseName(t.X)
	case *ast.IndexListExpr:
		return baseName(t.X)
	}
	return ""
}

// typeName lowers a type to the value that stands for it.
func (l *lowerer) typeName(of ast.Expr) *tree.Node {
	switch t := of.(type) {
	case nil:
		return nil
	case *ast.Ident, *ast.SelectorExpr:
		return l.expression(t)
	case *ast.StarExpr:
		return l.typeName(t.X)
	case *ast.IndexExpr:
		return l.typeName(t.X)
	case *ast.IndexListExpr:
		return l.typeName(t.X)
	case *ast.StructType:
		return l.class(t, "", t)
	case *ast.InterfaceType:
		if len(t.Methods.List) == 0 {
			return l.at(t, tree.Name, "any")
		}
	}
	return l.at(of, tree.Other, types.ExprString(of))
}

// underlying follows the names that the file declares, and pointers.
func (l *lowerer) underlying(of ast.Expr) ast.Expr {
	const maxAliases = 8
	for range maxAliases {
		if pointer, ok := of.(*ast.StarExpr); ok {
			of = pointer.X
		} else if id, ok := of.(*ast.Ident); ok && l.types[id.Name] != nil {
			of = l.types[id.Name]
		}
	}
	return of
}

func (l *lowerer) definition(s *ast.TypeSpec) *tree.Node {
	if fields, ok := s.Type.(*ast.StructType); ok {
		return l.class(s, s.Name.Name, fields)
	}
	if s.Assign.IsValid() {
		return l.typeName(s.Type)
	}
	return l.at(s, tree.Other, opType, l.typeName(s.Type))
}

// class lowers a struct. Each field is declared with its zero value, then its type and its tag; an embedded type is also a base.
func (l *lowerer) class(n ast.Node, name string, of *ast.StructType) *tree.Node {
	l.descend()
	defer func() { l.depth-- }()
	bases, members := l.at(n, tree.List, ""), l.at(n, tree.Block, "")
	if name != "" {
		bases.Kids = append(bases.Kids, l.at(n, tree.Spread, "", l.at(n, tree.Other, opParts, l.at(n, tree.String, name))))
	}
	for i := 0; of != nil && i < len(of.Fields.List); i++ {
		field := of.Fields.List[i]
		names := field.Names
		if len(names) == 0 {
			names = []*ast.Ident{{NamePos: field.Pos(), Name: baseName(field.Type)}}
			bases.Kids = append(bases.Kids, l.typeName(field.Type))
		}
		var tag *tree.Node
		if field.Tag != nil {
			tag = l.expression(field.Tag)
		}
		fieldType := l.typeName(field.Type)
		for _, id := range names {
			members.Kids = append(members.Kids, l.at(field, tree.Declare, "", l.name(id), l.zero(field.Type), fieldType, tag).Flag(tree.Implicit))
		}
	}
	return l.at(n, tree.Class, name, bases, members)
}

// zero lowers the zero value of a type, or returns nil where the name alone does not tell it.
func (l *lowerer) zero(of ast.Expr) *tree.Node {
	switch t := of.(type) {
	case nil, *ast.StructType, *ast.IndexExpr, *ast.IndexListExpr:
		return nil
	case *ast.SelectorExpr:
		if t.Sel.Name == "Duration" {
			return l.at(t, tree.Number, "0")
		}
		return nil
	case *ast.ArrayType:
		if t.Len != nil {
			return nil
		}
	case *ast.Ident:
		switch {
		case t.Name == "string":
			return l.at(t, tree.String, "")
		case t.Name == "bool":
			return l.boolean(t, false)
		case among(t.Name, numberTypes):
			return l.at(t, tree.Number, "0")
		case !among(t.Name, "error any"):
			return nil
		}
	}
	return l.at(of, tree.Null, "null")
}

// fresh lowers the value of a variable that is declared with none.
func (l *lowerer) fresh(of ast.Expr) *tree.Node {
	if pointer, ok := of.(*ast.StarExpr); ok {
		return l.at(of, tree.Other, opNilOf, l.typeName(pointer.X))
	}
	if zero := l.zero(of); zero != nil || of == nil {
		return zero
	}
	return l.at(of, tree.Other, opLiteral, l.typeName(of), l.at(of, tree.Map, ""))
}

// composite lowers a composite literal, whose type the one around it may give.
func (l *lowerer) composite(literal *ast.CompositeLit, elided ast.Expr) *tree.Node {
	of := literal.Type
	if of == nil {
		of = elided
	}
	switch t := l.underlying(of).(type) {
	case *ast.ArrayType:
		return l.elements(literal, tree.List, nil, t.Elt, false)
	case *ast.MapType:
		return l.elements(literal, tree.Map, t.Key, t.Value, false)
	}
	fields := l.elements(literal, tree.List, nil, nil, true)
	if of == nil || literal.Type == nil && len(literal.Elts) == 0 {
		return fields
	}
	return l.at(literal, tree.Other, opLiteral, l.typeName(of), fields)
}

// elements lowers what is between the braces. With fields, a key that is a bare name is that of a field.
func (l *lowerer) elements(literal *ast.CompositeLit, kind tree.Kind, key, value ast.Expr, fields bool) *tree.Node {
	all := l.at(literal, kind, "")
	if fields && len(literal.Elts) == 0 {
		all.Kind = tree.Map
	}
	for _, element := range literal.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			all.Kids = append(all.Kids, l.element(element, value))
			continue
		}
		name := l.element(pair.Key, key)
		if fields && name.Is(tree.Name) {
			name.Kind = tree.String
		}
		all.Kind, all.Kids = tree.Map, append(all.Kids, l.at(pair, tree.Pair, "", name, l.element(pair.Value, value)))
	}
	return all
}

func (l *lowerer) element(element, of ast.Expr) *tree.Node {
	l.descend()
	defer func() { l.depth-- }()
	if literal, ok := element.(*ast.CompositeLit); ok {
		return l.composite(literal, of)
	}
	return l.expression(element)
}
