package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// checkTools looks for each gate's tool and coverage provider.
func (d *Diagnosis) checkTools(ctx context.Context, subject *baseline.Case, cfg *config.Config) {
	for _, command := range cfg.Commands {
		if command.Name == config.Install {
			continue
		}
		found := true
		for _, lack := range gate.Lacks(ctx, subject.Repo.Root(), subject.Change.Head, *cfg, command) {
			topic := command.Name
			if lack.Coverage {
				topic = report.CoverageGate
			} else {
				found = false
			}
			if lack.Fatal {
				d.fail(topic, finding.Errorf(finding.ToolMissing, lack.Fix, "%s", lack.Problem))
			} else {
				d.advise(topic, lack.Problem, lack.Fix)
			}
		}
		if found {
			d.pass(command.Name, command.Run)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Absent)) {
		if !slices.ContainsFunc(d.Checks, func(c Check) bool { return c.Topic == name }) {
			d.advise(name, "not checked: "+cfg.Absent[name].Why, "Add the tool to the project, or a command of this name to the config.")
		}
	}
}

// try runs every command of a config. What fails is shown, and is no problem of the setup.
func (d *Diagnosis) try(ctx context.Context, subject *baseline.Case, cfg *config.Config, observe func(report.Event)) error {
	const previewLines = 10
	everything := *cfg
	everything.Commands = slices.Clone(cfg.Commands)
	for i := range everything.Commands {
		everything.Commands[i].Profiles = []string{config.Agent}
	}
	all, err := plan.Make(plan.Input{Config: everything, Profile: config.Agent, Change: subject.Change, All: true})
	if err != nil {
		return err
	}
	space, err := sandbox.Direct(subject.Repo.Root())
	if err != nil {
		return err
	}
	secrets := gate.Secrets(cfg)
	result := gate.Run(ctx, gate.Request{
		Config: everything, Change: subject.Change, Plan: all, Space: space, Jobs: cfg.Concurrency, Preview: previewLines, OnEvent: observe,
		Secrets: secrets,
	})
	tried := report.Report{Gates: result.Gates}
	gate.Mask(&tried, result.Findings, secrets)
	tried = verdict.Decide(tried, result.Findings)
	d.Gates, d.Failures = tried.Gates, tried.Findings()
	if ctx.Err() != nil {
		err = finding.Errorf(finding.VerificationIncomplete, "", "%w", context.Cause(ctx))
	}
	return errors.Join(err, space.Close())
}
