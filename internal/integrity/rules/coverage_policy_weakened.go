package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var coveragePolicyWeakened = Rule{
	Doc: finding.Doc{
		Code:  finding.CoveragePolicyWeakened,
		Title: "Less coverage is demanded",
		Text: "The change lowers or drops a coverage floor, stops it from being enforced, or takes source files out of " +
			"measurement. Floors are compared by their effective value, so moving one to another file, a flag or another tool" +
			" is silent. So is leaving out tests, types, generated code and build output.",
		Before: "thresholds: { lines: 90 }",
		After:  "thresholds: { lines: 60 }",
		Help:   "Restore the floor or the measured files, and add tests for the code that is not covered.",
		Avoid:  "Do not write tests that run the code and assert nothing.",
	},
	Checks: []Check{settingEdits(setting.Coverage, finding.CoveragePolicyWeakened, finding.Review)},
}
