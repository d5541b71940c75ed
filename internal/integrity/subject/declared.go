package subject

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// deletes reports whether an edit deletes a function or a class that a test uses, though its name may live on elsewhere.
func (p *Production) deletes(e *edit, m *mentions) bool {
	if e.name == "" || len(e.now) >= len(e.was) || slices.ContainsFunc(e.now, isDefinition) || !slices.ContainsFunc(e.was, isDefinition) {
		return false
	}
	if !m.uses(e.name) || strings.Contains(m.Remains, e.name) {
		return false
	}
	was := p.outline(p.before, e.file)
	renamed := slices.ContainsFunc(e.was, func(d *declaration) bool { return isDefinition(d) && !d.trivial && p.keepsMeaning(d, was) })
	return !renamed && !slices.ContainsFunc(p.edits(), e.passesTo)
}

func isDefinition(d *declaration) bool { return len(d.imports) == 0 || len(d.free) > 0 }

// passesTo reports whether another edit brings in a namesake that may be the same thing, moved and reworked.
func (e *edit) passesTo(other *edit) bool {
	alike := (e.class == "") == (other.class == "") || path.Dir(e.file) == path.Dir(other.file)
	return other.name == e.name && alike && len(other.was) == 0 && slices.ContainsFunc(other.now, isDefinition)
}

// uses reports whether a test uses a name. One of several words is also looked for in its source, since
// the evaluator does not run all callbacks, nor know all that is the project's.
func (m *mentions) uses(name string) bool {
	if !strings.Contains(m.Text, name) {
		return false
	}
	called := slices.ContainsFunc(m.Calls, func(call *evidence.Term) bool { return call.Args[0].Text == name })
	used := called || slices.Contains(m.Checked, name)
	return telling(name) && used || len(wordlist.Split(name)) > 1 && wordlist.Spells(m.Text, name)
}

// dropsForm reports whether a function stays, and loses the overload or the optional parameter that a test calls it with.
func (e *edit) dropsForm(m *mentions) bool {
	if len(e.was) == 0 || len(e.now) == 0 {
		return false
	}
	return slices.ContainsFunc(m.Calls, func(call *evidence.Term) bool {
		if call.Args[0].Text != e.name && (call.Args[0].Text != e.class || !e.was[0].implicit) {
			return false
		}
		arguments := len(call.Args) - 1
		was, now := signaturesOf(e.was), signaturesOf(e.now)
		if len(was) == 1 && len(now) == 1 {
			return arguments > len(now[0]) && was[0].optionalFrom(len(now[0])) && arguments <= len(was[0])
		}
		was = slices.DeleteFunc(was, func(s signature) bool { return len(s) != arguments })
		now = slices.DeleteFunc(now, func(s signature) bool { return len(s) != arguments && !s.open() })
		return len(e.now) < len(e.was) && len(now) < len(was) && (len(now) == 0 || m.namesType(was, now))
	})
}

// signature is the parameters of a function, less its receiver.
type signature []*tree.Node

func signaturesOf(declarations []*declaration) (all []signature) {
	for _, d := range declarations {
		if d.value.Is(tree.Func) {
			parameters := d.value.Kid(0).Items()
			if d.value.Has(tree.Receiver) && len(parameters) > 0 {
				parameters = parameters[1:]
			}
			all = append(all, parameters)
		}
	}
	return all
}

// open reports whether it takes any number of arguments.
func (s signature) open() bool {
	return slices.ContainsFunc(s, func(parameter *tree.Node) bool { return parameter.Is(tree.Spread) })
}

// optionalFrom reports whether all parameters from a position on have a default.
func (s signature) optionalFrom(first int) bool {
	return first < len(s) && !slices.ContainsFunc(s[first:], func(parameter *tree.Node) bool { return !parameter.Is(tree.Default) })
}

// typesOf returns the types of the parameters, where overloads differ by them.
func typesOf(signatures []signature) (types []string) {
	for _, parameter := range slices.Concat(signatures...) {
		if parameter.Is(tree.Name) && parameter.Kid(0).Is(tree.String) {
			types = append(types, parameter.Kid(0).Text)
		}
	}
	return types
}

// namesType reports whether a test spells a type that only the lost overloads take.
func (m *mentions) namesType(was, now []signature) bool {
	kept := typesOf(now)
	return slices.ContainsFunc(typesOf(was), func(name string) bool {
		return !slices.Contains(kept, name) && telling(name) && strings.Contains(m.Text, name)
	})
}
