package jsvalue

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// IsForeign reports whether a value is what a package outside the repository exports.
func IsForeign(v *value.Value) bool {
	return v.Is(value.Unknown) && v.Items == nil && strings.HasPrefix(v.Text, "import(")
}

// adopt turns a package's object, which a statement is about to alter, into a Map that it is spread into.
// Unless that Map is what the config exports, the statement counts as not followed.
func (e *evaluator) adopt(object *value.Value, statement syntax.Node, s *scope) {
	if IsForeign(object) {
		preset := *object
		*object = value.Value{Kind: value.Map, Place: preset.Place, Fields: []value.Field{{Key: value.Spread, Place: preset.Place, Value: &preset}}}
		e.adopted[object] = true
	}
	if e.adopted[object] {
		e.alterations = append(e.alterations, alteration{object, e.opaque(statement, s)})
	}
}

type alteration struct{ object, statement *value.Value }

// pushInherited follows config.option.push(...) where the option comes from a package, and reports whether it did.
func (e *evaluator) pushInherited(call syntax.Node, list *value.Value, arguments []*value.Value, s *scope) bool {
	option := call.Field("function").Field("object")
	if !IsForeign(list) || option.Kind() != "member_expression" || option.Field("object").Kind() != "identifier" {
		return false
	}
	config, key := e.eval(option.Field("object"), s), e.property(option, s)
	if e.adopt(config, call, s); !config.Is(value.Map) || config.Get(key) != nil {
		return false
	}
	own := &value.Value{Kind: value.List, Place: s.at(call), Items: []*value.Value{list}}
	config.Fields = append(config.Fields, value.Field{Key: key, Place: own.Place, Value: own})
	return e.method(own, "push", arguments, own.Place) != nil
}
