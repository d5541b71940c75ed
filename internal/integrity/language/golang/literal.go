package golang

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// built is the Ref of a value whose type the source tells.
type built struct{ of *term }

func typeOf(t *term) *term {
	if made, ok := t.Ref.(built); ok {
		return made.of
	}
	if isObject(t) {
		return t.Args[0]
	}
	return t
}

// literal is the value of a composite literal of a named type or a struct.
func literal(m *eval.Machine, of, fields *term) *term {
	class := eval.Definition(of)
	if class.Has(tree.Inline) && structOf(m, of) == nil { // the tests only add methods to a type of production code
		of, class = evidence.Named(evidence.Symbol, class.Text, "", true), nil
	}
	if fields.Is(evidence.List) && len(fields.Args) > 0 {
		fields = keyed(fields, eval.FieldNames(structOf(m, of)))
	}
	var value *term
	switch {
	case class.Is(tree.Class) && hasMethods(m, of):
		return m.Fake(of, fields)
	case len(fields.Args) == 0: // it is there to be filled
		value = evidence.New(evidence.Call, "", of)
	default:
		value = eval.Struct(of, fields)
	}
	value.At, value.Ref = fields.At, built{of}
	return value
}

func keyed(values *term, names []string) *term {
	if len(names) != len(values.Args) {
		return values
	}
	pairs := make([]*term, len(names))
	for i, name := range names {
		pairs[i] = evidence.New(evidence.Pair, "", evidence.Str(name), values.Args[i])
	}
	fields := eval.MapOf(pairs)
	fields.At = values.At
	return fields
}

// structOf finds the declaration of a struct, in the tests or in production code.
func structOf(m *eval.Machine, of *term) *tree.Node {
	if class := eval.Definition(of); class != nil {
		for _, part := range m.Ancestry(of) {
			if definition := eval.Definition(part); definition != nil && definition.Text == class.Text && !definition.Has(tree.Inline) {
				return definition
			}
		}
	}
	if !of.Is(evidence.Symbol) || !of.Has(evidence.Project) {
		return nil
	}
	language, file := m.Unit().Language, m.Unit().Path
	if isSource(of.Origin) {
		file = of.Origin
	}
	for _, other := range append([]string{file}, m.Side().Neighbours(language, file)...) {
		unit := m.Side().Unit(language, other)
		if unit == nil || !unit.Declares(of.Text) {
			continue
		}
		if lowered, err := unit.Tree(); err == nil {
			for _, n := range lowered.Root.Kids {
				if n.Kid(0).Text == of.Text && n.Kid(1).Is(tree.Class) && !n.Kid(1).Has(tree.Inline) {
					return n.Kid(1)
				}
			}
		}
	}
	return nil
}

// otherParts returns what the package's other test files declare of a type: the struct itself, or more methods.
func otherParts(m *eval.Machine, name string) *term {
	var parts []*term
	here := m.Unit()
	if !here.Declares(name) { // it is local to a function
		return evidence.ListOf()
	}
	for _, file := range m.Side().Neighbours(here.Language, here.Path) {
		if isTestFile(file) != isTestFile(here.Path) {
			continue
		}
		if unit := m.Side().Unit(here.Language, file); unit != nil && unit.Declares(name) {
			if part := m.Exported(file, name); eval.Definition(part).Is(tree.Class) {
				parts = append(parts, part)
			}
		}
	}
	return evidence.ListOf(parts...)
}

// hasMethods reports whether a struct of the tests has methods, its own or those of what it embeds.
func hasMethods(m *eval.Machine, of *term) bool {
	return slices.ContainsFunc(m.Ancestry(of), func(part *term) bool {
		class := eval.Definition(part)
		return class == nil || len(eval.FieldNames(class)) < len(class.Kid(1).Items())
	})
}

// member gives the value of a library's constant, and of a field that a literal leaves out.
func member(m *eval.Machine, object *term, name string, _ evidence.Place) *term {
	if object.Is(evidence.Module) {
		return constant(object.Origin, name)
	}
	made, ok := object.Ref.(built)
	switch {
	case !ok || !object.Is(evidence.Map) || object.Field(name) != nil:
		return nil
	case eval.Definition(made.of) == nil || m.Escaped(object) || object.Has(evidence.Volatile):
		return evidence.New(evidence.Member, name, object)
	}
	if zero := m.Select(made.of, name); zero.Primitive() {
		return zero
	}
	return nil
}
