package jsvalue

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

type function struct {
	node  syntax.Node
	scope *scope
}

// configParameter is the Unknown that an exported function is called with.
const configParameter = "config"

func (e *evaluator) call(n syntax.Node, s *scope) *value.Value {
	callee, at := n.Field("function"), s.at(n)
	if !callee.Exists() {
		callee = n.Field("constructor")
	}
	if n.Field("arguments").Kind() == "template_string" {
		return e.opaque(n, s)
	}
	if name := callee.Text(); name == "import" || name == "require" {
		if source := n.Field("arguments").Child(0); e.eval(source, s).Is(value.String) {
			return e.imported(source, "*", s)
		}
	}
	arguments := e.list(n.Field("arguments"), s).Items
	var target *value.Value
	if callee.Kind() == "member_expression" && !strings.HasPrefix(callee.Text(), "import.meta") {
		receiver, name := e.eval(callee.Field("object"), s), e.property(callee, s)
		if result := e.method(receiver, name, arguments, at); result != nil {
			return result
		}
		if name == "push" && e.pushInherited(n, receiver, arguments, s) {
			return nil
		}
		if target = e.member(receiver, name, at); receiver.Is(value.List) && !readsOnly(name) {
			e.effects = append(e.effects, e.opaque(n, s))
		}
	} else {
		target = e.eval(callee, s)
	}
	return e.apply(target, arguments, at)
}

func (e *evaluator) apply(target *value.Value, arguments []*value.Value, at value.Place) *value.Value {
	if f := e.functions[target]; f != nil {
		return e.invoke(f, arguments, at)
	}
	name := e.spell(target)
	if e.spell(&value.Value{Kind: value.List, Place: at, Items: arguments}); e.err != nil {
		return nil
	}
	return firstPresent(e.builtin(name, arguments, at), unknownCall(name, at, arguments...))
}

func (e *evaluator) invoke(f *function, arguments []*value.Value, at value.Place) *value.Value {
	s := f.scope.inner()
	list := &value.Value{Kind: value.List, Place: at, Items: arguments}
	e.bind(f.node.Field("parameters"), list, s)
	e.bind(f.node.Field("parameter"), e.member(list, "0", at), s)
	body := f.node.Field("body")
	if body.Kind() != "statement_block" {
		return e.eval(body, s)
	}
	call := &frame{guard: e.guard}
	e.block(body, s, call)
	return e.either(strings.Join(call.conditions, ", "), call.results...)
}

// callConfig gives the config that a function stands for.
func (e *evaluator) callConfig(v *value.Value) *value.Value {
	f := e.functions[v]
	if f == nil {
		return v
	}
	result := e.invoke(f, []*value.Value{value.Of(value.Unknown, configParameter, v.Place)}, v.Place)
	return firstPresent(e.configured, firstPresent(result, v))
}

// builtin evaluates a well-known function, or returns nil.
func (e *evaluator) builtin(name string, arguments []*value.Value, at value.Place) *value.Value {
	if len(arguments) == 0 {
		return nil
	}
	first, last := arguments[0], name[strings.LastIndex(name, ".")+1:]
	list := &value.Value{Kind: value.List, Place: at, Items: arguments}
	switch imported := strings.HasPrefix(name, "import("); {
	case name == configParameter+".set":
		e.configured = value.Merge(e.configured, first, false)
		return e.configured
	case imported && (last == "mergeConfig" || last == "merge"):
		var merged *value.Value
		for _, argument := range arguments {
			if argument = e.callConfig(argument); argument.Is(value.Unknown) {
				argument = &value.Value{Kind: value.Map, Place: at, Fields: []value.Field{{Key: value.Spread, Place: at, Value: argument}}}
			}
			if e.spell(argument); e.err == nil && !argument.Is(value.Bool) {
				merged = value.Merge(merged, argument, true)
			}
		}
		return merged
	case imported && slices.Contains([]string{"defineConfig", "defineProject", "defineWorkspace", "defineFlatConfig"}, last),
		name == `import("typescript-eslint").config`:
		if len(arguments) > 1 {
			return list
		}
		return e.callConfig(first)
	case name == "Object.freeze" || name == "Promise.resolve" || name == "require.resolve" || last == "fileURLToPath":
		return first
	case name == "Object.assign" && first.Is(value.Map) && e.guard == "":
		for _, source := range arguments[1:] {
			e.spread(first, source, at)
		}
		return first
	case strings.HasPrefix(name, "Object."):
		return reshape(last, first, at)
	case name == "Number" || last == "parseInt" || last == "parseFloat":
		return e.each(first, func(v *value.Value) *value.Value {
			if n, ok := v.Float(); ok && (last != "parseInt" || n == math.Trunc(n)) {
				return value.OfNumber(n, v.Place)
			}
			return unknownCall(name, at, v)
		})
	case name == "Boolean":
		if truth, known := truthy(first); known {
			return value.OfBool(truth, at)
		}
	case !slices.ContainsFunc(arguments, func(v *value.Value) bool { return !v.Is(value.String) }):
		return onStrings(name, list, at)
	}
	return nil
}

func onStrings(name string, list *value.Value, at value.Place) *value.Value {
	texts := make([]string, len(list.Items), len(list.Items)+1)
	for i, item := range list.Items {
		texts[i] = item.Text
	}
	switch name {
	case `import("path").join`, `import("path").resolve`:
		return value.Of(value.String, path.Join(texts...), at)
	case `import("path").dirname`:
		return value.Of(value.String, path.Dir(texts[0]), at)
	case "URL", `import("url").URL`:
		return value.Of(value.String, path.Join(path.Dir(append(texts, "")[1]), texts[0]), at)
	case "RegExp":
		return regex(texts[0], append(texts, "")[1], at)
	}
	return nil
}

// reshape is Object.keys, values, entries and fromEntries.
func reshape(name string, v *value.Value, at value.Place) *value.Value {
	if name == "fromEntries" && v.Is(value.List) {
		object := &value.Value{Kind: value.Map, Place: at}
		for _, pair := range v.Items {
			if !pair.Is(value.List) || len(pair.Items) != 2 || !pair.Items[0].Is(value.String) {
				return nil
			}
			object.Fields = append(object.Fields, value.Field{Key: pair.Items[0].Text, Place: pair.Items[0].Place, Value: pair.Items[1]})
		}
		return object
	}
	if !v.Is(value.Map) || v.Get(value.Spread) != nil {
		return nil
	}
	list := &value.Value{Kind: value.List, Place: at}
	for _, field := range v.Entries() {
		switch key := value.Of(value.String, field.Key, field.Place); name {
		case "keys":
			list.Items = append(list.Items, key)
		case "values":
			list.Items = append(list.Items, field.Value)
		case "entries":
			list.Items = append(list.Items, &value.Value{Kind: value.List, Place: field.Place, Items: []*value.Value{key, field.Value}})
		default:
			return nil
		}
	}
	return list
}
