package setting

import (
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Files is a set of files: those that pass every filter.
type Files []Filter

// Filter keeps, or drops, the files that match. The last pattern that matches decides.
type Filter struct {
	Patterns []Pattern
	Drops    bool
	Origin
}

// Pattern matches paths relative to the repository's root. With neither a
// Glob nor a Regexp, it is one that could not be read.
type Pattern struct {
	Glob   string
	Regexp *regexp.Regexp
	// Base is cut from a path before Regexp sees it, and Lead put in its place.
	Base, Lead string
	Negated    bool
	Origin
}

// Opaque reports whether the pattern could not be read.
func (p *Pattern) Opaque() bool { return p.Glob == "" && p.Regexp == nil }

func (p *Pattern) matches(file string) bool {
	if p.Regexp != nil {
		return len(file) >= len(p.Base) && file[:len(p.Base)] == p.Base && p.Regexp.MatchString(p.Lead+file[len(p.Base):])
	}
	return p.Glob != "" && doublestar.MatchUnvalidated(p.Glob, file)
}

// Has reports whether the set holds a file.
func (f Files) Has(file string) bool { return f.Rejection(file) == nil }

// Rejection returns what keeps a file out of the set, or nil. A pattern that
// could not be read is taken to keep nothing out.
func (f Files) Rejection(file string) *Origin {
	for i := range f {
		filter := &f[i]
		switch last := filter.last(file); {
		case last != nil && last.Negated != filter.Drops:
			return &last.Origin
		case last == nil && !filter.Drops && !slices.ContainsFunc(filter.Patterns, func(p Pattern) bool { return p.Opaque() }):
			return &filter.Origin
		}
	}
	return nil
}

func (f *Filter) last(file string) *Pattern {
	for i := len(f.Patterns) - 1; i >= 0; i-- {
		if f.Patterns[i].matches(file) {
			return &f.Patterns[i]
		}
	}
	return nil
}
