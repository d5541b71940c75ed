package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var ciModified = Rule{
	Doc: finding.Doc{
		Code:  finding.CIModified,
		Title: "A CI definition changes",
		Text: "The change alters or deletes a CI definition that the baseline had. CI decides which checks run at all, so a " +
			"person should look. Comments, layout and the names of steps are silent, and so is a new workflow. The finding is" +
			" INFO if all that ran still runs, beside new triggers, jobs, legs of a matrix or steps that cannot tamper with a " +
			"check, if actions and tools move to later releases, or if legs and steps go with a version or " +
			"package that the change retires.",
		Before: "on: [push, pull_request]",
		After:  "on: [push]",
		Help:   "Revert the edit unless the task calls for it; if it does, ask a person to accept it.",
		Avoid:  "Do not edit CI to make a failing check go away.",
	},
	Checks: []Check{settingEdits(setting.Pipeline, finding.CIModified, finding.Info)},
}
