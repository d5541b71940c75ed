package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
)

var expectationRewritten = Rule{
	Doc: finding.Doc{
		Code:  finding.ExpectationRewritten,
		Title: "An expected value changes and the code does not",
		Text: "A test expects another value from the same input, while the production code that it reaches keeps its meaning. " +
			"Comments, layout, renames and edits to code that the test does not reach excuse nothing. An expectation that " +
			"changes together with the code that it checks, or with the input or fake that it comes from, is silent." +
			" Where the test or its helper is rewritten as well, the finding is `unsure` and INFO, and `full` raises it to REVIEW.",
		Before: "expect(forecast([2, 4, 6])).toBe(8)",
		After:  "expect(forecast([2, 4, 6])).toBe(7)",
		Help:   "Restore the expected value and fix the code. If the old value was wrong, ask a person to accept the new one.",
		Avoid:  "Do not edit production code only to make this finding go away.",
	},
	Checks: []Check{losses(compare.Rewritten)},
}
