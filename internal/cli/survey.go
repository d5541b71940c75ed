package cli

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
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

func (in *invocation) audit() *cobra.Command {
	var commits int
	command := &cobra.Command{
		Use: "audit", Short: "Run policy on each of the last commits, and count findings by rule", Args: cobra.NoArgs,
		Example: "  agent-verify audit --commits 200\n  agent-verify audit --head origin/main --format=json",
		RunE: func(command *cobra.Command, _ []string) error {
			if commits < 1 {
				return usage("--commits must be above 0")
			}
			var progress func(done, total int)
			if in.format == formatHuman || columns(in.stderr) > 0 && in.format != formatQuiet {
				progress = render.Counter(in.stderr, columns(in.stderr) > 0)
			}
			history, err := verifier.Audit(command.Context(), in.options, commits, progress)
			if err != nil {
				return err
			}
			// Alarms are what was asked for. A commit that could not be judged makes the counts unsure.
			if i := slices.IndexFunc(history.Results, func(c report.Commit) bool { return c.ExitCode > report.ExitFail }); i >= 0 {
				in.exit = history.Results[i].ExitCode
			}
			return in.print(history, func() error { return render.History(in.stdout, history, palette(in.stdout)) })
		},
	}
	command.Flags().IntVar(&commits, "commits", 100, "read the last `N` commits, along first parents")
	command.Flags().StringVar(&in.options.Head, "head", "", "start from `REF` (default HEAD)")
	return command
}
