package java

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func (f *file) declaration(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		class := f.class(n, n.Field("name").Text(), f.bases(n), n.Field("body"))
		return tree.At(n, tree.Declare, "", name(n.Field("name"), class.Text), class).Flag(tree.Hoisted)
	case "method_declaration", "annotation_type_element_declaration":
		return f.method(n, n.Field("name").Text())
	case "constructor_declaration", "compact_constructor_declaration":
		return f.method(n, constructor).Flag(tree.Implicit)
	case "explicit_constructor_invocation":
		return calling(n, tree.At(n, tree.Member, constructor, f.field(n, "constructor")), f.all(n.Field("arguments"))...)
	case "local_variable_declaration", "field_declaration", "constant_declaration":
		return f.variables(n)
	case "enum_constant":
		constant := tree.At(n, tree.Other, n.Field("name").Text(), f.all(n.Field("arguments"))...).Flag(enumConstant)
		if body := n.Field("body"); body.Exists() {
			constant.Kids = append(constant.Kids, f.class(n, "", nil, body))
		}
		return tree.At(n, tree.Declare, "", name(n, constant.Text), constant).Flag(tree.Hoisted)
	case "enum_body_declarations":
		return f.block(n).Flag(tree.Inline)
	}
	return f.expression(n)
}

func (f *file) bases(n syntax.Node) []*tree.Node {
	return slices.Concat(f.all(n.Field("superclass")), f.all(n.Field("interfaces").Child(0)), f.all(n.Find("extends_interfaces").Child(0)))
}

func (f *file) class(n syntax.Node, title string, bases []*tree.Node, body syntax.Node) *tree.Node {
	members := f.block(body)
	if n.Kind() == "record_declaration" {
		members.Kids = append(f.components(n.Field("parameters")), members.Kids...)
	}
	sortOverloads(members.Kids)
	return tree.At(n, tree.Class, title, tree.At(n, tree.List, "", bases...), members, f.annotations(n))
}

// components returns the fields, accessors and constructor that Java writes for a record.
func (f *file) components(n syntax.Node) (members []*tree.Node) {
	method := func(title string, params, body *tree.Node) *tree.Node {
		return tree.At(n, tree.Declare, "", name(n, title), tree.At(n, tree.Func, title, params, body)).Flag(tree.Hoisted)
	}
	params, stores := f.parameters(n), tree.At(n, tree.Block, "")
	for _, field := range params.Bound() {
		own := tree.At(n, tree.Member, field, name(n, "this"))
		stores.Kids = append(stores.Kids, tree.At(n, tree.Assign, "", own, name(n, field)))
		members = append(members, tree.At(n, tree.Declare, "", name(n, field), nil), method(strings.TrimSuffix(field, "'"), nil, tree.At(n, tree.Return, "", own)))
	}
	return append(members, method(constructor, params, stores).Flag(tree.Implicit))
}

// sortOverloads puts the methods of one name in a fixed order, one with variable arguments last,
// since the evaluator takes the last that fits and the order in the file must not matter.
func sortOverloads(members []*tree.Node) {
	places := map[string][]int{}
	for i, member := range members {
		if member.Is(tree.Declare) && member.Kid(1).Is(tree.Func) {
			places[member.Kid(0).Text] = append(places[member.Kid(0).Text], i)
		}
	}
	for _, all := range places {
		methods := make([]*tree.Node, len(all))
		for i, place := range all {
			methods[i] = members[place]
		}
		slices.SortStableFunc(methods, func(a, b *tree.Node) int { return cmp.Compare(signature(a.Kid(1)), signature(b.Kid(1))) })
		for i, place := range all {
			members[place] = methods[i]
		}
	}
}

func signature(method *tree.Node) (text string) {
	for _, param := range method.Kid(0).Items() {
		if param.Is(tree.Spread) {
			return "~" + text
		}
		text += typeOf(param) + " "
	}
	return text
}

func (f *file) method(n syntax.Node, title string) *tree.Node {
	function := tree.At(n, tree.Func, title, f.parameters(n.Field("parameters")), f.statement(n.Field("body")), f.annotations(n))
	if params := function.Kid(0).Items(); len(params) > 0 && params[len(params)-1].Is(tree.Spread) && function.Kid(1) != nil {
		rest := params[len(params)-1].Kid(0)
		function.Kids[1].Kids = slices.Insert(function.Kids[1].Kids, 0, tree.At(n.Field("parameters"), tree.Assign, "", rest, tree.At(n.Field("parameters"), tree.Other, varargs, rest)))
	}
	if annotated(function, "abstract") {
		function.Kids[1] = tree.At(n, tree.Return, "", tree.At(n, tree.Other, abstractCall, tree.At(n, tree.String, title), names(n, function.Kid(0).Bound())))
	}
	if n.Find("modifiers").Find("private").Kind() == "private" {
		function.Flag(tree.Private)
	}
	mayBeTest := annotated(function, testAnnotations) || isTestByName(function)
	if mayBeTest && n.Field("type").Kind() != "void_type" && !annotated(function, "TestFactory Property") {
		function.Kids[2].Kids = append(function.Kids[2].Kids, flag(n.Field("type"), returnsValue))
	}
	declaration := tree.At(n, tree.Declare, "", name(n.Field("name"), title), function).Flag(tree.Hoisted)
	if annotated(function, "Override") || eval.Among(title, "equals hashCode toString compareTo") {
		declaration.Flag(tree.Implicit)
	}
	// What is there only for the compiler is no part of the meaning.
	function.Kids[2].Kids = slices.DeleteFunc(function.Kids[2].Kids, func(a *tree.Node) bool { return a.Kid(0).Text == "Override" })
	return declaration
}

