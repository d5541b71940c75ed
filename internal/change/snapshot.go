package change

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// ErrSymlink is the error of reading a symbolic link as a file.
var ErrSymlink = errors.New("is a symbolic link, which is never followed")

var (
	errFolder    = errors.New("is a folder")
	errNotFolder = errors.New("is not a folder")
)

// snapshot is one side of a change as a file system. Unlike most, it takes names that are not UTF-8.
type snapshot struct {
	repo *Repo
	root entry
	// onDisk says that root lists the worktree, from which the files are then read.
	onDisk bool
	// submodules holds the worktrees of those that are checked out, by path.
	submodules map[string]*snapshot
}

func (s *snapshot) lookup(op, path string) (entry, error) {
	e := s.root
	if e.Name = "."; path == "." {
		return e, nil
	}
	if !fs.ValidPath(strings.ToValidUTF8(path, "?")) {
		return entry{}, &fs.PathError{Op: op, Path: path, Err: fs.ErrInvalid}
	}
	for name := range strings.SplitSeq(path, "/") {
		children, err := s.repo.children(e)
		if err != nil {
			return entry{}, &fs.PathError{Op: op, Path: path, Err: err}
		}
		offDisk := e.SkipWorktree
		if e = find(children, name); e.Mode == 0 || name == verificationDir {
			return entry{}, &fs.PathError{Op: op, Path: path, Err: fs.ErrNotExist}
		}
		e.SkipWorktree = e.SkipWorktree || offDisk
	}
	return e, nil
}

func (s *snapshot) isOnDisk(e entry) bool { return s.onDisk && !e.SkipWorktree }

func (r *Repo) diskPath(path string) string { return filepath.Join(r.root, filepath.FromSlash(path)) }

// content is a file's bytes or a link's target.
func (s *snapshot) content(path string, e entry) (content []byte, err error) {
	if s.isOnDisk(e) {
		content, err = s.repo.readUnchanged(path, e)
	} else {
		content, err = s.repo.objects.ReadAs(object.TypeBlob, e.ID)
		content, err = bytes.Clone(content), s.repo.withRemedy(err)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return content, nil
}

func (s *snapshot) ReadFile(path string) ([]byte, error) {
	e, err := s.lookup("open", path)
	switch {
	case err != nil:
		return nil, err
	case e.Mode == object.ModeSymlink:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrSymlink}
	case !e.Mode.IsFile():
		return nil, &fs.PathError{Op: "read", Path: path, Err: errFolder}
	}
	return s.content(path, e)
}

func (s *snapshot) ReadLink(path string) (string, error) {
	e, err := s.lookup("readlink", path)
	if err != nil {
		return "", err
	}
	if e.Mode != object.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: path, Err: fs.ErrInvalid}
	}
	target, err := s.content(path, e)
	return string(target), err
}

func (s *snapshot) ReadDir(path string) ([]fs.DirEntry, error) {
	dir, err := s.lookup("open", path)
	if err != nil {
		return nil, err
	}
	children, err := s.repo.children(dir)
	if !fileMode(dir.Mode).IsDir() {
		err = errNotFolder
	}
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: path, Err: err}
	}
	infos := make([]info, len(children))
	list := make([]fs.DirEntry, 0, len(children))
	for i := range children {
		if children[i].Name != verificationDir {
			infos[i] = info{s, path, children[i].Name, children[i].Mode}
			list = append(list, &infos[i])
		}
	}
	return list, nil
}

func (s *snapshot) Stat(path string) (fs.FileInfo, error) { return s.Lstat(path) }

func (s *snapshot) Lstat(path string) (fs.FileInfo, error) {
	e, err := s.lookup("stat", path)
	if err != nil {
		return nil, err
	}
	return &info{s, strings.TrimSuffix(path, e.Name), e.Name, e.Mode}, nil
}

func (s *snapshot) Open(path string) (fs.File, error) {
	stat, err := s.Lstat(path)
	if err != nil {
		return nil, err
	}
	file := &openFile{info: stat}
	var content []byte
	if stat.IsDir() {
		file.entries, err = s.ReadDir(path)
	} else {
		content, err = s.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	file.Reset(content)
	return file, nil
}
