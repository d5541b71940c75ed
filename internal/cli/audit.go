package cli

import (
	"slices"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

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
