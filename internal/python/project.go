// Package python tells which tools a Python project uses, from its packaging and settings files.
package python

import (
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// settings holds the files in which a project names its tools.
var settings = []string{
	"pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "pytest.toml", "mypy.ini", ".mypy.ini", "Pipfile",
	"*requirements*.txt", "*requirements*.in", "requirements/*", "environment.yml",
}

// Project is the text of those files, without comments.
type Project struct{ text string }

// Read reads the project in dir.
func Read(fsys fs.FS, dir string) Project {
	root, err := fs.Sub(fsys, path.Clean(dir))
	if err != nil {
		return Project{}
	}
	var text strings.Builder
	for _, pattern := range settings {
		files, _ := fs.Glob(root, pattern)
		for _, file := range files {
			data, _ := fs.ReadFile(root, file)
			for line := range strings.Lines(string(change.Text(data))) {
				code, _, _ := strings.Cut(line, "#")
				text.WriteString(code + "\n")
			}
		}
	}
	return Project{strings.ToLower(text.String())}
}

// Uses reports whether the project requires a package. A dozen ways to list
// requirements agree on this much: the name starts a line or a string in a list.
func (p Project) Uses(name string) bool {
	spelled := strings.ReplaceAll(regexp.QuoteMeta(name), "-", "[-_]")
	return regexp.MustCompile(`(?m)(^\s*(- )?|(^|[\[,(])\s*["'])` + spelled + `\s*($|["'\[=<>~!;,(@])`).MatchString(p.text)
}

// Says reports whether the settings hold some text that no letter, digit or hyphen follows, such as a flag or a table's name.
func (p Project) Says(text string) bool {
	return regexp.MustCompile(regexp.QuoteMeta(text) + `[^\w-]`).MatchString(p.text)
}

// TableHas reports whether a TOML table or INI section, named with its brackets, sets one of the keys.
func (p Project) TableHas(table string, keys ...string) bool {
	_, body, _ := strings.Cut(p.text, table)
	body, _, _ = strings.Cut(body, "\n[")
	return regexp.MustCompile(`(?m)^(` + strings.Join(keys, "|") + `)\s*=`).MatchString(body)
}
