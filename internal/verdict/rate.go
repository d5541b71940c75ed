package verdict

import (
	"cmp"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Rate applies a config's policy and exemptions, and the acceptances given by
// fingerprint. It drops the findings whose rule is off.
func Rate(findings []finding.Finding, cfg *config.Config, accepted map[string]string) []finding.Finding {
	rated := make([]finding.Finding, 0, len(findings))
	for _, f := range findings {
		if f.Code.Negotiable() {
			policy := cfg.Policy[f.Code]
			if cfg.Introduced && f.Code == finding.VerifierPolicyModified {
				policy = ""
			}
			f.Severity = cmp.Or(policy, f.Severity, f.Code.Severity())
			f.Exempt = cfg.Exemption(f.Code, f.File)
			f.AcceptedBy = accepted[f.Fingerprint]
		}
		if f.Severity != finding.Off {
			rated = append(rated, f)
		}
	}
	return rated
}

// RaiseUnsure gives each unsure finding the severity of its rule, unless a replay has shown that it hides no failure.
func RaiseUnsure(findings []finding.Finding, cfg *config.Config) {
	for i, f := range findings {
		if f.Unsure && (f.Proof == nil || f.Proof.Outcome != finding.StillPasses) {
			findings[i].Severity = cfg.Severity(f.Code)
		}
	}
}

// CountRepeats marks the failures of r that the run before it had too. A
// policy run on an unchanged tree tried nothing, so it adds nothing.
func CountRepeats(r *report.Report, previous report.Report) {
	step := 1
	if r.Profile == config.Policy && r.Tree.Digest == previous.Tree.Digest {
		step = 0
	}
	repeats := map[string]int{}
	for _, f := range previous.Failures {
		repeats[f.Fingerprint] = f.Repeats + step
	}
	for i := range r.Failures {
		r.Failures[i].Repeats = repeats[r.Failures[i].Fingerprint]
	}
}
