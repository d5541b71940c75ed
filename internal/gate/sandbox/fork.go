package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// Generated files are copied, so that a test which writes one does not write
// the original. Past these limits they are linked, as dependencies are.
const (
	copyFileLimit  = 16 << 20
	copyTotalLimit = 256 << 20
	copyCountLimit = 20_000
)

// regenerated lists ignored names that a copy does without: tools make them
// again, and a cache may hold results for other sources.
var regenerated = []string{
	".git", ".verification", "coverage", ".coverage", "htmlcov", ".nyc_output", ".cache", ".angular", ".next", ".nx", ".turbo",
	".vite", ".vite-temp", ".vitest", ".tmp", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis",
	".tox", ".nox", "target", ".gradle",
}

// furnish makes dir a scratch copy of the tree at from, with other sources. It
// follows no link. It returns the variables that commands in the copy need.
func furnish(ctx context.Context, dir, from string, sources Sources) (env []string, err error) {
	if err := change.Export(sources.Tree, dir); err != nil {
		return nil, fmt.Errorf("lay out a scratch copy: %w", err)
	}
	f := &furnisher{from: from, to: dir, original: sources.Original}
	if err := f.beside(ctx, "."); err != nil {
		return nil, fmt.Errorf("bring dependencies into a scratch copy: %w", err)
	}
	python, err := redirectPython(dir, from)
	// uv and pnpm would otherwise reinstall into the folders that the copy shares.
	return append(python, "UV_NO_SYNC=1", "npm_config_verify_deps_before_run=false", "pnpm_config_verify_deps_before_run=false"), err
}

// furnisher brings what is not a source from one tree to another. Names are relative to both, with forward slashes.
type furnisher struct {
	from, to     string
	original     fs.FS
	bytes, count int64
}

// beside brings whatever lies beside the sources of a folder, and of those below it.
func (f *furnisher) beside(ctx context.Context, dir string) error {
	sources, err := fs.ReadDir(f.original, dir)
	if err != nil {
		return err
	}
	isSource := make(map[string]bool, len(sources))
	for _, source := range sources {
		isSource[source.Name()] = true
	}
	return f.each(ctx, dir, func(name string, entry fs.DirEntry) error {
		if isSource[entry.Name()] && !entry.IsDir() {
			return nil
		}
		laid, err := os.Lstat(within(f.to, name))
		switch {
		case err == nil && laid.IsDir() && entry.IsDir() && f.listsFolder(name):
			return f.beside(ctx, name)
		case slices.Contains(regenerated, entry.Name()):
			return nil
		case err == nil && laid.IsDir() && entry.IsDir():
			return f.fill(ctx, name)
		case err == nil || isSource[entry.Name()] && f.listsFolder(name):
			return nil
		}
		return f.bring(ctx, name, entry)
	})
}

// listsFolder is false for a submodule, whose files are not among the sources.
func (f *furnisher) listsFolder(name string) bool {
	info, err := fs.Lstat(f.original, name)
	return err == nil && info.IsDir()
}

// each visits a folder's entries. What we may not read, a command may not either.
func (f *furnisher) each(ctx context.Context, dir string, visit func(name string, entry fs.DirEntry) error) error {
	entries, err := os.ReadDir(within(f.from, dir))
	if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(path.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

// fill brings the entries of a folder that is not a source.
func (f *furnisher) fill(ctx context.Context, dir string) error {
	if err := os.MkdirAll(within(f.to, dir), 0o755); err != nil {
		return err
	}
	return f.each(ctx, dir, func(name string, entry fs.DirEntry) error {
		if _, err := os.Lstat(within(f.to, name)); err == nil || slices.Contains(regenerated, entry.Name()) && !isPackage(name) {
			return nil
		}
		return f.bring(ctx, name, entry)
	})
}

func (f *furnisher) bring(ctx context.Context, name string, entry fs.DirEntry) error {
	switch {
	case entry.Type() == fs.ModeSymlink || entry.Type() == fs.ModeIrregular:
		// Irregular is how a junction shows, which is what npm makes on Windows.
		return f.relink(name)
	case entry.IsDir() && (isPackage(name) || f.isShared(name) || f.count > copyCountLimit):
		return f.link(name)
	case entry.IsDir():
		f.count++
		return f.fill(ctx, name)
	case entry.Type().IsRegular():
		return f.copy(name, entry)
	}
	return nil
}

// isPackage reports whether name is an installed npm package. The folders
// above it are real in a copy, since tools write there and workspace links stand there.
func isPackage(name string) bool {
	base, parent := path.Base(name), path.Dir(name)
	if strings.HasPrefix(path.Base(parent), "@") {
		parent = path.Dir(parent)
	}
	return path.Base(parent) == "node_modules" && base[0] != '@' && base[0] != '.'
}

// isShared reports whether a folder is a package store or a Python environment.
func (f *furnisher) isShared(name string) bool {
	if slices.Contains([]string{".pnpm", ".pnpm-store", ".store", ".bun", ".yarn", ".pixi", "vendor"}, path.Base(name)) {
		return true
	}
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta"}, func(marker string) bool {
		_, err := os.Lstat(within(f.from, path.Join(name, marker)))
		return err == nil
	})
}

func (f *furnisher) link(name string) error {
	return os.Symlink(within(f.from, name), within(f.to, name))
}

// relink makes a link again, so that one into the tree, such as a workspace's, leads into the copy.
func (f *furnisher) relink(name string) error {
	link := within(f.from, name)
	target, err := os.Readlink(link)
	if err != nil {
		return err
	}
	target = within(filepath.Dir(link), target)
	if inside, err := filepath.Rel(f.from, target); err == nil && filepath.IsLocal(inside) {
		target = within(f.to, inside)
	}
	return os.Symlink(target, within(f.to, name))
}

// copy keeps the file's time, so that build tools see the sources as newer.
func (f *furnisher) copy(name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	if f.count++; info.Size() > copyFileLimit || f.bytes+info.Size() > copyTotalLimit || f.count > copyCountLimit {
		return f.link(name)
	}
	f.bytes += info.Size()
	source, err := openRegular(f.from, filepath.FromSlash(name), copyFileLimit)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(within(f.to, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(target.Name(), time.Time{}, info.ModTime()))
}
