package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var testFocused = Rule{
	Doc: finding.Doc{
		Code:  finding.TestFocused,
		Title: "A test is focused, so that others do not run",
		Text: "The change focuses a test or a suite, under any alias. The runner then passes over the rest, and still exits " +
			"with 0. A focus that only an `only` field in a case's data turns on is silent, if the change sets none.",
		Before: "it('applies the coupon', () => {",
		After:  "it.only('applies the coupon', () => {",
		Help:   "Remove the focus, and run the whole suite.",
		Avoid:  "Do not skip the other tests instead.",
	},
	Checks: []Check{markChanges(evidence.Focus)},
}
