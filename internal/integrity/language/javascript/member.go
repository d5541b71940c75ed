package javascript

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// member reads Chai's properties that assert, and the usual names for a length and for a spy's calls.
func member(m *eval.Machine, object *term, name string, at evidence.Place) *term {
	row, asserts := eval.Find(chaiProperties, name)
	count, counts := eval.Find(spyCounts, name)
	if asserts || counts {
		read := evidence.New(evidence.Member, name, object)
		if x, rest, ok := opening(bare(eval.Chain(read))); ok {
			x.late = row.Relation == evidence.Throws
			if counts {
				row = count
			}
			x.check(m, at, rest, func() claims {
				if row.Relation == evidence.Custom {
					return claims{eval.Unknown(x.subject, name, nil, x.not)}
				}
				return row.Claims(x.subject, nil, x.not)
			})
			return evidence.New(evidence.Call, "", read)
		}
	}
	switch {
	case object.Text == "match" && eval.Among(name, "any defined string number object array func bool") && bare(eval.Chain(object))[0].Name == "sinon":
		if eval.Among(name, "any defined") {
			return eval.Anything()
		}
		return evidence.Claim{Relation: evidence.Instance, Expected: evidence.Str(name)}.AsPattern()
	case counts && !object.Is(evidence.Map):
		return count.Claims(object, nil, false)[0].Condition()
	case name == "length" && staysEmpty(m, object):
		return evidence.Num(0)
	case name == "length" || name == "size":
		if _, _, ok := opening(eval.Chain(object)); !ok && !object.Is(evidence.Map) {
			return evidence.Len(object)
		}
	case name == "default" && object.Complete() && object.Field(name) == nil: // the default export of a table
		return object
	case object.Is(evidence.Module) && m.Select(object, name).IsVoid(): // "export let page", which a hook of that module fills
		return evidence.Named(evidence.Symbol, name, object.Origin, true)
	case object.Is(evidence.Module) && filledLater(m.Select(object, name), name):
		return m.Select(object, name).With(evidence.Volatile)
	case name == "exports" && isGlobal(object, "module"):
		return m.OwnModule()
	case isGlobal(object, "exports"):
		return m.Select(m.OwnModule(), name)
	case name == "callCount":
		return evidence.Len(evidence.Operation("calls", object))
	case name == "lastCall" && object.Is(evidence.Member) && object.Text == "mock":
		return evidence.Select(evidence.Operation("calls", object.Args[0]), "-1")
	case name == "calls" && object.Is(evidence.Member) && object.Text == "mock":
		return evidence.Operation("calls", object.Args[0])
	}
	return responseField(object, name)
}

func isGlobal(t *term, name string) bool {
	return t.Is(evidence.Symbol) && t.Text == name && t.Origin == ""
}

// filledLater reports whether a value is an empty list that its own module pushes to, as a log of messages is.
func filledLater(list *term, name string) bool {
	return list.Is(evidence.List) && len(list.Args) == 0 && list.At.Source != nil && strings.Contains(list.At.Source.Text, name+".push(")
}

// discard finds an expectation that was begun and not finished, and a module that is imported only for its effect.
func discard(m *eval.Machine, value *term, at evidence.Place) {
	if value.Is(evidence.Module) && !namedAsTest(value.Origin) {
		m.Include(value.Origin)
	}
	if !value.Is(evidence.Call) && !value.Is(evidence.Member) {
		return
	}
	if isFound(value) {
		m.Assert(at, evidence.Holds(value))
		return
	}
	chain := bare(eval.Chain(value))
	x, rest, ok := opening(chain)
	switch {
	case !ok || chain[0].Name == "expectTypeOf":
	case len(rest) == 0 || rest[len(rest)-1].Name == "withContext":
		m.Unchecked(at, x.subject, "has no matcher, so it checks nothing")
	case !rest[len(rest)-1].Called:
		m.Unchecked(at, x.subject, "names a matcher and does not call it")
	}
}
