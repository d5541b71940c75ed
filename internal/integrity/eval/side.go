package eval

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Side is the files before or after a change, each read and lowered at most
// once. It is safe for concurrent use.
type Side struct {
	FS fs.FS

	change *change.Change
	// shared holds what OfChange has found, for both sides.
	shared *sync.Map
	// other serves the files that are not in differs, so that both sides share them.
	other                                                     *Side
	differs                                                   map[string]bool
	units, neighbours, nearTests, declaring, roles, libraries sync.Map
	imports, allNeighbours                                    sync.Map

	mu  sync.Mutex
	err error
}

// Sides returns the two sides of a change.
func Sides(c *change.Change) (before, after *Side) {
	differs := make(map[string]bool, len(c.Files))
	for _, file := range c.Files {
		differs[file.Path] = true
	}
	after = &Side{FS: c.Head, change: c, shared: &sync.Map{}, differs: differs}
	return &Side{FS: c.Base, change: c, shared: after.shared, other: after, differs: differs}, after
}

// OfChange finds, once for each key, something that both sides must agree on.
func OfChange[V any](s *Side, key string, find func(*change.Change) V) V {
	return remembered(s.shared, key, func() V { return find(s.change) })
}

// FormerText returns, on either side, the text that a file had before the change, or "".
func (s *Side) FormerText(path string) string {
	return OfChange(s, "former text of "+path, func(c *change.Change) string { return TextOf(c.Base, path) })
}

// Differs reports whether the change touches a path.
func (s *Side) Differs(path string) bool { return s.differs[path] }

// Err returns the first failure to read a file that exists.
func (s *Side) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// TextOf returns a file's text, or "" if it cannot be read.
func TextOf(fsys fs.FS, file string) string {
	text, _ := fs.ReadFile(fsys, file)
	return string(change.Text(text))
}

// Read returns a file's text, or nil if no regular file is there.
func (s *Side) Read(path string) *evidence.Source {
	content, err := fs.ReadFile(s.FS, path)
	if err == nil {
		return &evidence.Source{Path: path, Text: string(change.Text(content))}
	}
	if info, statErr := fs.Lstat(s.FS, path); namesNothing(err) || statErr == nil && !info.Mode().IsRegular() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	return nil
}

// namesNothing reports whether an error says that no file can be at a path. An import may lead anywhere: out of the repository, or through a file.
func namesNothing(err error) bool {
	return slices.ContainsFunc([]error{fs.ErrNotExist, fs.ErrInvalid, syscall.ENOTDIR, syscall.ENAMETOOLONG}, func(cause error) bool { return errors.Is(err, cause) })
}

// Unit returns a source file, or nil if there is none.
func (s *Side) Unit(language *Language, path string) *Unit {
	if s.other != nil && !s.differs[path] {
		return s.other.Unit(language, path)
	}
	load, ok := s.units.Load(path)
	if !ok {
		load, _ = s.units.LoadOrStore(path, sync.OnceValue(func() *Unit {
			source := s.Read(path)
			if source == nil {
				return nil
			}
			return &Unit{Source: source, Language: language, Role: language.Role(path, source.Text)}
		}))
	}
	return load.(func() *Unit)()
}

// Resolve is Language.Resolve, remembered for each import of a file.
func (s *Side) Resolve(from *Unit, module string) (file string, own bool) {
	type found struct {
		file string
		own  bool
	}
	known := remembered(&s.imports, [2]string{from.Path, module}, func() (f found) {
		f.file, f.own = from.Language.Resolve(s.FS, from.Path, module)
		return f
	})
	return known.file, known.own
}

// Unit is one source file.
type Unit struct {
	*evidence.Source
	Language *Language
	Role     Role

	lowering, spelled, scanned sync.Once
	lowered                    func() (*tree.File, error)
	words, declared            map[string]bool
}

// Tree lowers the whole file, on first use.
func (u *Unit) Tree() (*tree.File, error) { return u.TreeIn(nil) }

// TreeIn is Tree, as one of a pair if it is the first use.
func (u *Unit) TreeIn(pair *syntax.Pair) (*tree.File, error) {
	// OnceValues gives a panic to each caller, and returns to none of them before the pair has been used.
	u.lowering.Do(func() { u.lowered = sync.OnceValues(func() (*tree.File, error) { return u.Lower(pair, nil) }) })
	return u.lowered()
}

// Lower lowers some spans of the file, or all of it. With a pair, which may be nil, the two sides share some parsing.
func (u *Unit) Lower(pair *syntax.Pair, spans []tree.Span) (*tree.File, error) {
	if pair != nil && u.Language.LowerInPair != nil {
		return u.Language.LowerInPair(pair, u.Source, spans)
	}
	return u.Language.Lower(u.Source, spans)
}

// At returns the place of one of the unit's nodes. One that a syntax error left out is at the file's start.
func (u *Unit) At(n *tree.Node) evidence.Place {
	if n == nil {
		return evidence.Place{Source: u.Source}
	}
	return evidence.Place{Source: u.Source, Start: n.Start, End: n.End}
}

// Spells reports whether a name occurs in the file as a whole word.
func (u *Unit) Spells(name string) bool {
	u.spelled.Do(func() {
		u.words = map[string]bool{}
		for word := range wordlist.Names(u.Text) {
			u.words[word] = true
		}
	})
	return u.words[name]
}

// Declares reports, without parsing, whether the file may declare a name at its top level.
func (u *Unit) Declares(name string) bool {
	if u.Language.Declared == nil {
		return u.Spells(name)
	}
	u.scanned.Do(func() {
		u.declared = map[string]bool{}
		for _, declared := range u.Language.Declared(u.Text) {
			u.declared[declared] = true
		}
	})
	return u.declared[name]
}

// LeadingName returns the name at the start of text.
func LeadingName(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

func remembered[K comparable, V any](memory *sync.Map, key K, find func() V) V {
	value, ok := memory.Load(key)
	if !ok {
		value, _ = memory.LoadOrStore(key, find())
	}
	return value.(V)
}

// ownUnit returns the file of a module of the project, or nil.
func (s *Side) ownUnit(language *Language, module *Term) *Unit {
	if !module.Is(evidence.Module) || !module.Has(evidence.Project) || !fs.ValidPath(module.Origin) {
		return nil
	}
	return s.Unit(language, module.Origin)
}

// CountWords counts how often each name occurs.
func CountWords(text string) map[string]int {
	counts := map[string]int{}
	for word := range wordlist.Names(text) {
		counts[word]++
	}
	return counts
}

// InFolder reports whether a file is below a folder with one of the names, which have spaces between them.
func InFolder(file, folders string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return Among(folder, folders) })
}
