package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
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
	Checks: []Check{losses(compare.Deleted)},
}
