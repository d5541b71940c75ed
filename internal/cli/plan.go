package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

func (in *invocation) plan() *cobra.Command {
	command := &cobra.Command{
		Use: "plan [PROFILE]", Short: "Which gates would run, and why",
		Args: cobra.MaximumNArgs(1), ValidArgs: []string{config.Fast, config.Agent, config.Full},
		Example: "  agent-verify plan\n  agent-verify plan full --format=json",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				in.options.Profile = args[0]
			}
			plan, err := verifier.Plan(command.Context(), in.options)
			if err != nil {
				return err
			}
			return in.print(plan, func() error {
				table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
				for _, gate := range plan.Gates {
					verb := "skip"
					if gate.Selected {
						verb = "run"
					}
					fmt.Fprintf(table, "%s\t%s\t%s\n", verb, gate.Name, text.Line(gate.Reason))
					if gate.Selected && gate.Command != "" {
						fmt.Fprintf(table, "\t\t$ %s\n", text.Line(gate.Command))
					}
				}
				return table.Flush()
			})
		},
	}
	in.selectionFlags(command)
	return command
}
