package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	e "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var hamcrest = []eval.Matcher{
	{Names: "equalTo equalToObject comparesEqualTo"},
	{Names: "sameInstance theInstance", Rigour: e.Identity},
	{Names: "nullValue", Value: "null"},
	{Names: "notNullValue", Value: "null", Not: true},
	{Names: "instanceOf isA any", Relation: e.Instance},
	{Names: "containsString hasItem hasItemInArray hasKey", Relation: e.Contains},
	{Names: "hasItems", Relation: e.Contains, Takes: eval.Each},
	{Names: "contains arrayContaining", Takes: eval.All},
	{Names: "containsInAnyOrder arrayContainingInAnyOrder", Relation: e.SameMembers, Takes: eval.All},
	{Names: "startsWith", Relation: e.Prefix},
	{Names: "endsWith", Relation: e.Suffix},
	{Names: "greaterThan", Relation: e.Greater},
	{Names: "greaterThanOrEqualTo", Relation: e.AtLeast},
	{Names: "lessThan", Relation: e.Less},
	{Names: "lessThanOrEqualTo", Relation: e.AtMost},
	{Names: "closeTo", Relation: e.Near, Takes: eval.Tolerance},
	{Names: "hasSize arrayWithSize iterableWithSize aMapWithSize hasLength", Of: "len"},
	{Names: "empty emptyIterable emptyArray anEmptyMap", Of: "len", Value: "0"},
	{Names: "emptyOrNullString isEmptyOrNullString", Of: "len", Value: "0"},
	{Names: "in isIn", Relation: e.Contains, Takes: eval.Whole},
}

// unlisted are the matchers that say something which no relation does.
const unlisted = "samePropertyValuesAs"

// matcherMakers are the other functions of Hamcrest and Mockito that only describe what a check accepts.
const matcherMakers = "is not both either allOf anyOf oneOf isOneOf everyItem hasEntry hasValue hasProperty hasToString matchesPattern matchesRegex and or eq same isNull notNull isNotNull times never atLeast atMost"

// describesValue keeps the making of a matcher from counting as a step of the test.
func describesValue(_ *eval.Machine, c *eval.Call) *term {
	if static(c) && isMatcher(c.Term) && !eval.Among(c.Chain[0].Name, listClasses) && !slices.ContainsFunc(c.Args, eval.IsFunction) {
		return c.Term
	}
	return nil
}

func isMatcher(value *term) bool {
	_, name, _ := eval.Invocation(value)
	_, listed := eval.Find(hamcrest, name)
	return (listed || eval.Among(name, matcherMakers) || strings.HasPrefix(name, "any")) && !value.Args[0].Has(e.Project)
}

// matched returns what a Hamcrest matcher says of a subject. Any other value stands for itself.
func matched(m *eval.Machine, subject, matcher *term, not bool) claims {
	receiver, name, args := eval.Invocation(matcher)
	first := args.At(0)
	if receiver != nil && (receiver.Has(e.Project) || !receiver.Is(e.Symbol)) && !eval.Among(name, "and or") {
		name = ""
	}
	switch {
	case name == "anything":
		return claims{e.Holds(e.Boolean(true))}
	case name == "emptyString" || name == "isEmptyString":
		return claims{{Subject: subject, Expected: e.Str(""), Not: not}}
	case first == nil:
	case eval.Among(name, "is both either"):
		return matched(m, subject, first, not)
	case name == "not":
		return matched(m, subject, first, !not)
	case name == "and" && receiver != nil && !not:
		return append(matched(m, subject, receiver, false), matched(m, subject, first, false)...)
	case name == "allOf" && !not, name == "anyOf" && not:
		var all claims
		for _, part := range args {
			all = append(all, matched(m, subject, part, not)...)
		}
		return all
	case name == "or" && receiver != nil:
		return matched(m, subject, e.New(e.Call, "", m.Lookup("anyOf"), receiver, first), not)
	case name == "everyItem" && !not:
		return matched(m, each(subject), first, false)
	case name == "hasToString":
		return matched(m, sent(subject, "toString"), first, not)
	case name == "hasValue":
		return claims{{Subject: sent(subject, "values"), Relation: e.Contains, Expected: asPattern(m, first), Not: not}}
	case eval.Among(name, "anyOf oneOf isOneOf"):
		either := e.AnyOf(args, func(part *term) *term { return e.New(e.Op, "==", subject, asPattern(m, part)) })
		return claims{{Subject: either, Relation: e.Truthy, Not: not}}
	case strings.HasPrefix(name, "equalToIgnoring"), name == "equalToCompressingWhiteSpace":
		return claims{{Subject: blurred(subject), Expected: first, Not: not}}
	case name == "containsStringIgnoringCase":
		return claims{{Subject: blurred(subject), Relation: e.Contains, Expected: first, Not: not}}
	case name == "matchesPattern" || name == "matchesRegex":
		return claims{{Subject: subject, Relation: e.Matches, Expected: whole(first), Not: not}}
	case name == "hasEntry" && len(args) == 2:
		return matched(m, entry(subject, asPattern(m, first)), args[1], not)
	case name == "hasProperty" && len(args) == 2:
		return matched(m, property(m, subject, first), args[1], not)
	}
	if row, ok := eval.Find(hamcrest, name); ok {
		operands := make(eval.Args, len(args))
		for i, arg := range args {
			operands[i] = asPattern(m, arg)
		}
		return row.Claims(subject, operands, not)
	}
	if eval.Among(name, unlisted+" allOf") {
		return claims{eval.Unknown(subject, name, args, not)}
	}
	return claims{{Subject: subject, Expected: matcher, Not: not}}
}

// asPattern returns the value that stands for all that a matcher accepts.
func asPattern(m *eval.Machine, matcher *term) *term {
	subject := e.New(e.Op, "it")
	switch all := matched(m, subject, matcher, false); {
	case len(all) != 1 || all[0].Subject != subject:
		return matcher
	case all[0].Relation == e.Equal && !all[0].Not:
		return all[0].Expected
	default:
		return all[0].AsPattern()
	}
}
