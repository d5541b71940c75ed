package rust

import (
	"slices"
	"strconv"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// matched is the variable that holds what a pattern is tried on.
const matched = "matched value"

// parts returns the patterns inside a pattern, "_" included.
func parts(n syntax.Node) (all []syntax.Node) {
	for child := range n.All() {
		if (child.Named() || child.Kind() == "_") && child.Role() != "type" && child.Kind() != "mutable_specifier" {
			all = append(all, child)
		}
	}
	return all
}

func lastPart(n syntax.Node) syntax.Node {
	if all := parts(n); len(all) > 0 {
		return all[len(all)-1]
	}
	return syntax.Node{}
}

// binding lowers a pattern that cannot fail.
func (l *lowerer) binding(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "identifier", "shorthand_field_identifier":
		return l.name(n)
	case "reference_pattern", "ref_pattern", "mut_pattern":
		return l.binding(lastPart(n))
	case "tuple_pattern", "slice_pattern", "tuple_struct_pattern":
		all := l.at(n, tree.List, "")
		for _, part := range parts(n) {
			all.Kids = append(all.Kids, l.binding(part))
		}
		return all
	case "struct_pattern":
		all := l.at(n, tree.Map, "")
		for _, part := range parts(n) {
			all.Kids = append(all.Kids, l.at(part, tree.Pair, "", l.at(part, tree.String, part.Field("name").Text()), l.binding(lastPart(part))))
		}
		return all
	}
	return l.at(n, tree.Name, "_")
}

// matching lowers a test of a value by a pattern to statements that bind its names, and then the condition.
func (l *lowerer) matching(pattern syntax.Node, value *tree.Node) *tree.Node {
	subject := l.at(pattern, tree.Name, matched)
	test := l.at(pattern, tree.Block, "", l.at(pattern, tree.Declare, "", subject, value)).Flag(tree.Inline)
	condition := l.pattern(pattern, subject, test)
	if condition == nil {
		condition = l.at(pattern, tree.Bool, "true")
	}
	test.Kids = append(test.Kids, condition)
	return test
}

func (l *lowerer) join(n syntax.Node, operator string, left, right *tree.Node) *tree.Node {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return l.at(n, tree.Binary, operator, left, right)
}

// pattern returns the condition on which a subject fits a pattern, or nil if it always does. It adds the bindings to a block.
func (l *lowerer) pattern(n syntax.Node, subject, bindings *tree.Node) (condition *tree.Node) {
	if exact := l.spelled(n); exact != nil {
		return l.at(n, tree.Other, opConstant, subject, exact)
	}
	both := func(more *tree.Node) { condition = l.join(n, "&&", condition, more) }
	switch n.Kind() {
	case "identifier", "shorthand_field_identifier":
		bindings.Kids = append(bindings.Kids, l.at(n, tree.Declare, "", l.name(n), subject))
	case "match_pattern":
		both(l.pattern(parts(n)[0], subject, bindings))
		both(l.field(n, "condition"))
	case "reference_pattern", "ref_pattern", "mut_pattern", "captured_pattern":
		for _, part := range parts(n) {
			both(l.pattern(part, subject, bindings))
		}
	case "or_pattern":
		for _, part := range parts(n) {
			option := l.pattern(part, subject, bindings)
			if option == nil {
				return nil
			}
			condition = l.join(n, "||", condition, option)
		}
	case "macro_invocation":
		return l.at(n, tree.Other, opConstant, subject, l.quoted(n, "pattern"))
	case "range_pattern":
		both(l.bound(n, ">=", subject, n.Field("left")))
		if n.Find("..").Exists() {
			both(l.bound(n, "<", subject, n.Field("right")))
		} else {
			both(l.bound(n, "<=", subject, n.Field("right")))
		}
	case "tuple_struct_pattern", "struct_pattern", "tuple_pattern", "slice_pattern":
		return l.compound(n, subject, bindings)
	}
	return condition
}

func (l *lowerer) bound(n syntax.Node, operator string, subject *tree.Node, limit syntax.Node) *tree.Node {
	if !limit.Exists() {
		return nil
	}
	return l.at(n, tree.Binary, operator, subject, l.expression(limit))
}

