package change

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/change/pattern"
)

func (r *Repo) sparsePatterns() pattern.List {
	if !r.config.enabled("sparsecheckout", false) {
		return nil
	}
	return pattern.List{}.WithIgnores("", readOptional(filepath.Join(r.gitDir, "info", "sparse-checkout")))
}

// addSparse adds what a sparse checkout keeps off the disk. The flag in the
// index is not enough: unless the checkout's patterns leave a file out too, it is deleted.
func (w *walker) addSparse(dir *folder, children []entry) []entry {
	if w.wanted == nil {
		return children
	}
	for _, staged := range dir.staged {
		if _, present := slices.BinarySearch(dir.names, staged.Name); present {
			continue
		}
		if kept, ok := w.offDisk(dir.path, staged, dir.wanted); ok {
			children = append(children, kept)
			w.sparse.Store(true)
		}
	}
	slices.SortFunc(children, func(a, b entry) int { return strings.Compare(a.Name, b.Name) })
	return children
}

// offDisk returns as much of an absent entry of the index as the sparse checkout accounts for.
func (w *walker) offDisk(dir string, e entry, parentWanted bool) (entry, bool) {
	wanted := w.wanted.Selects(dir+e.Name, e.Mode == object.ModeDir, parentWanted)
	if e.Children == nil {
		return e, e.SkipWorktree && !wanted
	}
	var kept []entry
	for _, child := range e.Children {
		if child, ok := w.offDisk(dir+e.Name+"/", child, wanted); ok {
			kept = append(kept, child)
		}
	}
	if !sameEntries(kept, e.Children) {
		e.ID = object.ID{}
	}
	e.Children, e.SkipWorktree = kept, true
	return e, len(kept) > 0
}
