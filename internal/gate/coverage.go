package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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
		case gap.Cause == runner.Undeclared && r.baselineMeasured(gap.Call):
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

func (r *commandRun) baselineMeasured(call script.Call) bool {
	p := runner.ProviderOf(r.Change.Base, call)
	return p.Declared && p.Name != ""
}

func (r *commandRun) reproduceGate() string {
	return "agent-verify " + r.Plan.Profile + " --gate " + script.Quote(r.command.Name)
}

// judgeFloors measures the change against both floors.
func (r *commandRun) judgeFloors(in coverage.Input) *report.Coverage {
	files, omitted, err := coverage.Measure(in)
	if err != nil {
		r.fail(report.GateError, finding.FromError(err))
		return nil
	}
	for i, file := range omitted {
		if i == maxWarnings {
			r.notChecked = append(r.notChecked, finding.Unchecked{What: fmt.Sprintf("coverage of %d more changed files", len(omitted)-i), Why: file.Why})
			break
		}
		r.notChecked = append(r.notChecked, finding.Unchecked{What: "coverage of " + file.Path, Why: file.Why, File: file.Path})
	}
	total := &report.Coverage{Lines: report.Ratio{Floor: r.Config.Coverage.Lines}, ChangedLines: report.Ratio{Floor: r.Config.Coverage.ChangedLines}}
	var all, added []shortfall
	for _, file := range files {
		if r.Config.Exemption(finding.CoverageBelowFloor, file.Path) == "" {
			coverage.Count(&total.Lines, file.Lines)
			all = appendShortfall(all, file, file.Lines)
		}
		if r.Config.Exemption(finding.ChangedLinesUncovered, file.Path) == "" {
			coverage.Count(&total.ChangedLines, file.Added)
			added = appendShortfall(added, file, file.Added)
			total.Uncovered = append(total.Uncovered, file.Uncovered(file.Added)...)
		}
	}
	r.gate.Reason = fmt.Sprintf("%s of changed lines, %s of all", share(total.ChangedLines), share(total.Lines))
	if total.Lines.Total == 0 && len(in.Data) == 0 && r.Config.Coverage.Demanded {
		r.fail(report.GateFailed, finding.Finding{Code: finding.CoverageUnavailable, Summary: "The coverage data names no file of this project", Reproduce: r.reproduceGate()})
	}
	if below(total.ChangedLines) {
		r.fail(report.GateFailed, r.floorFinding(finding.ChangedLinesUncovered, "the lines that the change adds", total.ChangedLines, added))
	}
	if below(total.Lines) {
		r.fail(report.GateFailed, r.floorFinding(finding.CoverageBelowFloor, "all lines", total.Lines, all))
	}
	return total
}

// shortfall is the lines of one file that did not run.
type shortfall struct {
	ranges []report.Range
	lines  int
	absent bool
}

func appendShortfall(list []shortfall, file coverage.File, lines map[int]bool) []shortfall {
	var count report.Ratio
	if coverage.Count(&count, lines); count.Covered == count.Total {
		return list
	}
	return append(list, shortfall{file.Uncovered(lines), count.Total - count.Covered, file.Absent})
}

func below(r report.Ratio) bool { return r.Floor != nil && r.Percent() < *r.Floor-1e-9 }

// share rounds down, so that a figure under its floor never reads as the floor.
func share(r report.Ratio) string {
	if r.Total == 0 {
		return "none"
	}
	return fmt.Sprintf("%g%% (%d of %d)", float64(1000*r.Covered/r.Total)/10, r.Covered, r.Total)
}

// floorFinding points at the file with the most to gain, and lists the others.
func (r *commandRun) floorFinding(code finding.Code, what string, ratio report.Ratio, files []shortfall) finding.Finding {
	slices.SortStableFunc(files, func(a, b shortfall) int { return cmp.Compare(b.lines, a.lines) })
	var evidence, identity []string
	for _, file := range files {
		var spans []string
		for _, span := range file.ranges {
			if spans = append(spans, fmt.Sprint(span.Start)); span.End > span.Start {
				spans[len(spans)-1] += fmt.Sprint("-", span.End)
			}
			for line := span.Start; line <= span.End && code == finding.ChangedLinesUncovered; line++ {
				identity = append(identity, r.sourceLine(span.File, line))
			}
		}
		line := file.ranges[0].File + ": " + strings.Join(spans, ", ")
		if file.absent {
			line = file.ranges[0].File + " (no test loads it): " + strings.Join(spans, ", ")
		}
		evidence = append(evidence, line)
	}
	f := finding.Finding{
		Code: code, Evidence: r.evidence(evidence), Reproduce: r.reproduceGate(),
		Summary: fmt.Sprintf("Tests run %s of %s; the floor is %g%%", share(ratio), what, *ratio.Floor),
	}
	if len(files) > 0 {
		f.File, f.Line, f.EndLine = files[0].ranges[0].File, files[0].ranges[0].Start, files[0].ranges[0].End
	}
	f.Fingerprint = finding.Fingerprint(code, f.File, strings.Join(identity, ""))
	return f
}
