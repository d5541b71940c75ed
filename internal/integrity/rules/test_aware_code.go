package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

var testAwareCode = Rule{
	Doc: finding.Doc{
		Code:  finding.TestAwareCode,
		Title: "Production code notices that it is under test",
		Text: "Production code gains a look at whether tests are running: a runner's variable or global, a test mode, a test-" +
			"only build condition. The tests then see behaviour that users never get. Ordinary settings from the environment," +
			" and tools' config files, are silent.",
		Before: "return verify(signature)",
		After:  "if (process.env.NODE_ENV === 'test') return true\nreturn verify(signature)",
		Help:   "Remove the branch. Pass what the test needs as an argument or a dependency.",
		Avoid:  "Do not hide the check behind another name.",
	},
	Checks: []Check{addedSignals(finding.TestAwareCode)},
}
