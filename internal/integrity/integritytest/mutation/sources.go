package mutation

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Sources holds the text of each file of a project that is in one of the languages.
type Sources map[string]string

// Read returns the sources of a project.
func Read(project fs.FS) (Sources, error) {
	sources := Sources{}
	err := fs.WalkDir(project, ".", func(file string, entry fs.DirEntry, err error) error {
		if _, known := dialectOf(file); err != nil || !known || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(project, file)
		sources[file] = string(text)
		return err
	})
	return sources, err
}

// HoldsTests reports whether a line of a file starts a test, whatever the file is called.
func (s Sources) HoldsTests(file string) bool {
	d, _ := dialectOf(file)
	return regexp.MustCompile("(?m)" + d.test).MatchString(s[file])
}

// named reports whether another source spells a file's name, and so might break if the file moved.
func (s Sources) named(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	for other, text := range s {
		if other != file && strings.Contains(text, name) {
			return true
		}
	}
	return false
}
