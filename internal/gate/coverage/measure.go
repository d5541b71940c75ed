package coverage

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Input is what Measure needs.
type Input struct {
	Data   Data
	Change *change.Change
	// Folder is the project's folder. Nothing outside it is measured.
	Folder string
	// Languages names, as Language does, those that were measured even if Data has no file of theirs.
	Languages []string
	// Bundled is set when tests ran on a bundle, which lacks the code that nothing uses.
	Bundled bool
	// Tests holds the files that ran as tests, whatever their names.
	Tests map[string]bool
	// Unmeasured returns why a file that Data leaves out could not have been in it, or "".
	Unmeasured func(file string) string
}

// File is the coverage of one source file.
type File struct {
	Path string
	// Lines says for each line of code whether it ran; Added, for those that the change adds.
	Lines, Added map[int]bool
	// Absent is set for a file that the data leaves out, so that no line of it ran.
	Absent bool
}

// Omitted is a changed source file that could not be measured.
type Omitted struct{ Path, Why string }

// Measure returns the coverage of each of the project's source files, in order of path.
func Measure(in Input) (files []File, omitted []Omitted, err error) {
	in.Languages = slices.Clone(in.Languages)
	for file := range in.Data {
		if !slices.Contains(in.Languages, Language(file)) {
			in.Languages = append(in.Languages, Language(file))
		}
	}
	changed := map[string]bool{}
	for _, f := range in.Change.Files {
		changed[f.Path] = true
	}
	err = fs.WalkDir(in.Change.Head, in.Folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !in.isSource(name) {
			return err
		}
		file, why, err := in.file(name, changed[name])
		if why != "" && changed[name] {
			omitted = append(omitted, Omitted{name, why})
		} else if why == "" && len(file.Lines) > 0 {
			files = append(files, file)
		}
		return err
	})
	return files, omitted, err
}

func (in Input) isSource(name string) bool {
	local, language := locate.Relative(in.Folder, name), Language(name)
	return language != "" && !isTest(local) && !in.Tests[name] && (WellKnown(language) || slices.Contains(in.Languages, language))
}

// file measures one file, or says why it cannot.
func (in Input) file(name string, changed bool) (f File, why string, err error) {
	_, present := in.Data[name]
	f = File{Path: name, Lines: map[int]bool{}, Added: map[int]bool{}, Absent: !present}
	// Tooling that the tests do run is part of what they test.
	if isTooling(in.Change.Head, in.Folder, name) && !slices.Contains(slices.Collect(maps.Values(in.Data[name])), true) {
		return f, "by its path it is tooling or the like, and no test runs it", nil
	}
	if !present && !slices.Contains(in.Languages, Language(name)) {
		return f, "no runner measured this language", nil
	}
	if why := in.Unmeasured(name); !present && why != "" {
		return f, why, nil
	}
	data, err := fs.ReadFile(in.Change.Head, name)
	if err != nil {
		return f, "", err
	}
	source := string(change.Text(data))
	if generated(source) {
		// Only the baseline can vouch for the mark.
		if before, _ := fs.ReadFile(in.Change.Base, name); generated(string(change.Text(before))) {
			return f, "it is generated", nil
		}
	}
	if !present && otherPlatform(name, source) {
		return f, "it is built only on another platform", nil
	}
	text := strings.Split(source, "\n")
	for line, ran := range in.Data[name] {
		// A line past the file's end is data on some other text, which cannot vouch for this one.
		if line > len(text) && !ran || line <= len(text) && holdsCode(name, text[line-1]) {
			f.Lines[line] = ran
		}
	}
	var unseen []int
	if !present {
		unseen = codeLines(name, source)
	} else if in.Bundled && Language(name) == ".js" {
		unseen = shaken(name, source, in.Data[name])
	}
	for _, line := range unseen {
		f.Lines[line] = false
	}
	if !changed {
		return f, "", nil
	}
	added, err := in.Change.AddedLines(name)
	for _, line := range added {
		if ran, ok := f.Lines[line]; ok {
			f.Added[line] = ran
		}
	}
	return f, "", err
}

// Count adds lines to a ratio.
func Count(ratio *report.Ratio, lines map[int]bool) {
	for _, ran := range lines {
		ratio.Total++
		if ran {
			ratio.Covered++
		}
	}
}

// Uncovered returns those of the given lines that did not run, as ranges. Only another line of code breaks a range.
func (f File) Uncovered(lines map[int]bool) []report.Range {
	var ranges []report.Range
	open := false
	for _, line := range slices.Sorted(maps.Keys(f.Lines)) {
		ran, counts := lines[line]
		if counts && !ran && open {
			ranges[len(ranges)-1].End = line
		} else if open = counts && !ran; open {
			ranges = append(ranges, report.Range{File: f.Path, Start: line, End: line})
		}
	}
	return ranges
}
