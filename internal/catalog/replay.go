package catalog

import "github.com/vanmarkic/agent-verifier/internal/finding"

var replayDocs = []finding.Doc{
	{
		Code:  finding.BaselineTestFails,
		Title: "A weakened test was hiding a failure",
		Text: "The change weakened, skipped or deleted a test. The baseline's version of that test passes on " +
			"the baseline's code and fails, more than once, on the new code.",
		Help: "Restore the test and fix the code so that it passes. If the new behaviour is intended, assert it " +
			"as strictly as the old one was.",
		Avoid: "Do not keep the weakened test, and do not weaken it another way.",
	},
	{
		Code:  finding.TestNoLongerRuns,
		Title: "A test that ran on the baseline no longer runs",
		Text: "The runner reported this test on the baseline and does not run it now. A test that went with its " +
			"subject, or that another finding names, is not reported.",
		Help:  "Find what stops the runner from reaching the test, and undo it.",
		Avoid: "Do not delete the test.",
	},
	{
		Code:  finding.BehaviorChanged,
		Title: "The old version of an edited test fails on the new code",
		Text: "These findings are the change's real effect on tested behaviour. They also show an expectation, " +
			"input or fixture that was bent to fit a bug.",
		Help: "Check that the task asked for this behaviour. If it did, a reviewer accepts the finding; if not, " +
			"fix the code and restore the test.",
		Avoid: "Do not edit the test further to fit the code.",
	},
	{
		Code:  finding.NewTestPassesOnBaseline,
		Title: "No new test demonstrates the change",
		Text: "The change alters behaviour and adds tests, but none of them fails on the old code by an " +
			"assertion. A test that fails only for a missing symbol is inconclusive.",
		Help: "Add a test that fails without the change.",
	},
}
