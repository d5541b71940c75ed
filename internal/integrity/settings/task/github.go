package task

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

func isYAML(file string) bool { return wordlist.Has(".yml .yaml", path.Ext(file)) }

// IsWorkflow reports whether a file is a workflow or an action of GitHub, or of a service that has its format.
func IsWorkflow(file string) bool {
	return isYAML(file) && (wordlist.Has(".github/workflows .gitea/workflows .forgejo/workflows", path.Dir(file)) ||
		strings.HasPrefix(file, ".github/") && strings.HasPrefix(path.Base(file), "action."))
}

// actions gives the command that a well-known action runs, by a part of its name. {{name}} is one of its inputs.
var actions = []struct{ name, command string }{
	{"golangci/golangci-lint-action", "golangci-lint run {{args}}"},
	{"dominikh/staticcheck-action", "staticcheck ./..."},
	{"vladopajic/go-test-coverage", "go-test-coverage --config={{config}}"},
	{"pre-commit", "pre-commit run"},
	{"prek-action", "pre-commit run"},
	{"ruff-action", "ruff {{args}}"},
	{"psf/black", "black --check"},
	{"actions-rs/cargo", "cargo {{command}} {{args}}"},
	{"actions-rs/clippy-check", "cargo clippy {{args}}"},
	{"gradle/gradle-build-action", "gradle {{arguments}}"},
	{"cypress-io/github-action", "cypress run"},
	{"actions-rs/audit-check", "cargo audit"},
	{"nick-fields/retry", "{{command}}"},
	{"coactions/setup-xvfb", "{{run}}"},
	{"vanmarkic/agent-verifier", "agent-verify {{profile}}"},
}

// ActionCommand returns the command that a step's action runs, or "" if that is not known.
func ActionCommand(step *value.Value) (command string) {
	name, _, _ := strings.Cut(strings.ToLower(step.Get("uses").Str()), "@")
	for _, action := range actions {
		if strings.Contains(name, action.name) {
			inputs := variablesOf(map[string]string{"args": "", "arguments": "", "command": "", "run": "", "profile": "", "config": ""}, step.Get("with"))
			command = interpolate(value.OfString(action.command, step.Place), inputs).Text
		}
	}
	return command
}

func readWorkflow(tree *source.Tree, b *book, _ map[string]string) {
	root := tree.Value(b.file)
	b.dir, b.variables = ".", root.Get("env").Entries()
	event := gatingEvent(root.Get("on"))
	for _, field := range root.Get("jobs").Entries() {
		job := field.Value
		t := b.add(&task{name: field.Key, label: fmt.Sprintf("the CI job %q", field.Key), ci: guardsChanges(root.Get("on")), hidden: true, Origin: setting.Origin{Place: field.Place}})
		b.variables = append(b.variables, job.Get("env").Entries()...)
		scope := workflowScope{
			tree: tree, env: variablesOf(variablesOf(nil, root.Get("env")), job.Get("env")), muted: workflowMuting(job), guarded: workflowGuard(job, event, expression.Legs(nil)),
			defaults: value.Merge(root.At("defaults.run"), job.At("defaults.run"), false), matrix: job.At("strategy.matrix"), event: event,
		}
		scope.legs = expression.Legs(scope.matrix)
		if uses := job.Get("uses"); uses != nil {
			t.steps = scope.uses(job, 0)
		}
		t.steps = append(t.steps, scope.steps(job.Get("steps"), 0)...)
	}
}

// guardsChanges reports whether a workflow's triggers make it run on changes, not only on a schedule or a release.
func guardsChanges(on *value.Value) bool {
	events := on.Strings()
	for _, event := range on.Entries() {
		if event.Key != "push" || event.Value.Get("tags") == nil || event.Value.Get("branches") != nil {
			events = append(events, event.Key)
		}
	}
	return slices.ContainsFunc(events, func(event string) bool {
		return wordlist.Has("push pull_request pull_request_target merge_group workflow_call", event)
	})
}

// gatingEvent returns the event on which a workflow judges a change before it is merged, or "".
func gatingEvent(on *value.Value) string {
	for _, event := range []string{"pull_request", "pull_request_target", "push"} {
		if on.Get(event) != nil || slices.Contains(on.Strings(), event) {
			return event
		}
	}
	return ""
}

func workflowMuting(v *value.Value) *setting.Origin {
	condition := expression.Bare(v.Get("if").Str())
	if tolerated := v.Get("continue-on-error"); expression.Bare(tolerated.Str()) == "true" {
		return originOf("continue-on-error", tolerated)
	} else if wordlist.Has("false 0", condition) || !strings.Contains(condition, "||") && (strings.HasPrefix(condition, "false &&") || strings.HasSuffix(condition, "&& false")) {
		return originOf("if", v.Get("if"))
	} else if only := v.At("with.report-only"); only.True() {
		return originOf("report-only", only)
	}
	return nil
}

