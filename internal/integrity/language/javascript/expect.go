package javascript

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

type claims = []evidence.Claim

// expectation is what the links between expect(x) and a matcher have said.
type expectation struct {
	subject *term
	not     bool
	// deep, some and ordered are Chai's flags; some is set by "include".
	deep, some, ordered bool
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
		x.subject, x.late = chain[i].Args.At(0), root.Name == "expectAsync" || eval.Among(chain[i].Name, "poll element")
		if x.subject == nil {
			x.subject = evidence.Void()
		}
		return x, chain[i+1:], true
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
	case "include", "includes", "contain", "contains", "any":
		x.some = true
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
		m.Assert(c.Place, eval.Unknown(x.subject, "has the type that is written", nil, false))
		return c.Term
	}
	if isFunction(x.subject) && chain[min(1, len(chain)-1)].Name == "poll" {
		x.subject = m.Callback(x.subject)
	}
	x.check(m, c.Place, rest, func() claims { return x.called(m, c.Name, c.Args) })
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
	m.Assert(at, all...)
	if x.late {
		m.Float(since)
	}
}

// attempted returns the call that a subject stands for when it is expected to throw.
func attempted(m *eval.Machine, subject *term) *term {
	if isFunction(subject) {
		return m.AttemptCall(subject)
	}
	return subject
}

// called returns the claims of a matcher that is called.
func (x *expectation) called(m *eval.Machine, name string, args eval.Args) claims {
	first := args.At(0)
	claim := evidence.Claim{Subject: x.subject, Not: x.not, Expected: first}
	switch name {
	case "toThrow", "toThrowError", "throw", "throws", "rejectedWith", "toBeRejected", "toBeRejectedWith", "toBeRejectedWithError":
		return x.throws(m, func(thrown *term) claims { return errorClaims(thrown, args) })
	case "toThrowErrorMatchingInlineSnapshot", "toThrowErrorMatchingSnapshot":
		return x.throws(m, func(thrown *term) claims { return claims{snapshot(thrown, first)} })
	case "toPass":
		m.Callback(x.subject)
		return nil
	case "toMatchInlineSnapshot":
		return claims{snapshot(x.subject, args.At(-1))}
	case "toBeResolvedTo":
		return orNothing(claim)
	case "toMatch":
		claim.Relation = evidence.Contains
		return orNothing(byValue(claim))
	case "toBeCloseTo":
		claim.Relation, claim.Tolerance = evidence.Near, tolerance(args.At(1))
		return orNothing(claim)
	case "within":
		return claims{evidence.Holds(x.signed(evidence.Operation("&&", bound(">=", x.subject, first), bound("<=", x.subject, args.At(1)))))}
	case "toHaveProperty", "property", "ownProperty", "toHaveAttribute":
		return x.hasProperty(first, args.At(1))
	case "toBeInTheDocument":
		if x.not {
			return claims{{Subject: x.subject, Expected: evidence.Nil()}}
		}
		return claims{evidence.Holds(x.subject)}
	case "toBeVisible", "toBeHidden":
		visible := eval.Unknown(x.subject, "is visible", nil, x.not != (name == "toBeHidden"))
		if visible.Not {
			return claims{visible}
		}
		return claims{visible, evidence.Holds(x.subject)}
	case "toHaveBeenNthCalledWith", "nthCalledWith":
		if nth, ok := first.Float(); ok {
			return eval.Matcher{Of: "calls." + evidence.Num(nth-1).Text, Takes: eval.All}.Claims(x.subject, args[1:], x.not)
		}
	case "keys", "key":
		if len(args) != 1 || !first.Is(evidence.List) {
			first = list(args...)
		}
		x.subject, name, args = evidence.Operation("keys", x.subject), "members", eval.Args{first}
	}
	return x.fromTables(name, args)
}

func (x *expectation) fromTables(name string, args eval.Args) claims {
	if once := calledOnceWith(x.subject, name, args, x.not); once != nil {
		return once
	}
	for _, table := range [][]eval.Matcher{expectMatchers, chaiMatchers, spyArguments, spyCounts} {
		row, ok := eval.Find(table, name)
		switch {
		case !ok:
			continue
		case row.Rigour == evidence.Identity && x.deep:
			row.Rigour = evidence.ByValue
		case name == "members" && x.some:
			row.Relation, row.Takes = evidence.Contains, eval.Elements
		case name == "members" && x.ordered:
			row.Relation = evidence.Equal
		}
		all := row.Claims(x.subject, args, x.not)
		for i := range all {
			if row.Of != "" && !strings.HasPrefix(row.Of, "calls") || eval.Among(name, "include includes contain contains") {
				all[i] = byValue(all[i])
			}
		}
		return all
	}
	return claims{eval.Unknown(x.subject, name, args, x.not)}
}

func calledOnceWith(spy *term, name string, args eval.Args, not bool) claims {
	if !eval.Among(name, "toHaveBeenCalledExactlyOnceWith toHaveBeenCalledOnceWith calledOnceWith calledOnceWithExactly") || not {
		return nil
	}
	return claims{{Subject: evidence.Operation("calls", spy), Expected: list(list(args...))}}
}

