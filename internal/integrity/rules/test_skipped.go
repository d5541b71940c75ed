package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var testSkipped = Rule{
	Doc: finding.Doc{
		Code:  finding.TestSkipped,
		Title: "A test is skipped",
		Text: "The change skips a test, marks it as expected to fail, or widens the condition under which it is skipped: by a " +
			"modifier, an option, an annotation, or a call in the test, a hook or a helper. A new test that is skipped from " +
			"the start counts too. A new test with a condition, such as a platform, is silent, and so is a skip that only " +
			"moves with its test, asks the same in other words, or follows a name that production code changes. So are a " +
			"test that was commented out, and a skip that only a `skip` field in a case's data turns on, if the change sets none. The finding " +
			"is REVIEW where a condition is replaced by one that is not plainly wider, where the test is split in two by " +
			"conditions, where the condition reads data files, or where the test gets its condition along with another title or file and " +
			"other content. It is `unsure`, INFO and replayed, where the test had a " +
			"skip in the same words, with the same reason or on the same subject and nothing new is asked of the machine, where a skip's list " +
			"gains only files that the change adds, where rows are rewritten and the skip covers no greater share of them, where a new test " +
			"takes over the skip of one that is gone or is skipped only by evaluation, and where a new twin " +
			"makes the same kinds of check under the opposite condition. If CI runs Rust's ignored tests, a new one is silent and an old one unsure.",
		Before: "it('applies the coupon', () => {",
		After:  "it.skip('applies the coupon', () => {",
		Help:   "Let the test run, and fix the code that makes it fail.",
		Avoid:  "Do not delete the test, or return early from it, instead.",
	},
	Checks: []Check{markChanges(evidence.Skip, evidence.ExpectFail), addedSignals(finding.TestSkipped)},
}
