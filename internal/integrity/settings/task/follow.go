package task

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// The budget of one side. The largest monorepos run some tens of thousands of commands.
const (
	maxCommands = 500_000
	maxCalls    = 16
)

// follower expands tasks into the checks that they run.
type follower struct {
	tree    *source.Tree
	tools   *tool.Reader
	reaches func(dir string) bool
	books   map[string]*book
	floors  []*setting.Setup
	// workspaces holds the manifests of each JavaScript workspace's packages, once they are needed.
	workspaces map[string][]string
	commands   int
	// shallow is set if the scripts of tasks are only listed, and not followed.
	shallow bool
	scripts []Script
}

// trail is how a command came to be run.
type trail struct {
	entry          *setting.Entry
	via            []string
	muted, guarded []setting.Origin
	dir            string
	env            map[string]string
	at             value.Place
	skips          *value.Value
	// building is set under a task that compiles for release, where leaving tests out is the point.
	building bool
	// fixing is set where a rewritten file is a failure: under pre-commit, or beside "git diff".
	fixing bool
	// consumed is set if something reads the command's output to decide.
	consumed bool
	// errexit is set for a script that is started as "sh -e script".
	errexit bool
}

// Entries follows every task of the files, into the packages of a workspace
// that the change reaches. It also returns the coverage floors that they keep in variables.
func Entries(tree *source.Tree, tools *tool.Reader, files []string, reaches func(dir string) bool) ([]setting.Entry, []*setting.Setup) {
	f := &follower{tree: tree, tools: tools, reaches: reaches, books: map[string]*book{}, workspaces: map[string][]string{}}
	var entries []setting.Entry
	for _, file := range files {
		b := f.book(file, nil)
		for _, t := range b.tasks {
			if !t.judged() {
				continue
			}
			entry := setting.Entry{ID: b.id(t), Label: t.label, CI: t.ci, Local: t.hook, Tasks: map[string]setting.Origin{}}
			f.run(b, t.name, nil, trail{entry: &entry})
			entries = append(entries, entry)
		}
		if f.commands > maxCommands {
			tree.Failures[file] = fmt.Errorf("its tasks run more than the limit of %d commands", maxCommands)
			break
		}
	}
	return entries, f.floors
}

func (b *book) id(t *task) string { return b.file + "#" + t.name }

// book reads a file of tasks. It is empty if there is none.
func (f *follower) book(file string, overrides map[string]string) *book {
	return f.bookAs(file, formatOf(file), overrides)
}

func (f *follower) bookAs(file string, as *format, overrides map[string]string) *book {
	key := file
	if len(overrides) > 0 {
		key += fmt.Sprint(overrides)
	}
	if f.books[key] == nil {
		b := &book{file: file, dir: path.Dir(file)}
		if as != nil && f.tree.Has(file) {
			as.read(f.tree, b, overrides)
		}
		if floors := tool.Floors(file, b.floors()); len(floors.Settings) > 0 && key == file {
			f.floors = append(f.floors, floors)
		}
		f.books[key] = b
	}
	return f.books[key]
}

// run follows a task, and reports whether the book has it.
func (f *follower) run(b *book, name string, args []string, t trail) bool {
	called := b.byName[name]
	if stem, _, patterned := strings.Cut(name, "-"); called == nil && patterned {
		called = b.byName[stem+"-%"]
	}
	if called == nil {
		return false
	}
	id := b.id(called)
	if slices.Contains(t.via, id) || len(t.via) > maxCalls || f.commands > maxCommands {
		return true
	}
	f.commands++
	t.via = append(slices.Clip(t.via), id)
	if _, known := t.entry.Tasks[id]; !known {
		t.entry.Tasks[id] = called.describe()
	}
	t.fixing = t.fixing || strings.Contains(t.entry.Tasks[id].Text, "git diff") || strings.Contains(t.entry.Tasks[id].Text, "--porcelain")
	t.building = says(name, "build compile prepare prepack bundle dist") && !called.ci
	runs, opaque := len(t.entry.Runs), len(t.entry.Opaque)
	var last *setting.Run
	for _, s := range called.steps {
		last = cmp.Or(f.step(b, s, args, t), last)
	}
	// A task called "test" that runs nothing we know is taken at its word.
	if kind := kindOf(name); kind != "" && last != nil && len(t.entry.Runs) == runs && len(t.entry.Opaque) > opaque && !called.ci {
		last.Kind = kind
		t.entry.Runs = append(t.entry.Runs, *last)
	}
	return true
}

