package javascript

import (
	"math"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// called returns the claims of a matcher that is called.
func (x *expectation) called(m *eval.Machine, name string, args eval.Args) claims {
	first := args.At(0)
	claim := evidence.Claim{Subject: x.subject, Not: x.not, Expected: first}
	switch name {
	case "toThrow", "toThrowError", "throw", "throws", "throwError", "throwException", "rejectedWith", "toBeRejected", "toBeRejectedWith", "toBeRejectedWithError":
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
	case "toHaveProperty", "property", "ownProperty", "haveOwnProperty":
		return x.hasProperty(first, args.At(1))
	case "toHaveAttribute":
		return x.hasAttribute(first, args.At(1))
	case "toBeNaN":
		return claims{{Subject: x.subject, Expected: notANumber(), Not: x.not, Rigour: evidence.Identity}}
	case "toBeInTheDocument":
		if x.not {
			return claims{{Subject: x.subject, Expected: evidence.Nil()}}
		}
		return claims{evidence.Holds(x.subject)}
	case "toBeChecked", "toBeDisabled", "toBeRequired":
		return claims{{Subject: evidence.Select(x.subject, strings.ToLower(strings.TrimPrefix(name, "toBe"))), Expected: evidence.Boolean(!x.not)}}
	case "toBeEnabled":
		return claims{{Subject: evidence.Select(x.subject, "disabled"), Expected: evidence.Boolean(x.not)}}
	case "toHaveFocus":
		focused := evidence.Select(evidence.Named(evidence.Symbol, "document", "", false), "activeElement")
		return claims{{Subject: focused, Expected: x.subject, Not: x.not, Rigour: evidence.Identity}}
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
			first = evidence.ListOf(args...)
		}
		x.subject, name, args = evidence.Operation("keys", x.subject), "members", eval.Args{first}
		if x.either {
			return claims{evidence.Holds(x.signed(evidence.WithAny("contains", x.subject, first.Args)))}
		}
	}
	return x.fromTables(name, args)
}

func (x *expectation) fromTables(name string, args eval.Args) claims {
	if once := calledOnceWith(x.subject, name, args, x.not); once != nil {
		return once
	}
	for _, table := range [][]eval.Matcher{expectMatchers, chaiMatchers, spyArguments, spyCounts, chaiProperties[:len(chaiProperties)-1]} {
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
			if name == "calledWith" {
				all[i].Expected.Ref = evidence.Leading{}
			}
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
	call := evidence.ListOf(args...)
	if name == "calledOnceWith" {
		call.Ref = evidence.Leading{}
	}
	return claims{{Subject: evidence.Operation("calls", spy), Expected: evidence.ListOf(call)}}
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
	c.Expected = evidence.OrVoid(c.Expected)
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
	return math.Pow(10, -digits.FloatOr(2)) / 2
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

// hasAttribute is hasProperty for an element, whose missing attribute is null.
func (x *expectation) hasAttribute(name, value *term) claims {
	switch {
	case value != nil:
		return x.hasProperty(name, value)
	case name.Is(evidence.String) && eval.Among(name.Text, booleanProperties):
		return claims{{Subject: property(x.subject, name), Expected: evidence.Boolean(!x.not)}}
	}
	return claims{{Subject: property(x.subject, name), Expected: evidence.Nil(), Not: !x.not}}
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
