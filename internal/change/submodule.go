package change

import (
	"context"
	"fmt"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// descend returns the entry of a subfolder. Only a tracked submodule is one:
// a `git init` anywhere else hides nothing.
func (w *walker) descend(ctx context.Context, dir *folder, name string, base, staged entry) (entry, error) {
	tracked := staged
	if tracked.Mode != object.ModeSubmodule {
		tracked = base
	}
	if tracked.Mode != object.ModeSubmodule || base.Mode == object.ModeDir {
		return w.walk(ctx, dir, name, base, staged)
	}
	path := dir.path + name
	repo, err := w.repo.submodule(path)
	if err != nil {
		return entry{}, err
	}
	if repo == nil {
		plain, err := w.walk(ctx, dir, name, base, staged)
		if err != nil || len(plain.Children) > 0 {
			return plain, err
		}
		return entry{Entry: tracked.Entry}, nil // not checked out
	}
	inner, err := repo.Worktree(ctx, "HEAD")
	if err != nil {
		return entry{}, fmt.Errorf("in the submodule %s: %w", path, err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.submodules[path] = inner.Head.(*snapshot)
	id, _ := repo.objects.Format.Parse(inner.HeadCommit)
	if len(inner.Files) > 0 {
		id = repo.blobID([]byte(inner.Digest())) // differs from every commit, and with every edit
	}
	return entry{Entry: object.Entry{Name: name, Mode: object.ModeSubmodule, ID: id}}, nil
}

// submodule opens the repository that is checked out at path. It returns nil if there is none.
func (r *Repo) submodule(path string) (*Repo, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if repo := r.submodules[path]; repo != nil || r.bare {
		return repo, nil
	}
	gitDir, err := gitDirOf(r.diskPath(path))
	if gitDir == "" {
		return nil, err
	}
	repo, err := load(&Repo{root: r.diskPath(path), gitDir: gitDir, options: r.options})
	if err != nil {
		return nil, err
	}
	if r.submodules == nil {
		r.submodules = map[string]*Repo{}
	}
	r.submodules[path] = repo
	return repo, nil
}

// mounted returns the files of the submodule e at path, or nil if this machine does not have them.
func (s *snapshot) mounted(path string, e entry) *snapshot {
	if s.onDisk {
		return s.submodules[path]
	}
	repo, _ := s.repo.submodule(path)
	if repo == nil {
		return nil
	}
	commit, err := repo.objects.Commit(e.ID)
	if err != nil {
		return nil
	}
	return repo.snapshotOf(commit)
}
