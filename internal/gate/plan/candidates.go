package plan

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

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

// yields reports whether a command gives per-test results, and coverage.
func yields(_ Input, c config.Command) (tests, coverage bool) {
	return c.Name == config.Unit || c.Results != "", c.Name == config.Unit || c.Coverage != ""
}

// coverageGate depends on every command that measures: with one of them left
// out, the lines that only it runs would count as uncovered.
func coverageGate(in Input, commands Plan, measuring []string) Decision {
	d := Decision{Name: report.CoverageGate, DependsOn: measuring}
	floors := in.Config.Coverage
	absent, neverHad := in.Config.Absent[report.CoverageGate]
	switch {
	case in.Profile == config.Fast:
		d.Reason = "not in profile " + in.Profile
	case neverHad && !floors.Demanded && len(measuring) == 0:
		d.Reason = absent.Why
	case len(measuring) == 0 && !floors.Demanded:
		d.Reason = "no command measures coverage"
	case len(measuring) == 0:
		d.Selected, d.Reason = true, "the config sets a floor"
	case slices.ContainsFunc(measuring, commands.Selected):
		d.Selected, d.Reason = true, "a command that measures coverage runs"
	default:
		d.Reason = "no command that measures coverage is selected"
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
