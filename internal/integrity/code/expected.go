package code

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// expectedData returns the edited data files that a test beside their folder reads into a variable which is named as expected values are.
// Their own names need not say that they are golden files.
func (r *reader) expectedData() (files []change.File) {
	lines := map[string][]string{}
	for _, changed := range r.change.Files {
		folder := path.Dir(changed.Path)
		if changed.Before != change.Regular || changed.After != change.Regular || !eval.Among(path.Base(folder), dataFolders) || vendored(changed.Path) {
			continue
		}
		if _, known := lines[folder]; !known {
			lines[folder] = r.expectingLines(path.Dir(folder))
		}
		name := path.Base(changed.Path)
		if slices.ContainsFunc(lines[folder], func(line string) bool { return quotes(line, name) }) {
			files = append(files, changed)
		}
	}
	return files
}

// expectingLines returns what the baseline's tests in a folder assign to names such as want and expectedText.
func (r *reader) expectingLines(folder string) (values []string) {
	entries, _ := fs.ReadDir(r.before.FS, folder)
	for _, entry := range entries {
		file := path.Join(folder, entry.Name())
		if language := LanguageOf(file); language == nil || language.Role(file, "") != eval.Tests || r.before.Read(file) == nil {
			continue
		}
		for line := range strings.Lines(r.before.Read(file).Text) {
			target, value, assigns := strings.Cut(line, "=")
			if assigns && slices.ContainsFunc(wordlist.Split(target), func(word string) bool { return eval.Among(word, "want expected golden") }) {
				values = append(values, value)
			}
		}
	}
	return values
}

// quotes reports whether some code has a string that is a file's name, or a path that ends with it.
func quotes(code, name string) bool {
	return slices.Contains(strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("\"'`/", r) }), name)
}
