package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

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
	r.gate.Reason = fmt.Sprintf("added lines: %s; all lines: %s", share(total.ChangedLines), share(total.Lines))
	if len(files) == 0 && (r.Config.Coverage.Demanded || len(in.Data) == 0 && len(omitted) > 0) {
		r.fail(report.GateFailed, finding.Finding{Code: finding.CoverageUnavailable, Summary: "The coverage data names no line of this project's sources", Reproduce: r.reproduceGate()})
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
		return "nothing to measure"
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
