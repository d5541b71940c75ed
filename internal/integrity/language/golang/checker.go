package golang

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// checkerCall reads quicktest and gocheck: c.Assert(got, qt.Equals, want).
func checkerCall(m *eval.Machine, c *eval.Call) *term {
	args, quicktest := c.Args, strings.Contains(library(c), "quicktest")
	switch {
	case quicktest && c.Name == "New":
		return args.Get(0)
	case !among(c.Name, "Assert Check"):
		return nil
	case quicktest:
		args = from(args, 1)
	case !isTest(c.Receiver):
		return nil
	}
	if strings.Contains(library(c), "go-quicktest") {
		m.Assert(c.Place, comparisonClaims(m, args.Get(0))...)
	} else {
		m.Assert(c.Place, checkerClaims(m, args.Get(0), args.Get(1), from(args, 2))...)
	}
	return evidence.Boolean(true)
}

func checkerClaims(m *eval.Machine, subject, checker *term, args eval.Args) claims {
	link := eval.Chain(checker)[0]
	if link.Name == "Not" {
		return negated(checkerClaims(m, subject, link.Args.Get(0), args))
	}
	row, ok := eval.Find(checkers, link.Name)
	if !ok {
		return claims{eval.Unknown(subject, link.Name, args, false)}
	}
	expected := args.Get(0)
	if row.Relation == evidence.Matches && expected.Is(evidence.String) { // these match the whole text
		expected = evidence.New(evidence.Regex, "^"+expected.Text+"$")
	}
	switch link.Name {
	case "ErrorMatches":
		return errorText(subject, evidence.Matches, expected)
	case "PanicMatches":
		call := m.AttemptCall(subject)
		return append(eval.Throwing(call), row.Claims(eval.Thrown(call), eval.Args{expected}, false)...)
	case "CmpEquals":
		expected = allowing(m, expected, append(from(args, 1), link.Args...))
	}
	return rowClaims(row, subject, eval.Args{expected})
}
