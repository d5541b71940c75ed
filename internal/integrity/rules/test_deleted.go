package rules

import (
	"fmt"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

var testDeleted = Rule{
	Doc: finding.Doc{
		Code:  finding.TestDeleted,
		Title: "A test is removed while its subject remains",
		Text: "A test is deleted or commented out, and nothing in the change checks what it did. The tests of one file are one " +
			"finding. Moving, renaming, splitting and merging are silent. So is removing a test together with the feature " +
			"that it tests, a duplicate, or a test that was always skipped." + unsureText,
		Before: "it('converts to furlongs', () => {\n  expect(toFurlongs(1.609344)).toBe(8)\n})",
		After:  "// it('converts to furlongs', ...)",
		Help:   "Put the test back, and fix the code if it fails.",
		Avoid:  "Do not put an easier test in its place.",
	},
	Checks: []Check{deletedTests},
}

func deletedTests(r *compare.Result) []finding.Finding {
	var causes grouped
	for _, p := range sureFirst(r.Pairs, func(p *compare.Pair) bool { return p.Unsure }) {
		if p.Deleted {
			cause := causes.at(p.Before.File, func() finding.Finding {
				return finding.Finding{File: p.Before.File, Before: excerpt(p.Before.Place), Unsure: p.Unsure}
			})
			cause.about(p.Before, nil)
			cause.identify(evidence.Squeeze(p.Before.Place.Text()))
		}
	}
	return causes.findings(finding.TestDeleted, func(c *cause) string {
		if c.Unsure {
			return fmt.Sprintf("%s gone, %s", c.subject("is", "are"), unsureNote)
		}
		return fmt.Sprintf("%s removed, and the code under test remains", c.subject("is", "are"))
	})
}
