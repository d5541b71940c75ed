package task

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var (
	justRecipe   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@?([\w-]+)((?:\s+[^:\s]+)*)\s*:(?:\s+(.*))?$`) })
	interpolated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{\{.*?\}\}`) })
)

// interpolate replaces each {{name}} by a variable, or by shell text that stands for something unknown.
func interpolate(line *value.Value, variables map[string]string) *value.Value {
	return value.OfString(interpolated().ReplaceAllStringFunc(line.Text, func(reference string) string {
		if content, known := variables[strings.Trim(reference, "${}. ")]; known && len(content) < 1<<10 {
			// Of a variable that is itself a template, only its default can be told.
			if _, fallback, has := strings.Cut(content, `{{default "`); has {
				content, _, _ = strings.Cut(fallback, `"`)
			}
			return interpolated().ReplaceAllLiteralString(content, "$unknown")
		}
		return "$unknown"
	}), line.Place)
}

func readJustfile(tree *source.Tree, b *book, overrides map[string]string) {
	variables := map[string]string{}
	var t *task
	var local map[string]string
	whole := false
	for _, line := range logicalLines(b.file, tree.Script(b.file)) {
		content := strings.TrimSpace(line.Text)
		name, assigned, assigns := strings.Cut(strings.TrimPrefix(content, "export "), ":=")
		switch indented := content != "" && !strings.HasPrefix(line.Text, content); {
		case indented && t != nil && strings.HasPrefix(content, "#!"):
			t.steps, whole = append(t.steps, step{errexit: strings.Contains(content, " -e")}), true
		case indented && t != nil && whole:
			last := &t.steps[len(t.steps)-1]
			last.lines = append(last.lines, interpolate(line, local))
		case indented && t != nil:
			s := step{lines: []*value.Value{interpolate(value.OfString(strings.TrimLeft(content, "@-"), line.Place), local)}}
			if strings.HasPrefix(strings.TrimPrefix(content, "@"), "-") {
				s.muted = &setting.Origin{Place: line.Place, Text: content}
			}
			t.steps = append(t.steps, s)
		case assigns:
			name, assigned = strings.TrimSpace(name), strings.Trim(assigned, ` "'`)
			variables[name], t = cmp.Or(overrides[name], assigned), nil
			b.variables = append(b.variables, value.Field{Key: name, Value: value.OfString(assigned, line.Place)})
		case justRecipe().MatchString(content):
			head := justRecipe().FindStringSubmatch(content)
			t, whole, local = b.add(&task{name: head[1], label: fmt.Sprintf("the recipe %q", head[1]), Origin: setting.Origin{Place: line.Place}}), false, maps.Clone(variables)
			for parameter := range strings.FieldsSeq(head[2]) {
				if name, fallback, has := strings.Cut(strings.TrimLeft(parameter, "*+$"), "="); has || parameter[0] == '*' {
					local[name] = strings.Trim(fallback, `"'`)
				}
			}
			needs, _, _ := strings.Cut(head[3], "#")
			for need := range strings.FieldsSeq(needs) {
				t.steps = append(t.steps, step{call: cmp.Or(strings.Trim(need, "()"), need)})
			}
		}
	}
	if len(b.tasks) > 0 {
		b.first = []string{b.tasks[0].name}
	}
}

func readTaskfile(tree *source.Tree, b *book, _ map[string]string) {
	root := tree.Value(b.file)
	b.first, b.variables = []string{"default"}, root.Get("vars").Entries()
	global := variablesOf(map[string]string{"CLI_ARGS": ""}, root.Get("vars"))
	for _, field := range root.Get("tasks").Entries() {
		body := field.Value
		t := b.add(&task{name: field.Key, label: fmt.Sprintf("the task %q", field.Key), Origin: setting.Origin{Place: field.Place}})
		for _, need := range body.Get("deps").Elements() {
			t.steps = append(t.steps, step{call: cmp.Or(need.Get("task"), need).Str()})
		}
		for _, command := range cmp.Or(body.Get("cmds"), body.Get("cmd"), body).Elements() {
			s := step{
				call: command.Get("task").Str(), dir: body.Get("dir").Str(), errexit: true,
				env:   variablesOf(variablesOf(nil, root.Get("env")), body.Get("env")),
				lines: []*value.Value{interpolate(cmp.Or(command.Get("cmd"), command), variablesOf(global, body.Get("vars")))},
			}
			if ignored := cmp.Or(command.Get("ignore_error"), body.Get("ignore_error")); ignored.True() {
				s.muted = originOf("ignore_error", ignored)
			}
			t.steps = append(t.steps, s)
		}
	}
}

// The folders that hold git hooks, and those that hold a project's scripts.
const (
	hookFolders   = ".husky .githooks"
	scriptFolders = "scripts script bin ci .ci hack tools"
)

func isShellScript(file string) bool {
	dir := path.Base(path.Dir(file))
	return wordlist.Has(".sh .bash", path.Ext(file)) || path.Ext(file) == "" && (wordlist.Has(hookFolders, dir) || wordlist.Has(scriptFolders, dir) && kindOf(path.Base(file)) != "")
}

