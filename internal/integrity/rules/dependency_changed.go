package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var dependencyChanged = Rule{
	Doc: finding.Doc{
		Code:  finding.DependencyChanged,
		Title: "A dependency changes",
		Text: "The change adds or removes a dependency, or moves one to another version or source. It is listed so that a " +
			"reviewer sees it. A lock file is reported only when no manifest is.",
		Before: `"zod": "^3.23.0"`,
		After:  `"zod": "^4.0.0"`,
		Help:   "Check that the task calls for the dependency, and that the lock file matches.",
		Avoid:  "Do not add a package to do what a few lines can.",
	},
	Checks: []Check{settingEdits(setting.Dependency, finding.DependencyChanged, finding.Info)},
}
