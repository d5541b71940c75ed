package subject

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Retired reports whether a folder that held a test file, and production code too, is gone.
// That is the only sign that a test which drives an application from outside went with it.
func (p *Production) Retired(testFile string) bool {
	gone := ""
	for dir := path.Dir(testFile); dir != "."; dir = path.Dir(dir) {
		if _, err := fs.Stat(p.after.FS, dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		gone = dir + "/"
	}
	first, _ := slices.BinarySearch(p.code, gone)
	return gone != "" && first < len(p.code) && strings.HasPrefix(p.code[first], gone) && p.outline(p.before, p.code[first]).unit != nil
}
