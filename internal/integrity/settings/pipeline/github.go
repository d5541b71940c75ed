package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// workflow reads a workflow or an action of GitHub.
func (r *reader) workflow(file string, root *value.Value) (runs []run) {
	r.notePins(file)
	if action := root.Get("runs"); action != nil {
		j := job{reader: r, definition: action, context: expression.Of("", nil)}
		j.knowProducers()
		j.setup = j.option("inputs", defaultsOf(root.Get("inputs")), j.fill).option("runs", without(action, "steps"), j.fill)
		j.add(action.Get("steps"))
		// Whatever calls it may check something next.
		return []run{{jobName: jobName{file: file}, trigger: trigger{event: "workflow_call", caller: file}, steps: append(j.steps, opaque("the steps of its caller", j.setup))}}
	}
	for _, on := range triggers(file, root.Get("on")) {
		runs = append(runs, job{reader: r, root: root}.runsOn(run{jobName: jobName{file: file}, trigger: on})...)
	}
	return runs
}

// runsOn reads the jobs of a workflow on one event. Each starts from what the receiver holds.
func (j job) runsOn(template run) (runs []run) {
	for _, field := range j.root.Get("jobs").Entries() {
		if j.full(setup{}) {
			return nil
		}
		j.context = expression.Of(template.trigger.event, nil)
		j.knowInputs(template.trigger.event)
		j.matrix = j.context.Settle(field.Value.At("strategy.matrix"))
		legs := expression.Legs(j.matrix)
		if legs == nil {
			legs = []*value.Value{nil}
		}
		for _, leg := range legs {
			one, own := j, template
			one.definition, one.context = field.Value, expression.Of(template.trigger.event, leg)
			one.knowInputs(template.trigger.event)
			if !one.full(one.setup) && one.start(leg, template.trigger) {
				own.job = cmp.Or(template.job, field.Key)
				one.within = own.jobName
				runs = append(runs, one.called(own)...)
				own.steps = one.all()
				runs = append(runs, own)
			}
		}
	}
	return runs
}

func triggers(file string, on *value.Value) (all []trigger) {
	events := on.Strings()
	for _, field := range on.Entries() {
		events = append(events, field.Key)
	}
	for _, event := range events {
		switch {
		case event == "workflow_call":
			all = append(all, trigger{event, on.Get(event), file})
		case event != "" && (event != "workflow_dispatch" || len(events) == 1):
			all = append(all, trigger{event, on.Get(event), ""})
		}
	}
	return all
}

func without(v *value.Value, keys string) *value.Value {
	return &value.Value{Kind: value.Map, Fields: slices.DeleteFunc(v.Entries(), func(f value.Field) bool { return wordlist.Has(keys, f.Key) })}
}

// defaultsOf returns the default of each input that has one.
func defaultsOf(inputs *value.Value) *value.Value {
	defaults := &value.Value{Kind: value.Map}
	for _, input := range inputs.Entries() {
		if v := input.Value.Get("default"); v != nil {
			defaults.Fields = append(defaults.Fields, value.Field{Key: input.Key, Value: v})
		}
	}
	return defaults
}

// job is a job of a workflow while its steps are read.
type job struct {
	*reader
	root, definition, matrix *value.Value
	// within names the job that the steps are part of.
	within  jobName
	context expression.Context
	// setup is what the next step starts from.
	setup
	steps []step
	// inputs holds what a caller in the repository gives its workflow.
	inputs *value.Value
	// depth counts the local actions and workflows that the steps lie within.
	depth int
}

func (j *job) fill(text string) string { return j.context.Fill(text) }

// readJobKeys lists the keys of a job that are read apart, or that decide nothing.
const readJobKeys = "name steps strategy if needs env defaults runs-on continue-on-error timeout-minutes concurrency permissions uses with"

