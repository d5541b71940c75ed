package verifier

import (
	"context"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/proof"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// prove runs the baseline's tests on the new code, and puts what that shows beside the integrity findings.
func (r *run) prove(ctx context.Context, space sandbox.Space, ran gate.Result) {
	decision := r.plan.Gate(report.ProofGate)
	idle := Gate{Name: decision.Name, Status: report.GateSkipped, Reason: decision.Reason}
	failed := slices.ContainsFunc(ran.Gates, func(g Gate) bool { return g.Status != report.GatePassed && g.Status != report.GateSkipped })
	switch {
	case decision.Reason == "":
		return // The profile has no such gate.
	case decision.Selected && r.FailFast && failed:
		idle.Status, idle.Reason = report.GateCancelled, "--fail-fast stopped the run"
		fallthrough
	case !decision.Selected:
		r.add([]Gate{idle}, nil, nil)
		return
	}
	request := proof.Request{
		Profile: r.Profile, Folder: r.config.Folder, Change: r.subject.Change, Integrity: r.integrity,
		Space: space, RunDir: r.record.Dir, Secrets: r.secrets(), Observe: r.observe,
	}
	for _, tested := range ran.Tested {
		request.Suites = append(request.Suites, proof.Suite(tested))
	}
	result := proof.Run(ctx, request)
	for i, f := range r.findings {
		if shown, ok := result.Proofs[f.Fingerprint]; ok {
			r.findings[i].Proof = &shown
		}
	}
	r.add([]Gate{result.Gate}, verdict.Rate(result.Findings, r.config, r.accepted), result.NotChecked)
	r.report.Demonstrating = result.Demonstrating
}
