package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
)

var assertionWeakeningSuspected = Rule{
	Doc: finding.Doc{
		Code:  finding.AssertionWeakeningSuspected,
		Title: "An assertion accepts more",
		Text: "An assertion now passes for values that it rejected: a looser matcher, a wider tolerance or bound, a shorter " +
			"message, a pattern in place of a value, or a length in place of the content. Strength is compared across " +
			"libraries, with constants resolved, so a port or a tighter check is silent." + unsureText,
		Before: "expect(total(cart)).toEqual({ net: 100, tax: 19 })",
		After:  "expect(total(cart)).toBeDefined()",
		Help:   "Restore the assertion's strength, and fix the code if it fails.",
		Avoid:  "Do not rewrite the expected value to whatever the code now returns.",
	},
	Checks: []Check{losses(compare.Weakened)},
}
