// Package diagnostic reads what compilers, linters and formatters print, as it streams by.
package diagnostic

import (
	"slices"
	"strconv"
	"strings"
)

// Limits on what is kept of a tool's output.
const (
	// Max is the most diagnostics kept of one command.
	Max = 20_000
	// Evidence is kept for the first maxDetailed diagnostics only, up to maxDetail lines each.
	maxDetailed = 200
	maxDetail   = 12
)

// Kind is what a diagnostic says.
type Kind int

// The kinds of diagnostic.
const (
	Error Kind = iota
	// Warning explains a failure only when no Error does.
	Warning
	// Unformatted is a file that a formatter would change, or cannot read.
	Unformatted
	// BelowFloor is a tool's own coverage threshold, not met.
	BelowFloor
	// NothingChecked is a tool saying that it found no file.
	NothingChecked
	// Missing is a launcher saying that its tool is not installed.
	Missing
)

// Diagnostic is one thing that a tool reported.
type Diagnostic struct {
	Kind Kind
	// Name is the file as the tool printed it, if it named one.
	Name         string
	Line, Column int
	Message      string
	// Output holds the lines that the tool printed about it.
	Output []string
}

// Reader collects diagnostics from lines of output.
type Reader struct {
	// ListsFiles says that the tool prints the bare name of each unformatted file.
	ListsFiles bool
	// Found holds the diagnostics so far. Overflow is set once there are more than Max.
	Found    []Diagnostic
	Overflow bool

	// heading is the last line at the margin: ESLint and Ruff print a line that only the next ones explain.
	heading string
	// open is set while lines still add to the last diagnostic.
	open bool
}

// Line takes the next line, without colours or its line end.
func (r *Reader) Line(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	for _, f := range formats() {
		if !strings.Contains(line, f.hint) {
			continue
		}
		if match := f.pattern.FindStringSubmatch(line); match != nil {
			r.take(f, match, line)
			return
		}
	}
	switch {
	case r.ListsFiles:
		r.add(Diagnostic{Kind: Unformatted, Name: line, Output: []string{line}})
	case line[0] == ' ' || line[0] == '\t' || excerpt().MatchString(line):
		r.extend(line)
	default:
		r.heading, r.open = line, false
	}
}

func (r *Reader) take(f format, match []string, line string) {
	field := func(name string) string {
		if i := f.pattern.SubexpIndex(name); i >= 0 {
			return strings.TrimSpace(match[i])
		}
		return ""
	}
	d := Diagnostic{Kind: f.kind, Name: field("file"), Message: strings.Join(strings.Fields(field("message")), " "), Output: []string{line}}
	d.Line, _ = strconv.Atoi(field("line"))
	d.Column, _ = strconv.Atoi(field("column"))
	if f.columnFromZero && field("column") != "" {
		d.Column++
	}
	if slices.Contains([]string{"warning", "note", "WARNING"}, field("level")) {
		d.Kind = Warning
	}
	switch f.part {
	case ignored:
		r.open = false
	case detail:
		r.extend(line)
	case underFile:
		d.Name, d.Output = r.heading, []string{r.heading, line}
		r.add(d)
	case place:
		r.place(d, line)
	case whole:
		r.heading = ""
		r.add(d)
	}
}

// place takes a line that says where the diagnostic above it is.
func (r *Reader) place(at Diagnostic, line string) {
	if last := len(r.Found) - 1; r.open && r.Found[last].Line == 0 {
		r.Found[last].Name, r.Found[last].Line, r.Found[last].Column = at.Name, at.Line, at.Column
	}
	r.extend(line)
}

func (r *Reader) add(d Diagnostic) {
	if r.open = len(r.Found) < Max; !r.open {
		r.Overflow = true
		return
	}
	r.Found = append(r.Found, d)
}

func (r *Reader) extend(line string) {
	if last := len(r.Found) - 1; r.open && last < maxDetailed && len(r.Found[last].Output) < maxDetail {
		r.Found[last].Output = append(r.Found[last].Output, line)
	}
}