func names(n syntax.Node, variables []string) *tree.Node {
	all := tree.At(n, tree.List, "")
	for _, variable := range variables {
		all.Kids = append(all.Kids, name(n, variable))
	}
	return all
}

// parameters lowers each to a Name that holds its type as a String.
func (f *file) parameters(n syntax.Node) *tree.Node {
	all := tree.At(n, tree.List, "")
	for p := range n.Children() {
		switch p.Kind() {
		case "identifier":
			all.Kids = append(all.Kids, f.variable(p))
		case "formal_parameter":
			param := f.variable(p.Field("name"))
			class, _, _ := strings.Cut(p.Field("type").Text(), "<")
			param.Kids = []*tree.Node{tree.At(p, tree.String, class)}
			if strings.Contains(p.Find("modifiers").Text(), "@Mock") {
				param = tree.At(p, tree.Default, "", param, calling(p, name(p, "mock"), f.field(p, "type")))
			}
			all.Kids = append(all.Kids, param)
		case "spread_parameter":
			all.Kids = append(all.Kids, tree.At(p, tree.Spread, "", f.variable(p.Find("variable_declarator").Field("name"))))
		}
	}
	return all
}

func typeOf(param *tree.Node) string {
	if !param.Kid(0).Is(tree.String) {
		return ""
	}
	return param.Kid(0).Text
}

// variables lowers a declaration. Its third child is its annotations.
func (f *file) variables(n syntax.Node) *tree.Node {
	all, annotations := several(n), f.annotations(n)
	for d := range n.Children() {
		if d.Kind() != "variable_declarator" {
			continue
		}
		declaration := tree.At(n, tree.Declare, "", f.variable(d.Field("name")), f.field(d, "value"), annotations)
		if value := declaration.Kid(1); value.Is(tree.Call) && len(value.Kids) == 1 && value.LastName() == "mock" {
			value.Kids = append(value.Kids, f.field(n, "type")) // Mockito takes the class from the variable
		}
		if n.Kind() != "local_variable_declaration" {
			declaration.Kids[1] = f.injected(n, declaration)
			if annotated(declaration, "static") && !annotated(declaration, "Rule ClassRule") || n.Kind() == "constant_declaration" {
				declaration.Flag(tree.Hoisted)
			}
		}
		all.Kids = append(all.Kids, declaration)
	}
	return all
}

// injected returns the value that a field has once the framework has filled it in.
func (f *file) injected(n syntax.Node, field *tree.Node) *tree.Node {
	class := f.field(n, "type")
	switch {
	case annotated(field, "Mock MockBean MockitoBean InjectMock"):
		return calling(n, name(n, "mock"), class)
	case field.Kid(1) != nil:
		return field.Kid(1)
	case annotated(field, "InjectMocks Spy SpyBean MockitoSpyBean Autowired Inject") && class.Is(tree.Name):
		return calling(n, class)
	}
	// The bare name could be that of an operation, such as len or entry.
	return tree.At(n, tree.Other, "this."+field.Kid(0).Text, class)
}

// returnsValue stands among the annotations of a test that is not void.
const returnsValue = "returns"

// annotations lowers each annotation to a Pair of its name and a Map of its elements. So too the modifiers that decide whether a test runs.
func (f *file) annotations(n syntax.Node) *tree.Node {
	all := tree.At(n, tree.List, "")
	for a := range n.Find("modifiers").All() {
		switch kind := a.Kind(); {
		case a.Named():
			all.Kids = append(all.Kids, f.annotation(a))
		case eval.Among(kind, "static abstract"), kind == "private" && (len(all.Kids) > 0 || n.Kind() == "class_declaration"):
			all.Kids = append(all.Kids, flag(a, kind))
		}
	}
	if n.Kind() == "interface_declaration" {
		all.Kids = append(all.Kids, flag(n.Field("name"), "interface"))
	}
	return all
}

func flag(n syntax.Node, title string) *tree.Node {
	return tree.At(n, tree.Pair, "", tree.At(n, tree.String, title), tree.At(n, tree.Map, ""))
}

func (f *file) annotation(n syntax.Node) *tree.Node {
	title := n.Field("name").Text()
	pair := flag(n, title[strings.LastIndexByte(title, '.')+1:])
	for element := range n.Field("arguments").Children() {
		key, value := "value", element
		if element.Kind() == "element_value_pair" {
			key, value = element.Field("key").Text(), element.Field("value")
		}
		pair.Kids[1].Kids = append(pair.Kids[1].Kids, tree.At(element, tree.Pair, "", tree.At(element, tree.String, key), f.expression(value)))
	}
	return pair
}

// annotated reports whether a method, class or field has an annotation or a modifier with one of the names.
func annotated(definition *tree.Node, names string) bool {
	return slices.ContainsFunc(definition.Kid(2).Items(), func(a *tree.Node) bool { return eval.Among(a.Kid(0).Text, names) })
}
