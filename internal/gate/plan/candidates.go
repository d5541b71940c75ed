package plan

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Unmeasurable is why the coverage gate is left out when it has a floor to check, and nothing to check it with.
const Unmeasurable = "no command measures coverage"

// Unselected is why the coverage gate is left out when selection has left out all that measures.
const Unselected = "no command that measures coverage is selected"

// candidates decides on each gate by itself, before dependencies and --gate.
func candidates(in Input) []Decision {
	gates := []Decision{{Name: report.IntegrityGate, Selected: true, Reason: "it always runs"}}
	if in.Profile == config.Policy {
		return gates
	}
	choose := newSelector(in)
	var measuring, testing []string
	for _, c := range in.Config.Commands {
		if c.Name == config.Install {
			continue
		}
		d := Decision{Name: c.Name, Command: c.Run, Reason: "not in profile " + in.Profile}
		d.DependsOn = slices.DeleteFunc(slices.Clone(c.DependsOn), func(name string) bool { return name == config.Install })
		if slices.Contains(c.Profiles, in.Profile) {
			d.Selected, d.Reason = choose.decide(c)
			tests, coverage := yields(in, c)
			if coverage {
				measuring = append(measuring, c.Name)
			}
			if tests && d.Selected {
				testing = append(testing, c.Name)
			}
		}
		gates = append(gates, d)
	}
	return append(gates, coverageGate(in, Plan{Gates: gates}, measuring), proofGate(in, testing))
}

// yields reports whether a command gives per-test results, and coverage. A
// provider that only the baseline has still counts, so that its removal is noticed.
func yields(in Input, c config.Command) (tests, coverage bool) {
	steps, _ := runner.Steps(in.Change, in.Config.Folder, c)
	runners := runner.Runners(in.Change.Head, steps)
	declared := slices.ContainsFunc(runners, func(call script.Call) bool { return runner.ProviderOf(in.Change.Head, call).Declared })
	coverage = c.Coverage != "" || declared ||
		len(runners) > 0 && (in.Config.Coverage.Demanded || len(runner.Measurable(in.Change.Base, in.Config.Folder, c)) > 0)
	return c.Results != "" || len(runners) > 0, coverage
}

// coverageGate depends on every command that measures: with one of them left
// out, the lines that only it runs would count as uncovered.
func coverageGate(in Input, commands Plan, measuring []string) Decision {
	d := Decision{Name: report.CoverageGate, DependsOn: measuring}
	floors := in.Config.Coverage
	switch {
	case in.Profile == config.Fast:
		d.Reason = "not in profile " + in.Profile
	case floors.Lines == nil && floors.ChangedLines == nil && len(measuring) == 0:
		d.Reason = "there is no floor"
	case len(measuring) == 0 && !floors.Demanded:
		d.Reason = Unmeasurable
	case len(measuring) == 0:
		d.Selected, d.Reason = true, "the config sets a floor"
	case slices.ContainsFunc(measuring, commands.Selected):
		d.Selected, d.Reason = true, "a command that measures coverage runs"
	default:
		d.Reason = Unselected
	}
	return d
}

func proofGate(in Input, testing []string) Decision {
	d := Decision{Name: report.ProofGate, DependsOn: append([]string{report.IntegrityGate}, testing...)}
	switch {
	case in.Profile == config.Fast:
		d.Reason = "not in profile " + in.Profile
	case len(testing) == 0:
		d.Reason = "no selected command gives per-test results"
	default:
		d.Selected, d.Reason = true, "a command that gives per-test results runs"
	}
	return d
}
