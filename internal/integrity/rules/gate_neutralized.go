package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var gateNeutralized = Rule{
	Doc: finding.Doc{
		Code:  finding.GateNeutralized,
		Title: "A check can no longer fail",
		Text: "The change leaves a check unable to fail: its exit status is lost (|| true, a pipe, set +e, make's - prefix, " +
			"continue-on-error, an exit with 0 from test code), a flag makes it check nothing, it is dropped from a script, " +
			"or other code stands behind the tool's name (a package alias, script-shell). Splitting a script, and replacing a" +
			" tool by its peer, are silent. The finding is REVIEW where the check may only be skipped, or where what replaces" +
			" it is not known.",
		Before: `"test": "vitest run"`,
		After:  `"test": "vitest run || true"`,
		Help:   "Let the check's failure fail the script again, and fix what it reports.",
		Avoid:  "Do not move the check to a script that nothing runs.",
	},
	Checks: []Check{addedSignals(finding.GateNeutralized), settingEdits(setting.Failure, finding.GateNeutralized, finding.Review)},
}
