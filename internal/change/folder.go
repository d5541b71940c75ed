package change

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/change/pattern"
)

// folder is where the walk is. Its rules are read when a file first needs them, which in most folders none does.
type folder struct {
	repo   *Repo
	parent *folder
	// path is "" or ends in a slash.
	path  string
	depth int
	// base and staged are its entries in the baseline and in the index; names, those on disk.
	base, staged []entry
	names        []string
	// wanted says whether a sparse checkout takes what no pattern names here.
	wanted bool
	// isTools says that a tool made the folder, or one above it, and that nothing in that one is tracked.
	isTools bool

	ignoreRules, attributeRules lazyRules
}

// rules is the patterns in force in a folder, as the baseline has them and as git sees them now.
type rules struct {
	baseline, current pattern.List
	// inBaseline and inCurrent say that the folder itself is ignored.
	inBaseline, inCurrent bool
}

type lazyRules struct {
	once  sync.Once
	rules rules
	err   error
}

func (l *lazyRules) get(load func() (rules, error)) (rules, error) {
	l.once.Do(func() { l.rules, l.err = load() })
	return l.rules, l.err
}

func sameEntries(a, b []entry) bool {
	return slices.EqualFunc(a, b, func(a, b entry) bool { return a.Entry == b.Entry })
}

func (w *walker) enter(parent *folder, name string, base, staged entry) (dir *folder, err error) {
	dir = &folder{repo: w.repo, parent: parent}
	if parent != nil {
		dir.path, dir.depth = parent.path+name+"/", parent.depth+1
		dir.wanted = w.wanted.Selects(dir.path[:len(dir.path)-1], true, parent.wanted)
		dir.isTools = parent.isTools || base.Mode == 0 && staged.Mode == 0 && w.repo.isToolFolder(parent.path+name, name)
	}
	if dir.depth >= MaxDepth {
		return nil, errTooDeep(dir.path)
	}
	if dir.staged, err = w.repo.children(staged); err != nil {
		return nil, err
	}
	if same(&base, &staged) && base.Mode == object.ModeDir {
		dir.base = dir.staged
		w.repo.remember(base.ID, dir.base)
		return dir, nil
	}
	dir.base, err = w.repo.children(base)
	return dir, err
}

func (f *folder) ignores() (rules, error) {
	return f.ignoreRules.get(func() (r rules, err error) {
		if f.parent == nil {
			r.current = r.current.WithIgnores("", readOptional(f.repo.config.excludesFile())).
				WithIgnores("", readOptional(filepath.Join(f.repo.commonDir, "info", "exclude")))
		} else if r, err = f.parent.ignores(); err != nil {
			return r, err
		} else {
			r.inBaseline, r.inCurrent = r.ignore(f.path[:len(f.path)-1], true)
		}
		before, now, err := f.ruleFile(".gitignore")
		r.baseline, r.current = r.baseline.WithIgnores(f.path, before), r.current.WithIgnores(f.path, now)
		return r, err
	})
}

// ignore says whether each side ignores a path in the folder.
func (r rules) ignore(path string, isDir bool) (baseline, current bool) {
	return r.inBaseline || r.baseline.Selects(path, isDir, false), r.inCurrent || r.current.Selects(path, isDir, false)
}

func (f *folder) attributes() (rules, error) {
	return f.attributeRules.get(func() (r rules, err error) {
		if f.parent != nil {
			if r, err = f.parent.attributes(); err != nil {
				return r, err
			}
		}
		before, now, err := f.ruleFile(".gitattributes")
		r.baseline, r.current = r.baseline.WithAttributes(f.path, before), r.current.WithAttributes(f.path, now)
		return r, err
	})
}

// ruleFile returns the text of a file in the folder, in the baseline and now. As in git, a link counts as empty.
func (f *folder) ruleFile(name string) (before, now []byte, err error) {
	if _, present := slices.BinarySearch(f.names, name); present {
		// If it is there to be read and cannot be, the walk fails on the file itself.
		now, _, _ = f.repo.readDisk(f.path + name)
	}
	switch base := find(f.base, name); {
	case !base.Mode.IsFile():
	case f.repo.blobID(now) == base.ID:
		before = now
	default:
		before, err = f.repo.objects.ReadAs(object.TypeBlob, base.ID)
	}
	if now == nil && find(f.staged, name).SkipWorktree {
		now = before
	}
	return Text(before), Text(now), f.repo.withRemedy(err)
}
