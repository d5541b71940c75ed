package change

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/disk"
	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/change/pattern"
)

// walker lists a worktree as a tree of entries, with the baseline and the index beside it.
type walker struct {
	repo            *Repo
	base, committed *snapshot

	hasFileModes, hasSymlinks, rehash bool
	// doubtAfter is the time of change after which the index is not believed.
	doubtAfter int64
	// settled is a time so long before the walk that a later write must show in a file's status.
	settled int64

	spareCores atomic.Int64
	untracked  atomic.Int64
	sparse     atomic.Bool
	// wanted selects what a sparse checkout has on disk. It is nil in any other.
	wanted pattern.List

	mu         sync.Mutex
	submodules map[string]*snapshot
}

func newWalker(base, committed *snapshot) *walker {
	const coarsestTick = 2 // seconds, on FAT
	r := base.repo
	w := &walker{
		repo: r, base: base, committed: committed,
		hasFileModes: r.config.enabled("filemode", true) && runtime.GOOS != "windows",
		hasSymlinks:  r.config.enabled("symlinks", true),
		doubtAfter:   neverDoubt,
		settled:      index.Time(time.Now().Unix()-coarsestTick, 0),
		wanted:       r.sparsePatterns(),
		submodules:   map[string]*snapshot{},
	}
	w.spareCores.Store(int64(runtime.GOMAXPROCS(0) - 1))
	return w
}

// compareWith walks the worktree and compares it with before. Staged says how the tracked files last looked.
func (w *walker) compareWith(ctx context.Context, before *snapshot, staged entry) (*Change, error) {
	root, err := w.walk(ctx, nil, "", w.base.root, staged)
	if w.untracked.Load() > MaxFiles {
		return nil, errTooManyFiles()
	}
	if err != nil {
		return nil, err
	}
	return compare(ctx, before, &snapshot{repo: w.repo, root: root, onDisk: true, submodules: w.submodules})
}

// subfolder is a folder that waits to be walked into its place among its parent's children.
type subfolder struct {
	place        int
	base, staged entry
	err          error
}

// walk returns the entry of the folder name in parent. It has base's id if it holds just what base does.
func (w *walker) walk(ctx context.Context, parent *folder, name string, base, staged entry) (entry, error) {
	dir, err := w.enter(parent, name, base, staged)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return entry{}, err
	}
	children, subfolders, err := w.list(dir)
	if err != nil {
		return entry{}, err
	}
	if err := w.walkAll(ctx, dir, children, subfolders); err != nil {
		return entry{}, err
	}
	children = w.addSparse(dir, children)
	// Git has no empty folders.
	children = slices.DeleteFunc(children, func(e entry) bool { return e.Children != nil && len(e.Children) == 0 })
	result := entry{Entry: object.Entry{Name: name, Mode: object.ModeDir}, Children: children}
	if base.Mode == object.ModeDir && sameEntries(children, dir.base) {
		result.ID = base.ID
	}
	return result, nil
}

// takeCore claims a spare core, if there is one.
func (w *walker) takeCore() bool {
	if w.spareCores.Load() <= 0 {
		return false
	}
	w.spareCores.Add(-1) // two may take the last one, at no harm
	return true
}

// walkAll walks a folder's subfolders, side by side as far as cores are spare.
func (w *walker) walkAll(ctx context.Context, dir *folder, children []entry, subfolders []subfolder) error {
	var running sync.WaitGroup
	shared := false
	for i := range subfolders {
		sub := &subfolders[i]
		task := func() {
			children[sub.place], sub.err = w.descend(ctx, dir, children[sub.place].Name, sub.base, sub.staged)
		}
		if i == len(subfolders)-1 || !w.takeCore() {
			task()
			continue
		}
		shared = true
		running.Go(func() {
			defer w.spareCores.Add(1)
			task()
		})
	}
	if shared {
		w.spareCores.Add(1)
		running.Wait()
		w.spareCores.Add(-1)
	}
	for i := range subfolders {
		if err := subfolders[i].err; err != nil {
			return err
		}
	}
	return nil
}

// list makes the entries of a folder's files, and leaves a place for each subfolder.
func (w *walker) list(dir *folder) (children []entry, subfolders []subfolder, err error) {
	handle, names, err := disk.OpenDir(w.repo.diskPath(dir.path))
	if err != nil {
		return nil, nil, diskError(dir.path, err)
	}
	defer handle.Close()
	dir.names, children = names, make([]entry, 0, len(names))
	bases, stageds := dir.base, dir.staged
	for _, name := range names {
		if name == verificationDir || !object.SafeName(name) {
			continue
		}
		base, staged := take(&bases, name), take(&stageds, name)
		status, err := handle.Status(name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && status.Mode == 0 {
			continue
		}
		if err != nil {
			return nil, nil, diskError(dir.path+name, err)
		}
		isDir := status.Mode == object.ModeDir
		if !tracks(base, isDir) && !tracks(staged, isDir) {
			hidden, err := w.hides(dir, name, isDir)
			if err != nil {
				return nil, nil, err
			}
			if hidden {
				continue
			}
			if !isDir && w.untracked.Add(1) > MaxFiles {
				return nil, nil, errTooManyFiles()
			}
		}
		child := entry{Entry: object.Entry{Name: name}}
		if isDir {
			subfolders = append(subfolders, subfolder{place: len(children), base: base, staged: staged})
		} else if child, err = w.file(dir, name, status, base, staged); err != nil {
			return nil, nil, err
		}
		children = append(children, child)
	}
	return children, subfolders, nil
}

func tracks(e entry, isDir bool) bool { return e.Mode != 0 && fileMode(e.Mode).IsDir() == isDir }
