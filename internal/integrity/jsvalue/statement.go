package jsvalue

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

type scope struct {
	file   string
	module *module
	outer  *scope
	names  map[string]*value.Value
}

func (s *scope) inner() *scope {
	return &scope{file: s.file, module: s.module, outer: s, names: map[string]*value.Value{}}
}

func (s *scope) at(n syntax.Node) value.Place { return value.Place{File: s.file, Line: n.Line()} }

// owner returns the scope that declares name, or nil.
func (s *scope) owner(name string) *scope {
	for ; s != nil; s = s.outer {
		if _, ok := s.names[name]; ok {
			return s
		}
	}
	return nil
}

// frame is one call of a function.
type frame struct {
	// guard is the evaluator's guard when the call began.
	guard      string
	results    []*value.Value
	conditions []string
	done       bool
}

func (e *evaluator) block(n syntax.Node, s *scope, f *frame) {
	for child := range n.Children() {
		if declaration := child.Field("declaration"); child.Kind() == "import_statement" {
			e.importStatement(child, s)
		} else if child.Kind() == "function_declaration" {
			e.statement(child, s, f)
		} else if declaration.Kind() == "function_declaration" {
			e.statement(declaration, s, f)
		}
	}
	for child := range n.Children() {
		e.statement(child, s, f)
	}
}

func (e *evaluator) statement(n syntax.Node, s *scope, f *frame) {
	if f.done || !n.Exists() || !e.spend(1, s.at(n)) {
		return
	}
	e.depth++
	defer func() { e.depth-- }()
	switch n.Kind() {
	case "import_statement", "empty_statement", "type_alias_declaration", "interface_declaration",
		"ambient_declaration", "hash_bang_line", "throw_statement":
	case "export_statement":
		e.exportStatement(n, s)
	case "function_declaration":
		s.names[n.Field("name").Text()] = e.eval(n, s)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			e.bind(declarator.Field("name"), e.eval(declarator.Field("value"), s), s)
		}
	case "statement_block":
		e.block(n, s.inner(), f)
	case "else_clause":
		e.statement(n.Child(0), s, f)
	case "expression_statement":
		if result := e.eval(n.Child(0), s); result.Is(value.Unknown) && !isAssignment(n.Child(0)) {
			e.unfollowed(n, s)
		}
	case "return_statement":
		f.results = append(f.results, e.eval(n.Child(0), s))
		f.conditions = append(f.conditions, e.guard)
		f.done = e.guard == f.guard
	case "if_statement":
		e.branch(e.eval(n.Field("condition"), s),
			func() { e.statement(n.Field("consequence"), s, f) },
			func() { e.statement(n.Field("alternative"), s, f) })
	case "try_statement":
		e.statement(n.Field("body"), s, f)
		e.unfollowed(n.Field("handler"), s)
		e.statement(n.Field("finalizer").Field("body"), s, f)
	case "switch_statement":
		e.cases(n, s, f)
	case "for_in_statement":
		e.loop(n, s, f)
	default:
		e.unfollowed(n, s)
	}
}

func isAssignment(n syntax.Node) bool { return strings.HasSuffix(n.Kind(), "assignment_expression") }

// branch runs the side that condition picks, or both under a guard if that is unsettled.
func (e *evaluator) branch(condition *value.Value, then, otherwise func()) {
	switch truth, known := truthy(condition); {
	case known && truth:
		then()
	case known:
		otherwise()
	default:
		outer, text := e.guard, e.spell(condition)
		e.guard = strings.TrimPrefix(outer+" && "+text, " && ")
		then()
		e.guard = strings.TrimPrefix(outer+" && !"+text, " && ")
		otherwise()
		e.guard = outer
	}
}

// cases runs each case of a switch under a guard.
func (e *evaluator) cases(n syntax.Node, s *scope, f *frame) {
	subject, body := e.eval(n.Field("value"), s), s.inner()
	for clause := range n.Field("body").Children() {
		e.branch(unknownCall("case", s.at(clause), subject, e.eval(clause.Field("value"), s)), func() {
			for child := range clause.Children() {
				if child.Role() != "value" {
					e.statement(child, body, f)
				}
			}
		}, func() {})
	}
}

func (e *evaluator) loop(n syntax.Node, s *scope, f *frame) {
	over := e.eval(n.Field("right"), s)
	jumps := slices.ContainsFunc(slices.Collect(n.Tokens()), func(t syntax.Node) bool { return t.Kind() == "break" || t.Kind() == "continue" })
	if e.spend(n.End()-n.Start(), s.at(n)); jumps || !over.Is(value.List) || n.Field("operator").Text() != "of" {
		e.unfollowed(n, s)
		return
	}
	for _, item := range over.Items {
		body := s.inner()
		e.bind(n.Field("left"), item, body)
		e.statement(n.Field("body"), body, f)
	}
}

