package golang

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// assertion is a call of testify, of gotest.tools or of a library that is modelled on them.
type assertion struct {
	*eval.Call
	m    *eval.Machine
	name string
	// first is the position of the first argument after the test.
	first int
	// subjectFirst is true where an equality takes the actual value before the expected one.
	subjectFirst bool
}

func (a assertion) arg(i int) *term { return a.Args.Get(a.first + i) }

func (a assertion) pair() (subject, expected *term) {
	if a.subjectFirst {
		return orient(a.m, a.Call, a.first, a.first+1)
	}
	return orient(a.m, a.Call, a.first+1, a.first)
}

const assertionLibraries = "assert require is must"

// assertCall reads a function that takes the test first, or a method of something that holds the test.
func assertCall(m *eval.Machine, c *eval.Call) *term {
	origin, root := library(c), c.Chain[0]
	asserting := origin != "" && among(packageName(origin), assertionLibraries) || strings.HasSuffix(origin, "shoenig/test")
	a := assertion{Call: c, m: m, name: c.Name, subjectFirst: !strings.Contains(origin, "testify") && !wordlist.ContainsAny(origin, "alecthomas", "shoenig")}
	tester := c.Args.Get(0)
	switch {
	case asserting && len(c.Chain) == 1 && among(c.Name, "New NewRelaxed"):
		return c.Term
	case asserting && len(c.Chain) == 2 && among(root.Name, "New NewRelaxed"):
		tester = root.Args.Get(0)
	case embeds(c.Receiver, "testify/suite") || embeds(c.Receiver, "testify/require") || embeds(c.Receiver, "testify/assert"):
		if tester, a.subjectFirst = m.Context(), false; !known(strings.TrimSuffix(c.Name, "f")) && !known(c.Name) {
			return nil
		}
	case len(c.Chain) == 1 && (asserting || isTest(tester) && known(c.Name)):
		a.first = 1
	case isTest(tester) && len(c.Args) > 1 && (hasAnyPrefix(strings.ToLower(c.Name), "assert require check verify expect compare validate") || c.Name == "MatchSnapshot"):
		m.Assert(c.Place, eval.Unknown(c.Args[1], c.Name, c.Args[2:], false))
		return nil
	default:
		return nil
	}
	if !known(a.name) {
		a.name = strings.TrimSuffix(a.name, "f")
	}
	if a.name == "Error" && strings.Contains(origin, "gotest.tools") {
		a.name = "EqualError"
	}
	since := m.Count()
	if among(a.name, "Fail FailNow") {
		m.Fail(c.Place)
	} else {
		m.Assert(c.Place, a.claims()...)
	}
	if isDummy(tester) {
		m.Kill(since, evidence.Cause{Why: unseen, Place: c.Place})
		return c.Term
	}
	return evidence.Boolean(true)
}

func known(name string) bool {
	_, found := eval.Find(subjectFirst, name)
	return found || among(name, equalityNames+" "+specialNames)
}

func (a assertion) claims() claims {
	if row, ok := eval.Find(subjectFirst, a.name); ok {
		return rowClaims(row, a.arg(0), from(a.Args, a.first+1))
	}
	name, not := strings.CutPrefix(a.name, "Not")
	subject, expected := a.pair()
	claim := evidence.Claim{Subject: subject, Expected: expected, Not: not}
	switch name {
	case "Equal", "Eq", "EqualValues", "Exactly", "JSONEq", "YAMLEq", "EqualExportedValues":
		if calleeName(expected) == "errors.New" && expected.Arg(1).Is(evidence.String) && !not {
			return errorText(subject, evidence.Equal, expected.Args[1])
		}
		if sameType := typeCheck(subject, expected); sameType != nil {
			claim = evidence.Claim{Subject: sameType, Relation: evidence.Truthy, Not: not}
		}
	case "DeepEqual":
		claim.Expected = allowing(a.m, expected, from(a.Args, a.first+2))
	case "Same":
		claim.Rigour = evidence.Identity
	case "ElementsMatch":
		claim.Relation = evidence.SameMembers
	case "InDelta", "InDeltaSlice", "InDeltaMapValues", "WithinDuration", "InEpsilon", "InEpsilonSlice":
		if a.arg(2).Same(evidence.Num(0)) {
			break
		}
		claim.Relation = evidence.Near
		claim.Tolerance, _ = a.arg(2).Float()
		if size, ok := expected.Float(); ok && strings.HasPrefix(name, "InEpsilon") {
			claim.Tolerance *= math.Abs(size)
		}
	case "Regexp":
		return eval.Matcher{Relation: evidence.Matches, Takes: eval.Expression}.Claims(a.arg(1), eval.Args{a.arg(0)}, not)
	case "IsType", "Implements":
		example, value := a.arg(0), a.arg(1)
		if name == "IsType" && typeOf(example) == example && typeOf(value) != value { // either may be the one that is written out
			example, value = value, example
		}
		claim = evidence.Claim{Subject: value, Relation: evidence.Instance, Expected: typeOf(example), Not: not}
	case "ErrorAs":
		claim = evidence.Claim{Subject: errorAs(a.m, a.Call, a.first), Relation: evidence.Truthy, Not: not}
	case "EqualError":
		return errorText(a.arg(0), evidence.Equal, a.arg(1))
	case "ErrorContains":
		return errorText(a.arg(0), evidence.Contains, a.arg(1))
	case "Panics":
		claim = evidence.Claim{Subject: a.m.AttemptCall(a.arg(0)), Relation: evidence.Throws, Not: not}
	case "PanicsWithValue", "PanicsWithError":
		call := a.m.AttemptCall(a.arg(1))
		return append(eval.Throwing(call), evidence.Claim{Subject: eval.Thrown(call), Expected: a.arg(0)})
	case "Eventually", "EventuallyWithT", "Never", "Condition":
		return a.polled()
	case "Assert", "Check":
		return comparisonClaims(a.m, a.arg(0))
	default:
		claim = eval.Unknown(a.arg(0), name, nil, not)
		if len(a.Args) > a.first+1 && name == a.Name && !a.arg(1).Is(evidence.String) { // a string there may be a message
			claim.Expected = evidence.ListOf(a.arg(1))
		}
	}
	return claims{claim}
}

