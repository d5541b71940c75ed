// Package refs reads git's references: loose, packed or in reftables.
package refs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

const symbolicPrefix = "ref: "

// Store is the references of one worktree. It is safe for concurrent use.
type Store struct {
	format object.Format
	// own serves HEAD and the other names that each worktree has to itself.
	own, shared backend
}

// backend returns an id in hexadecimal, or symbolicPrefix and a name, or "" for no such reference.
type backend func(name string) (string, error)

// Open reads the references of the worktree whose git folder is gitDir.
func Open(format object.Format, gitDir, commonDir string, reftable bool) *Store {
	if reftable {
		return &Store{format, tables(format, gitDir), tables(format, commonDir)}
	}
	return &Store{format, files(gitDir), files(commonDir)}
}

// Resolve follows a full name to the last name of its chain and that one's
// object. The id is zero if the reference does not exist.
func (s *Store) Resolve(name string) (last string, id object.ID, err error) {
	const maxChain = 5 // git's own
	for range maxChain {
		if !validName(name) {
			return name, id, nil
		}
		read := s.shared
		if !strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "refs/bisect/") || strings.HasPrefix(name, "refs/worktree/") {
			read = s.own
		}
		value, err := read(name)
		if value == "" || err != nil {
			return name, id, err
		}
		target, symbolic := strings.CutPrefix(value, symbolicPrefix)
		if !symbolic {
			// FETCH_HEAD holds more after the id.
			id, ok := s.format.Parse(value[:min(len(value), 2*int(s.format))])
			if !ok {
				return name, id, fmt.Errorf("git reference %s is corrupt", name)
			}
			return name, id, nil
		}
		name = target
	}
	return name, id, fmt.Errorf("git reference %s is a loop", name)
}

// validName keeps a name from reaching any file but a reference.
func validName(name string) bool {
	if !strings.HasPrefix(name, "refs/") {
		return strings.HasSuffix(name, "HEAD") && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	return !strings.Contains(name, "..") && !strings.Contains(name, "/.") && !strings.Contains(name, "//") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`~^:?*[\`, r) })
}

func files(dir string) backend {
	packed := sync.OnceValues(func() (string, error) { return readIfFile(filepath.Join(dir, "packed-refs")) })
	return func(name string) (string, error) {
		path := filepath.Join(dir, name)
		if loose, err := readIfFile(path); loose != "" || err != nil || !strings.HasPrefix(name, "refs/") {
			return strings.TrimSpace(loose), err
		}
		lines, err := packed()
		before, _, found := strings.Cut(lines, " "+name+"\n")
		if !found {
			return "", err
		}
		return before[strings.LastIndexByte(before, '\n')+1:], nil
	}
}

// readIfFile returns "" where no regular file is.
func readIfFile(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err == nil && len(bytes.TrimSpace(content)) == 0 && filepath.Base(path) != "packed-refs" {
		return "", fmt.Errorf("git reference %s is empty", path)
	}
	return string(content), err
}
