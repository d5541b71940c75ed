package gate

import (
	"slices"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// judgeCoverage is the coverage gate. It runs nothing: its data comes from the gates that it depends on.
func (req Request) judgeCoverage(done map[string]ended, result *Result) (e ended) {
	start, decision := time.Now(), req.Plan.Gate(report.CoverageGate)
	r := newCommandRun(req, config.Command{Name: report.CoverageGate})
	r.gate = report.Gate{Name: report.CoverageGate, Status: report.GatePassed}
	if !decision.Selected {
		r.gate.Status, r.gate.Reason = report.GateSkipped, decision.Reason
		if decision.Reason == plan.Unmeasurable {
			r.notChecked = []finding.Unchecked{{What: report.CoverageGate, Why: req.whyUnmeasurable()}}
		}
		isCode := func(f change.File) bool {
			return f.After != change.Absent && coverage.WellKnown(coverage.Language(f.Path))
		}
		if at := slices.IndexFunc(req.Change.Files, isCode); at >= 0 && decision.Reason == plan.Unselected {
			r.notChecked = []finding.Unchecked{{
				What: "coverage of the changed code", File: req.Change.Files[at].Path, Why: plan.Unselected + "; --all and CI run them",
			}}
		}
		return r.ended
	}
	in := coverage.Input{Change: req.Change, Folder: req.Config.Folder, Tests: map[string]bool{}}
	var measured []string
	var gaps []runner.Unmeasured
	for _, name := range decision.DependsOn {
		if done[name].gate.Status != report.GatePassed {
			r.gate.Status, r.gate.Reason = report.GateBlocked, "it depends on "+name+", which did not pass"
			return r.ended
		}
		outcome := done[name].outcome
		gaps = append(gaps, outcome.Unmeasured...)
		if outcome.Coverage == nil {
			continue
		}
		if in.Data == nil {
			in.Data = coverage.Data{}
		}
		in.Data.Merge(outcome.Coverage)
		in.Bundled = in.Bundled || outcome.Bundled
		for _, test := range outcome.Tests {
			// Rust keeps tests in the files that they test.
			in.Tests[test.File] = coverage.Language(test.File) != ".rs"
			in.Languages = append(in.Languages, coverage.Language(test.File))
		}
		in.Languages = slices.Compact(in.Languages)
		measured = append(measured, outcome.Measured...)
	}
	in.Unmeasured = r.judgeGaps(gaps, measured, in.Data != nil)
	if in.Data != nil && r.gate.Status == report.GatePassed {
		result.Coverage = r.judgeFloors(in)
	}
	r.gate.DurationMs = time.Since(start).Milliseconds()
	return r.ended
}

func (req Request) whyUnmeasurable() string {
	for _, c := range req.Config.Commands {
		steps, _ := runner.Steps(req.Change, req.Config.Folder, c)
		for _, call := range runner.Runners(req.Change.Head, steps) {
			if p := runner.ProviderOf(req.Change.Head, call); !p.Declared {
				return p.Absence(call)
			}
		}
	}
	return plan.Unmeasurable + "; name the file that your tests write in the command's coverage key"
}

// judgeGaps fails the gate for coverage that should have been there. It
// returns, for a file, why a gap that is allowed leaves it unmeasured.
func (r *commandRun) judgeGaps(gaps []runner.Unmeasured, measured []string, anyData bool) func(string) string {
	demanded := r.Config.Coverage.Demanded
	unavailable := func(code finding.Code, status report.GateStatus, why string) {
		r.fail(status, finding.Finding{
			Code: code, Summary: summary("There is no coverage data: " + r.relativise(why)), Reproduce: r.reproduceGate(),
			Fingerprint: finding.Fingerprint(code, "", stable(r.relativise(why))),
		})
	}
	var allowed []runner.Unmeasured
	for _, gap := range gaps {
		switch {
		case gap.Cause == runner.NotInstalled:
			unavailable(finding.ToolMissing, report.GateError, gap.Why)
		case gap.Cause == runner.Undeclared && r.baselineMeasured(gap.Command, gap.Dir):
			unavailable(finding.CoverageUnavailable, report.GateFailed, "the change removes the provider; "+gap.Why)
		case gap.Cause == runner.Unreadable, demanded && !anyData:
			unavailable(finding.CoverageUnavailable, report.GateFailed, gap.Why)
		case !demanded:
			allowed = append(allowed, gap)
		}
	}
	if !anyData && r.gate.Status == report.GatePassed {
		if why := r.whyUnmeasurable(); demanded {
			unavailable(finding.CoverageUnavailable, report.GateFailed, why)
		} else {
			r.gate.Status, r.gate.Reason = report.GateSkipped, plan.Unmeasurable
			r.notChecked = append(r.notChecked, finding.Unchecked{What: report.CoverageGate, Why: why})
		}
	}
	return func(file string) (why string) {
		nearest := -1
		for _, dir := range measured {
			if locate.Within(dir, file) {
				nearest = max(nearest, len(dir))
			}
		}
		for _, gap := range allowed {
			if locate.Within(gap.Dir, file) && len(gap.Dir) > nearest {
				why = gap.Why
			}
		}
		return why
	}
}

// baselineMeasured reports whether the command could measure a folder before the change.
func (r *commandRun) baselineMeasured(command config.Command, dir string) bool {
	return slices.Contains(runner.Measurable(r.Change.Base, r.Config.Folder, command), dir)
}

func (r *commandRun) reproduceGate() string {
	return "agent-verify " + r.Plan.Profile + " --gate " + script.Quote(r.command.Name)
}