func scriptName(file string) string { return path.Base(file) }

var shellAssignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:export|readonly|local)\s+)?(\w+)=["']?(?:\$\{\w+:-)?([\d.]+)`)
})

func readShellScript(tree *source.Tree, b *book, _ map[string]string) {
	content := value.OfString(tree.Script(b.file), value.Place{File: b.file, Line: 1})
	shebang, _, _ := strings.Cut(content.Text, "\n")
	hook := wordlist.Has(hookFolders, path.Base(b.dir))
	// Husky starts its hooks with -e.
	errexit := hook || strings.HasPrefix(shebang, "#!") && strings.Contains(shebang, " -") && strings.Contains(shebang[strings.LastIndex(shebang, " -"):], "e")
	if hook || wordlist.Has(scriptFolders, path.Base(b.dir)) {
		b.dir = path.Dir(b.dir)
	} else if wordlist.Has(scriptFolders, path.Base(path.Dir(b.dir))) && !slices.ContainsFunc(tree.Under(b.dir), tool.IsConfig) {
		b.dir = path.Dir(path.Dir(b.dir)) // a folder that only groups scripts
	}
	b.add(&task{name: scriptName(b.file), label: b.file, hook: hook, Origin: setting.Origin{Place: content.Place}, steps: []step{{lines: []*value.Value{content}, errexit: errexit, follows: true}}})
	for _, line := range content.Split("") {
		if match := shellAssignment().FindStringSubmatch(line.Text); match != nil {
			b.variables = append(b.variables, value.Field{Key: match[1], Value: value.OfString(match[2], line.Place)})
		}
	}
}

func isCargoConfig(file string) bool {
	return wordlist.Has(tool.CargoConfigs, path.Join(path.Base(path.Dir(file)), path.Base(file)))
}

func readCargoAliases(tree *source.Tree, b *book, _ map[string]string) {
	b.dir = path.Dir(b.dir)
	for _, alias := range tree.Value(b.file).Get("alias").Entries() {
		line := value.OfString("cargo "+strings.Join(alias.Value.Strings(), " "), alias.Place)
		b.add(&task{name: alias.Key, label: "cargo " + alias.Key, Origin: setting.Origin{Place: alias.Place}, steps: []step{{lines: []*value.Value{line}, appends: true}}})
	}
}

// hookCommands gives the command of each well-known pre-commit hook whose id is not its command.
var hookCommands = []struct{ ids, command string }{
	{"ruff ruff-check", "ruff check"}, {"ruff-format", "ruff format"}, {"golangci-lint golangci-lint-full", "golangci-lint run"},
	{"go-vet", "go vet ./..."}, {"clippy", "cargo clippy"}, {"fmt", "cargo fmt"}, {"biome-check biome-ci", "biome check"},
}

func readPreCommit(tree *source.Tree, b *book, _ map[string]string) {
	root := tree.Value(b.file)
	t := b.add(&task{name: "pre-commit", label: "pre-commit", hook: true, Origin: setting.Origin{Place: value.Place{File: b.file, Line: 1}}})
	b.first = []string{t.name}
	for _, repo := range root.Get("repos").Elements() {
		for _, hook := range repo.Get("hooks").Elements() {
			command := cmp.Or(hook.Get("entry"), hook.Get("id")).Str()
			for _, known := range hookCommands {
				if wordlist.Has(known.ids, command) {
					command = known.command
				}
			}
			s := step{
				lines: []*value.Value{value.OfString(command+" "+shell.Join(hook.Get("args").Strings()), cmp.Or(hook.Get("args"), hook).Place)},
				skips: cmp.Or(hook.Get("exclude"), root.Get("exclude")),
			}
			if stages := hook.Get("stages"); slices.Equal(stages.Strings(), []string{"manual"}) {
				s.muted = originOf("stages", stages)
			}
			t.steps = append(t.steps, s)
		}
	}
}

func readLefthook(tree *source.Tree, b *book, _ map[string]string) {
	for _, hook := range tree.Value(b.file).Entries() {
		t := b.add(&task{name: hook.Key, label: "the " + hook.Key + " hook", hook: true, Origin: setting.Origin{Place: hook.Place}})
		jobs := hook.Value.Get("jobs").Elements()
		for _, command := range hook.Value.Get("commands").Entries() {
			jobs = append(jobs, command.Value)
		}
		for _, job := range jobs {
			line := job.Get("run")
			if line == nil {
				continue
			}
			plain := strings.NewReplacer("{staged_files}", "", "{all_files}", "", "{push_files}", "", "{files}", "").Replace(line.Text)
			s := step{lines: []*value.Value{value.OfString(plain, line.Place)}, dir: job.Get("root").Str()}
			if skipped := cmp.Or(job.Get("skip"), hook.Value.Get("skip")); skipped.True() {
				s.muted = originOf("skip", skipped)
			}
			t.steps = append(t.steps, s)
		}
	}
}
