//go:build linux

// Command entrypoint is what the image starts. With arguments it is
// agent-verify --isolate. With none, in a GitHub workflow, it is the Action.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/vanmarkic/agent-verifier/internal/cli"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	enterImage()
	if len(args) > 0 || os.Getenv("GITHUB_ACTIONS") != "true" {
		// First, so that no flag can take it for its value; last, so that none can turn it off.
		return cli.Main(slices.Concat([]string{"--isolate"}, args, []string{"--isolate"}))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return act(ctx)
}
