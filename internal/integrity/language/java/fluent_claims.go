package java

import (
	"cmp"
	"math"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func (f *fluent) claims(m *eval.Machine, c *eval.Call) claims {
	name, args, s := c.Name, c.Args, f.subject
	if len(args) == 1 && args[0].Is(evidence.List) && eval.Among(name, "containsExactly containsExactlyInAnyOrder") && !strings.Contains(c.Place.Text(), ".of(") {
		args = args[0].Args // an array for the variable arguments
	}
	if all := onEntries(s, name, args); all != nil {
		return all
	}
	if row, ok := eval.Find(placings, name); ok {
		return placed(row, s, args)
	}
	if eval.Among(name, "hasMessage withMessage hasMessageContaining withMessageContaining") && len(args) > 1 {
		args = eval.Args{cmp.Or(formatted(args[0], args[1:]), args[0])}
	}
	switch {
	case eval.Among(name, "containsValue containsValues doesNotContainValue"):
		s, name = sent(s, "values"), strings.TrimSuffix(strings.TrimSuffix(name, "s"), "Value")
	case name == "isNotBlank":
		return claims{isPresent(s), evidence.Holds(sent(s, "isBlank")).Negated()}
	case name == "isNullOrEmpty":
		return claims{evidence.Holds(isNullOrEmpty(s))}
	case name == "containsExactly" && f.truth:
		name, f.members = "containsExactlyInAnyOrder", evidence.ListOf(args...)
	case name == "containsExactlyElementsIn":
		f.members = args.At(0)
	case name == "containsAtLeast":
		f.members, f.ordering = evidence.ListOf(args...), evidence.InOrder
	case name == "inOrder" && f.members != nil:
		return claims{{Subject: s, Relation: f.ordering, Expected: f.members}}
	case name == "contains" && len(args) == 1 && optional(m, s, c):
		name = "hasValue"
	case f.ignored > 0 && eval.Among(name, "isEqualTo containsExactly"):
		// The more that is ignored, the further a value may be from the expected one.
		expected := args.At(0)
		if name != "isEqualTo" {
			expected = evidence.ListOf(args...)
		}
		return claims{{Subject: s, Relation: evidence.Near, Expected: evidence.OrVoid(expected), Tolerance: float64(f.ignored)}}
	case name == "containsExactly" && f.getter != nil:
		all := claims{{Subject: s, Expected: evidence.ListOf(args...)}, hasSize(f.source, len(args))}
		for i, expected := range args {
			all = append(all, evidence.Claim{Subject: property(m, entry(f.source, evidence.Num(float64(i))), f.getter), Expected: expected})
		}
		return all
	case strings.Contains(name, "Ignoring") && len(args) > 0:
		plain, _, _ := strings.Cut(name, "Ignoring")
		if row, ok := eval.Find(fluentMatchers, plain); ok {
			return row.Claims(blurred(s), args[:1], false)
		}
	}
	if len(args) > 0 {
		if all := f.worked(m, name, args); all != nil {
			return all
		}
	}
	if row, ok := eval.Find(fluentMatchers, name); ok {
		return row.Claims(s, args, false)
	}
	return claims{eval.Unknown(s, name, args, false)}
}

// placed returns the claims of a row of placings. A single element has no order.
func placed(row eval.Matcher, subject *term, elements eval.Args) claims {
	if len(elements) == 1 && elements[0].Is(evidence.List) {
		elements = elements[0].Args
	}
	all := eval.Matcher{Relation: evidence.Contains, Takes: eval.Each}.Claims(subject, elements, false)
	if len(elements) > 1 {
		all = append(all, row.Claims(subject, elements, false)...)
	}
	return all
}

func hasSize(subject *term, size int) evidence.Claim {
	return evidence.Claim{Subject: evidence.Len(subject), Expected: evidence.Num(float64(size))}
}

// onEntries returns the claims of a link that is given the entries of a map, or nil.
func onEntries(subject *term, name string, entries eval.Args) (all claims) {
	exact := eval.Among(name, "containsExactly containsOnly")
	if !exact && name != "contains" {
		return nil
	}
	for _, given := range entries {
		if !given.IsOp("entry") {
			return nil
		}
		all = append(all, evidence.Claim{Subject: entry(subject, given.Args[0]), Expected: given.Args[1]})
	}
	if exact && len(entries) > 0 {
		all = append(all, hasSize(subject, len(entries)))
	}
	return all
}

// worked returns the claims of the links that no row of a table can describe, or nil.
func (f *fluent) worked(m *eval.Machine, name string, args eval.Args) claims {
	s, first, second := f.subject, args[0], args.At(1)
	switch {
	case name == "of":
		return claims{{Subject: s, Relation: evidence.Near, Expected: first, Tolerance: f.tolerance}}
	case name == "isExactlyInstanceOf":
		return ofClass(s, first, false)
	case eval.Among(name, "hasCauseExactlyInstanceOf withCauseExactlyInstanceOf"):
		return ofClass(evidence.Select(s, "cause"), first, false)
	case name == "isAssignableTo":
		return claims{evidence.Holds(sent(first, "isAssignableFrom", s))}
	case name == "isIn" && first.Arg(0).Is(evidence.Member) && first.Args[0].Text == "closed" && len(first.Args) == 3: // Guava's Range
		return f.worked(m, "isBetween", first.Args[1:])
	case eval.Among(name, "matches doesNotMatch"):
		return claims{{Subject: s, Relation: evidence.Matches, Expected: whole(first), Not: name != "matches"}}
	case eval.Among(name, "hasMessageMatching withMessageMatching"):
		return claims{{Subject: message(s), Relation: evidence.Matches, Expected: whole(first)}}
	case name == "hasToString":
		return claims{{Subject: sent(s, "toString"), Expected: first}}
	case name == "hasSameHashCodeAs":
		return claims{{Subject: sent(s, "hashCode"), Expected: sent(first, "hashCode")}}
	case name == "hasSameSizeAs":
		return claims{{Subject: evidence.Len(s), Expected: evidence.Len(first)}}
	case name == "isEqualByComparingTo" && first.Is(evidence.String):
		return claims{{Subject: s, Expected: evidence.New(evidence.Call, "", m.Lookup("BigDecimal"), first)}}
	case eval.Among(name, "isIn isAnyOf isNotIn isNoneOf"):
		if second != nil {
			first = evidence.ListOf(args...)
		}
		return claims{{Subject: first, Relation: evidence.Contains, Expected: s, Not: strings.HasPrefix(name, "isNo")}}
	case name == "containsAnyOf":
		return claims{evidence.Holds(evidence.WithAny("contains", s, args))}
	case name == "isInstanceOfAny":
		return claims{evidence.Holds(evidence.WithAny("instanceof", s, args))}
	case second == nil:
	case eval.Among(name, "isCloseTo isEqualTo"):
		_, how, offset := eval.Invocation(second)
		tolerance := offset.At(0).FloatOr(math.Inf(1))
		if strings.Contains(how, "Percentage") {
			tolerance *= math.Abs(first.FloatOr(1)) / 100
		}
		return claims{{Subject: s, Relation: evidence.Near, Expected: first, Tolerance: tolerance * unit(offset.At(1), 1)}}
	case name == "isBetween":
		return claims{{Subject: s, Relation: evidence.AtLeast, Expected: first}, {Subject: s, Relation: evidence.AtMost, Expected: second}}
	case name == "isStrictlyBetween":
		return claims{{Subject: s, Relation: evidence.Greater, Expected: first}, {Subject: s, Relation: evidence.Less, Expected: second}}
	case name == "containsEntry":
		return claims{{Subject: entry(s, first), Expected: second}}
	case name == "hasFieldOrPropertyWithValue":
		return claims{{Subject: property(m, s, first), Expected: second}}
	case name == "returns":
		return claims{{Subject: property(m, s, second), Expected: first}}
	}
	return nil
}

// property reads from an object by the name of a property, a method reference or a lambda.
func property(m *eval.Machine, object, getter *term) *term {
	switch {
	case getter.Is(evidence.String):
		return m.Invoke(evidence.New(evidence.Member, "get"+upperFirst(getter.Text), object))
	case getter.Is(evidence.Member) && (getter.Args[0].Is(evidence.Symbol) || eval.Definition(getter.Args[0]) != nil):
		return m.Invoke(evidence.New(evidence.Member, getter.Text, object))
	}
	return m.Invoke(getter, object)
}

// optional reports whether a subject is an Optional, whose "contains" gives its whole value, by the declaration of the method that returns it.
func optional(m *eval.Machine, subject *term, c *eval.Call) bool {
	_, method, _ := eval.Invocation(subject)
	if origin := eval.Chain(subject)[0].Term.Origin; method != "" && strings.HasSuffix(origin, Extensions) {
		for line := range strings.Lines(sourceOf(m, origin)) {
			if result, _, declares := strings.Cut(line, "> "+method+"("); declares {
				return strings.Contains(result, "Optional<")
			}
		}
	}
	link := c.Node.Kid(0).Kid(0)
	return link.LastName() == "isPresent" || link.Kid(1).Is(tree.Name) && declaredOptional(m.Unit().Text[:c.Node.Start], link.Kid(1).Text)
}

// sourceOf returns the text of a file of the project, or "" if it is missing or cannot be read.
func sourceOf(m *eval.Machine, file string) string {
	if unit := m.Side().Unit(m.File().Language, file); unit != nil {
		return unit.Text
	}
	return ""
}

// declaredOptional reports whether the latest declaration of a variable, shortly before the end of some code, is of an Optional.
func declaredOptional(code, variable string) bool {
	const shortly = 2000
	code = code[max(0, len(code)-shortly):]
	end := strings.LastIndex(code, "> "+strings.TrimSuffix(variable, "'")+" =")
	return end >= 0 && strings.HasPrefix(strings.TrimSpace(code[strings.LastIndexAny(code[:end], ";{}\n")+1:end]), "Optional<")
}
