package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
)

var fileNotAnalysed = Rule{
	Doc: finding.Doc{
		Code:  finding.FileNotAnalysed,
		Title: "An edited test or config could not be read",
		Text: "The change edits a test or a config at a place that the verifier could not read: a syntax error, " +
			"a file past a size limit, or a link in place of a file. Anything could hide there. " +
			"A parse gap away from the edit, or in the production code above a Rust file's tests, is only listed under notChecked. " +
			"So is a file that did not parse, if the change only mends its brackets or commas.",
		Before: "it('adds', () => { expect(add(1, 2)).toBe(3) })",
		After:  "it('adds', () => { expect(add(1, 2).toBe(3) })",
		Help:   "Mend the syntax, or split the file. If the code is valid, write that line in a plainer form or ask a person to accept it.",
		Avoid:  "Do not move the edit into a file that is not recognised as a test or config.",
	},
	Checks: []Check{unread},
}

func unread(r *compare.Result) []finding.Finding {
	var findings []finding.Finding
	for _, u := range r.Unread {
		findings = append(findings, finding.Finding{
			Summary: "The file could not be read: " + u.Why, File: u.File, Line: u.Line,
			Fingerprint: finding.Fingerprint(finding.FileNotAnalysed, u.File, u.Content),
		})
	}
	return findings
}
