// Package task follows package scripts, task runners, git hooks and CI jobs
// down to the checks that they run.
package task

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// task is a named list of steps: a script, a target, a job.
type task struct {
	name string
	// label names it in a sentence, such as `the make target "test"`.
	label string
	setting.Origin
	steps []step
	// ci is set for a job that runs on pushes or pull requests; hook, for a git hook.
	ci, hook bool
	// hidden is set for a task that only others start.
	hidden bool
}

// step is shell text to run, or a task of the same book to call.
type step struct {
	// lines is the script, a String at a time, so that each line has a place.
	lines []*value.Value
	call  string
	// dir is relative to the book's folder.
	dir               string
	env               map[string]string
	errexit, pipefail bool
	// follows is set if it runs in its caller's folder.
	follows bool
	// appends is set if the caller's arguments go at the end of the text.
	appends bool
	// muted says what, outside the script, keeps its failure from counting; guarded, what may skip it.
	muted, guarded *setting.Origin
	// skips is a regular expression of the files that its tools are not given.
	skips *value.Value
}

// book is the tasks of one file.
type book struct {
	file, dir string
	tasks     []*task
	// first names the tasks that run when none is asked for.
	first     []string
	variables []value.Field
	byName    map[string]*task
}

func (b *book) add(t *task) *task {
	if b.byName == nil {
		b.byName = map[string]*task{}
	}
	if old := b.byName[t.name]; old != nil {
		*old = *t
		return old
	}
	b.tasks, b.byName[t.name] = append(b.tasks, t), t
	return t
}

// format is a kind of file that holds tasks.
type format struct {
	// names lists its file names; matches, if set, recognises it by its path instead.
	names   string
	matches func(file string) bool
	// read fills a book. Overrides are the variables set on the command line.
	read func(tree *source.Tree, b *book, overrides map[string]string)
}

const (
	makefiles = "GNUmakefile makefile Makefile"
	justfiles = "justfile Justfile .justfile"
	taskfiles = "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml"
)

var formats = []format{
	{names: "package.json deno.json deno.jsonc", read: readPackage},
	{names: "project.json", read: readNxProject},
	{names: stagedConfigs, read: readStaged},
	{names: makefiles, read: readMakefile},
	{names: justfiles, read: readJustfile},
	{names: taskfiles, read: readTaskfile},
	{names: "tox.ini tox.toml", read: readTox},
	{names: "pyproject.toml", read: readPyproject},
	{names: "noxfile.py", read: readNoxfile},
	{names: ".pre-commit-config.yaml", read: readPreCommit},
	{names: "lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml", read: readLefthook},
	{matches: isCargoConfig, read: readCargoAliases},
	{matches: IsWorkflow, read: readWorkflow},
	{matches: IsGitLab, read: readGitLab},
	{matches: isOtherCI, read: readOtherCI},
	{matches: isShellScript, read: readShellScript},
}

func formatOf(file string) *format {
	// This is asked of every file in the repository, and most are code.
	if name := path.Base(file); name[0] != '.' && name != "noxfile.py" && !strings.HasPrefix(name, "lint-staged") &&
		path.Ext(name) != "" && !wordlist.Has(".json .jsonc .yml .yaml .toml .ini .sh .bash", path.Ext(name)) {
		return nil
	}
	for i, f := range formats {
		if f.matches != nil && f.matches(file) || wordlist.Has(f.names, path.Base(file)) {
			return &formats[i]
		}
	}
	return nil
}

// IsFile reports whether a file's name says that it holds tasks.
func IsFile(file string) bool {
	return formatOf(file) != nil || path.Ext(file) == ".mk" || wordlist.Has("pnpm-workspace.yaml nx.json", path.Base(file))
}

