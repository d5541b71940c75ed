// Package gate runs the gates that a plan selected, and turns what their commands did into findings.
package gate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/gate/schedule"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Request says what to run, and where.
type Request struct {
	Config config.Config
	Change *change.Change
	Plan   plan.Plan
	Space  sandbox.Space
	// Isolated says that Space is an isolated copy: then the install command runs first.
	Isolated bool
	// Jobs is how many gates may run at once.
	Jobs     int
	FailFast bool
	// Preview is how many lines of a failure's output the report shows.
	Preview int
	// LogDir is the folder for the gates' logs. If empty, none is kept.
	LogDir string
	// Secrets are masked in logs and findings.
	Secrets []string
	// OnEvent, if set, hears of each gate's start and end, from one goroutine.
	OnEvent func(report.Event)
}

// Result is what the gates found.
type Result struct {
	// Gates holds install if it ran, every command, and coverage: all of the plan but integrity and proof.
	Gates      []report.Gate
	Findings   []finding.Finding
	NotChecked []finding.Unchecked
	Tests      *report.Tests
	Coverage   *report.Coverage
	// Tested holds each gate that ran and was to give per-test results.
	Tested []Tested
}

// Tested is the per-test results of one gate.
type Tested struct {
	Command config.Command
	Status  report.GateStatus
	runner.Results
}

// ended is all that came of one gate.
type ended struct {
	gate       report.Gate
	findings   []finding.Finding
	notChecked []finding.Unchecked
	outcome    runner.Outcome
}

var errFailFast = errors.New("--fail-fast stopped the run")

// Run runs the plan's commands, then judges their coverage. When ctx ends, so does every command.
func Run(ctx context.Context, req Request) Result {
	if req.OnEvent == nil {
		req.OnEvent = func(report.Event) {}
	}
	queue := req.queue()
	done := req.runAll(ctx, queue)

	var result Result
	for _, command := range req.commands() {
		e, ran := done[command.Name]
		if !ran {
			e.gate = report.Gate{Name: command.Name, Status: report.GateSkipped, Reason: req.Plan.Gate(command.Name).Reason, Command: command.Run}
		}
		if ran || command.Name != config.Install {
			result.add(e)
		}
		if e.outcome.Tested {
			result.addTests(Tested{command, e.gate.Status, e.outcome.Results})
		}
	}
	if req.Plan.Profile != config.Policy {
		e := req.judgeCoverage(done, &result)
		result.add(e)
		if e.gate.Status != report.GateSkipped {
			req.OnEvent(report.Event{Gate: e.gate, Done: true})
		}
		result.NotChecked = append(result.NotChecked, req.absent()...)
	}
	if ctx.Err() != nil && slices.ContainsFunc(result.Gates, func(g report.Gate) bool { return g.Status == report.GateCancelled }) {
		result.Findings = append(result.Findings, finding.Finding{
			Code: finding.VerificationIncomplete, Summary: "The run is incomplete: " + context.Cause(ctx).Error(),
		})
	}
	return result
}

// commands returns the config's commands, with install first.
func (req Request) commands() []config.Command {
	if req.Plan.Profile == config.Policy {
		return nil
	}
	commands := slices.Clone(req.Config.Commands)
	if at := slices.IndexFunc(commands, func(c config.Command) bool { return c.Name == config.Install }); at > 0 {
		commands = slices.Concat(commands[at:at+1], commands[:at], commands[at+1:])
	}
	return commands
}

func (req Request) queue() []schedule.Gate {
	var queue []schedule.Gate
	var first []string
	for _, c := range req.commands() {
		if c.Name == config.Install && req.Isolated {
			first = []string{c.Name}
			queue = append(queue, schedule.Gate{Name: c.Name})
		} else if d := req.Plan.Gate(c.Name); d.Selected {
			queue = append(queue, schedule.Gate{Name: c.Name, DependsOn: slices.Concat(first, d.DependsOn)})
		}
	}
	if len(queue) == len(first) {
		return nil
	}
	return queue
}

// runAll carries out the scheduler's moves until every gate has ended.
func (req Request) runAll(ctx context.Context, queue []schedule.Gate) map[string]ended {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	done := map[string]ended{}
	finished := make(chan ended, len(queue))
	set := func(name string, status report.GateStatus) {
		queue[slices.IndexFunc(queue, func(g schedule.Gate) bool { return g.Name == name })].Status = status
	}
	finish := func(e ended) {
		done[e.gate.Name] = e
		// An optional check whose tool is not installed holds nothing up.
		if set(e.gate.Name, e.gate.Status); e.gate.Status == report.GateSkipped {
			set(e.gate.Name, report.GatePassed)
		} else if req.FailFast && e.gate.Status != report.GatePassed {
			stop(errFailFast)
		}
		req.OnEvent(report.Event{Gate: e.gate, Done: true})
	}
	for len(done) < len(queue) {
		reason := ""
		if ctx.Err() != nil {
			reason = context.Cause(ctx).Error()
		}
		move, due := schedule.Next(queue, req.Jobs, reason)
		if !due {
			finish(<-finished)
			continue
		}
		command := req.Config.Commands[slices.IndexFunc(req.Config.Commands, func(c config.Command) bool { return c.Name == move.Name })]
		gate := report.Gate{Name: move.Name, Status: move.Status, Reason: move.Reason, Command: command.Run}
		if move.Status != schedule.Running {
			finish(ended{gate: gate})
			continue
		}
		set(move.Name, schedule.Running)
		req.OnEvent(report.Event{Gate: report.Gate{Name: move.Name, Command: command.Run}})
		go func() { finished <- req.runCommand(ctx, command) }()
	}
	return done
}

func (r *Result) add(e ended) {
	for _, f := range e.findings {
		// Two gates may run one tool. Its warnings need saying once.
		repeated := !failing(f) && slices.ContainsFunc(r.Findings, func(g finding.Finding) bool { return g.Place() == f.Place() && g.Summary == f.Summary })
		if f.Gate = e.gate.Name; !repeated {
			r.Findings = append(r.Findings, f)
		}
	}
	r.Gates = append(r.Gates, e.gate)
	r.NotChecked = append(r.NotChecked, e.notChecked...)
}

func (r *Result) addTests(tested Tested) {
	r.Tested = append(r.Tested, tested)
	if r.Tests == nil {
		r.Tests = &report.Tests{}
	}
	for _, test := range tested.Tests {
		switch r.Tests.Total++; test.Status {
		case runner.Passed:
			r.Tests.Passed++
		case runner.Skipped:
			r.Tests.Skipped++
		default:
			r.Tests.Failed++
		}
	}
}

// absent lists the preset's optional tools that the baseline never had.
func (req Request) absent() []finding.Unchecked {
	var absent []finding.Unchecked
	for _, name := range slices.Sorted(maps.Keys(req.Config.Absent)) {
		absent = append(absent, req.Config.Absent[name])
	}
	return absent
}
