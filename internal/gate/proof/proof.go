// Package proof runs the baseline's tests on the new code and the new tests on
// the old, to show what the integrity gate can only suspect.
package proof

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Request is what the gate works from.
type Request struct {
	// Profile is config.Agent, which replays weakened tests, or config.Full, which does everything.
	Profile string
	// Folder is the project's folder, relative to the repository's root.
	Folder    string
	Change    *change.Change
	Integrity *integrity.Result
	// Suites holds the test commands that ran on the change.
	Suites []Suite
	// Space is where they ran. Only copies of it are used.
	Space sandbox.Space
	// RunDir, if set, is the folder for the gate's log.
	RunDir  string
	Secrets []string
	// Observe, if set, hears when the gate starts to run commands and when it ends.
	Observe func(report.Event)
}

// Suite is a test command and what it gave on the change.
type Suite struct {
	Command config.Command
	Status  report.GateStatus
	runner.Results
}

// Result is what the gate established.
type Result struct {
	// Gate is passed when its runs ended, whatever they showed: the policy decides which findings fail it.
	Gate report.Gate
	// Findings holds only new ones. Proofs is about the integrity gate's, by fingerprint.
	Findings   []finding.Finding
	Proofs     map[string]finding.Proof
	NotChecked []finding.Unchecked
	// Demonstrating holds the new tests that fail on the old code by an assertion.
	Demonstrating []finding.Test
}

// Run does the profile's proofs. With nothing to prove it makes no copy and starts no process.
func Run(ctx context.Context, request Request) Result {
	began := time.Now()
	p := &prover{Request: request, sides: sidesOf(request)}
	p.result.Gate = report.Gate{Name: report.ProofGate}
	for _, f := range request.Integrity.Findings {
		if weakens(f.Code) {
			p.charges = append(p.charges, &charge{Finding: f})
		}
	}
	switch {
	case len(request.Change.Files) == 0:
		p.result.Gate.Status, p.result.Gate.Reason = report.GateSkipped, "nothing changed"
	case request.Profile != config.Full && len(p.charges) == 0:
		p.result.Gate.Status, p.result.Gate.Reason = report.GateSkipped, "no test was weakened"
	default:
		p.prove(ctx)
	}
	p.result.Gate.DurationMs = time.Since(began).Milliseconds()
	p.observe(true)
	return p.result
}

// prover is one run of the gate.
type prover struct {
	Request
	sides   sides
	charges []*charge
	result  Result
	journal
	// replayed counts the baseline's tests that ran on the new code.
	replayed int
	// passOnBaseline holds the new tests that pass on the old code.
	passOnBaseline []runner.Test
}

func (p *prover) observe(done bool) {
	if p.Observe != nil {
		p.Observe(report.Event{Gate: p.result.Gate, Done: done})
	}
}

func (p *prover) prove(ctx context.Context) {
	p.observe(false)
	p.openLog()
	if len(p.Suites) == 0 {
		p.unchecked("proof by running", "", "no command gave a result for each test; for a runner that we do not know, name its JUnit file in the command's results key")
	}
	for _, suite := range p.Suites {
		switch {
		case suite.Status != report.GatePassed && suite.Status != report.GateFailed:
			p.unchecked("proof by running "+suite.Command.Name, "", "the gate was "+string(suite.Status))
		case len(suite.Tests) == 0 && len(suite.Broken)+len(suite.Gaps) > 0:
			p.unchecked("proof by running "+suite.Command.Name, "", "its tests could not be run on the change")
		default:
			p.proveSuite(ctx, suite)
		}
	}
	p.closeLog()
	p.settleCharges()
	p.settleDemonstration()
	gate := &p.result.Gate
	switch {
	case ctx.Err() != nil:
		gate.Status, gate.Reason = report.GateCancelled, "the run was stopped"
	case p.fault != nil:
		gate.Status, gate.Reason = report.GateError, p.fault.Summary
	case p.runs == 0:
		gate.Status, gate.Reason = report.GateSkipped, "no command could run the tests"
	default:
		gate.Status, gate.Reason = report.GatePassed, fmt.Sprintf("replayed %s of the baseline", text.Count(p.replayed, "test"))
	}
	if p.fault != nil {
		p.result.Findings = append(p.result.Findings, *p.fault)
	}
}

func (p *prover) proveSuite(ctx context.Context, suite Suite) {
	t := &trial{prover: p, suite: suite, holds: holder(suite, p.Suites)}
	if p.Profile == config.Full {
		t.full(ctx)
	} else if scope := t.chargedScope(); !scope.empty() {
		t.replay(ctx, scope, nil)
	}
}

func (p *prover) unchecked(what, file, why string) {
	p.result.NotChecked = append(p.result.NotChecked, finding.Unchecked{What: what, File: file, Why: why})
}

// trial is the gate's work on one suite.
type trial struct {
	*prover
	suite Suite
	holds func(file string) bool
}

// full runs the baseline's whole suite once: it is both the inventory and the control of the replay.
func (t *trial) full(ctx context.Context) {
	before := t.runBaseline(ctx, scope{all: true})
	missing := t.inventory(before)
	scope := t.chargedScope().with(t.editedScope()).with(filesOf(missing))
	t.replay(ctx, scope, &baseline{results: before, missing: missing})
	t.demonstrate(ctx, before)
}

// baseline is what the whole suite gave on the baseline.
type baseline struct {
	results run
	// missing holds the tests that ran then and do not now, with nothing to account for it.
	missing []runner.Test
}

func title(titles []string) string { return `"` + strings.Join(titles, " > ") + `"` }
