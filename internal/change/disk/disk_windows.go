package disk

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// Dir is a listed folder. Windows gives each file's status with its name.
type Dir struct{ entries map[string]fs.DirEntry }

// OpenDir opens a folder and lists its names, sorted.
func OpenDir(path string) (dir Dir, names []string, err error) {
	entries, err := os.ReadDir(path)
	dir.entries = make(map[string]fs.DirEntry, len(entries))
	for _, entry := range entries {
		dir.entries[entry.Name()], names = entry, append(names, entry.Name())
	}
	return dir, names, err
}

// Close closes the folder.
func (Dir) Close() {}

// Status looks at one name in the folder.
func (d Dir) Status(name string) (Status, error) { return convert(d.entries[name].Info()) }

func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.FILE_FLAG_OPEN_REPARSE_POINT, 0)
}

func statusOf(file *os.File) (Status, error) { return convert(file.Stat()) }

func convert(info fs.FileInfo, err error) (Status, error) {
	if err != nil {
		return Status{}, err
	}
	// Git for Windows records the time of creation, and no inode.
	status := Status{Size: info.Size(), Stat: index.Stat{Modified: info.ModTime().UnixNano(), Size: uint32(info.Size())}}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		status.Stat.Changed = data.CreationTime.Nanoseconds()
	}
	switch {
	case info.IsDir():
		status.Mode = object.ModeDir
	case info.Mode()&fs.ModeSymlink != 0:
		status.Mode = object.ModeSymlink
	case info.Mode().IsRegular():
		status.Mode = object.ModeFile
	}
	return status, nil
}
