package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vanmarkic/agent-verifier/internal/doctor"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

func (in *invocation) doctor() *cobra.Command {
	var run bool
	command := &cobra.Command{
		Use: "doctor", Short: "Check the baseline, config, tools and workflow; name each problem's fix", Args: cobra.NoArgs,
		Example: "  agent-verify doctor\n  agent-verify doctor --run",
		RunE: func(command *cobra.Command, _ []string) error {
			if run && in.isolate {
				return usage("doctor --run tries the commands as you, so it cannot run under --isolate or in the image")
			}
			observe, stop := in.watch()
			d := doctor.Diagnose(command.Context(), doctor.Request{Dir: in.options.Dir, Base: in.options.Base, Run: run, Observe: observe})
			stop()
			in.exit = d.ExitCode
			return in.print(d, func() error { return in.printDiagnosis(d) })
		},
	}
	in.baseFlag(command)
	command.Flags().BoolVar(&run, "run", false, "also try the commands of the config on disk; this gives no verdict")
	return command
}

func (in *invocation) printDiagnosis(d doctor.Diagnosis) error {
	for _, check := range d.Checks {
		fmt.Fprintf(in.stdout, "%-8s %-10s %s\n", check.Level, check.Topic, text.Line(check.Message))
		if check.Fix != "" {
			fmt.Fprintf(in.stdout, "%19s fix: %s\n", "", text.Line(check.Fix))
		}
	}
	closing := "A run can work."
	if d.ExitCode != report.ExitOK {
		closing = "A run cannot work until each problem is fixed."
	}
	if len(d.Gates) > 0 {
		closing += " Trying the commands is no verdict on a change."
		if err := render.Trial(in.stdout, d.Gates, d.Failures, palette(in.stdout)); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(in.stdout, "\n"+closing)
	return err
}