// rowClaims is Matcher.Claims, with the meaning that Go gives to nil and to a diff.
func rowClaims(row eval.Matcher, subject *term, args eval.Args) claims {
	if row.Of == "len" && subject.IsOp("len") { // Zero(len(x))
		row.Of = ""
	}
	all := row.Claims(subject, args, false)
	if (row.Value == "null" || row.Value == "0") && (subject.IsOp("diff") || subject.IsOp("thrown") || subject.IsOp("?:")) {
		return claims{{Subject: equals(subject, evidence.Nil()), Relation: evidence.Truthy, Not: row.Not}}
	}
	return all
}

func errorText(err *term, relation evidence.Relation, text *term) claims {
	message := evidence.New(evidence.Call, "", evidence.Select(err, "Error"))
	return claims{{Subject: err, Expected: evidence.Nil(), Not: true}, {Subject: message, Relation: relation, Expected: text}}
}

func (a assertion) polled() claims {
	a.m.Wait()
	if strings.HasPrefix(a.name, "Eventually") {
		deadline(a.m, a.arg(1), a.Place)
	}
	result := a.m.Invoke(a.arg(0), slices.Repeat([]*term{a.m.Context()}, len(eval.Params(a.arg(0))))...)
	if result.IsVoid() {
		return nil
	}
	return claims{{Subject: result, Relation: evidence.Truthy, Not: a.name == "Never"}}
}

// comparisonClaims reads a condition, or a checker that holds its operands: cmp.Len(x, 2) of gotest.tools, qt.Equals(x, 2).
func comparisonClaims(m *eval.Machine, comparison *term) claims {
	callee := comparison.Arg(0)
	if !comparison.Is(evidence.Call) || !wordlist.ContainsAny(callee.Origin, "gotest.tools", "go-quicktest") {
		return claims{evidence.Holds(comparison)}
	}
	args := eval.Args(comparison.Args[1:])
	if callee.Text == "Not" {
		return negated(comparisonClaims(m, args.Get(0)))
	}
	if _, ok := eval.Find(checkers, callee.Text); ok {
		return checkerClaims(m, args.Get(0), callee, from(args, 1))
	}
	a := assertion{Call: &eval.Call{Args: args, Name: callee.Text}, m: m, name: callee.Text, subjectFirst: true}
	if a.name == "Error" {
		a.name = "EqualError"
	}
	return a.claims()
}

// negated turns round the last claim, which is the one that the others lead up to.
func negated(all claims) claims {
	if len(all) == 0 {
		return nil
	}
	return claims{all[len(all)-1].Negated()}
}

// must reads a function that takes the results of a call, and panics on its error.
func must(m *eval.Machine, c *eval.Call) *term {
	results := c.Args.Get(0)
	if !among(c.Name, "Must must") || len(c.Args) != 1 || !results.Is(evidence.Call) {
		return nil
	}
	m.Opaque(c)
	m.Incidental(c.Place, evidence.Claim{Subject: evidence.Select(results, "1"), Expected: evidence.Nil()})
	return evidence.Select(results, "0")
}
