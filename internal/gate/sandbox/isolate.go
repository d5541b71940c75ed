package sandbox

import (
	"context"
	"io/fs"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// IsolateOptions says what an isolated Space holds and what it must keep from its commands.
type IsolateOptions struct {
	// Tree is the sources to judge. Commands can add files beside them, and cannot alter them.
	Tree fs.FS
	// Repo is the root of the repository that Tree comes from. Commands get its history, without its config or hooks.
	Repo string
	// Checkout is the user's checkout, where that is not Repo. Carry and the content of LFS files come from it.
	Checkout string
	// Env names the variables that every command inherits, beside those that locate the toolchain.
	Env []string
	// Carry names ignored files and folders to copy in, relative to the repository's root.
	Carry []string
	// CacheDir, if set, keeps package and build caches between runs. It is lent to the commands' uid until Close.
	CacheDir string
	// Protect names the results folder and anything else that commands must be unable to write.
	Protect []string
}

// Install runs the command that installs dependencies. No other command may be running in space.
func Install(ctx context.Context, space Space, spec process.Spec) process.Result {
	if s, ok := space.(installer); ok {
		return s.install(ctx, spec)
	}
	return space.Run(ctx, spec)
}

// installer is a Space in which an installation needs more rights than a gate.
type installer interface {
	install(context.Context, process.Spec) process.Result
}

func unavailable(help, format string, args ...any) error {
	return finding.Errorf(finding.IsolationUnavailable, help, format, args...)
}
