package jsvalue

import (
	"path"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// eval gives an expression's value, and nil for undefined.
func (e *evaluator) eval(n syntax.Node, s *scope) *value.Value {
	at := s.at(n)
	if !n.Exists() || !e.spend(1, at) {
		return nil
	}
	e.depth++
	defer func() { e.depth-- }()
	switch n.Kind() {
	case "undefined":
		return nil
	case "null":
		return value.Of(value.Null, "", at)
	case "true", "false":
		return value.Of(value.Bool, n.Kind(), at)
	case "number":
		return number(n.Text(), at)
	case "string", "template_string":
		return e.text(n, s)
	case "regex":
		return regex(n.Field("pattern").Text(), n.Field("flags").Text(), at)
	case "identifier", "shorthand_property_identifier":
		if owner := s.owner(n.Text()); owner != nil {
			return owner.names[n.Text()]
		}
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression":
		return e.eval(n.Child(0), s)
	case "type_assertion":
		return e.eval(n.Child(1), s)
	case "sequence_expression":
		items := e.list(n, s).Items
		return items[len(items)-1]
	case "array":
		return e.list(n, s)
	case "object":
		return e.object(n, s)
	case "member_expression", "subscript_expression":
		return e.access(n, s)
	case "call_expression", "new_expression":
		return e.call(n, s)
	case "arrow_function", "function_expression", "function_declaration", "method_definition":
		v := e.opaque(n, s)
		e.functions[v] = &function{n, s}
		return v
	case "ternary_expression":
		return e.ternary(n, s)
	case "unary_expression":
		return e.unary(n, s)
	case "binary_expression":
		return e.binary(n.Field("operator").Text(), n, s)
	case "assignment_expression":
		v := e.eval(n.Field("right"), s)
		e.assign(n.Field("left"), v, s)
		return v
	case "augmented_assignment_expression":
		v := e.binary(strings.TrimSuffix(n.Field("operator").Text(), "="), n, s)
		e.assign(n.Field("left"), v, s)
		return v
	case "update_expression":
		e.unfollowed(n, s)
	}
	return e.opaque(n, s)
}

// opaque is an Unknown made of n's tokens, less those that a formatter may add or drop.
func (e *evaluator) opaque(n syntax.Node, s *scope) *value.Value {
	var tokens []string
	for token := range n.Tokens() {
		switch text := token.Text(); token.Kind() {
		case ",", ";", "(", ")":
		case "'", "`":
			tokens = append(tokens, `"`)
		default:
			tokens = append(tokens, text)
		}
	}
	e.spend(len(tokens), s.at(n))
	return value.Of(value.Unknown, strings.Join(tokens, " "), s.at(n))
}

func number(text string, at value.Place) *value.Value {
	text = strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return value.OfNumber(float64(n), at)
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return value.OfNumber(n, at)
	}
	return value.Of(value.Unknown, text, at)
}

func regex(source, flags string, at value.Place) *value.Value {
	if strings.Contains(flags, "i") {
		source = "(?i)" + source
	}
	return value.Of(value.Pattern, source, at)
}

func (e *evaluator) text(n syntax.Node, s *scope) *value.Value {
	v := value.Of(value.String, "", s.at(n))
	for part := range n.Children() {
		piece := value.Of(value.String, part.Text(), v.Place)
		switch part.Kind() {
		case "escape_sequence":
			piece.Text = unescape(part.Text())
		case "template_substitution":
			piece = e.eval(part.Child(0), s)
		}
		v = e.operate("+", v, piece, s.at(n))
	}
	return v
}

func unescape(sequence string) string {
	switch rest := sequence[1:]; {
	case rest == "\n":
		return ""
	case rest == "0":
		return "\x00"
	case rest[0] == 'u' || rest[0] == 'x':
		code, _ := strconv.ParseInt(strings.Trim(rest[1:], "{}"), 16, 32) // the grammar has checked the digits
		return string(rune(code))
	case strings.ContainsAny(rest, "bfnrtv"):
		r, _, _, _ := strconv.UnquoteChar(sequence, 0)
		return string(r)
	}
	return sequence[1:]
}

func (e *evaluator) list(n syntax.Node, s *scope) *value.Value {
	v := &value.Value{Kind: value.List, Place: s.at(n), Items: []*value.Value{}}
	for element := range n.Children() {
		if element.Kind() != "spread_element" {
			v.Items = append(v.Items, e.eval(element, s))
		} else if spread := e.eval(element.Child(0), s); !spread.Is(value.List) {
			v.Items = append(v.Items, spread)
		} else if e.spend(len(spread.Items), v.Place) {
			v.Items = append(v.Items, spread.Items...)
		}
	}
	return v
}

