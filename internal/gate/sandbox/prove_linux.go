package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// prove asks the kernel, as the user, whether it could write the repositories,
// the protected paths or this program, or read a repository's credentials.
func prove(user process.User, protect []string, repos ...*change.Repo) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	protect = append(slices.Clone(protect), self)
	var secret []string
	for _, repo := range repos {
		protect = append(protect, repo.Root(), repo.GitDir(), repo.CommonDir())
		secret = append(secret, credentialFiles(repo)...)
	}
	slices.Sort(protect)
	return asUser(user, func() error {
		for _, path := range secret {
			if unix.Access(path, unix.R_OK) == nil {
				return unavailable("Remove the credential (in a workflow, `persist-credentials: false`), or `chmod o-r` that file, or run the image.",
					"a gate could read the credential in %s", path)
			}
		}
		for _, path := range slices.Compact(slices.Concat(protect, secret)) {
			if open, err := opening(path); err != nil {
				return err
			} else if open != "" {
				return unavailable("Close it to other users with `chmod o-w`, or run the image.", "a gate could write %s", open)
			}
		}
		return nil
	})
}

// reaches reports whether the user can enter dir.
func reaches(user process.User, dir string) bool {
	return asUser(user, func() error { return unix.Access(dir, unix.X_OK) }) == nil
}

// asUser calls ask on a thread whose real ids are the user's. Those are the ids
// that access(2) answers for, while root's effective id still lists every folder.
func asUser(user process.User, ask func() error) error {
	const keep = ^uintptr(0)
	done := make(chan error)
	go func() {
		// The thread is never unlocked, so nothing else runs on it. The library's calls would change every thread.
		runtime.LockOSThread()
		realUID := uintptr(os.Getuid())
		for _, call := range [][4]uintptr{
			{unix.SYS_SETGROUPS},
			{unix.SYS_SETRESGID, uintptr(user.GID), keep, keep},
			{unix.SYS_SETRESUID, uintptr(user.UID), keep, keep},
		} {
			if _, _, errno := unix.RawSyscall(call[0], call[1], call[2], call[3]); errno != 0 {
				done <- unavailable("Leave the container its SETUID and SETGID capabilities, and map 65,536 ids into it.",
					"cannot take uid %d for the gates: %w", user.UID, errno)
				return
			}
		}
		err := ask()
		// The main thread outlives its goroutine, and a process may signal a thread that has its real uid.
		if _, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, realUID, keep, keep); errno != 0 {
			err = errno
		}
		done <- err
	}()
	return <-done
}

// opening returns a place through which the real user could write or replace something at or under path, or "".
func opening(path string) (string, error) {
	target, err := resolved(path)
	if errors.Is(err, fs.ErrNotExist) {
		// Whoever can write the parent could make it first.
		parent := filepath.Dir(path)
		if unix.Access(parent, unix.W_OK) == nil {
			return parent, nil
		}
		return replaceable(parent), nil
	}
	if err != nil {
		return "", err
	}
	for _, name := range []string{path, target} {
		if open := replaceable(name); open != "" {
			return open, nil
		}
	}
	open := ""
	err = filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.IsDir() && unix.Access(name, unix.X_OK) != nil:
			return fs.SkipDir
		case entry.Type() != fs.ModeSymlink && unix.Access(name, unix.W_OK) == nil:
			open = name
			return fs.SkipAll
		}
		return nil
	})
	return open, err
}

// replaceable returns a folder above path in which the real user could rename what it does not own, or "".
func replaceable(path string) string {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky == 0 && unix.Access(dir, unix.W_OK|unix.X_OK) == nil {
			return dir
		}
	}
	return ""
}
