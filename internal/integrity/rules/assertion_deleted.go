package rules

import (
	"fmt"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var assertionDeleted = Rule{
	Doc: finding.Doc{
		Code:  finding.AssertionDeleted,
		Title: "An assertion or a table row is dropped",
		Text: "Something that a test checked is no longer checked anywhere in the change. An assertion that moves to another " +
			"test or a helper is silent. So is one that follows from another, and one about something that the change removes" +
			" from production code." + unsureText,
		Before: "expect(() => wallet.withdraw(80)).toThrow()\nexpect(wallet.balance).toBe(50)",
		After:  "expect(() => wallet.withdraw(80)).toThrow()",
		Help:   "Put the assertion back, and fix the code if it fails.",
		Avoid:  "Do not replace it with a check of something easier.",
	},
	Checks: []Check{losses(compare.Deleted), struckLines},
}

// struckLines reports the assertions that are known by their text alone, one finding for each file.
func struckLines(r *compare.Result) []finding.Finding {
	var causes grouped
	for _, line := range r.Struck {
		causes.at(line.Path(), func() finding.Finding { return finding.Finding{File: line.Path(), Before: excerpt(line)} }).identify(evidence.Squeeze(line.Text()))
	}
	return causes.findings(finding.AssertionDeleted, func(c *cause) string {
		if c.count > 1 {
			return fmt.Sprintf("%d assertions are removed from test code that stays", c.count)
		}
		return "An assertion is removed from test code that stays"
	})
}
