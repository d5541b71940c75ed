// Package sandbox is where a project's commands run: its own folder, a copy under another uid, or a scratch copy of either.
package sandbox

import (
	"context"
	"io/fs"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// Space is a tree of sources in which commands run. It is safe for concurrent use.
type Space interface {
	// Root is the absolute path, with links resolved, of the repository's root as commands see it.
	Root() string
	// TempDir makes a new, empty folder outside Root that commands can write. Close removes it.
	TempDir() (string, error)
	// Run runs a command. A Dir that is not absolute is relative to Root. Env is
	// added to the Space's own variables.
	Run(ctx context.Context, spec process.Spec) process.Result
	// Open reads a file that a command left under Root or a TempDir. A path that
	// is not absolute is relative to Root. It refuses a link, anything but a
	// regular file, and with ErrTooLarge a file of more than limit bytes.
	Open(path string, limit int64) (fs.File, error)
	// Fork makes a scratch Space with the same isolation, whose sources are the
	// given ones and whose dependencies are this Space's. Close it before this one.
	Fork(ctx context.Context, sources Sources) (Space, error)
	// Close removes what the Space made.
	Close() error
}

// Sources says what a scratch copy holds.
type Sources struct {
	// Tree is the sources of the copy.
	Tree fs.FS
	// Original is the sources of the Space that is forked. Whatever else lies
	// in that Space was installed or generated, and the copy needs it too.
	Original fs.FS
}
