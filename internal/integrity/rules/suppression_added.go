package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

var suppressionAdded = Rule{
	Doc: finding.Doc{
		Code:  finding.SuppressionAdded,
		Title: "A linter, type checker or coverage tool is silenced",
		Text: "The change adds a comment, annotation or attribute that silences a tool, or widens one. One that narrows, or that " +
			"moves or is split with its code, is silent. So is one for a lint rule, linter or type checker that the change " +
			"first turns on, one that an old one still covers, one in a bundle or a file that was already generated, and the same text in a " +
			"string or in prose. It is unsure if it may be an old one on a statement that is wrapped or split, or if the change also " +
			"edits its tool's settings and exempts old code. In new test code, a directive that fails when there is no error to silence " +
			"counts as a check.",
		Before: "const port: number = settings.port",
		After:  "// @ts-ignore\nconst port: number = settings.port",
		Help:   "Remove the suppression, and fix what the tool reports.",
		Avoid:  "Do not loosen the tool's config, or cast the problem away, instead.",
	},
	Checks: []Check{addedSignals(finding.SuppressionAdded)},
}
