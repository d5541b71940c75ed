package change

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/vanmarkic/agent-verifier/internal/change/disk"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// Export lays the files of fsys in dir, with their modes and links, and the
// submodules that this machine has. It replaces no file and follows no link that is there.
func Export(fsys fs.FS, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	err := exportFolder(&files, fsys, ".", dir, 0)
	return cmp.Or(err, files.Wait())
}

func exportFolder(files *errgroup.Group, fsys fs.FS, from, to string, depth int) error {
	if depth > MaxDepth {
		return errTooDeep(from)
	}
	entries, err := fs.ReadDir(fsys, from)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if !filepath.IsLocal(e.Name()) || filepath.Base(e.Name()) != e.Name() {
			return fmt.Errorf("%q cannot be a file's name on this system", path.Join(from, e.Name()))
		}
	}
	// One task a folder: the kernel creates one file at a time in each.
	files.Go(func() error {
		for _, e := range entries {
			if e.IsDir() {
				continue
			}
			if err := exportFile(fsys, e, path.Join(from, e.Name()), filepath.Join(to, e.Name())); err != nil {
				return err
			}
		}
		return nil
	})
	for _, e := range entries {
		if !e.IsDir() {
			continue
		}
		source, name, target := fsys, path.Join(from, e.Name()), filepath.Join(to, e.Name())
		if inner := submoduleAt(e); inner != nil {
			source, name = inner, "."
		}
		if err := makeFolder(target); err != nil {
			return err
		}
		if err := exportFolder(files, source, name, target, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func submoduleAt(e fs.DirEntry) *snapshot {
	if i, ok := e.(*info); ok && i.mode == object.ModeSubmodule {
		if link, err := i.snapshot.lookup("stat", path.Join(i.dir, i.name)); err == nil {
			return i.snapshot.mounted(path.Join(i.dir, link.Name), link)
		}
	}
	return nil
}

func makeFolder(path string) error {
	err := os.Mkdir(path, 0o755)
	if errors.Is(err, fs.ErrExist) {
		if there, _ := os.Lstat(path); there != nil && there.IsDir() {
			return nil
		}
	}
	return err
}

func exportFile(fsys fs.FS, e fs.DirEntry, from, to string) error {
	if e.Type() == fs.ModeSymlink {
		target, err := fs.ReadLink(fsys, from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	stat, err := e.Info()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if stat.Mode()&0o100 != 0 {
		mode = 0o755
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = copyFile(file, fsys, from)
	return cmp.Or(err, file.Close())
}

// copyFile leaves the copying to the kernel for a file of the worktree whose status is what the walk saw.
func copyFile(to *os.File, fsys fs.FS, from string) error {
	if blend, ok := fsys.(interface{ Source(name string) fs.FS }); ok { // a blend of two sides
		fsys = blend.Source(from)
	}
	if s, ok := fsys.(*snapshot); ok {
		if e, err := s.lookup("open", from); err == nil && s.isOnDisk(e) {
			untouched := false
			err := s.repo.withFile(from, func(file *disk.File) (err error) {
				if untouched = file.Status.Stat == e.Stat; untouched {
					_, err = io.CopyN(to, file.File, file.Status.Size)
				}
				return err
			})
			if untouched || err != nil {
				return err
			}
		}
	}
	content, err := fs.ReadFile(fsys, from)
	if err == nil {
		_, err = to.Write(content)
	}
	return err
}
