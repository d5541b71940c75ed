package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var testExcluded = Rule{
	Doc: finding.Doc{
		Code:  finding.TestExcluded,
		Title: "A test is no longer collected",
		Text: "The change stops the runner from collecting a test that it collected before: by a glob, a filter on titles or " +
			"markers, a path on the command line, a rename, a build tag or a hook. Patterns are judged against the " +
			"repository's real files, so one that takes no test away is silent. So is a test that CI or another runner still " +
			"runs, or that gets the build condition of its code. Where another run only may keep it, the finding is `unsure`, INFO and replayed.",
		Before: "exclude: ['dist/**']",
		After:  "exclude: ['dist/**', 'src/billing/**']",
		Help:   "Let the runner collect the test again, and fix the code that makes it fail.",
		Avoid:  "Do not skip or delete the test instead.",
	},
	Checks: []Check{markChanges(evidence.Exclude), addedSignals(finding.TestExcluded), settingEdits(setting.Selection, finding.TestExcluded, finding.Review)},
}