func (l *lowerer) compound(n syntax.Node, subject, bindings *tree.Node) (condition *tree.Node) {
	variant, all := l.typeName(n.Field("type")), parts(n)
	failed := l.at(n, tree.Other, opFailed, subject)
	rest := slices.IndexFunc(all, func(part syntax.Node) bool {
		return part.Kind() == "remaining_field_pattern" || lastPart(part).Text() == ".." && part.Kind() == "captured_pattern"
	})
	switch {
	case among(variant.Text, "Some Ok"):
		return l.join(n, "&&", l.not(n, failed), l.pattern(lastPart(n), subject, bindings))
	case variant.Text == "Err":
		return l.join(n, "&&", failed, l.pattern(lastPart(n), l.at(n, tree.Other, opError, subject), bindings))
	case n.Field("type").Exists():
		condition = l.at(n, tree.Other, opVariant, subject, variant)
	case n.Kind() == "slice_pattern" && rest < 0:
		condition = l.at(n, tree.Binary, "==", l.at(n, tree.Unary, "len", subject), l.at(n, tree.Number, strconv.Itoa(len(all))))
	case n.Kind() == "slice_pattern" && len(all) > 1:
		condition = l.at(n, tree.Binary, ">=", l.at(n, tree.Unary, "len", subject), l.at(n, tree.Number, strconv.Itoa(len(all)-1)))
	}
	for i, part := range all {
		key := strconv.Itoa(i)
		if part.Kind() == "field_pattern" {
			key, part = part.Field("name").Text(), lastPart(part)
		} else if rest >= 0 && i > rest {
			key = strconv.Itoa(i - len(all))
		}
		condition = l.join(n, "&&", condition, l.pattern(part, l.at(part, tree.Other, opField, subject, l.at(part, tree.String, key)), bindings))
	}
	return condition
}

// spelled returns the one value that a pattern allows, or nil if it allows more.
func (l *lowerer) spelled(n syntax.Node) *tree.Node {
	switch n.Kind() {
	case "identifier":
		if isModuleName(n.Text()) {
			return nil
		}
		return l.expression(n)
	case "scoped_identifier", "integer_literal", "float_literal", "negative_literal", "boolean_literal", "string_literal", "raw_string_literal", "char_literal":
		return l.expression(n)
	case "field_pattern":
		if value := l.spelled(n.Field("pattern")); value != nil {
			return l.at(n, tree.Pair, "", l.at(n, tree.String, n.Field("name").Text()), value)
		}
		return nil
	case "tuple_struct_pattern", "struct_pattern", "tuple_pattern", "slice_pattern":
	default:
		return nil
	}
	var values []*tree.Node
	for _, part := range parts(n) {
		if values = append(values, l.spelled(part)); values[len(values)-1] == nil {
			return nil
		}
	}
	switch {
	case n.Kind() == "tuple_struct_pattern":
		return l.at(n, tree.Call, "", append([]*tree.Node{l.typeName(n.Field("type"))}, values...)...)
	case n.Kind() == "struct_pattern":
		return l.at(n, tree.Other, opLiteral, l.typeName(n.Field("type")), l.at(n, tree.Map, "", values...))
	case n.Kind() == "tuple_pattern" && len(values) == 0:
		return l.at(n, tree.Null, "undefined")
	}
	return l.at(n, tree.List, "", values...)
}

// match lowers a match to a chain of Ifs. It covers every value, so its last arm needs no condition.
func (l *lowerer) match(n syntax.Node) *tree.Node {
	const scrutinee = "scrutinee value"
	subject := l.at(n.Field("value"), tree.Name, scrutinee)
	var rest *tree.Node
	for _, arm := range slices.Backward(n.Field("body").List()) {
		if arm.Kind() != "match_arm" || len(parts(arm.Field("pattern"))) == 0 {
			continue
		}
		test, body := l.matching(arm.Field("pattern"), subject), l.at(arm, tree.Block, "", l.field(arm, "value"))
		if rest == nil {
			rest = l.at(arm, tree.Block, "", append(test.Kids[:len(test.Kids)-1], body)...)
		} else {
			rest = l.choice(arm, test, body, rest)
		}
	}
	return l.at(n, tree.Block, "", l.at(n, tree.Declare, "", subject, l.field(n, "value")), rest)
}
