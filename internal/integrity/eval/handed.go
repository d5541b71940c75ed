package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// handOverObject runs the methods that check something, of a class or an object that unknown code is given, as
// a fake is. It does so once in a test. A class of tests is left alone, and so is a method that is itself named like a check.
func (m *Machine) handOverObject(value *Term) {
	of := value
	if _, isObject := value.Ref.(*object); isObject {
		of = value.Arg(0)
	}
	definition := Definition(of)
	if !m.running || !definition.Is(tree.Class) {
		return
	}
	key := "handed over " + definition.Text + strconv.Itoa(int(definition.Start))
	if m.Noted(key) != nil || m.handing[definition] || slices.ContainsFunc(definition.Kid(1).Items(), isTestMethod) {
		return
	}
	m.Note(key, of)
	m.handing[definition] = true
	defer delete(m.handing, definition)
	for _, n := range definition.Kid(1).Items() {
		if name := n.Kid(0); n.Kid(1).Is(tree.Func) && name.Is(tree.Name) && !m.isOwnToCall(name.Text) && m.checks(n.Kid(1)) {
			if value == of {
				value = m.Instance(of)
			}
			m.CallbackOf(m.Select(value, name.Text))
		}
	}
}

// isTestMethod reports whether a member of a class is named, or annotated, like a test.
func isTestMethod(member *tree.Node) bool {
	method := member.Kid(1)
	if !method.Is(tree.Func) {
		return false
	}
	return strings.HasPrefix(strings.ToLower(method.Text), "test") || slices.ContainsFunc(method.Kid(2).Items(), func(annotation *tree.Node) bool {
		if annotation.Is(tree.Call) {
			annotation = annotation.Kid(0)
		}
		return strings.HasSuffix(annotation.Text, "Test")
	})
}

// isOwnToCall reports whether a method is one that the tests call themselves.
func (m *Machine) isOwnToCall(method string) bool {
	return method == m.language.Constructor || SoundsLikeAssertion(method)
}

// checks reports whether a function names something that fails a test.
func (m *Machine) checks(function *tree.Node) bool {
	for n := range function.Kid(1).Walk() {
		m.spend(1)
		if !n.Is(tree.Name) && !n.Is(tree.Member) {
			continue
		}
		if words := wordlist.Split(n.Text); len(words) > 0 && Among(words[0], "assert expect check require fatal fatalf fail raises") {
			return true
		}
	}
	return false
}
