package evidence

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

// Source is the text of one file on one side of the change.
type Source struct {
	Path, Text string

	indexed sync.Once
	lines   syntax.Lines
}

// Place is a range of bytes in a Source. The zero Place is nowhere.
type Place struct {
	Source     *Source
	Start, End int32
}

// Span returns the place between two offsets.
func (s *Source) Span(start, end int) Place { return Place{s, int32(start), int32(end)} }

// Path is the file that holds the place.
func (p Place) Path() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Path
}

// Text is the source at the place.
func (p Place) Text() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Text[p.Start:max(p.Start, p.End)]
}

// Line is the line, from 1, on which the place starts.
func (p Place) Line() int {
	if p.Source == nil {
		return 0
	}
	p.Source.indexed.Do(func() { p.Source.lines = syntax.IndexLines(p.Source.Text) })
	return p.Source.lines.Line(int(p.Start))
}

// EndLine is the line on which the place ends.
func (p Place) EndLine() int { return Place{p.Source, max(p.Start, p.End-1), p.End}.Line() }

// Column is the character, from 1, at which the place starts in its line.
func (p Place) Column() int {
	if p.Source == nil {
		return 0
	}
	before := p.Source.Text[:p.Start]
	return utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// maxLine is how far a line is followed each way, so that a minified file costs no more than another.
const maxLine = 1000

// WholeLines widens the place to the lines that it touches.
func (p Place) WholeLines() Place {
	if p.Source == nil {
		return p
	}
	text, from := p.Source.Text, max(0, int(p.Start)-maxLine)
	rest, _, _ := strings.Cut(text[p.End:min(len(text), int(p.End)+maxLine)], "\n")
	return p.Source.Span(from+strings.LastIndexByte(text[from:p.Start], '\n')+1, int(p.End)+len(rest))
}

// Holds reports whether other lies within p.
func (p Place) Holds(other Place) bool {
	return p.Source == other.Source && p.Start <= other.Start && other.End <= p.End
}

// Squeeze drops from code what a formatter may change: space, quotes, commas, semicolons and parentheses.
func Squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("'\"`,;()", r) {
			return -1
		}
		return r
	}, code)
}

// KeepsLines reports whether a text still has all the lines of an earlier one, in their order.
func KeepsLines(was, now string) bool {
	for line := range strings.Lines(now) {
		was = strings.TrimPrefix(was, line)
	}
	return was == ""
}
