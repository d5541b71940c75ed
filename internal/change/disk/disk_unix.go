//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// Dir is an open folder. Asking by its descriptor spares the kernel a walk of the whole path for each file.
type Dir struct {
	path string
	fd   int
}

// uninterrupted repeats a call that a signal broke off, as network file systems allow.
func uninterrupted(call func() error) error {
	for {
		if err := call(); err != unix.EINTR { //nolint:errorlint // A bare errno.
			return err
		}
	}
}

func openFD(path string, flags int) (fd int, err error) {
	err = uninterrupted(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|flags, 0)
		return err
	})
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		err = ErrReplaced
	}
	return fd, err
}

var listBuffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// OpenDir opens a folder and lists its names, sorted.
func OpenDir(path string) (dir Dir, names []string, err error) {
	fd, err := openFD(path, unix.O_DIRECTORY)
	if err != nil {
		return Dir{}, nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	dir = Dir{path, fd}
	buffer := listBuffers.Get().(*[16 << 10]byte)
	defer listBuffers.Put(buffer)
	for n := 1; n > 0; {
		err := uninterrupted(func() (err error) {
			n, err = unix.ReadDirent(fd, buffer[:])
			return err
		})
		if err != nil {
			dir.Close()
			return Dir{}, nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		const typicalRecord = 32
		_, _, names = unix.ParseDirent(buffer[:n], -1, slices.Grow(names, n/typicalRecord))
	}
	slices.Sort(names)
	return dir, names, nil
}

// Close closes the folder.
func (d Dir) Close() { _ = unix.Close(d.fd) }

// Status looks at one name in the folder.
func (d Dir) Status(name string) (Status, error) {
	var stat unix.Stat_t
	if err := uninterrupted(func() error { return unix.Fstatat(d.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return Status{}, &fs.PathError{Op: "lstat", Path: d.path + "/" + name, Err: err}
	}
	return convert(&stat), nil
}

func open(path string) (*os.File, error) {
	fd, err := openFD(path, unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func statusOf(file *os.File) (Status, error) {
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstat(int(file.Fd()), &stat) })
	return convert(&stat), err
}

func convert(stat *unix.Stat_t) Status {
	status := Status{Size: stat.Size, Stat: index.Stat{
		Changed: index.Time(stat.Ctim.Unix()), Modified: index.Time(stat.Mtim.Unix()),
		Inode: uint32(stat.Ino), Size: uint32(stat.Size),
	}}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG, unix.S_IFDIR, unix.S_IFLNK:
		status.Mode = object.CanonicalMode(uint32(stat.Mode)) //nolint:unconvert // It has 16 bits on macOS.
	}
	return status
}
