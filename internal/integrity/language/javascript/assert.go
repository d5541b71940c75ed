package javascript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// assertCall reads the libraries that take the subject as their first argument.
func assertCall(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	root, name := chain[0], c.Name
	origin := strings.TrimPrefix(root.Term.Origin, "node:")
	node := eval.Among(origin, "assert assert/strict should") // should.js has node's functions too
	// A library may wrap them, as tspl does to count the calls.
	wrapped := len(chain) == 2 && root.Called && origin != "" && (root.Name == "tspl" || !root.Term.Has(evidence.Project) && eval.Among(name, "strictEqual deepStrictEqual"))
	node = node || wrapped
	onContext := root.Name == "this" && len(chain) == 2
	sinon := root.Name == "sinon" && len(chain) == 3 && chain[1].Name == "assert"
	uvu := origin == "uvu/assert"
	known := node || uvu || onContext || sinon || framework(chain, "assert")
	if !known || !wrapped && slices.ContainsFunc(chain[:len(chain)-1], func(link eval.Link) bool { return link.Called }) {
		return nil
	}
	if name == "strict" || name == "node:assert" {
		name = "assert"
	} else if uvu && name == "equal" {
		name = "deepStrictEqual"
	}
	negated := origin == "should" && root.Name == "not" || uvu && len(chain) > 1 && chain[len(chain)-2].Name == "not"
	subject, rest := evidence.OrVoid(c.Args.At(0)), c.Args[min(1, len(c.Args)):]
	row, listed := findAssert(name)
	strict := origin == "assert/strict" || onContext || slices.ContainsFunc(chain, func(link eval.Link) bool { return link.Name == "strict" })
	switch {
	case name == "fail", uvu && name == "unreachable":
		m.Fail(c.Place)
	case eval.Among(name, "throws rejects throwsAsync doesNotThrow doesNotReject notThrows notThrowsAsync"):
		assertThrows(m, c, node, negated)
	case listed:
		looseInNode := node && !strict && eval.Among(name, "deepEqual notDeepEqual")
		looseInTap := onContext && eval.Among(name, "same notSame") && namesModule(m, "tap")
		if row.Rigour == evidence.Coercing && row.Value == "" && (strict || sameType(subject, rest.At(0))) {
			row.Rigour = evidence.Identity
		} else if (looseInNode || looseInTap) && !onlyWords(rest.At(0)) {
			row.Rigour = evidence.Coercing
		}
		if row.Relation == evidence.Matches && rest.At(0).Is(evidence.Map) { // tap's match
			row.Relation = evidence.Partial
		}
		assert(m, c.Place, row.Claims(subject, rest, negated))
	case eval.Among(name, "property notProperty propertyVal") && !onContext:
		x := expectation{subject: subject, not: name == "notProperty"}
		if name != "propertyVal" {
			rest = rest[:min(1, len(rest))] // a message may follow
		}
		assert(m, c.Place, x.hasProperty(rest.At(0), rest.At(1)))
	case onContext:
		return nil
	case calledOnceWith(subject, name, rest, false) != nil:
		m.Assert(c.Place, calledOnceWith(subject, name, rest, false)...)
	default:
		m.Assert(c.Place, eval.Unknown(subject, name, rest, negated))
	}
	return c.Term
}

// sameType reports whether a subject is plainly of the expected value's type, so that loose equality converts nothing.
func sameType(subject, expected *term) bool {
	switch {
	case expected.Is(evidence.Bool):
		return subject.Predicate()
	case expected.Is(evidence.Number):
		return subject.IsOp("len")
	case !expected.Is(evidence.String):
		return false
	case onlyWords(expected):
		return true
	case subject.Is(evidence.Call):
		return eval.Among(subject.Args[0].Text, "String toString stringify join trim toLowerCase toUpperCase toFixed toISOString")
	}
	return subject.IsOp("typeof") || subject.IsOp("text") || subject.Is(evidence.Member) && subject.Text == "message"
}

// onlyWords reports whether a value is, or holds nothing but, text that no number or boolean is loosely equal to.
func onlyWords(t *term) bool {
	switch {
	case t.Is(evidence.String):
		_, err := strconv.ParseFloat(strings.TrimSpace(t.Text), 64)
		return err != nil && strings.TrimSpace(t.Text) != ""
	case t.Is(evidence.Pair):
		return onlyWords(t.Args[1])
	}
	return t.Complete() && !slices.ContainsFunc(t.Args, func(part *term) bool { return !onlyWords(part) })
}

func findAssert(name string) (eval.Matcher, bool) {
	for _, table := range [][]eval.Matcher{assertMatchers, spyCounts, spyArguments} {
		if row, ok := eval.Find(table, name); ok {
			return row, true
		}
	}
	return eval.Matcher{}, false
}

func assertThrows(m *eval.Machine, c *eval.Call, node, negated bool) {
	if len(c.Args) == 0 {
		return
	}
	late := strings.HasSuffix(c.Name, "Async") || strings.Contains(c.Name, "eject")
	x := expectation{subject: c.Args[0], not: negated || strings.Contains(strings.ToLower(c.Name), "not"), late: late}
	if late {
		x.subject = attempted(m, x.subject)
	}
	about := c.Args[1:]
	if node { // a string is the assertion's message there, not the error's
		about = slices.DeleteFunc(slices.Clone(about), func(t *term) bool { return t.Is(evidence.String) })
	}
	since := m.Count()
	m.Assert(c.Place, x.throws(m, func(thrown *term) claims {
		if validate := about.At(0); isFunction(validate) && len(eval.Params(validate)) > 0 {
			return claims{evidence.Holds(m.Invoke(validate, thrown))}
		}
		return errorClaims(thrown, about)
	})...)
	if late {
		m.Float(since)
	}
}

// unseenCheck reads a mock's verify, and helpers that are out of sight but named as checks.
func unseenCheck(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	first := c.Args.At(0)
	switch {
	case m.Running() && first == nil && c.Name == "verify" && c.Receiver != nil && !chain[0].Term.Has(evidence.Project):
		m.Assert(c.Place, eval.Unknown(c.Receiver, "met its expectations", nil, false))
	case !m.Running() || first == nil:
		return nil
	case c.Name == "expectType" && len(c.Args) == 1 && !isFile(chain[0].Term.Origin):
		m.Assert(c.Place, eval.Unknown(first, typeAsWritten, nil, false))
	case eval.SoundsLikeAssertion(c.Name) && !isFunction(first) && (len(chain) > 1 || !isFile(chain[0].Term.Origin)):
		m.Assert(c.Place, eval.Unknown(first, c.Name, c.Args[1:], false))
	}
	return nil
}

func isFile(origin string) bool {
	return eval.Among(origin[max(0, strings.LastIndexByte(origin, '.')):], Extensions)
}
