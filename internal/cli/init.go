package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vanmarkic/agent-verifier/internal/change"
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