// unfollowed records a statement that was not evaluated, if it can reach anything mutable.
func (e *evaluator) unfollowed(n syntax.Node, s *scope) {
	for token := range n.Tokens() {
		owner := s.owner(token.Text())
		if !e.spend(1, s.at(n)) || owner == nil {
			continue
		}
		v := owner.names[token.Text()]
		if v.Is(value.Map) || v.Is(value.List) || v.Is(value.Choice) || e.functions[v] != nil || isAssigned(token) {
			e.effects = append(e.effects, e.opaque(n, s))
			return
		}
	}
}

func isAssigned(name syntax.Node) bool {
	parent := name.Parent()
	return parent.Kind() == "update_expression" || isAssignment(parent) && name.Role() == "left"
}

// bind declares the names of a pattern.
func (e *evaluator) bind(pattern syntax.Node, v *value.Value, s *scope) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		s.names[pattern.Text()] = v
	case "required_parameter", "optional_parameter":
		e.bindOr(pattern.Field("pattern"), v, pattern.Field("value"), s)
	case "assignment_pattern", "object_assignment_pattern":
		e.bindOr(pattern.Field("left"), v, pattern.Field("right"), s)
	case "rest_pattern":
		e.bind(pattern.Child(0), v, s)
	case "array_pattern", "formal_parameters":
		for i, element := range pattern.List() {
			item := e.member(v, strconv.Itoa(i), s.at(element))
			if v.Is(value.List) && strings.HasPrefix(element.Text(), "...") {
				item = &value.Value{Kind: value.List, Place: v.Place, Items: slices.Clone(v.Items[min(i, len(v.Items)):])}
			}
			e.bind(element, item, s)
		}
	case "object_pattern":
		e.bindObject(pattern, v, s)
	}
}

func (e *evaluator) bindOr(pattern syntax.Node, v *value.Value, fallback syntax.Node, s *scope) {
	if v == nil {
		v = e.eval(fallback, s)
	}
	e.bind(pattern, v, s)
}

func (e *evaluator) bindObject(pattern syntax.Node, v *value.Value, s *scope) {
	rest := v
	for property := range pattern.Children() {
		key, target := property.Text(), property
		switch property.Kind() {
		case "rest_pattern":
			e.bind(property, rest, s)
			continue
		case "pair_pattern":
			key, target = e.key(property.Field("key"), s), property.Field("value")
		case "object_assignment_pattern":
			key = property.Field("left").Text()
		}
		e.bind(target, e.member(v, key, s.at(property)), s)
		if rest.Is(value.Map) && e.spend(len(rest.Fields), rest.Place) {
			rest = &value.Value{Kind: value.Map, Place: rest.Place, Fields: without(rest.Fields, key)}
		}
	}
}

func without(fields []value.Field, key string) []value.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f value.Field) bool { return f.Key == key })
}

// assign stores v in a variable or a property. Under a guard, the old value stays possible.
func (e *evaluator) assign(target syntax.Node, v *value.Value, s *scope) {
	if e.guard != "" {
		v = e.either(e.guard, v, e.eval(target, s))
	}
	switch target.Kind() {
	case "identifier":
		if owner := s.owner(target.Text()); owner != nil {
			owner.names[target.Text()] = v
		}
		return
	case "member_expression", "subscript_expression":
		object, key := e.eval(target.Field("object"), s), e.property(target, s)
		index, err := strconv.Atoi(key)
		if key != value.Spread {
			e.adopt(object, target.Parent(), s)
		}
		switch {
		case object.Is(value.Map) && key != value.Spread:
			if v == nil && object.Get(value.Spread) != nil { // it hides what the spread brought
				v = value.Of(value.Null, "", s.at(target))
			}
			e.spend(len(object.Fields), object.Place)
			if object.Fields = without(object.Fields, key); v != nil {
				object.Fields = append(object.Fields, value.Field{Key: key, Place: s.at(target), Value: v})
			}
			return
		case object.Is(value.List) && err == nil && index >= 0 && index < len(object.Items):
			object.Items[index] = v
			return
		case strings.HasPrefix(target.Text(), "process.env."):
			return
		}
	}
	e.effects = append(e.effects, e.opaque(target.Parent(), s))
}
