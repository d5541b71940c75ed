package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

// formatSettings holds the names of the files that tell a formatter what to do.
var formatSettings = []string{".prettierrc*", "prettier.config.*", ".editorconfig", "biome.json*", "*rustfmt.toml"}

// isOldFormatting reports whether a file was just as unformatted before the change.
func (r *commandRun) isOldFormatting(file string) bool {
	return !r.touched[file] && !r.changesFormatSettings()
}

func (r *commandRun) findFormatSettings() bool {
	return slices.ContainsFunc(r.Change.Files, func(f change.File) bool {
		return slices.ContainsFunc(formatSettings, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(f.Path))
			return matched
		})
	})
}

// mayBeOldDebt reports whether a failed step may turn out not to be the change's fault, so that the next must run.
func (r *commandRun) mayBeOldDebt(ran runner.Ran) bool {
	found, explained := r.diagnosed(ran)
	return explained && (!slices.ContainsFunc(found, failing) || r.forgives() && r.predates(ran, found))
}

// forgives reports whether the gate may have debt of its own: the preset chose it, and it reports each finding apart.
func (r *commandRun) forgives() bool {
	return r.command.FromPreset && (r.command.Name == config.Lint || r.command.Volunteered) && len(r.Change.Files) > 0
}

// predates reports whether a step's findings could all be the baseline's: each is on a line that it already had.
func (r *commandRun) predates(ran runner.Ran, found []finding.Finding) bool {
	return ran.Step.Plain && !ran.Partial && !slices.ContainsFunc(found, func(f finding.Finding) bool {
		return failing(f) && (f.File == "" || hidesOthers(ran, f) || slices.Contains(r.addedLines(f.File), f.Line))
	})
}

// hidesOthers reports whether a finding stops its tool short, or the tool prints only some of what it finds.
func hidesOthers(ran runner.Ran, f finding.Finding) bool {
	syntax := len(f.Summary) > 6 && strings.HasPrefix(f.Summary, "TS1") && f.Summary[6] == ':' || strings.Contains(f.Summary, "[syntax]")
	return syntax || !slices.Contains([]string{"eslint", "ng lint", "go vet", "ruff", "flake8", "mypy", "tsc", "vue-tsc"}, ran.Step.Calls[0].Name)
}

// forgiveOldDebt runs the gate on the baseline, and makes a warning of each finding that it has too.
func (r *commandRun) forgiveOldDebt(ctx context.Context, found []finding.Finding) []finding.Finding {
	if !slices.ContainsFunc(found, failing) || !r.forgives() ||
		slices.ContainsFunc(r.outcome.Steps, func(ran runner.Ran) bool { return ran.Process.ExitCode != 0 && !r.mayBeOldDebt(ran) }) {
		return found
	}
	space, err := r.Space.Fork(ctx, sandbox.Sources{Tree: r.Change.Base, Original: r.Change.Head})
	if err != nil {
		return found
	}
	defer space.Close()
	request := r.Request
	request.Space, request.Change = space, &change.Change{Base: r.Change.Base, Head: r.Change.Base}
	old := newCommandRun(request, r.command)
	old.job = runner.Job{
		Command: r.command, Folder: r.Config.Folder, Files: r.Change.Base, Env: r.job.Env, Secrets: r.job.Secrets,
		GoOn: func(runner.Ran) bool { return true },
	}
	outcome := runner.Run(ctx, space, old.job)
	if outcome.Process.Ending != process.Exited || outcome.Process.CleanupErr != nil {
		return found
	}
	known := map[string]bool{}
	for _, ran := range outcome.Steps {
		had, _ := old.diagnosed(ran)
		for _, f := range had {
			known[f.Fingerprint] = true
		}
	}
	for i, f := range found {
		if failing(f) && known[f.Fingerprint] {
			found[i].Severity, found[i].Summary = finding.Info, f.Summary+" (the baseline has it too)"
			found[i].Help = "Nothing to do for this change."
		}
	}
	return found
}
