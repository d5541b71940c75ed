package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
)

var assertionNeutralized = Rule{
	Doc: finding.Doc{
		Code:  finding.AssertionNeutralized,
		Title: "An assertion can no longer fail",
		Text: "An assertion is still written, but never runs or cannot fail: it follows a return, sits under a new condition or" +
			" in an empty loop, has its failure caught, is not awaited, names a matcher without calling it, or compares a " +
			"value with itself. Edits to a shared helper count for the tests that use it. A condition is silent if the " +
			"other path checks the same result as closely, or if the test cannot pass without it. The finding is `unsure` and INFO " +
			"where a condition that does not ask the result sets apart a new case with a check of its own, was there in other words, or comes with another " +
			"expected value for changed code.",
		Before: "await expect(pay(0)).rejects.toThrow()",
		After:  "expect(pay(0)).rejects.toThrow()",
		Help:   "Let the assertion run and fail again, and fix the code if it does.",
		Avoid:  "Do not delete the assertion instead.",
	},
	Checks: []Check{losses(compare.Neutralized)},
}
