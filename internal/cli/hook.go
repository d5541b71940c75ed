package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/hook"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

func (in *invocation) hook() *cobra.Command {
	command := &cobra.Command{
		Use: "hook [PROFILE]", Short: "Serve Claude Code's Stop hook",
		Args: cobra.MaximumNArgs(1), ValidArgs: []string{config.Policy, config.Fast, config.Agent, config.Full},
		Example: `  echo '{"session_id": "demo"}' | agent-verify hook`,
		RunE: func(command *cobra.Command, args []string) error {
			var request hook.Request
			if err := json.NewDecoder(command.InOrStdin()).Decode(&request); err != nil {
				return usage("hook reads the Stop event, as JSON, from standard input: %w", err)
			}
			if len(args) == 1 {
				in.options.Profile = args[0]
			}
			in.options.Dir = cmp.Or(in.options.Dir, request.Dir(os.Getenv("CLAUDE_PROJECT_DIR")))
			// The answer is in the output alone: Claude Code reads it only on exit 0.
			if answer := answerStop(command.Context(), in.options, request); answer != (hook.Answer{}) {
				return report.WriteJSON(in.stdout, answer)
			}
			return nil
		},
	}
	in.baseFlag(command)
	return command
}

func answerStop(ctx context.Context, options verifier.Options, request hook.Request) hook.Answer {
	repo, err := change.Open(options.Dir)
	if err == nil {
		defer repo.Close()
		// An agent that only answered a question has nothing to verify.
		if subject, err := baseline.Load(ctx, repo, options.Base, ""); err == nil && len(subject.Change.Files) == 0 {
			return hook.Answer{}
		}
	}
	r, _ := verifier.Verify(ctx, options) // The report holds the error too.
	var fingerprint string
	if r.PrimaryFailure != nil {
		fingerprint = r.PrimaryFailure.Fingerprint
	}
	returns, err := hook.Count(baseline.ResultsDir(repo, options.ResultsDir), request.Session, fingerprint)
	if err != nil && request.Active {
		returns = hook.MaxReturns // With no tally, one return is all that cannot loop.
	}
	return hook.Decide(r, returns)
}