func (e *evaluator) object(n syntax.Node, s *scope) *value.Value {
	v := &value.Value{Kind: value.Map, Place: s.at(n)}
	for property := range n.Children() {
		field := value.Field{Key: property.Text(), Place: s.at(property)}
		switch property.Kind() {
		case "spread_element":
			e.spread(v, e.eval(property.Child(0), s), field.Place)
			continue
		case "pair":
			field.Key, field.Value = e.key(property.Field("key"), s), e.eval(property.Field("value"), s)
		case "method_definition":
			field.Key, field.Value = e.key(property.Field("name"), s), e.eval(property, s)
		default:
			field.Value = e.eval(property, s)
		}
		if field.Key == value.Spread {
			field.Value = e.opaque(property, s)
		}
		// Overriding what a spread brought is no duplicate, so it must not look like one.
		if e.spend(len(v.Fields)/64, field.Place) && n.Find("spread_element").Exists() && field.Key != value.Spread {
			v.Fields = without(v.Fields, field.Key)
		}
		v.Fields = append(v.Fields, field)
	}
	return v
}

// spread copies source's properties into target.
func (e *evaluator) spread(target, source *value.Value, at value.Place) {
	for _, alternative := range source.Alternatives() {
		if alternative.Is(value.Unknown) {
			target.Fields = append(target.Fields, value.Field{Key: value.Spread, Place: at, Value: alternative})
		}
	}
	for _, field := range source.Entries() {
		if !e.spend(1+len(target.Fields), at) {
			return
		}
		if source.Is(value.Choice) {
			field.Value = e.each(field.Value, func(v *value.Value) *value.Value { return firstPresent(v, target.Get(field.Key)) })
		}
		if field.Key != value.Spread {
			target.Fields = without(target.Fields, field.Key)
		}
		target.Fields = append(target.Fields, field)
	}
}

func firstPresent(v, fallback *value.Value) *value.Value {
	if v != nil {
		return v
	}
	return fallback
}

// key names a property. One that only running could name is value.Spread.
func (e *evaluator) key(n syntax.Node, s *scope) string {
	switch n.Kind() {
	case "property_identifier", "private_property_identifier":
		return n.Text()
	case "computed_property_name":
		n = n.Child(0)
	}
	if v := e.eval(n, s); v.Is(value.String) || v.Is(value.Number) {
		return v.Text
	}
	return value.Spread
}

func (e *evaluator) property(access syntax.Node, s *scope) string {
	if index := access.Field("index"); index.Exists() {
		return e.key(index, s)
	}
	return access.Field("property").Text()
}

func (e *evaluator) access(n syntax.Node, s *scope) *value.Value {
	switch n.Text() {
	case "import.meta.dirname":
		return value.Of(value.String, path.Dir("/"+s.file), s.at(n))
	case "import.meta.url", "import.meta.filename":
		return value.Of(value.String, "/"+s.file, s.at(n))
	}
	key := e.property(n, s)
	if key == value.Spread {
		return e.opaque(n, s)
	}
	return e.member(e.eval(n.Field("object"), s), key, s.at(n))
}

func (e *evaluator) member(object *value.Value, key string, at value.Place) *value.Value {
	index, err := strconv.Atoi(key)
	switch {
	case object == nil || object.Is(value.Null):
		return nil
	case object.Is(value.Choice):
		return e.each(object, func(v *value.Value) *value.Value { return e.member(v, key, at) })
	case object.Is(value.Map):
		if e.spend(len(object.Fields)/64, at); object.Get(key) != nil || !object.Get(value.Spread).Is(value.Unknown) {
			return object.Get(key)
		}
		object = object.Get(value.Spread)
	case object.Is(value.List) && key == "length":
		return value.OfNumber(float64(len(object.Items)), at)
	case object.Is(value.List) && err == nil:
		if index < 0 || index >= len(object.Items) {
			return nil
		}
		return object.Items[index]
	}
	return value.Of(value.Unknown, e.spell(object)+"."+key, at)
}

// each applies f to v, or to each of its alternatives.
func (e *evaluator) each(v *value.Value, f func(*value.Value) *value.Value) *value.Value {
	if !v.Is(value.Choice) {
		return f(v)
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		if e.spend(1, v.Place) {
			items[i] = e.each(item, f)
		}
	}
	return e.either(v.Text, items...)
}
