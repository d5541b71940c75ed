package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

var subjectMocked = Rule{
	Doc: finding.Doc{
		Code:  finding.SubjectMocked,
		Title: "A test mocks the thing that it tests",
		Text: "A mock, stub, provider or local copy now stands in for the code whose result an existing test checks, so the " +
			"test checks the double. A double for a collaborator is silent, and so is a spy that calls through.",
		Before: "expect(vatFor('DE', 100)).toBe(19)",
		After:  "vi.mock('./vat', () => ({ vatFor: () => 19 }))\nexpect(vatFor('DE', 100)).toBe(19)",
		Help:   "Remove the double, so that the test runs the real code. Mock what that code depends on, if need be.",
		Avoid:  "Do not move the double into a set-up file.",
	},
	Checks: []Check{losses(compare.Mocked), addedSignals(finding.SubjectMocked), settingEdits(setting.Subjects, finding.SubjectMocked, finding.Review)},
}