// workflowGuard finds a condition under which a job or step is skipped, or may fail unnoticed.
// One that still runs on the event, in some combination of its job's matrix, has none.
func workflowGuard(v *value.Value, event string, legs []*value.Value) *setting.Origin {
	if tolerated := v.Get("continue-on-error"); strings.Contains(tolerated.Str(), "${{") && !strings.Contains(tolerated.Str(), "matrix.") {
		return originOf("continue-on-error", tolerated)
	}
	condition := expression.Bare(v.Get("if").Str())
	holdsOn := func(leg *value.Value) bool {
		holds, _ := expression.Of(event, leg).Holds(condition)
		return holds
	}
	if condition == "" || holdsOn(nil) || slices.ContainsFunc(legs, holdsOn) {
		return nil
	}
	return &setting.Origin{Place: v.Get("if").Place, Text: "if: " + condition}
}

// workflowScope is what a job lends its steps.
type workflowScope struct {
	tree             *source.Tree
	env              map[string]string
	muted, guarded   *setting.Origin
	defaults, matrix *value.Value
	legs             []*value.Value
	event            string
}

func (w workflowScope) steps(list *value.Value, depth int) []step {
	var steps []step
	for _, item := range list.Elements() {
		inner := w
		inner.env, inner.muted = variablesOf(w.env, item.Get("env")), cmp.Or(workflowMuting(item), w.muted)
		inner.guarded = cmp.Or(workflowGuard(item, w.event, w.legs), w.guarded)
		// A step that may fail is still a gate if a later one looks at its outcome.
		if id := item.Get("id").Str(); id != "" && item.Get("continue-on-error") != nil && strings.Contains(list.String(), "steps."+id+".outcome") {
			inner.muted = w.muted
		}
		if group := item.Get("parallel"); group != nil {
			steps = append(steps, inner.steps(group, depth)...)
		} else if run := item.Get("run"); run != nil {
			steps = append(steps, inner.script(run, value.Merge(w.defaults, item, false))...)
		} else {
			steps = append(steps, inner.uses(item, depth)...)
		}
	}
	return steps
}

// script makes a step of shell text, once for each value that the matrix gives to the first of its variables.
func (w workflowScope) script(run, options *value.Value) []step {
	program := options.Get("shell").Str()
	template := step{
		env: map[string]string{}, muted: w.muted, guarded: w.guarded, pipefail: program == "bash" || strings.Contains(program, "pipefail"),
		errexit: !strings.Contains(program, "{0}") || strings.Contains(program, " -e") || strings.Contains(program, "pwsh"),
	}
	if wordlist.Has("true echo cat", append(strings.Fields(program), "")[0]) {
		template.muted = originOf("shell", options.Get("shell"))
	}
	known := map[string]string{}
	for name, content := range w.env {
		template.env[name] = interpolate(value.OfString(content, run.Place), nil).Text
		known["env."+name] = template.env[name]
	}
	dir := cmp.Or(options.Get("working-directory"), value.OfString("", run.Place))
	name, variants := w.axis(run.Text + dir.Text)
	var steps []step
	for _, variant := range variants {
		known["matrix."+name] = variant
		s := template
		s.lines = []*value.Value{interpolate(run, known)}
		if folder := interpolate(dir, known).Text; len(w.tree.Under(path.Clean(folder))) > 0 {
			s.dir = folder
		}
		steps = append(steps, s)
	}
	return steps
}

// maxVariants bounds how many values of a matrix are followed.
const maxVariants = 32

var matrixReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*matrix\.([\w.-]+)\s*\}\}`) })

// axis finds the first variable of the matrix that a text uses, and its values.
func (w workflowScope) axis(content string) (name string, variants []string) {
	if match := matrixReference().FindStringSubmatch(content); match != nil && !strings.Contains(strings.ToLower(match[1]), "shard") {
		name = match[1]
		key, within, _ := strings.Cut(name, ".")
		for _, row := range append([]*value.Value{w.matrix}, w.matrix.Get("include").Elements()...) {
			for _, item := range row.Get(key).Elements() {
				if variant := item.At(within).Str(); !slices.Contains(variants, variant) && !strings.Contains(variant, "${{") {
					variants = append(variants, variant)
				}
			}
		}
	}
	if len(variants) == 0 || len(variants) > maxVariants {
		return "", []string{""}
	}
	return name, variants
}

func (w workflowScope) uses(item *value.Value, depth int) []step {
	uses := item.Get("uses")
	if uses == nil {
		return nil
	}
	name, _, _ := strings.Cut(uses.Text, "@")
	if strings.HasPrefix(name, "./") && depth < 3 {
		used := w.tree.Value(w.tree.First(".", name, name+"/action.yml", name+"/action.yaml"))
		steps := w.steps(used.At("runs.steps"), depth+1)
		for _, job := range used.Get("jobs").Entries() {
			steps = append(steps, w.steps(job.Value.Get("steps"), depth+1)...)
		}
		return steps
	}
	command := cmp.Or(ActionCommand(item), "uses:"+strings.ReplaceAll(name, "/", ":"))
	if strings.HasPrefix(name, "actions/") {
		return nil
	}
	return w.script(value.OfString(command, cmp.Or(item.At("with.args"), uses).Place), item.Get("with"))
}