// byValue reads a matcher whose meaning depends on what it is given: a pattern, or some of an object's fields.
func byValue(c evidence.Claim) evidence.Claim {
	switch {
	case c.Expected.Is(evidence.Regex):
		c.Relation = evidence.Matches
	case c.Expected.Is(evidence.Map) && c.Relation == evidence.Contains:
		c.Relation = evidence.Partial
	}
	return c
}

func orNothing(c evidence.Claim) claims {
	if c.Expected == nil {
		c.Expected = evidence.Void()
	}
	return claims{c}
}

func (x *expectation) signed(condition *term) *term {
	if x.not {
		return evidence.Not(condition)
	}
	return condition
}

func bound(operator string, subject, limit *term) *term {
	if limit == nil {
		return evidence.Boolean(true)
	}
	return evidence.Operation(operator, subject, limit)
}

// tolerance turns the digits of toBeCloseTo, 2 unless given, into a distance.
func tolerance(digits *term) float64 {
	n, ok := digits.Float()
	if !ok {
		n = 2
	}
	return math.Pow(10, -n) / 2
}

func property(subject, path *term) *term {
	switch {
	case path == nil:
		return subject
	case path.Is(evidence.List):
		for _, key := range path.Args {
			subject = evidence.Select(subject, key.Text)
		}
		return subject
	case !path.Primitive():
		return evidence.New(evidence.Op, "index", subject, path)
	}
	for key := range strings.SplitSeq(path.Text, ".") {
		if key == "length" {
			subject = evidence.Len(subject)
		} else {
			subject = evidence.Select(subject, key)
		}
	}
	return subject
}

func (x *expectation) hasProperty(path, value *term) claims {
	if value == nil {
		return claims{{Subject: property(x.subject, path), Expected: evidence.Void(), Not: !x.not}}
	}
	return claims{byValue(evidence.Claim{Subject: property(x.subject, path), Expected: value, Not: x.not})}
}

// snapshot ignores the indentation of an inline snapshot, which follows that of the code around it.
func snapshot(subject, text *term) evidence.Claim {
	claim := evidence.Claim{Subject: subject, Relation: evidence.Snapshot}
	if text.Is(evidence.String) {
		claim.Expected = evidence.Str(evidence.SnapshotText(text.Text))
		claim.Expected.At = text.At
	}
	return claim
}

func (x *expectation) throws(m *eval.Machine, about func(thrown *term) claims) claims {
	if x.rejects {
		if x.not {
			return nil
		}
		return about(x.subject)
	}
	call, since := x.subject, m.Count()
	if !x.late && (isFunction(call) || !call.Is(evidence.Call)) {
		call = m.AttemptCall(call)
	}
	if x.not {
		return claims{{Subject: call, Relation: evidence.Throws, Not: true}}
	}
	m.Kill(since, evidence.Cause{Why: "is in code that is expected to throw, so its failure passes the test", Place: x.subject.At})
	return append(eval.Throwing(call), about(eval.Thrown(call))...)
}

// errorClaims reads what is said of an error: its class, its message, a pattern, or an error to compare with.
func errorClaims(thrown *term, args eval.Args) claims {
	var all claims
	message := evidence.Select(thrown, "message")
	for _, arg := range args {
		switch {
		case arg.IsVoid(), arg.Text == "Error" && arg.Is(evidence.Symbol):
		case arg.Is(evidence.Pattern):
			all = append(all, evidence.Claim{Subject: thrown, Expected: arg})
		case arg.Is(evidence.Map):
			for _, pair := range arg.Args {
				if pair.Is(evidence.Pair) {
					all = append(all, byValue(evidence.Claim{Subject: evidence.Select(thrown, pair.Args[0].Text), Expected: pair.Args[1]}))
				}
			}
		case arg.Is(evidence.Call) && arg.Arg(1).Is(evidence.String) && arg.Args[0].Text != "RegExp":
			all = append(append(all, evidence.Claim{Subject: message, Expected: arg.Args[1]}), errorClaims(thrown, arg.Args[:1])...)
		case arg.Is(evidence.Code) || arg.Is(evidence.Symbol) && strings.ToUpper(arg.Text) != arg.Text:
			all = append(all, evidence.Claim{Subject: thrown, Relation: evidence.Instance, Expected: arg})
		default:
			all = append(all, byValue(evidence.Claim{Subject: message, Relation: evidence.Contains, Expected: arg}))
		}
	}
	return all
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
	case c.Name == "hasAssertions", c.Name == "assertions" && !first.Same(evidence.Num(0)):
		m.Counted()
	case c.Name == "fail" || c.Name == "unreachable":
		m.Fail(c.Place)
	default:
		return nil
	}
	return evidence.Void()
}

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
	case counts && !object.Is(evidence.Map):
		return count.Claims(object, nil, false)[0].Condition()
	case name == "length" || name == "size":
		if _, _, ok := opening(eval.Chain(object)); !ok && !object.Is(evidence.Map) {
			return evidence.Len(object)
		}
	case name == "callCount":
		return evidence.Len(evidence.Operation("calls", object))
	case name == "calls" && object.Is(evidence.Member) && object.Text == "mock":
		return evidence.Operation("calls", object.Args[0])
	}
	return nil
}

// discard finds an expectation that was begun and not finished.
func discard(m *eval.Machine, value *term, at evidence.Place) {
	if !value.Is(evidence.Call) && !value.Is(evidence.Member) {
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
