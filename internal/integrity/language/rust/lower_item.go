package rust

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// item lowers a declaration, and reports whether n is one.
func (l *lowerer) item(n syntax.Node, attributes []*tree.Node) (all []*tree.Node, isItem bool) {
	name := l.name(n.Field("name"))
	declare := func(value *tree.Node) *tree.Node { return l.at(n, tree.Declare, "", name, value).Flag(tree.Hoisted) }
	meaningful := l.at(n, tree.List, "", slices.DeleteFunc(slices.Clone(attributes), isCosmetic)...)
	switch n.Kind() {
	case "function_item":
		return l.functionItem(n, declare, meaningful), true
	case "const_item", "static_item":
		all = append(all, declare(l.expression(n.Field("value"))))
	case "struct_item", "union_item":
		all = append(all, declare(l.structure(n, meaningful)))
	case "enum_item":
		// A variant is a word that tests mention, so that what they say of it can go when it does.
		variants := l.at(n, tree.List, "")
		for variant := range n.Field("body").Children() {
			variants.Kids = append(variants.Kids, l.at(variant, tree.String, variant.Field("name").Text()))
		}
		all = append(all, declare(l.quoted(n, opType, name, l.leaves(n.Field("body")), meaningful, variants)))
	case "type_item":
		all = append(all, declare(l.typeName(n.Field("type"))))
	case "impl_item", "trait_item":
		all = append(all, l.implementation(n))
	case "mod_item":
		all = l.module(n, meaningful)
	case "use_declaration":
		all = l.use(n.Field("argument"), "", n)
	case "macro_definition":
		name.Text += "!"
		all = append(all, l.at(n, tree.Declare, "", name, l.rules(n)))
	case "extern_crate_declaration", "foreign_mod_item", "function_signature_item", "associated_type":
	default:
		return nil, false
	}
	return all, true
}

func (l *lowerer) functionItem(n syntax.Node, declare func(*tree.Node) *tree.Node, attributes *tree.Node) []*tree.Node {
	outer := l.inTest
	l.inTest = slices.ContainsFunc(attributes.Kids, declaresTest)
	l.testOnly = l.testOnly || l.inTest
	function := l.function(n)
	if n.Find("function_modifiers").Find("async").Exists() { // a call only makes a future
		future := l.at(n.Field("body"), tree.Func, "", l.at(n, tree.List, ""), function.Kid(1)).Flag(tree.Async)
		function.Kids[1] = l.at(n.Field("body"), tree.Return, "", future)
	}
	function.Kids = append(function.Kids, attributes)
	declaration := declare(function)
	if len(attributes.Kids) > 0 {
		declaration.Start = min(declaration.Start, attributes.Kids[0].Start)
		function.Start = declaration.Start
	}
	all := []*tree.Node{declaration}
	// A function that could be a test is one that has lost its attribute, unless something calls it.
	if l.inTest || l.testOnly && l.self == "" && len(function.Kid(0).Kids) == 0 && n.Parent().Kind() != "block" && !n.Find("visibility_modifier").Exists() {
		all = append(all, l.quoted(n, opTest, declaration.Kid(0), function))
	}
	l.inTest = outer
	return all
}

func (l *lowerer) function(n syntax.Node) *tree.Node {
	params := l.at(n.Field("parameters"), tree.List, "")
	function := l.at(n, tree.Func, n.Field("name").Text(), params, l.returning(l.expression(n.Field("body")), n.Field("body")))
	var attributes []*tree.Node
	for param := range n.Field("parameters").Children() {
		switch pattern := param.Field("pattern"); {
		case param.Kind() == "attribute_item":
			attributes = append(attributes, l.attribute(param))
			continue
		case param.Kind() == "self_parameter" || pattern.Kind() == "self":
			params.Kids = append(params.Kids, l.at(param, tree.Name, "self"))
			function.Flag(tree.Receiver)
		case pattern.Exists():
			params.Kids = append(params.Kids, l.binding(pattern))
		default:
			params.Kids = append(params.Kids, l.binding(param))
		}
		if last := params.Kids[len(params.Kids)-1]; last.Is(tree.Name) {
			last.Kids = attributes
		}
		attributes = nil
	}
	return function
}

// returning makes a function's body return its last expression.
func (l *lowerer) returning(body *tree.Node, written syntax.Node) *tree.Node {
	if written.Kind() != "block" {
		return l.at(written, tree.Block, "", l.at(written, tree.Return, "", body))
	}
	last := len(body.Kids) - 1
	text := strings.TrimRight(strings.TrimSuffix(written.Text(), "}"), " \t\n")
	if last >= 0 && !strings.HasSuffix(text, ";") && !body.Kids[last].Is(tree.Declare) && !body.Kids[last].Is(tree.Return) {
		tail := body.Kids[last]
		if l.inTest && written.Parent().Field("return_type").Exists() {
			tail = &tree.Node{Kind: tree.Other, Text: opVerdict, Kids: []*tree.Node{tail}, Start: tail.Start, End: tail.End}
		} else if written.Parent().Kind() == "function_item" && !written.Parent().Field("return_type").Exists() {
			return body
		}
		body.Kids[last] = &tree.Node{Kind: tree.Return, Kids: []*tree.Node{tail}, Start: tail.Start, End: tail.End}
	}
	return body
}

