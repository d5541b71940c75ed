package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ErrTooLarge is the error of Space.Open for a file over its limit.
var ErrTooLarge = errors.New("file too large")

// openWithin is Space.Open for a Space that may read under folders, the first of which is its root.
func openWithin(path string, limit int64, folders ...string) (fs.File, error) {
	path = within(folders[0], path)
	for _, folder := range folders {
		if name, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(name) {
			return openRegular(folder, name, limit)
		}
	}
	return nil, fmt.Errorf("%s is outside the repository", path)
}

// within returns path, taken from root unless it is absolute.
func within(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, filepath.FromSlash(path))
}

// openRegular opens name, which no link among its folders can lead out of folder.
func openRegular(folder, name string, limit int64) (fs.File, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	listed, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !listed.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a link or otherwise not a regular file", name)
	}
	// If a named pipe has just taken the file's place, opening it must not wait.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	switch {
	case err != nil:
	case !os.SameFile(listed, opened):
		err = fmt.Errorf("%s was replaced while it was opened", name)
	case opened.Size() > limit:
		err = fmt.Errorf("%s has %d bytes, and the limit is %d: %w", name, opened.Size(), limit, ErrTooLarge)
	default:
		return limitedFile{file, io.LimitReader(file, opened.Size())}, nil
	}
	file.Close()
	return nil, err
}

// limitedFile ends where the file did when it was opened.
type limitedFile struct {
	fs.File
	content io.Reader
}

func (f limitedFile) Read(p []byte) (int, error) { return f.content.Read(p) }
