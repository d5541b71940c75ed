package npm

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// NamesScript reports whether a name, or a pattern of npm-run-all, means a script. In a pattern a colon parts names as a slash does paths.
func NamesScript(pattern, script string) bool {
	slashed := func(s string) string { return strings.ReplaceAll(s, ":", "/") }
	return script == pattern ||
		strings.Contains(pattern, "*") && script != strings.TrimSuffix(pattern, ":**") && doublestar.MatchUnvalidated(slashed(pattern), slashed(script))
}

// Chosen applies filters such as "@scope/*", "./apps/**" and "!docs" to the member of a
// name, whose folder is given from the workspace's root. A filter that follows dependencies or git may choose any.
func Chosen(filters []string, name, dir string) bool {
	return passes(filters, func(filter string, negated bool) bool {
		if strings.ContainsAny(filter, "[$") || strings.Contains(filter, "...") {
			return !negated
		}
		filter = path.Clean(strings.Trim(filter, "{}"))
		return filter == "*" || filter != "." && filter == path.Dir(dir) || doublestar.MatchUnvalidated(filter, dir) ||
			name != "" && (doublestar.MatchUnvalidated(filter, name) || doublestar.MatchUnvalidated(filter, path.Base(name)))
	})
}

// Listed reports whether the globs of a workspace take in a folder, which is given from its root.
func Listed(globs []string, dir string) bool {
	return passes(globs, func(glob string, _ bool) bool { return doublestar.MatchUnvalidated(path.Clean(glob), dir) })
}

// passes is true if no pattern that starts with "!" matches, and one of the others does, if there are any.
func passes(patterns []string, matches func(pattern string, negated bool) bool) bool {
	passed := !slices.ContainsFunc(patterns, func(pattern string) bool { return pattern != "" && pattern[0] != '!' })
	for _, written := range patterns {
		if pattern, negated := strings.CutPrefix(written, "!"); matches(pattern, negated) {
			if negated {
				return false
			}
			passed = true
		}
	}
	return passed
}

// LowestMajor returns the lowest major version that a range such as "^5.2" allows.
func LowestMajor(versions string) (major int, known bool) {
	digits, _, _ := strings.Cut(strings.TrimLeft(versions, "^~>=v "), ".")
	major, err := strconv.Atoi(digits)
	return major, err == nil
}
