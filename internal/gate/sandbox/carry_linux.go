package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// carry copies ignored paths of the checkout in, as the user's own.
func (s *isolated) carry(checkout string, names []string) error {
	const help = "Name ignored files or folders that exist, relative to the repository's root."
	for _, given := range names {
		name := path.Clean(given)
		if !fs.ValidPath(name) || slices.Contains(strings.Split(name, "/"), ".git") {
			return finding.Errorf(finding.UsageInvalid, help, "cannot carry %q to the gates", given)
		}
		// The change decides what is a link, and could point one at the checkout's credentials.
		for dir := name; dir != "."; dir = path.Dir(dir) {
			if info, err := os.Lstat(within(checkout, dir)); err != nil || dir != name && !info.IsDir() {
				return finding.Errorf(finding.UsageInvalid, help, "cannot carry %q to the gates: it is missing, or behind a link", given)
			}
		}
		if err := copyPath(checkout, s.root, name, s.user); err != nil {
			return fmt.Errorf("carry %s to the gates: %w", given, err)
		}
	}
	return nil
}

// copyPath copies name, a file or a folder, from one tree to another and gives
// it to user. It copies links as links, replaces nothing and leaves out git folders.
func copyPath(from, to, name string, user process.User) error {
	source, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer target.Close()
	c := copier{source, target, user}
	parent := ""
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		parent = path.Join(parent, part)
		if err := c.own(parent, target.Mkdir(parent, 0o755)); err != nil {
			return err
		}
	}
	return c.copy(name)
}

type copier struct {
	source, target *os.Root
	user           process.User
}

func (c copier) copy(name string) error {
	info, err := c.source.Lstat(name)
	switch {
	case err != nil || path.Base(name) == ".git":
		return err
	case info.Mode().IsRegular():
		return c.own(name, c.copyFile(name, info))
	case info.Mode().Type() == fs.ModeSymlink:
		link, err := c.source.Readlink(name)
		if err != nil {
			return err
		}
		return c.own(name, c.target.Symlink(link, name))
	case !info.IsDir():
		return nil
	}
	if err := c.own(name, c.target.Mkdir(name, 0o755)); err != nil {
		return err
	}
	entries, err := fs.ReadDir(c.source.FS(), name)
	for _, entry := range entries {
		if err := c.copy(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return err
}

func (c copier) copyFile(name string, info fs.FileInfo) error {
	in, err := c.source.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := c.target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// own gives the user what was just made. What was there before stays whose it is.
func (c copier) own(name string, made error) error {
	if errors.Is(made, fs.ErrExist) {
		return nil
	} else if made != nil {
		return made
	}
	return c.target.Lchown(name, int(c.user.UID), int(c.user.GID))
}
