package eval

import (
	"io/fs"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// Later returns the side after the change or, if this is that side, nil.
func (s *Side) Later() *Side { return s.other }

// Neighbours is Language.Neighbours, and then the files of Language.Library.
func (s *Side) Neighbours(language *Language, file string) []string {
	if language.Library == nil {
		return s.nearNeighbours(language, file)
	}
	return remembered(&s.allNeighbours, file, func() []string {
		all := slices.Concat(s.nearNeighbours(language, file), s.library(language, language.Library(s.FS, file), path.Ext(file)))
		return slices.DeleteFunc(all, func(other string) bool { return other == file })
	})
}

func (s *Side) nearNeighbours(language *Language, file string) []string {
	if language.Neighbours == nil {
		return nil
	}
	return remembered(&s.neighbours, file, func() []string { return language.Neighbours(s.FS, file) })
}

// maxLibrary bounds the files of a library that are searched for a name.
const maxLibrary = 1000

// library lists the production code below a folder, once for all the files that see it.
func (s *Side) library(language *Language, folder, extension string) []string {
	return remembered(&s.libraries, [2]string{folder, extension}, func() (files []string) {
		_ = fs.WalkDir(s.FS, folder, func(file string, entry fs.DirEntry, err error) error {
			if len(files) > maxLibrary {
				return fs.SkipAll
			}
			if err == nil && !entry.IsDir() && path.Ext(file) == extension && language.Role(file, "") == Production {
				files = append(files, file)
			}
			return nil
		})
		return files
	})
}

// declarers lists a file's neighbours among test code that may declare a name. Each test asks
// this of every name that it does not define, and a package may have a thousand files.
func (s *Side) declarers(language *Language, path, name string) []string {
	return remembered(&s.declaring, [2]string{path, name}, func() (files []string) {
		var units []*Unit
		for _, unit := range s.testNeighbours(language, path) {
			if unit.Declares(name) {
				units = append(units, unit)
			}
		}
		if language.Usual != nil {
			slices.SortStableFunc(units, func(a, b *Unit) int { return s.interest(b) - s.interest(a) })
		}
		for _, unit := range units {
			files = append(files, unit.Path)
		}
		return files
	})
}

// interest ranks the files that declare one name, each for another build. The usual one comes first, unless another is all the test code that changes.
func (s *Side) interest(unit *Unit) int {
	other := func(f change.File) bool {
		if f.Path == unit.Path {
			return f.Before != f.After
		}
		return path.Ext(f.Path) == path.Ext(unit.Path) && unit.Language.Role(f.Path, "") != Production
	}
	switch {
	case s.differs[unit.Path] && !slices.ContainsFunc(s.change.Files, other):
		return 2
	case unit.Language.Usual(unit.Source):
		return 1
	}
	return 0
}

func (s *Side) testNeighbours(language *Language, path string) []*Unit {
	return remembered(&s.nearTests, path, func() (units []*Unit) {
		for _, other := range s.nearNeighbours(language, path) {
			if remembered(&s.roles, other, func() Role { return language.Role(other, "") }) == Production {
				continue
			}
			if unit := s.Unit(language, other); unit != nil {
				units = append(units, unit)
			}
		}
		return units
	})
}
