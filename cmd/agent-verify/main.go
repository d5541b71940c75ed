// Command agent-verify gives a deterministic verdict on a change written by a coding agent.
package main

import (
	"os"

	"github.com/vanmarkic/agent-verifier/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