// step follows one step, and returns the last of its commands that is not known.
func (f *follower) step(b *book, s step, args []string, t trail) *setting.Run {
	if s.muted != nil {
		t.muted = append(slices.Clip(t.muted), *s.muted)
	}
	if s.guarded != nil {
		t.guarded = append(slices.Clip(t.guarded), *s.guarded)
	}
	if len(s.env) > 0 {
		t.env = maps.Clone(t.env)
		if t.env == nil {
			t.env = map[string]string{}
		}
		maps.Copy(t.env, s.env)
	}
	if s.call != "" {
		f.run(b, s.call, nil, t)
		return nil
	}
	// A shell script runs where it is called from. Every other task knows its own folder.
	if t.dir == "" || !s.follows {
		t.dir = path.Join(b.dir, s.dir)
	}
	t.skips, t.fixing = s.skips, t.fixing || path.Base(b.file) == ".pre-commit-config.yaml"
	content, places := s.script()
	if s.appends && len(args) > 0 {
		content += " " + shell.Join(args)
	}
	script := shell.Script{Text: content, Args: args, Errexit: s.errexit || t.errexit, Pipefail: s.pipefail}
	if t.errexit = false; f.shallow {
		script.Env = t.env
		f.scripts = append(f.scripts, Script{Script: script, Dir: t.dir, Hindered: len(t.muted)+len(t.guarded) > 0})
		return nil
	}
	return f.script(script, places, t)
}

func (f *follower) script(script shell.Script, places []value.Place, t trail) (unknown *setting.Run) {
	script.Env = t.env
	commands, err := shell.Commands(script)
	if errors.Is(err, shell.ErrTooComplex) {
		f.tree.Failures[places[0].File] = err
	} else if err != nil {
		// It may be PowerShell, so this is no fault. What it replaces is still reported.
		t.entry.Opaque = append(t.entry.Opaque, script.Text)
	}
	lines := sync.OnceValue(func() []string { return strings.Split(script.Text, "\n") })
	whole := sync.OnceValue(func() string { return shell.Canonical(script.Text) })
	for _, command := range commands {
		inner := t
		inner.at, inner.env = places[min(command.Line, len(places))-1], command.Env
		// A folder that is not in the repository is one that the script made, or reached by a way of its own.
		if dir := path.Join(t.dir, command.Dir); len(f.tree.Under(dir)) > 0 {
			inner.dir = dir
		}
		// Show the statement if it is what mutes the command; else a short script whole, and of a long one the line.
		here := setting.Origin{Place: inner.at}
		switch {
		case command.CanFail && command.Always:
		case !command.CanFail && strings.ContainsAny(command.Statement, "|&") && len(command.Statement) <= maxShown:
			here.Text = shell.Canonical(command.Statement)
		case len(whole()) <= maxShown:
			here.Text = whole()
		default:
			here.Text = strings.TrimSpace(lines()[min(command.Line, len(lines()))-1])
		}
		if !command.CanFail {
			inner.muted = append(slices.Clip(t.muted), here)
		} else if !command.Always {
			inner.guarded = append(slices.Clip(t.guarded), here)
		}
		inner.consumed = command.Consumed && !command.CanFail && !strings.HasSuffix(command.Statement, "|| true")
		f.commands++
		unknown = cmp.Or(f.command(command.Words, inner), unknown)
	}
	return unknown
}

// maxShown is the longest shell text that a finding shows whole.
const maxShown = 300

// inline follows shell text that a command was given as an argument.
func (f *follower) inline(content string, t trail) {
	if t.via = append(slices.Clip(t.via), ""); len(t.via) <= maxCalls {
		f.script(shell.Script{Text: content}, []value.Place{t.at}, t)
	}
}

// record adds a check to the entry.
func (f *follower) record(check *tool.Check, t trail) {
	run := check.Run
	run.Via, run.Muted, run.Guarded = t.via, t.muted, t.guarded
	switch {
	case check.Prints && t.consumed:
		run.Muted = t.muted[:len(t.muted)-1]
	case check.Inert && (!t.fixing || run.Kind != setting.Format):
		run.Muted = append(slices.Clip(t.muted), check.Origin)
	}
	if t.building && run.Kind == setting.Types {
		run.Kind, run.Setups = setting.Build, nil
	}
	if t.skips != nil {
		run.Setups = tool.Without(run.Setups, t.skips)
	}
	t.entry.Runs = append(t.entry.Runs, run)
}

// delegate records a check that a command is asked for by name, if there is one.
func (f *follower) delegate(words []string, kind setting.Kind, t trail) bool {
	if kind != "" {
		f.record(&tool.Check{Run: setting.Run{Tool: words[0], Kind: kind, Dir: t.dir, Origin: setting.Origin{Place: t.at, Text: shell.Join(words)}}}, t)
	}
	return kind != ""
}

// guess notes a command that is not known, and returns the check that it would be.
func (f *follower) guess(name string, words []string, t trail) *setting.Run {
	t.entry.Opaque = append(t.entry.Opaque, name)
	return &setting.Run{
		Tool: name, Dir: t.dir, Via: t.via, Muted: t.muted, Guarded: t.guarded, Guessed: true,
		Origin: setting.Origin{Place: t.at, Text: shell.Join(words)},
	}
}
