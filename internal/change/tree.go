package change

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// verificationDir holds stored runs. At any depth, it is no part of a tree or a change.
const verificationDir = ".verification"

// entry is a file or folder of a commit, of the index or of the disk. The zero entry is an absent one.
type entry = index.Entry

func treeEntry(id object.ID) entry { return entry{Entry: object.Entry{Mode: object.ModeDir, ID: id}} }

// find returns the entry of a name among sorted entries.
func find(entries []entry, name string) entry {
	if i, ok := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.Name, name) }); ok {
		return entries[i]
	}
	return entry{}
}

// children lists a folder by name. Anything else has no children.
func (r *Repo) children(dir entry) ([]entry, error) {
	if dir.Mode != object.ModeDir {
		return nil, nil
	}
	if dir.Children != nil {
		return dir.Children, nil
	}
	r.mu.Lock()
	entries, known := r.trees[dir.ID]
	r.mu.Unlock()
	if known {
		return entries, nil
	}
	stored, err := r.objects.Tree(dir.ID)
	if err != nil {
		return nil, r.withRemedy(err)
	}
	entries = make([]entry, len(stored))
	for i := range stored {
		entries[i].Entry = stored[i]
	}
	r.remember(dir.ID, entries)
	return entries, nil
}

// remember keeps a tree's entries. A long audit starts afresh now and then.
func (r *Repo) remember(id object.ID, entries []entry) {
	const capacity = 250_000
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.trees == nil || r.treeEntries > capacity {
		r.trees, r.treeEntries = map[object.ID][]entry{}, 0
	}
	r.trees[id] = entries
	r.treeEntries += len(entries)
}

// Tree returns the files of a commit, as Change.Base does.
func (r *Repo) Tree(commit string) (fs.FS, error) {
	c, err := r.commit(commit)
	if err != nil {
		return nil, err
	}
	return r.snapshotOf(c), nil
}

func (r *Repo) snapshotOf(commit *object.Commit) *snapshot {
	return &snapshot{repo: r, root: treeEntry(commit.Tree)}
}

// Between compares the commit head with its merge-base with baseTip.
func (r *Repo) Between(ctx context.Context, baseTip, head string) (*Change, error) {
	base, last, err := r.span(ctx, baseTip, head)
	if err != nil {
		return nil, err
	}
	c, err := compare(ctx, r.snapshotOf(base), r.snapshotOf(last))
	if err != nil {
		return nil, err
	}
	c.MergeBase, c.HeadCommit = base.ID.String(), last.ID.String()
	return c, nil
}
