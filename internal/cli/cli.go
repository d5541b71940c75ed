// Package cli is the agent-verify command: it turns arguments into a call of the Go API, and prints the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/heap"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// invocation is one use of the command: its flags and, in the end, its exit code.
type invocation struct {
	options   verifier.Options
	isolation verifier.Isolation
	isolate   bool
	format    string
	run       string
	// started is set once the arguments have been understood.
	started bool
	exit    int

	stdout, stderr io.Writer
}

// Main runs the command and returns its exit code.
func Main(args []string) int {
	heap.Own()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	in := &invocation{stdout: os.Stdout, stderr: os.Stderr}
	root := in.root()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if err == nil {
		return in.exit
	}
	if !in.started {
		err = &finding.Error{Code: finding.UsageInvalid, Err: err}
		// The parser stops at the first fault, and a script still needs its JSON.
		if line := strings.Join(args, "=") + "="; strings.Contains(line, "--format=json=") {
			in.format = formatJSON
		}
	}
	return in.fail(ctx, err)
}

// fail reports an error that no run holds.
func (in *invocation) fail(ctx context.Context, err error) int {
	findings := finding.AllFromError(err)
	if errors.Is(err, context.Canceled) {
		findings = []finding.Finding{verdict.Incomplete("", context.Cause(ctx).Error())}
	}
	r := verdict.Decide(report.Report{Version: report.OwnVersion()}, findings)
	if in.format == formatJSON {
		_ = in.write(r) // The exit code says as much.
	} else {
		_ = render.Errors(in.stderr, r.Failures, palette(in.stderr))
	}
	return r.ExitCode
}

func (in *invocation) root() *cobra.Command {
	root := in.profile(config.Agent, "")
	root.Use = "agent-verify"
	root.Short = "A deterministic verdict on a change written by a coding agent"
	root.Long = root.Short + `.

It reports each edit that weakens the tests or checks, runs the project's own
checks, and names the one failure to fix next. With no command, it runs "agent".

Exit codes: 0 PASS or PARTIAL, 1 FAIL, 3 bad config or usage, 4 the machine
cannot give a verdict, 5 ended by a deadline or a signal.`
	root.Example = `  agent-verify                       verify the work on this branch
  agent-verify policy                only look for weakened tests and checks
  agent-verify fast --format=agent   quick checks, worded for a coding agent
  agent-verify explain               the one failure to fix next
  agent-verify init                  set up a config and a GitHub workflow`
	root.Version = report.OwnVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(in.stdout)
	root.SetErr(in.stderr)
	root.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		var names []string
		for _, command := range root.Commands() {
			names = append(names, command.Name())
		}
		return fmt.Errorf("there is no command %q; %s", args[0], config.Suggest(args[0], names))
	}
	root.PersistentPreRunE = in.prepare
	in.commonFlags(root)
	root.AddGroup(&cobra.Group{ID: "verify", Title: "Verify:"}, &cobra.Group{ID: "read", Title: "Read a run:"}, &cobra.Group{ID: "setup", Title: "Set up:"})
	group := func(id string, commands ...*cobra.Command) {
		for _, command := range commands {
			command.GroupID = id
		}
		root.AddCommand(commands...)
	}
	group("verify",
		in.profile(config.Policy, "Look for weakened tests and checks; run nothing"),
		in.profile(config.Fast, "Integrity, format, lint, typecheck and unit tests"),
		in.profile(config.Agent, "Also coverage, build and replay of weakened tests (the default)"),
		in.profile(config.Full, "Also every test's proof by running; REVIEW findings fail too"),
		in.audit(), in.plan(), in.merge())
	group("read", in.explain(), in.report(), in.logs())
	group("setup", in.init(), in.doctor(), in.hook())
	root.SetGlobalNormalizationFunc(aliases)
	return root
}

func (in *invocation) commonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&in.options.Dir, "directory", "C", "", "work in `DIR`")
	flags.StringVar(&in.format, "format", formatHuman, "`FORMAT`: "+strings.Join(formatNames(), ", "))
	flags.StringVar(&in.options.ResultsDir, "results", "", "keep runs in `DIR` (default $AGENT_VERIFY_RESULTS, else .verification)")
	flags.BoolVar(&in.isolate, "isolate", false, "run gates in a copy, under a uid of their own (needs root on Linux)")
	complete(root, "format", formatNames()...)
}

func (in *invocation) prepare(*cobra.Command, []string) error {
	if !slices.Contains(formatNames(), in.format) {
		return fmt.Errorf("there is no format %q; %s", in.format, config.Suggest(in.format, formatNames()))
	}
	if in.options.ResultsDir == "" {
		in.options.ResultsDir = os.Getenv("AGENT_VERIFY_RESULTS")
	}
	if in.isolate {
		in.options.Isolation = &in.isolation
	} else if len(in.isolation.Env)+len(in.isolation.Carry)+len(in.isolation.CacheDir) > 0 {
		return errors.New("--env, --carry and --cache need --isolate")
	}
	in.started = true
	return nil
}

func aliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	switch name {
	case "changed-since":
		return "base"
	case "check":
		return "gate"
	}
	return pflag.NormalizedName(name)
}

func complete(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that was never declared.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func usage(format string, args ...any) error {
	return finding.Errorf(finding.UsageInvalid, "", format, args...)
}
