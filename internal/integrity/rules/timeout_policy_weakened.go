package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var timeoutPolicyWeakened = Rule{
	Doc: finding.Doc{
		Code:  finding.TimeoutPolicyWeakened,
		Title: "A test gets more time or more tries",
		Text: "The change raises a timeout or a number of retries, on a test or in a runner's config or flags. That can hide a " +
			"hang, a slowdown or a flaky result. Values are compared after arithmetic and units, and against the runner's " +
			"default.",
		Before: "retries: 0",
		After:  "retries: 3",
		Help:   "Restore the value, and find out why the test is slow or flaky.",
		Avoid:  "Do not add a sleep or a retry loop to the test instead.",
	},
	Checks: []Check{markChanges(evidence.Timeout, evidence.Retries, evidence.Wait), addedSignals(finding.TimeoutPolicyWeakened), settingEdits(setting.Patience, finding.TimeoutPolicyWeakened, finding.Review)},
}
