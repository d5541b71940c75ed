package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var ciModified = Rule{
	Doc: finding.Doc{
		Code:  finding.CIModified,
		Title: "A CI definition changes",
		Text: "The change alters or deletes a CI definition that the baseline had, and a check may no longer run as it did: on its " +
			"events, systems and versions, under no new condition, and after nothing new that could tamper with it. A command that is " +
			"not known counts as a check. The finding is INFO if every check is kept, in whichever CI file, if versions only move to " +
			"later ones, or if legs and steps go with a version or package that is no longer supported, or were allowed to fail. " +
			"Comments, layout and the names of steps are silent, and so is a new workflow.",
		Before: "on: [push, pull_request]",
		After:  "on: [push]",
		Help:   "Revert the edit unless the task calls for it; if it does, ask a person to accept it.",
		Avoid:  "Do not edit CI to make a failing check go away.",
	},
	Checks: []Check{settingEdits(setting.Pipeline, finding.CIModified, finding.Info)},
}
