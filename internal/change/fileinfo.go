package change

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// info describes an entry of a snapshot, as fs.FileInfo and as fs.DirEntry.
type info struct {
	snapshot  *snapshot
	dir, name string
	mode      object.Mode
}

func fileMode(mode object.Mode) fs.FileMode {
	switch mode {
	case object.ModeFile:
		return 0o644
	case object.ModeExecutable:
		return 0o755
	case object.ModeSymlink:
		return fs.ModeSymlink | 0o777
	}
	return fs.ModeDir | 0o755
}

func (i *info) Name() string               { return i.name }
func (i *info) Mode() fs.FileMode          { return fileMode(i.mode) }
func (i *info) Type() fs.FileMode          { return i.Mode().Type() }
func (i *info) IsDir() bool                { return i.Mode().IsDir() }
func (i *info) ModTime() time.Time         { return time.Time{} }
func (i *info) Sys() any                   { return nil }
func (i *info) Info() (fs.FileInfo, error) { return i, nil }

// Size reads a committed file, so it waits to be asked. It is zero where reading fails.
func (i *info) Size() int64 {
	name := path.Join(i.dir, i.name)
	e, err := i.snapshot.lookup("stat", name)
	if err != nil || i.IsDir() {
		return 0
	}
	if i.snapshot.isOnDisk(e) {
		if stat, err := os.Lstat(i.snapshot.repo.diskPath(name)); err == nil {
			return stat.Size()
		}
	}
	content, _ := i.snapshot.content(name, e)
	return int64(len(content))
}

// openFile is a file or folder of a snapshot, read whole.
type openFile struct {
	bytes.Reader
	info    fs.FileInfo
	entries []fs.DirEntry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

func (f *openFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	batch := f.entries[:n:n]
	f.entries = f.entries[n:]
	return batch, nil
}
