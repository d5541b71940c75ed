package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

func (in *invocation) report() *cobra.Command {
	command := &cobra.Command{
		Use: "report", Short: "Show a stored run again, with its exit code", Args: cobra.NoArgs,
		Example: "  agent-verify report\n  agent-verify report --run ID --format=markdown",
		RunE: func(command *cobra.Command, _ []string) error {
			_, r, err := in.stored(command.Context(), true)
			if err != nil {
				return err
			}
			return in.write(r)
		},
	}
	return in.withRunFlag(command)
}

func (in *invocation) explain() *cobra.Command {
	var codes []string
	for _, code := range finding.Codes() {
		codes = append(codes, string(code))
	}
	command := &cobra.Command{
		Use: "explain [CODE]", Short: "The last run's one failure to fix next, or what a code means",
		Args: cobra.MaximumNArgs(1), ValidArgs: codes,
		Example: "  agent-verify explain\n  agent-verify explain TEST_SKIPPED",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				code := strings.ToUpper(args[0])
				if !slices.Contains(codes, code) {
					return usage("there is no code %q; %s", args[0], config.Suggest(code, codes))
				}
				doc := catalog.Doc(finding.Code(code))
				return in.print(doc, func() error { return render.Doc(in.stdout, doc) })
			}
			_, r, err := in.stored(command.Context(), true)
			if err != nil {
				return err
			}
			return in.print(r, func() error { return render.Agent(in.stdout, r) })
		},
	}
	return in.withRunFlag(command)
}

func (in *invocation) logs() *cobra.Command {
	var follow bool
	command := &cobra.Command{
		Use: "logs [GATE]", Short: "A gate's whole output; with no gate, that of each gate", Args: cobra.MaximumNArgs(1),
		Example: "  agent-verify logs unit\n  agent-verify logs build --follow\n  agent-verify logs unit --run ID",
		RunE: func(command *cobra.Command, named []string) error {
			results, r, err := in.stored(command.Context(), false)
			if err != nil {
				return err
			}
			gates := named
			if len(named) == 0 && follow && r.Status == report.Running {
				gates = slices.DeleteFunc(r.Required, func(gate string) bool { return slices.Contains(report.OwnGates, gate) })
			} else if len(named) == 0 {
				gates, err = results.Logs(r.RunID)
			}
			if len(gates) == 0 && err == nil {
				fmt.Fprintln(in.stderr, "This run has no log: it ran no command.")
			}
			for _, gate := range gates {
				if len(named) == 0 {
					fmt.Fprintf(in.stdout, "== %s\n", text.Line(gate))
				}
				copyErr := copyText(in.stdout, func(w io.Writer) error { return results.CopyLog(command.Context(), w, r.RunID, gate, follow) })
				if len(named) > 0 || command.Context().Err() != nil {
					return copyErr
				} else if copyErr != nil {
					fmt.Fprintln(in.stdout, text.Line(copyErr.Error()))
				}
			}
			return err
		},
	}
	command.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the gate ends")
	return in.withRunFlag(command)
}

// copyText prints what a gate wrote, line by line, as text that cannot act on a terminal or a CI log.
func copyText(w io.Writer, produce func(io.Writer) error) error {
	source, sink := io.Pipe()
	defer source.Close()
	go func() { sink.CloseWithError(produce(sink)) }()
	lines := bufio.NewReader(source)
	for {
		line, err := lines.ReadString('\n')
		if line != "" {
			if _, err := fmt.Fprintln(w, text.Line(diagnostic.Plain(strings.TrimRight(line, "\r\n")))); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (in *invocation) withRunFlag(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&in.run, "run", "", "read the run `ID` (default: the latest)")
	return command
}

// stored loads the run that --run names and, if asked, tells whether it is stale.
func (in *invocation) stored(ctx context.Context, compare bool) (*store.Store, report.Report, error) {
	repo, err := change.Open(cmp.Or(in.options.Dir, "."))
	if err == nil {
		defer repo.Close()
	}
	dir := baseline.ResultsDir(repo, in.options.ResultsDir)
	if dir == "" {
		return nil, report.Report{}, cmp.Or(err, usage("a bare repository stores no runs; name a folder with --results"))
	}
	results := store.Open(dir)
	r, err := results.Load(in.run)
	if err == nil && compare {
		r.Stale = baseline.Staleness(ctx, repo, r)
	}
	return results, r, err
}
