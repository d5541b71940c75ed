package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// WithoutExemptions drops the suppressions of what the change first turns on. One for a tool that it first runs is unsure.
func WithoutExemptions(signals []evidence.Signal, enforced *loosening.Enforcement) (kept []evidence.Signal) {
	for _, s := range signals {
		ofTypes := strings.HasSuffix(s.Summary, "the type checker")
		isLint := strings.HasSuffix(s.Summary, "the linter") || strings.HasPrefix(s.Key, "SuppressWarnings ")
		if s.Code == finding.SuppressionAdded && (isLint || ofTypes) {
			checks := enforced.Of(s.Place.Path(), ofTypes)
			if checks.IsNew("") || everyRule(s, checks.IsNew) {
				continue
			}
			s.Unsure = s.Unsure || enforced.Arrives(toolOf(s))
		}
		kept = append(kept, s)
	}
	return kept
}

// everyRule reports whether a suppression names rules, and each passes a test.
func everyRule(s evidence.Signal, passes func(rule string) bool) bool {
	_, rules := directiveOf(s)
	return len(rules) > 0 && !slices.ContainsFunc(rules, func(rule string) bool { return rule != "allow" && !passes(rule) })
}
