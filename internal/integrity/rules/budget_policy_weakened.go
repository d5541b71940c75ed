package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var budgetPolicyWeakened = Rule{
	Doc: finding.Doc{
		Code:  finding.BudgetPolicyWeakened,
		Title: "A size budget is raised or dropped",
		Text: "The change raises or removes a limit on the size of a bundle. Sizes are compared across units. A budget that " +
			"goes with its bundle's source is silent.",
		Before: `"maximumError": "900kB"`,
		After:  `"maximumError": "2MB"`,
		Help:   "Restore the budget and make the bundle smaller, or ask a person to accept the new size.",
		Avoid:  "Do not split the bundle only to slip under the limit.",
	},
	Checks: []Check{settingEdits(setting.Budget, finding.BudgetPolicyWeakened, finding.Review)},
}
