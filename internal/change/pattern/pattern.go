// Package pattern matches paths as git's ignore, sparse-checkout and attribute files do.
package pattern

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one glob, of a file in the folder dir ("" or ending in a slash).
type pattern struct {
	dir, glob                 string
	negated, dirOnly, hasPath bool
	// words are what an attribute line sets.
	words []string
}

func compile(dir, text string) pattern {
	p := pattern{dir: dir}
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.dirOnly = strings.CutSuffix(text, "/")
	p.hasPath = strings.Contains(text, "/")
	p.glob = toDoublestar(strings.TrimPrefix(text, "/"))
	return p
}

// toDoublestar bridges the two dialects: git has no braces, and its "a/**" does not match "a".
func toDoublestar(glob string) string {
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	if !strings.ContainsAny(glob, "{}[") {
		return glob
	}
	return strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
		"[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:alnum:]", "a-zA-Z0-9", "[:lower:]", "a-z",
		"[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t\n\r", "[:blank:]", " \t").Replace(glob)
}

func (p *pattern) matches(path string, isDir bool) bool {
	if p.dirOnly && !isDir {
		return false
	}
	subject := path[strings.LastIndexByte(path, '/')+1:]
	if p.hasPath {
		subject = strings.TrimPrefix(path, p.dir)
	}
	return doublestar.MatchUnvalidated(p.glob, subject)
}

// List is the patterns that apply in a folder, the weakest first.
type List []pattern

// WithIgnores returns l and then the patterns of an ignore file in dir, whose lines end in a line feed.
func (l List) WithIgnores(dir string, file []byte) List {
	l = slices.Clip(l)
	for line := range strings.SplitSeq(string(file), "\n") {
		trimmed := strings.TrimRight(line, " ")
		if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
			trimmed += " "
		}
		if trimmed != "" && trimmed[0] != '#' {
			l = append(l, compile(dir, trimmed))
		}
	}
	return l
}

// Selects gives the word of the last pattern that matches path, or otherwise if none does.
func (l List) Selects(path string, isDir, otherwise bool) bool {
	for i := len(l) - 1; i >= 0; i-- {
		if l[i].matches(path, isDir) {
			return !l[i].negated
		}
	}
	return otherwise
}