// start works out the setup of a job, and reports whether it may run.
func (j *job) start(leg *value.Value, on trigger) bool {
	env := value.Merge(j.root.Get("env"), j.definition.Get("env"), false)
	// A workflow's variables do not reach one that it calls.
	if j.callee() == nil {
		j.setup = j.on(j.fill(flat(item(j.definition.Get("runs-on"))))).variables(env, j.fill).with("checkout", "none")
	}
	j.know("env.", env)
	j.knowProducers()
	if os := j.options["os"]; wordlist.Has("linux macos windows", os) {
		j.know("runner.", &value.Value{Kind: value.Map, Fields: []value.Field{{Key: "os", Value: value.OfString(strings.NewReplacer("linux", "Linux", "macos", "macOS", "windows", "Windows").Replace(os), value.Place{})}}})
	}
	for _, field := range without(j.definition, readJobKeys).Entries() {
		j.setup = j.option(field.Key, field.Value, j.fill)
	}
	if on.caller != "" {
		j.setup = j.option("inputs", defaultsOf(on.filters.Get("inputs")), j.fill)
	}
	j.leg(leg)
	j.setup = j.limited(j.setup, "job", j.definition)
	if wordlist.ContainsAny(j.definition.Get("if").Str(), "always()", "cancelled()", "failure()") {
		j.setup = j.with("always", "set")
	}
	conditions, runs := j.conditions(j.definition)
	// A job is skipped with those that it needs.
	for _, needed := range j.needs() {
		other := job{context: expression.Of(on.event, nil)}
		more, starts := other.conditions(without(j.root.Get("jobs", needed), "continue-on-error"))
		if j.options["always"] == "" {
			conditions, runs = append(conditions, more...), runs && starts
		}
	}
	j.setup = j.given(conditions...)
	return runs
}

// limited notes the time that a job or step is given.
func (j *job) limited(s setup, scope string, v *value.Value) setup {
	if limit := v.Get("timeout-minutes"); limit != nil {
		return s.with("timeout."+scope, j.fill(limit.Str()))
	}
	return s
}

// item returns the only item of a list, or else the value itself.
func item(v *value.Value) *value.Value {
	if items := v.Elements(); len(items) == 1 {
		return items[0]
	}
	return v
}

// leg notes the values of a matrix that would otherwise leave no trace: those of an axis that no expression reads.
func (j *job) leg(leg *value.Value) {
	matrix := j.matrix
	if leg == nil {
		j.setup = j.with("matrix", flat(matrix))
		return
	}
	written := j.written(j.definition)
	for _, axis := range expression.Axes(matrix) {
		isKey := slices.ContainsFunc(matrix.Get("include").Elements(), func(row *value.Value) bool { return row.Get(axis.Key) != nil }) && wordlist.Has("name build", axis.Key)
		switch content := flat(leg.Get(axis.Key)); {
		case isKey || strings.Contains(written, "matrix."+axis.Key):
		case language(axis.Key) != "":
			j.setup = j.at(language(axis.Key), content)
		default:
			j.setup = j.with("matrix."+axis.Key, content)
		}
	}
}

// written returns the text of a job, but for its name.
func (r *reader) written(job *value.Value) string {
	if _, known := r.texts[job]; !known {
		r.texts[job] = without(job, "name").String()
	}
	return r.texts[job]
}

// needs lists the jobs that a job waits for, directly or not.
func (j *job) needs() []string {
	jobs := j.definition.Get("needs").Strings()
	for i := 0; i < len(jobs) && !j.spent(j.setup); i++ {
		for _, needed := range j.root.Get("jobs", jobs[i], "needs").Strings() {
			if j.work += len(jobs); !slices.Contains(jobs, needed) {
				jobs = append(jobs, needed)
			}
		}
	}
	return jobs
}

// conditions returns those of a job or step that only running could settle, and whether it may run at all.
func (j *job) conditions(v *value.Value) (conditions []string, runs bool) {
	runs = true
	if written := v.Get("if"); written != nil {
		holds, open := j.context.Holds(written.Str())
		if runs = holds || open != ""; open != "" {
			conditions = append(conditions, open)
		}
	}
	if tolerated := j.fill(v.Get("continue-on-error").Str()); tolerated == "true" {
		conditions = append(conditions, mayFail)
	} else if tolerated != "" && tolerated != "false" {
		conditions = append(conditions, mayFail+" if "+tolerated)
	}
	return conditions, runs
}

// all returns the steps of a job that has started.
func (j *job) all() []step {
	if j.definition.Get("uses") != nil && j.callee() == nil {
		j.action(j.definition, j.setup)
	}
	j.add(j.definition.Get("steps"))
	// A job that sums up others answers for each of them.
	if !slices.ContainsFunc(j.steps, step.isKnownCheck) {
		for _, needed := range j.needs() {
			j.steps = append(j.steps, step{Role: task.Role{Checks: true}, text: waitsFor + needed, setup: j.setup})
		}
	}
	return j.steps
}

const waitsFor = "the wait for the job "
