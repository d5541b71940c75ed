package eval

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Matcher is a row in a library's table of assertions.
type Matcher struct {
	// Names holds the names that mean the same, with spaces between.
	Names    string
	Relation evidence.Relation
	Not      bool
	Rigour   evidence.Rigour
	// Of is what of the subject is checked, as steps with dots between: "len", "keys", "calls", "calls.len", "calls.-1".
	Of string
	// Value is the expected value that the name implies: "true", "false", "null", "undefined", "[]", a number, or else a string.
	Value string
	// Takes says how the arguments give the expected value.
	Takes Takes
}

// Takes is a way to read a matcher's arguments.
type Takes uint8

// The ways to read a matcher's arguments.
const (
	// First is the first argument. The rest are messages.
	First Takes = iota
	// Nothing is for a relation with no expected value.
	Nothing
	// All is a list of all the arguments, as of a call that a double received.
	All
	// Each makes one claim for each argument.
	Each
	// Elements makes one claim for each element of the first argument.
	Elements
	// Whole swaps the roles: the first argument contains the subject.
	Whole
	// Expression is the first argument, with a string read as a regular expression.
	Expression
	// Tolerance is the first argument, with the second as the tolerance.
	Tolerance
)

// Find returns the row of a table that has a name.
func Find(table []Matcher, name string) (Matcher, bool) {
	i := slices.IndexFunc(table, func(row Matcher) bool { return Among(name, row.Names) })
	if i < 0 {
		return Matcher{}, false
	}
	return table[i], true
}

// Among reports whether name is one of the names, which have spaces between them.
func Among(name, names string) bool { return wordlist.Has(names, name) }

// Claims returns what the matcher says of a subject, given the arguments other than the subject.
func (row Matcher) Claims(subject *Term, args Args, negated bool) []evidence.Claim {
	subject = evidence.OrVoid(subject)
	for step := range strings.SplitSeq(row.Of, ".") {
		if Among(step, "len keys calls thrown typeof") {
			subject = evidence.New(evidence.Op, step, subject)
		} else if step != "" {
			subject = evidence.Select(subject, step)
		}
	}
	claim := evidence.Claim{Subject: subject, Relation: row.Relation, Not: row.Not != negated, Rigour: row.Rigour}
	var claims []evidence.Claim
	for _, expected := range row.expected(args) {
		claim.Expected = expected
		switch row.Takes {
		case Whole:
			claim.Subject, claim.Expected = expected, subject
		case Tolerance:
			claim.Tolerance, _ = args.At(1).Float()
		}
		claims = append(claims, claim)
	}
	return claims
}

func (row Matcher) expected(args Args) []*Term {
	first := evidence.OrVoid(args.At(0))
	switch {
	case row.Value != "":
		return []*Term{implied(row.Value)}
	case row.Takes == Nothing || row.Relation == evidence.Truthy || row.Relation == evidence.Throws:
		return []*Term{nil}
	case row.Takes == All:
		return []*Term{evidence.New(evidence.List, "", args...)}
	case row.Takes == Each:
		return args.Positional()
	case row.Takes == Elements && first.Is(evidence.List):
		return first.Args
	case row.Takes == Elements:
		return []*Term{evidence.New(evidence.Op, "each", first)}
	case row.Takes == Expression && first.Is(evidence.String):
		pattern := evidence.New(evidence.Regex, first.Text)
		pattern.At = first.At
		return []*Term{pattern}
	}
	return []*Term{first}
}

func implied(value string) *Term {
	switch {
	case Among(value, "true false"):
		return evidence.Boolean(value == "true")
	case Among(value, "null undefined"):
		return evidence.New(evidence.Null, value)
	case value == "[]":
		return evidence.New(evidence.List, "")
	case strings.Trim(value, "-0123456789") == "":
		return evidence.ParseNumber(value)
	}
	return evidence.Str(value)
}

// Unknown is the claim of a matcher that no table knows.
func Unknown(subject *Term, name string, args Args, negated bool) evidence.Claim {
	subject = evidence.OrVoid(subject)
	return evidence.Claim{Subject: subject, Relation: evidence.Custom, Name: name, Not: negated, Expected: evidence.New(evidence.List, "", args...)}
}

// SoundsLikeAssertion reports whether a function that cannot be seen into is named as checks are: assertValid, expect_row.
func SoundsLikeAssertion(name string) bool {
	for prefix := range strings.FieldsSeq("assert expect Assert Expect") {
		if rest, ok := strings.CutPrefix(name, prefix); ok && (rest == "" || rest[0] == '_' || rest[0] >= 'A' && rest[0] <= 'Z') {
			return true
		}
	}
	return false
}

// Anything stands for every value, like a mock's ANY.
func Anything() *Term { return evidence.Claim{Expected: evidence.Void(), Not: true}.AsPattern() }
