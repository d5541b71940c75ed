// Package disk looks at a worktree's files as git does, without following a link or waiting on a pipe.
package disk

import (
	"errors"
	"io/fs"
	"os"

	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// ErrReplaced says that what was a regular file no longer is one.
var ErrReplaced = errors.New("is no longer a regular file")

// Status is what the system says of a file.
type Status struct {
	// Mode is zero for what git cannot hold: a pipe, a socket, a device.
	Mode object.Mode
	Stat index.Stat
	Size int64
}

// File is an open regular file.
type File struct {
	*os.File
	// Status is from when it was opened.
	Status Status
}

// OpenFile opens a regular file for reading.
func OpenFile(path string) (*File, error) {
	file, err := open(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	status, err := statusOf(file)
	if err == nil && !status.Mode.IsFile() {
		err = ErrReplaced
	}
	if err != nil {
		_ = file.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return &File{file, status}, nil
}

// Steady reports whether the file's status is still what it was when opened.
func (f *File) Steady() bool {
	now, err := statusOf(f.File)
	return err == nil && now == f.Status
}