// structure lowers a struct to a Class that declares each field, with its type and attributes.
func (l *lowerer) structure(n syntax.Node, attributes *tree.Node) *tree.Node {
	return l.at(n, tree.Class, n.Field("name").Text(), l.at(n, tree.List, ""),
		l.at(n, tree.Block, "", l.quoted(n, opType, l.name(n.Field("name")), l.leaves(n.Field("body"))).Flag(tree.Implicit)), attributes)
}

// implementation lowers an impl block or a trait to a Class. In test code it has a name of
// its own, so that it cannot hide a type of production code; the type finds it by that name.
func (l *lowerer) implementation(n syntax.Node) *tree.Node {
	outer := l.self
	owner := n.Field("type")
	if n.Kind() == "trait_item" {
		owner = n.Field("name")
	}
	l.self = l.typeName(owner).Text
	members := l.block(n.Field("body"))
	for _, member := range members.Kids {
		if n.Field("trait").Exists() {
			member.Flag(tree.Implicit)
		}
	}
	name, bases := l.self, l.at(n, tree.List, "")
	if l.testOnly {
		name = implPrefix + name
	}
	l.self = outer
	return l.at(n, tree.Declare, "", l.at(owner, tree.Name, name), l.at(n, tree.Class, name, bases, members)).Flag(tree.Hoisted)
}

const implPrefix = "impl "

// joinImplementations makes one Class of the impl blocks that test code gives a type.
func joinImplementations(items []*tree.Node) []*tree.Node {
	var first map[string]*tree.Node
	return slices.DeleteFunc(items, func(n *tree.Node) bool {
		if !n.Is(tree.Declare) || !n.Kid(1).Is(tree.Class) || !strings.HasPrefix(n.Kid(0).Text, implPrefix) {
			return false
		}
		members := first[n.Kid(0).Text]
		if members != nil {
			members.Kids = append(members.Kids, n.Kid(1).Kid(1).Kids...)
			return true
		}
		if first == nil {
			first = map[string]*tree.Node{}
		}
		first[n.Kid(0).Text] = n.Kid(1).Kid(1)
		return false
	})
}

// module lowers a module. One of tests keeps its own scope; the items of any other join those around it.
func (l *lowerer) module(n syntax.Node, attributes *tree.Node) []*tree.Node {
	name, body := l.name(n.Field("name")), n.Field("body")
	if !body.Exists() {
		if !l.testOnly {
			return nil
		}
		return []*tree.Node{l.quoted(n, opFile, name, attributes)}
	}
	l.testOnly = l.testOnly || marksTests(body.Text()) && !wordlist.ContainsAny(body.Text(), "cfg(test)", "cfg(all(test") && (strings.Contains(name.Text, "test") || !strings.Contains(body.Text(), "pub "))
	if !l.testOnly || !marksTests(body.Text()) && !strings.Contains(name.Text, "test") {
		return l.block(body).Kids
	}
	l.depth++
	items := l.block(body).Flag(tree.Inline)
	l.depth--
	if !slices.ContainsFunc(items.Kids, func(item *tree.Node) bool { return item.Is(tree.Other) && item.Text != opFile }) {
		return items.Kids
	}
	items.Flags = 0
	return []*tree.Node{l.quoted(n, opModule, name, attributes, items)}
}

// use lowers one tree of a use declaration, under the path that leads to it.
func (l *lowerer) use(n syntax.Node, prefix string, whole syntax.Node) (all []*tree.Node) {
	join := func(path syntax.Node) string {
		return strings.Trim(strings.TrimSuffix(prefix+"::"+strings.Join(segments(path), "::"), "::self"), ":")
	}
	full, alias := join(n), ""
	switch n.Kind() {
	case "scoped_use_list":
		return l.use(n.Field("list"), join(n.Field("path")), whole)
	case "use_list":
		for child := range n.Children() {
			all = append(all, l.use(child, prefix, whole)...)
		}
		return all
	case "use_wildcard":
		module, inline := l.moduleOf(strings.Split(join(n.Child(0)), "::"))
		if inline || module == "self" {
			return nil
		}
		return []*tree.Node{l.at(n, tree.Declare, "", l.at(n, tree.Spread, ""), l.at(n, tree.Import, module))}
	case "use_as_clause":
		full, alias = join(n.Field("path")), n.Field("alias").Text()
	}
	path := strings.Split(full, "::")
	if alias == "" {
		alias = path[len(path)-1]
	}
	value := l.path(n, path)
	if value.Is(tree.Name) && value.Text == alias || alias == "_" {
		return nil
	}
	if module, inline := l.moduleOf(path); !inline && isModuleName(alias) {
		l.aliases[alias] = module
	}
	return []*tree.Node{l.at(whole, tree.Declare, "", l.at(n, tree.Name, alias), value).Flag(tree.Hoisted)}
}
