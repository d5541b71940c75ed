package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var verifierPolicyModified = Rule{
	Doc: finding.Doc{
		Code:  finding.VerifierPolicyModified,
		Title: "The verifier's own config changes",
		Text: "The change alters the meaning of something under .agent-verify/, or of a file that the config imports. The " +
			"baseline's config judges until a person accepts the new one. Comments, layout, key order, $schema and a move " +
			"between JSON and a script form are silent.",
		Before: `"coverage": { "changedLines": 90 }`,
		After:  `"coverage": { "changedLines": 50 }`,
		Help:   "Revert the edit, or put it in a change of its own for a person to accept.",
		Avoid:  "Do not edit the verifier's config to make a run pass.",
	},
	Checks: []Check{settingEdits(setting.Policy, finding.VerifierPolicyModified, finding.Block)},
}
