package javascript

import (
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func expression(n syntax.Node, kind string) *tree.Node {
	switch kind {
	case "identifier", "this", "super", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return name(n, n.Text())
	case "string":
		return tree.At(n, tree.String, text(n))
	case "property_identifier", "private_property_identifier":
		return tree.At(n, tree.String, n.Text())
	case "number":
		return tree.At(n, tree.Number, strings.TrimSuffix(n.Text(), "n"))
	case "true", "false":
		return tree.At(n, tree.Bool, kind)
	case "null", "undefined":
		return tree.At(n, tree.Null, kind)
	case "regex":
		return regex(n)
	case "template_string":
		return template(n)
	case "array", "array_pattern":
		return array(n)
	case "object", "object_pattern":
		return object(n)
	case "spread_element", "rest_pattern":
		return tree.At(n, tree.Spread, "", lowerNode(n.Child(0)))
	case "assignment_pattern", "object_assignment_pattern":
		return tree.At(n, tree.Default, "", field(n, "left"), field(n, "right"))
	case "required_parameter", "optional_parameter":
		return parameter(n)
	case "member_expression":
		return tree.At(n, tree.Member, n.Field("property").Text(), field(n, "object"))
	case "subscript_expression":
		return subscript(n)
	case "call_expression":
		return invocation(n)
	case "new_expression":
		return tree.At(n, tree.Call, "new", append([]*tree.Node{field(n, "constructor")}, lowerAll(n.Field("arguments"))...)...)
	case "arrow_function", "function_expression", "generator_function":
		return function(n)
	case "class":
		return class(n)
	case "await_expression":
		return tree.At(n, tree.Await, "", lowerNode(n.Child(0)))
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "computed_property_name",
		"instantiation_expression", "template_substitution", "jsx_expression":
		return lowerNode(n.Child(0))
	case "type_assertion":
		return lowerNode(n.Child(1))
	case "ternary_expression":
		return tree.At(n, tree.If, "", field(n, "condition"), field(n, "consequence"), field(n, "alternative"))
	case "unary_expression":
		if n.Field("operator").Text() == "void" && n.Field("argument").Kind() == "number" {
			return tree.At(n, tree.Null, "undefined")
		}
		return tree.At(n, tree.Unary, n.Field("operator").Text(), field(n, "argument"))
	case "binary_expression":
		return binary(n, n.Field("operator").Text(), field(n, "left"), field(n, "right"))
	case "assignment_expression":
		return tree.At(n, tree.Assign, "", field(n, "left"), field(n, "right"))
	case "augmented_assignment_expression":
		target := field(n, "left")
		return tree.At(n, tree.Assign, "", target, binary(n, strings.TrimSuffix(n.Field("operator").Text(), "="), target, field(n, "right")))
	case "update_expression":
		target := field(n, "argument")
		return tree.At(n, tree.Assign, "", target, binary(n, n.Field("operator").Text()[:1], target, tree.At(n, tree.Number, "1")))
	case "sequence_expression":
		return block(n)
	case "jsx_element", "jsx_self_closing_element":
		return element(n)
	case "meta_property":
		return name(n, n.Text())
	}
	return tree.At(n, tree.Other, kind, lowerAll(n)...)
}

func binary(n syntax.Node, operator string, left, right *tree.Node) *tree.Node {
	switch operator {
	case "===":
		operator = "is"
	case "==":
		operator = "~="
	case "!==", "!=":
		return tree.At(n, tree.Unary, "!", binary(n, "="+operator[1:], left, right))
	case "in":
		operator, left, right = "contains", tree.At(n, tree.Unary, "keys", right), left
	}
	return tree.At(n, tree.Binary, operator, left, right)
}

func parameter(n syntax.Node) *tree.Node {
	pattern := field(n, "pattern")
	switch {
	case n.Field("pattern").Kind() == "this":
		return nil
	case n.Field("value").Exists():
		return tree.At(n, tree.Default, "", pattern, field(n, "value"))
	}
	return pattern
}

func subscript(n syntax.Node) *tree.Node {
	key := field(n, "index")
	if key.Is(tree.String) {
		return tree.At(n, tree.Member, key.Text, field(n, "object"))
	}
	return tree.At(n, tree.Index, "", field(n, "object"), key)
}

func invocation(n syntax.Node) *tree.Node {
	callee, arguments := n.Field("function"), n.Field("arguments")
	if arguments.Kind() == "template_string" {
		return tree.At(n, tree.Call, "", lowerNode(callee), tree.At(arguments, tree.Other, "tagged", templateParts(arguments)...))
	}
	if first := arguments.Child(0); first.Kind() == "string" && (callee.Kind() == "import" || callee.Text() == "require") {
		return tree.At(n, tree.Import, text(first))
	}
	// The grammar reads "await f<T>(x)" as "(await f)<T>(x)".
	if callee.Kind() == "await_expression" {
		return tree.At(n, tree.Await, "", tree.At(n, tree.Call, "", append([]*tree.Node{lowerNode(callee.Child(0))}, lowerAll(arguments)...)...))
	}
	return tree.At(n, tree.Call, "", append([]*tree.Node{lowerNode(callee)}, lowerAll(arguments)...)...)
}

// array keeps the holes of "[, second]".
func array(n syntax.Node) *tree.Node {
	result, filled := tree.At(n, tree.List, ""), false
	for child := range n.All() {
		switch {
		case child.Named():
			result.Kids, filled = append(result.Kids, lowerNode(child)), true
		case child.Kind() == "," && !filled:
			result.Kids = append(result.Kids, name(child, "_"))
		default:
			filled = false
		}
	}
	return result
}

func object(n syntax.Node) *tree.Node {
	result := tree.At(n, tree.Map, "")
	for child := range n.Children() {
		var key, value *tree.Node
		switch child.Kind() {
		case "pair", "pair_pattern":
			key, value = field(child, "key"), field(child, "value")
		case "method_definition":
			key, value = field(child, "name"), function(child)
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			key, value = tree.At(child, tree.String, child.Text()), name(child, child.Text())
		case "object_assignment_pattern":
			key, value = tree.At(child, tree.String, child.Field("left").Text()), lowerNode(child)
		default:
			result.Kids = append(result.Kids, lowerNode(child))
			continue
		}
		if key.Is(tree.Number) {
			key.Kind = tree.String
		}
		result.Kids = append(result.Kids, tree.At(child, tree.Pair, "", key, value))
	}
	return result
}

// element lowers JSX to the call that it stands for: jsx(Tag, {attributes}, children...).
func element(n syntax.Node) *tree.Node {
	tag := n
	if n.Kind() == "jsx_element" {
		tag = n.Field("open_tag")
	}
	callee, attributes := field(tag, "name"), tree.At(tag, tree.Map, "")
	if callee == nil || callee.Is(tree.Name) && strings.ToLower(callee.Text) == callee.Text {
		callee = tree.At(tag, tree.String, tag.Field("name").Text())
	}
	for attribute := range tag.Children() {
		if attribute.Kind() == "jsx_attribute" {
			key := tree.At(attribute, tree.String, attribute.Child(0).Text())
			attributes.Kids = append(attributes.Kids, tree.At(attribute, tree.Pair, "", key, lowerNode(attribute.Child(1))))
		} else if attribute.Role() == "attribute" {
			attributes.Kids = append(attributes.Kids, lowerNode(attribute))
		}
	}
	kids := []*tree.Node{name(tag, "jsx"), callee, attributes}
	for child := range n.Children() {
		if tag == n || child.Role() != "" {
			continue
		}
		kid := lowerNode(child)
		if child.Kind() == "jsx_text" {
			kid = tree.At(child, tree.String, child.Text())
		}
		// A formatter rewraps text, and writes a space at a line's end as {" "}.
		if kid.Is(tree.String) {
			kid.Text = strings.Join(strings.Fields(kid.Text), " ")
		}
		switch last := kids[len(kids)-1]; {
		case kid == nil, kid.Is(tree.String) && kid.Text == "":
		case kid.Is(tree.String) && last.Is(tree.String):
			last.Text += " " + kid.Text
		default:
			kids = append(kids, kid)
		}
	}
	return tree.At(n, tree.Call, "jsx", kids...)
}

func regex(n syntax.Node) *tree.Node {
	pattern := strings.ReplaceAll(n.Field("pattern").Text(), `\/`, "/")
	for _, flag := range "ims" {
		if strings.ContainsRune(n.Field("flags").Text(), flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return tree.At(n, tree.Regex, pattern)
}

func template(n syntax.Node) *tree.Node {
	parts := templateParts(n)
	if len(parts) == 1 {
		return parts[0]
	}
	return tree.At(n, tree.Template, "", parts...)
}

// templateParts returns text and substitutions by turns, with text first and last.
func templateParts(n syntax.Node) []*tree.Node {
	parts := []*tree.Node{tree.At(n, tree.String, "")}
	var current strings.Builder
	for child := range n.Children() {
		if child.Kind() != "template_substitution" {
			current.WriteString(fragment(child))
			continue
		}
		parts[len(parts)-1].Text = current.String()
		current.Reset()
		parts = append(parts, lowerNode(child), tree.At(child, tree.String, ""))
	}
	parts[len(parts)-1].Text = current.String()
	return parts
}

// text returns the value of a string literal.
func text(n syntax.Node) string {
	if !n.Child(1).Exists() {
		return fragment(n.Child(0))
	}
	var value strings.Builder
	for child := range n.Children() {
		value.WriteString(fragment(child))
	}
	return value.String()
}

func fragment(n syntax.Node) string {
	written := n.Text()
	if n.Kind() != "escape_sequence" {
		return written
	}
	if value, _, _, err := strconv.UnquoteChar(written, 0); err == nil {
		return string(value)
	}
	return strings.TrimPrefix(written[1:], "\n")
}
