package verifier

import (
	"context"
	"maps"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// rate applies the policy and the acceptances, which are asked for only once there is a finding.
func (r *run) rate(ctx context.Context, findings []Finding) []Finding {
	if r.accepted == nil && len(findings) > 0 {
		r.gatherAcceptances(ctx)
	}
	return verdict.Rate(findings, r.config, r.accepted)
}

func (r *run) gatherAcceptances(ctx context.Context) {
	r.accepted = map[string]string{}
	for _, fingerprint := range r.Accept {
		r.accepted[fingerprint] = "--accept"
	}
	if r.Acceptances == nil {
		return
	}
	accepted, err := r.Acceptances(ctx, r.config.AllowAuthor)
	if err != nil {
		r.report.NotChecked = append(r.report.NotChecked, finding.Unchecked{What: "acceptances", Why: err.Error()})
	}
	maps.Copy(r.accepted, accepted)
}

func changesConfig(f Finding) bool { return f.Code == finding.VerifierPolicyModified }

// acceptsConfig reports whether the change edits the config, and all of that edit is accepted.
func acceptsConfig(findings []Finding) bool {
	return slices.ContainsFunc(findings, changesConfig) &&
		!slices.ContainsFunc(findings, func(f Finding) bool { return changesConfig(f) && f.AcceptedBy == "" })
}
