package code

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/subject"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// filesToRead returns, by path, the changed source and snapshot files, and the tests whose helpers changed.
func (r *reader) filesToRead() []*file {
	files := map[string]*file{}
	readWhole := func(path string) {
		if files[path] == nil {
			files[path] = &file{File: change.File{Path: path, Before: change.Regular, After: change.Regular}}
		}
		files[path].whole = true
	}
	var edits []helperEdit
	for _, changed := range r.change.Files {
		if LanguageOf(changed.Path) != nil || isStored(changed.Path) {
			files[changed.Path] = &file{File: changed, golden: isStored(changed.Path)}
		}
	}
	for _, changed := range r.expectedData() {
		files[changed.Path] = &file{File: changed, golden: true}
	}
	for _, changed := range r.change.Files {
		if owner := testOfSnapshots(changed.Path); LanguageOf(owner) != nil && changed.Before == change.Regular {
			readWhole(owner)
		}
	}
	for _, edit := range inParallel(r.change.Files, r.helperEdit) {
		if edit.whole || len(edit.names) > 0 {
			edits = append(edits, edit)
		}
	}
	for _, dependent := range r.dependents(edits) {
		readWhole(dependent)
	}
	return slices.SortedFunc(maps.Values(files), func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
}

// helperEdit is what changes in a file of test code that other files may use.
type helperEdit struct {
	path  string
	names []string
	whole bool
	// near is true if only files in the same folder are likely to use it.
	near bool
}

func (r *reader) helperEdit(changed change.File) (edit helperEdit) {
	defer func() { _ = recover() }() // reading the file itself meets the same failure, and reports it
	language := LanguageOf(changed.Path)
	if language == nil || isStored(changed.Path) || changed.Before == change.Absent && language.Neighbours == nil && path.Base(changed.Path) != language.Ambient {
		return edit
	}
	before, after := r.before.Unit(language, changed.Path), r.after.Unit(language, changed.Path)
	unit := before
	if !holdsTestCode(unit) {
		unit = after
	}
	if !holdsTestCode(unit) || unit.Role == eval.Mixed || unit.Role == eval.Tests && language.Blocks != nil && !mayEditShared(before, after, unit) {
		return edit
	}
	edit.path, edit.near = changed.Path, unit.Role == eval.Tests && !exports(unit)
	edit.names, edit.whole = subject.EditedNames(before, after)
	for i, name := range edit.names {
		edit.names[i] = strings.TrimSuffix(name, "!") // a macro is spelled as a word
	}
	if unit.Role == eval.Tests {
		edit.whole = false
		edit.names = slices.DeleteFunc(edit.names, func(name string) bool {
			isTest := strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "test_")
			return isTest || before == nil || !before.Spells(name)
		})
	}
	return edit
}

// mayEditShared reports whether a change to a file of tests may touch something that other files can use.
func mayEditShared(before, after, unit *eval.Unit) bool {
	if unit.Language.Neighbours == nil {
		return exports(unit)
	}
	return before == nil || after == nil || layoutOf(before, tree.Span{End: len(before.Text)}).frame != layoutOf(after, tree.Span{End: len(after.Text)}).frame
}

// exports reports whether a file offers something by name, to files in any folder.
func exports(unit *eval.Unit) bool { return strings.Contains(unit.Text, "\nexport ") }

// dependents returns the files of tests that may use what the edits change, directly or through other helpers.
func (r *reader) dependents(edits []helperEdit) []string {
	if len(edits) == 0 {
		return nil
	}
	units := inParallel(r.testCode(edits), func(file string) *eval.Unit { return r.after.Unit(LanguageOf(file), file) })
	var found []string
	seen := map[string]bool{}
	for i := 0; i < len(edits); i++ {
		for _, unit := range units {
			if unit == nil || seen[unit.Path] || !r.uses(unit, edits[i]) {
				continue
			}
			seen[unit.Path] = true
			if unit.Role == eval.Support {
				edits = append(edits, helperEdit{path: unit.Path, whole: true})
			} else {
				found = append(found, unit.Path)
			}
		}
	}
	return found
}

// testCode lists the files that their path shows to be test code, and that are within reach of the edits.
func (r *reader) testCode(edits []helperEdit) []string {
	folders := map[string]bool{}
	everywhere := slices.ContainsFunc(edits, func(edit helperEdit) bool { return !edit.near })
	var files []string
	add := func(file string) {
		if language := LanguageOf(file); language != nil && language.Role(file, "") != eval.Production && !isStored(file) {
			files = append(files, file)
		}
	}
	if everywhere {
		_ = fs.WalkDir(r.after.FS, ".", func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				add(file)
			}
			return nil
		})
		return files
	}
	for _, edit := range edits {
		if folder := path.Dir(edit.path); !folders[folder] {
			folders[folder] = true
			entries, _ := fs.ReadDir(r.after.FS, folder)
			for _, entry := range entries {
				add(path.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

func (r *reader) uses(unit *eval.Unit, edit helperEdit) bool {
	if unit.Path == edit.path || unit.Language != LanguageOf(edit.path) || edit.near && path.Dir(unit.Path) != path.Dir(edit.path) {
		return false
	}
	if !edit.whole && !slices.ContainsFunc(edit.names, func(name string) bool { return strings.Contains(unit.Text, name) && unit.Spells(name) }) {
		return false
	}
	module, _, _ := strings.Cut(path.Base(edit.path), ".")
	if unit.Language.ImplicitThis { // all that a file offers is in the class that it is named for
		return strings.Contains(unit.Text, module) && unit.Spells(module)
	}
	if below := strings.TrimSuffix(edit.path, unit.Language.Ambient); path.Base(edit.path) == unit.Language.Ambient {
		return strings.HasPrefix(unit.Path, below)
	}
	folder := path.Base(path.Dir(edit.path))
	byFolder := eval.Among(module, "index __init__ mod") || unit.Language.OwnGlobal != nil
	return strings.Contains(unit.Text, module) || byFolder && (strings.Contains(unit.Text, folder) || path.Dir(unit.Path) == path.Dir(edit.path)) ||
		slices.Contains(r.after.Neighbours(unit.Language, unit.Path), edit.path) || slices.Contains(r.before.Neighbours(unit.Language, unit.Path), edit.path)
}
