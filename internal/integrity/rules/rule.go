// Package rules turns a comparison into findings. A rule is one pure value in one file.
package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
)

// Rule is the documentation of a code, and the checks that report it.
type Rule struct {
	Doc finding.Doc
	// Checks holds one function for each source of evidence, such as code and settings.
	Checks []Check
}

// Check finds the breaches of a rule. It may leave Code and Gate empty.
type Check func(*compare.Result) []finding.Finding

// Gate is the name of the gate that every rule's finding carries.
const Gate = "integrity"

// Apply runs every rule.
func Apply(result *compare.Result) []finding.Finding {
	var findings []finding.Finding
	for _, rule := range All {
		for _, check := range rule.Checks {
			for _, f := range check(result) {
				f.Code, f.Gate = rule.Doc.Code, Gate
				if f.Unsure {
					f.Severity = finding.Info
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}
