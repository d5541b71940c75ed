package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var checkConfigWeakened = Rule{
	Doc: finding.Doc{
		Code:  finding.CheckConfigWeakened,
		Title: "A linter, type checker or compiler is less strict",
		Text: "The change turns a rule off or down, raises a limit, or hides files from a linter, type checker or compiler. " +
			"Each rule is compared as it applies to each real file, through extends, overrides and flags, so a migration that" +
			" keeps the rules is silent.",
		Before: `"strict": true`,
		After:  `"strict": true, "strictNullChecks": false`,
		Help:   "Restore the setting, and fix the code that the tool rejects.",
		Avoid:  "Do not silence the same message with a comment in the code.",
	},
	Checks: []Check{addedSignals(finding.CheckConfigWeakened), settingEdits(setting.Strictness, finding.CheckConfigWeakened, finding.Review)},
}