// The words in a task's name that say that people rely on it to fail, or that they do not.
const (
	testWords    = "test tests e2e unit spec specs integration pytest vitest jest mocha coverage cov cover acceptance smoke functional conformance"
	lintWords    = "lint linter lints vet eslint ruff clippy flake8 pylint"
	typeWords    = "typecheck typechecks typing types type tsc mypy"
	gateWords    = "check checks verify validate ci qa all size build precommit prepush tox testenv"
	servingWords = "watch fix dev debug update ui open bench benchmark write serve clean install setup deps gen generate report html" +
		" record changed staged headed docs doc release publish deploy docker w u"
)

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

func says(name, list string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return wordlist.Has(list, word) })
}

// kindOf guesses from a name what a task or script checks, or returns "".
func kindOf(name string) setting.Kind {
	switch {
	case says(name, servingWords+" build"):
	case says(name, typeWords):
		return setting.Types
	case says(name, lintWords):
		return setting.Lint
	case says(name, testWords):
		return setting.Tests
	}
	return ""
}

func (t *task) judged() bool {
	return t.ci || t.hook || !t.hidden && (kindOf(t.name) != "" || says(t.name, gateWords) && !says(t.name, servingWords))
}

func originOf(label string, v *value.Value) *setting.Origin {
	return &setting.Origin{Place: v.Place, Text: label + ": " + v.Shown()}
}

// script gives the text of a step, and the place of each of its lines.
func (s *step) script() (content string, places []value.Place) {
	var b strings.Builder
	for _, line := range s.lines {
		b.WriteString(line.Text + "\n")
		for i := range strings.Count(line.Text, "\n") + 1 {
			places = append(places, value.Place{File: line.File, Line: line.Line + i})
		}
	}
	return strings.TrimSuffix(b.String(), "\n"), places
}

// describe shows what a task does, whatever its layout.
func (t *task) describe() setting.Origin {
	var parts []string
	for _, s := range t.steps {
		if content, _ := s.script(); s.call == "" {
			parts = append(parts, shell.Canonical(content))
		} else if !s.appends {
			parts = append(parts, s.call)
		}
	}
	return setting.Origin{Place: t.Place, Text: cmp.Or(t.Text, t.name+": "+strings.Join(parts, "; "))}
}

// variablesOf reads a Map of scalars as an environment, over another.
func variablesOf(outer map[string]string, v *value.Value) map[string]string {
	env := maps.Clone(outer)
	for _, field := range v.Entries() {
		if env == nil {
			env = map[string]string{}
		}
		env[field.Key] = cmp.Or(field.Value.Get("value"), field.Value).Str()
	}
	return env
}

var inlineFloor = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:-lt|-ge|[^<]<|>=)\s*"?(\d\d(?:\.\d+)?)\b`) })

// floors lists what may be floors of a coverage check that a file makes for
// itself: its variables, and the numbers that its scripts compare with.
func (b *book) floors() []value.Field {
	var found []value.Field
	measures := false
	for _, t := range b.tasks {
		var lines []*value.Value
		for _, s := range t.steps {
			lines = append(lines, s.lines...)
		}
		if !slices.ContainsFunc(lines, func(line *value.Value) bool { return strings.Contains(strings.ToLower(line.Text), "cover") }) {
			continue
		}
		measures = true
		for _, line := range (&value.Value{Kind: value.List, Items: lines}).Split("") {
			// A number that a variable brought in is judged where the variable is set.
			match := inlineFloor().FindStringSubmatch(line.Text)
			if match != nil && strings.ContainsAny(line.Text, "$") && !slices.ContainsFunc(b.variables, func(v value.Field) bool { return v.Value.Str() == match[1] }) &&
				slices.ContainsFunc([]string{"cov", "total", "pct", "percent", "awk"}, func(word string) bool { return strings.Contains(strings.ToLower(line.Text), word) }) {
				found = append(found, value.Field{Key: "floor", Value: value.OfString(match[1], line.Place)})
			}
		}
	}
	for _, variable := range b.variables {
		if measures || strings.Contains(strings.ToLower(variable.Key), "cov") {
			found = append(found, variable)
		}
	}
	return found
}
