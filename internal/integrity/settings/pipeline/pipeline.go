// Package pipeline works out what CI establishes: which commands run on which
// events, on which systems and versions, and under which conditions. It tells
// whether a change keeps all of that, in whichever files and services.
package pipeline

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// run is one job, in one leg of its matrix, on one event.
type run struct {
	jobName
	trigger trigger
	steps   []step
}

type jobName struct{ file, job string }

// step is one command or action of a run.
type step struct {
	task.Role
	// text says what it does. It is the words joined, for a simple command, which alone has words.
	text  string
	words []string
	// when is the condition that the step itself is given.
	when string
	// alters is set if it writes to a file, sets a variable or defines a function.
	alters bool
	setup
}

// setup is all that bears on a step, but for the steps before it.
type setup struct {
	// options holds variables, inputs, the folder, the system and what is installed.
	options map[string]string
	// versions holds those of the system, of languages, and of actions and packages.
	versions map[string]string
	// conditions lists what must hold for the step to run, and for its failure to count.
	conditions []string
}

// mayFail is the condition of a step whose failure is overlooked.
const mayFail = "may fail"

func (s setup) with(option, content string) setup {
	s.options = set(s.options, option, content)
	return s
}

func (s setup) at(tool, version string) setup {
	s.versions = set(s.versions, tool, version)
	return s
}

func (s setup) given(conditions ...string) setup {
	s.conditions = slices.Concat(s.conditions, conditions)
	return s
}

// set returns a copy of a map with one more entry: steps share their maps.
func set(m map[string]string, key, content string) map[string]string {
	copied := make(map[string]string, len(m)+1)
	maps.Copy(copied, m)
	copied[key] = content
	return copied
}

// maxWork bounds the reading of one side's definitions, and their comparison, in options that are looked at.
const maxWork = 20_000_000

// reader reads the CI definitions of one side.
type reader struct {
	tree *source.Tree
	work int
	// errexit is set while a service is read that stops a script at the first command that fails.
	errexit bool
	// releases gives the release that a comment names for an action at a commit.
	releases map[string]string
	calls    map[call]bool
	// minimums gives the least version of each language that a manifest declares.
	minimums func() map[string]string
	// parts, roles and texts keep what is worked out for each leg again.
	parts map[string][]shell.Part
	roles map[string]task.Role
	texts map[*value.Value]string
}

func newReader(tree *source.Tree, releases map[string]string) *reader {
	return &reader{
		tree: tree, parts: map[string][]shell.Part{}, roles: map[string]task.Role{}, texts: map[*value.Value]string{}, calls: map[call]bool{}, releases: releases,
		minimums: sync.OnceValue(func() map[string]string { return declaredMinimums(tree) }),
	}
}

// spent counts the work of comparing a setup, and reports whether there has been too much.
func (r *reader) spent(s setup) bool {
	r.work += 1 + len(s.options) + len(s.versions) + len(s.conditions)
	return r.work > maxWork
}

// readingCost is the work of making a step or a run, whose maps may be copied.
const readingCost = 50

// full counts the work of reading a step or a run, and reports whether there has been too much.
func (r *reader) full(s setup) bool {
	r.work += readingCost + 4*len(s.options)
	return r.spent(s)
}

// runs reads a definition. It returns nil for one that it cannot read in full.
func (r *reader) runs(file string) (runs []run) {
	switch root := r.tree.Value(file); {
	case task.IsWorkflow(file):
		runs = r.workflow(file, root)
	case task.IsGitLab(file):
		runs = r.gitLab(file, task.GitLabPipeline(r.tree, file))
	case file == ".travis.yml":
		runs = r.travis(file, root)
	default:
		runs = r.service(file, root)
	}
	if r.work > maxWork {
		return nil
	}
	return runs
}

// servingJobs lists the words that name a job which is there for something other than checking.
const servingJobs = "publish release deploy deployment pages label labeler labels stale lock notify notification greet greetings welcome triage" +
	" automerge dependabot renovate changelog sync"

const checkingJobs = "test tests check lint build ci"

func says(name, words string) bool {
	return slices.ContainsFunc(wordlist.Split(name), func(word string) bool { return wordlist.Has(words, word) })
}

// judged marks the steps of a run that it would be a loss to do without. Where a job
// only serves, or runs on no change, those are the known checks and what leads up to them.
// A run that cannot fail has none.
func (r run) judged() run {
	names := r.job + " " + path.Base(r.file)
	serves := says(r.job, servingJobs) && !says(r.job, checkingJobs) || says(names, servingJobs) && !says(names, checkingJobs)
	if !slices.ContainsFunc(r.steps, step.counts) {
		r.steps = nil
	}
	if !serves && r.trigger.guardsChanges() {
		return r
	}
	r.steps = slices.Clone(r.steps)
	for i := len(r.steps) - 1; i >= 0 && !r.steps[i].isKnownCheck(); i-- {
		r.steps[i].Checks = false
	}
	return r
}

func (s step) checks() bool { return s.Checks }

func (s step) counts() bool { return s.Checks && !slices.Contains(s.conditions, mayFail) }

func (s step) isKnownCheck() bool { return s.Kind != "" && s.Kind != setting.Build }

// prepares reports whether the steps after one may check less without it, as when it starts a database.
func (s step) prepares() bool { return s.alters || s.Checks && s.Tampers && s.Kind == "" }

// editors lists the commands that are there to change files.
const editors = "sed perl patch git rm mv cp find truncate"

func (s step) edits() bool { return s.alters || s.Tampers && wordlist.Has(editors, programOf(s)) }

// opaque is a step of which nothing is known but its text.
func opaque(text string, s setup) step {
	return step{Role: task.Role{Checks: true, Tampers: true}, text: text, setup: s}
}

// flat spells a value the same way whatever its quotes and the order of its keys.
func flat(v *value.Value) string {
	var items []string
	for _, field := range v.Entries() {
		items = append(items, field.Key+": "+flat(field.Value))
	}
	slices.Sort(items)
	if v.Is(value.List) {
		for _, item := range v.Items {
			items = append(items, flat(item))
		}
	}
	if v.Is(value.Null) {
		return ""
	} else if len(items) == 0 {
		return cmp.Or(v.Str(), strings.Trim(v.String(), `"`))
	}
	return "{" + strings.Join(items, ", ") + "}"
}
