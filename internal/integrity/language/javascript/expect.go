package javascript

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

type claims = []evidence.Claim

// expectation is what the links between expect(x) and a matcher have said.
type expectation struct {
	subject *term
	not     bool
	// deep, some, either and ordered are Chai's flags; some is set by "include", and either by "any".
	deep, some, either, ordered bool
	// late is true if the result must be awaited; rejects, if the subject is what a promise throws.
	late, rejects bool
}

// opening returns the subject of a chain that starts an expectation, and the links that follow.
func opening(chain []eval.Link) (x expectation, rest []eval.Link, ok bool) {
	root := chain[0]
	if eval.Among(root.Name, "expect expectAsync expectTypeOf") {
		i := slices.IndexFunc(chain, func(link eval.Link) bool { return link.Called })
		if i < 0 || i > 0 && !eval.Among(chain[i].Name, "soft poll element") {
			return x, nil, false
		}
		x.subject, x.late = evidence.OrVoid(chain[i].Args.At(0)), root.Name == "expectAsync" || eval.Among(chain[i].Name, "poll element")
		return x, chain[i+1:], true
	}
	if _, asserts := findAssert(root.Name); root.Called && root.Term.Origin == "should" && !asserts {
		return expectation{subject: evidence.OrVoid(root.Args.At(0))}, chain[1:], true
	}
	for i, link := range chain {
		if i > 0 && link.Name == "should" && !link.Called {
			return expectation{subject: link.Term.Args[0]}, chain[i+1:], true
		}
	}
	return x, nil, false
}

// follow applies a link that is not the last.
func (x *expectation) follow(link eval.Link) {
	switch link.Name {
	case "not":
		x.not = !x.not
	case "deep":
		x.deep = true
	case "ordered":
		x.ordered = true
	case "include", "includes", "contain", "contains":
		x.some = true
	case "any":
		x.either = true
	case "resolves", "eventually":
		x.late = true
	case "rejects":
		x.late, x.rejects = true, true
	case "length", "lengthOf":
		if !link.Called {
			x.subject = evidence.Len(x.subject)
		}
	case "property":
		x.subject = property(x.subject, link.Args.At(0))
	case "throw", "rejectedWith":
		x.subject = eval.Thrown(x.subject)
	}
}

// webFirst are Playwright's matchers that poll, and so must be awaited.
const webFirst = "toHaveText toContainText toHaveCount toHaveURL toHaveTitle toBeHidden toBeAttached toHaveScreenshot toPass"

// sharedWithDOM are Playwright's matchers that jest-dom also has, where they are not awaited.
const sharedWithDOM = "toBeVisible toHaveValue toBeChecked toBeDisabled toBeEnabled toHaveAttribute toHaveClass toBeFocused toHaveCSS"

// typeAsWritten is the claim of a check that only the compiler makes.
const typeAsWritten = "has the type that is written"

func expectCall(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	x, rest, ok := opening(chain)
	switch {
	case !ok:
		return expectStatic(m, c, chain)
	case len(rest) == 0 || c.Name == "withContext":
		return c.Term
	case eval.Among(c.Name, "then catch finally"):
		return nil
	}
	x.late = x.late || eval.Among(c.Name, "rejectedWith become") ||
		eval.Among(c.Name, webFirst+" "+sharedWithDOM) && (chain[0].Term.Origin == "@playwright/test" || eval.Chain(x.subject)[0].Name == "this")
	if chain[0].Name == "expectTypeOf" {
		m.Assert(c.Place, eval.Unknown(x.subject, typeAsWritten, nil, false))
		return c.Term
	}
	if isFunction(x.subject) && chain[min(1, len(chain)-1)].Name == "poll" {
		x.subject = m.Invoke(x.subject) // an error in it fails the test
	}
	x.check(m, c.Place, rest, func() claims {
		if matcher := m.Registered(c.Name); matcher != nil {
			// One that cannot be seen into says what it said when a library defined it.
			if condition := passes(m, matcher, append([]*term{x.subject}, c.Args...)); !condition.Is(evidence.Call) || condition.Args[0].Text != opaqueMatcher {
				return claims{evidence.Holds(x.signed(condition))}
			}
		}
		return x.called(m, c.Name, c.Args)
	})
	if wait := c.Args.At(-1).Field("timeout"); wait != nil && x.late {
		m.Mark(limit(evidence.Wait, wait, usualTimeout, c.Place))
	}
	return c.Term
}

// check follows all links but the last, and asserts what the last one says.
func (x *expectation) check(m *eval.Machine, at evidence.Place, links []eval.Link, last func() claims) {
	for _, link := range links[:len(links)-1] {
		x.follow(link)
	}
	var all claims
	if x.rejects {
		x.subject = attempted(m, x.subject)
		all, x.subject = eval.Throwing(x.subject), eval.Thrown(x.subject)
	}
	all = append(all, last()...)
	since := m.Count()
	assert(m, at, all)
	if x.late {
		m.Float(since)
	}
}

// assert records an assertion. One that is written so that it must fail, like expect(true).toBe(false), is a failure.
func assert(m *eval.Machine, at evidence.Place, all claims) {
	if len(all) == 1 && all[0].Subject.Primitive() && at.Holds(all[0].Subject.At) && all[0].Negated().Vacuous() {
		m.Fail(at)
		return
	}
	for i := range all {
		all[i] = refine(m, all[i])
	}
	m.Assert(at, all...)
}

// attempted returns the call that a subject stands for when it is expected to throw.
func attempted(m *eval.Machine, subject *term) *term {
	if isFunction(subject) {
		return m.AttemptCall(subject)
	}
	return subject
}

// expectStatic reads what hangs on expect itself, and the patterns of other libraries.
func expectStatic(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	if len(chain) < 2 || !eval.Among(chain[0].Name, "expect jasmine sinon") || chain[0].Name == "sinon" && chain[1].Name != "match" {
		return nil
	}
	first, not := c.Args.At(0), chain[1].Name == "not"
	switch row, isPattern := eval.Find(patterns, c.Name); {
	case isPattern:
		return row.Claims(nil, c.Args, not)[0].AsPattern()
	case c.Name == "arrayContaining" && first != nil:
		return evidence.Claim{Relation: evidence.Subset, Expected: first, Not: not}.AsPattern()
	case c.Name == "closeTo" && first != nil:
		return evidence.Claim{Relation: evidence.Near, Expected: first, Tolerance: tolerance(c.Args.At(1))}.AsPattern()
	case c.Name == "configure" || c.Name == "extend" && chain[0].Name == "expect":
		extendExpect(m, c)
		return chain[0].Term
	case c.Name == "hasAssertions", c.Name == "assertions" && !first.Same(evidence.Num(0)):
		m.Counted()
	case c.Name == "fail" || c.Name == "unreachable":
		m.Fail(c.Place)
	default:
		return nil
	}
	return evidence.Void()
}
