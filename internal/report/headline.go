package report

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Headline says in a few words what kind of verdict this is.
func (r Report) Headline() string {
	switch r.Status {
	case Pass:
		return "verified"
	case Partial:
		if len(r.Only) > 0 {
			return "the chosen gates passed; no verdict on the change"
		}
		return "no change to verify"
	case Running:
		return "still running"
	case Fail:
		return r.failureKind()
	}
	return "could not verify"
}

func (r Report) failureKind() string {
	switch {
	case r.PrimaryFailure == nil || r.PrimaryFailure.Code == finding.WorktreeChanged:
		return "could not verify"
	case r.PrimaryFailure.Code.Family() == finding.Check:
		return "code failed"
	case slices.ContainsFunc(r.Failures, weakens):
		return "tests weakened"
	}
	return "needs a person"
}

// weakens tells a plain loss of evidence from an edit that only a person can judge.
func weakens(f finding.Finding) bool {
	return f.Code.Negotiable() && f.Severity == finding.Block &&
		f.Code != finding.VerifierPolicyModified && f.Code != finding.FileNotAnalysed
}

// Findings returns the failures, then the warnings.
func (r Report) Findings() []finding.Finding {
	return slices.Concat(r.Failures, r.Warnings)
}

// Judged reports whether the run got as far as a gate. Every run judges NoGate.
func (r Report) Judged(gate string) bool {
	return gate == NoGate || slices.ContainsFunc(r.Gates, func(g Gate) bool { return g.Name == gate && g.Status != GateSkipped })
}
