package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/render"
)

func (in *invocation) profile(name, short string) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		Example: fmt.Sprintf("  agent-verify %[1]s\n  agent-verify %[1]s --base origin/develop --format=json", name),
		RunE: func(command *cobra.Command, _ []string) error {
			observe, stop := in.watch()
			in.options.Profile, in.options.Observe = name, observe
			r, _ := verifier.Verify(command.Context(), in.options) // The report holds the error too.
			stop()
			return in.write(r)
		},
	}
	in.selectionFlags(command)
	o, flags := &in.options, command.Flags()
	flags.StringVar(&o.Head, "head", "", "judge the commit `REF`, not the files on disk")
	flags.Func("fail-on", "fail at `SEVERITY` and above: BLOCK, REVIEW or INFO", func(s string) error {
		o.FailOn = verifier.Severity(strings.ToUpper(s))
		return nil
	})
	complete(command, "fail-on", "BLOCK", "REVIEW", "INFO")
	flags.StringSliceVar(&o.Accept, "accept", nil, "waive the finding with this `FINGERPRINT`, if the config allows it")
	flags.FuncP("jobs", "j", "run `N` gates at once", func(s string) (err error) {
		if o.Jobs, err = strconv.Atoi(s); err != nil || o.Jobs < 1 {
			return errors.New("it must be a number above 0")
		}
		return nil
	})
	flags.BoolVar(&o.FailFast, "fail-fast", false, "stop at the first gate that fails")
	flags.Func("preview", fmt.Sprintf("keep `N` lines of a failed gate's output (default %d)", verifier.DefaultPreview), func(s string) error {
		lines, err := strconv.ParseUint(s, 10, 16)
		o.Preview = cmp.Or(int(lines), -1)
		return err
	})
	flags.Func("coverage-lines", "require `N` percent of all lines to be covered", floor(&o.CoverageLines))
	flags.Func("coverage-changed-lines", "require `N` percent of added lines to be covered", floor(&o.CoverageChangedLines))
	flags.StringSliceVar(&in.isolation.Env, "env", nil, "with --isolate: pass the variable `NAME` to gates, and mask its value")
	flags.StringArrayVar(&in.isolation.Carry, "carry", nil, "with --isolate: copy the ignored `PATH` in")
	flags.StringVar(&in.isolation.CacheDir, "cache", "", "with --isolate: keep package and build caches in `DIR`")
	// Every profile takes every flag, so that a script can switch profiles. Help shows those that act.
	idle := []string{"head"}
	if name == config.Policy {
		idle = []string{"all", "gate", "jobs", "fail-fast", "preview", "coverage-lines", "coverage-changed-lines", "env", "carry", "cache"}
		command.Example += "\n  agent-verify policy --base v1.2.0 --head v1.3.0"
	}
	for _, flag := range idle {
		flags.Lookup(flag).Hidden = true
	}
	return command
}

func (in *invocation) selectionFlags(command *cobra.Command) {
	in.baseFlag(command)
	command.Flags().BoolVar(&in.options.All, "all", false, "run every gate, whatever changed")
	command.Flags().StringSliceVar(&in.options.Gates, "gate", nil, "run only the gate `NAME`; the result is at best PARTIAL (alias --check)")
}

func (in *invocation) baseFlag(command *cobra.Command) {
	command.Flags().StringVar(&in.options.Base, "base", "", "compare with `REF` (default: the default branch; alias --changed-since)")
}

func floor(target **float64) func(string) error {
	return func(s string) error {
		percent, err := strconv.ParseFloat(s, 64)
		*target = &percent
		return err
	}
}

// watch shows a person the gates of a run as they start and end, until stop is called.
func (in *invocation) watch() (observe func(verifier.Event), stop func()) {
	if in.format != formatHuman {
		return nil, func() {}
	}
	progress := render.NewProgress(in.stderr, columns(in.stderr))
	return progress.Observe, progress.Close
}
