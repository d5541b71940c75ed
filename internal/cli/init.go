package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/setup"
)

func (in *invocation) init() *cobra.Command {
	var choices setup.Choices
	command := &cobra.Command{
		Use: "init", Short: "Write a config, a workflow and package scripts; overwrite nothing", Args: cobra.NoArgs,
		Example: "  agent-verify init\n  agent-verify init --solo --agent",
		RunE: func(command *cobra.Command, _ []string) error {
			repo, err := change.Open(cmp.Or(in.options.Dir, "."))
			if err != nil {
				return err
			}
			defer repo.Close()
			if !in.isolate {
				choices.Unformatted = func() []string { return unformatted(command.Context(), in.options.Dir) }
			}
			outcome, err := setup.Init(command.Context(), repo, choices)
			if err != nil {
				return err
			}
			return in.print(outcome, func() error {
				fmt.Fprintf(in.stdout, "Preset %s, against branch %s.\n", outcome.Preset, text.Line(outcome.Branch))
				for _, step := range outcome.Steps {
					fmt.Fprintf(in.stdout, "  %-8s %s\n", step.Action, text.Line(step.File))
				}
				_, err := fmt.Fprintln(in.stdout, text.Line(outcome.Next))
				return err
			})
		},
	}
	command.Flags().BoolVar(&choices.Solo, "solo", false, "let the author accept findings, once this config is merged")
	command.Flags().BoolVar(&choices.Agent, "agent", false, "also install Claude Code's stop hook, an AGENTS.md paragraph and a skill")
	return command
}

// unformatted runs the format gate, and keeps that run out of the project's store.
func unformatted(ctx context.Context, dir string) (files []string) {
	results, err := os.MkdirTemp("", "agent-verify-init")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(results)
	r, _ := verifier.Verify(ctx, verifier.Options{Dir: dir, Gates: []string{config.Format}, ResultsDir: results}) // The first real run says why it cannot work.
	for _, f := range r.Failures {
		if f.Code == finding.FormatFailed {
			files = append(files, f.File)
		}
	}
	return files
}
