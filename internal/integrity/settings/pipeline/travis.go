package pipeline

import (
	"cmp"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// travisAxes lists the keys of which Travis runs each value.
const travisAxes = "go rust python node_js jdk os arch env"

func (r *reader) travis(file string, root *value.Value) (runs []run) {
	r.errexit = false
	matrix, env := cmp.Or(root.Get("jobs"), root.Get("matrix")), root.Get("env")
	on := trigger{event: anyChange, filters: &value.Value{Kind: value.Map, Fields: []value.Field{
		{Key: "branches", Value: root.At("branches.only")}, {Key: "branches-ignore", Value: root.At("branches.except")},
	}}}
	for _, leg := range travisLegs(root, matrix) {
		job := value.Merge(without(root, travisAxes+" jobs matrix stages branches"), leg, false)
		s := checkedOut().inherit(without(job, travisAxes+" language addons"))
		for _, line := range append(env.Get("global").Elements(), job.Get("env").Elements()...) {
			if s = s.assign(s.expand([]string{line.Str()})); line.Is(value.Map) {
				s = s.variables(line, asIs)
			}
		}
		for _, field := range job.Entries() {
			if content := flat(item(field.Value)); language(field.Key) != "" {
				s = s.at(language(field.Key), content)
			} else if field.Key == "os" {
				s = s.on(content)
			} else if field.Key == "arch" && content != "amd64" {
				s = s.with("arch", content)
			}
		}
		s = s.installing(job.At("addons.apt.packages").Strings(), surely).tolerating(job, matrix)
		for _, stage := range root.Get("stages").Elements() {
			if stage.Get("if") != nil && strings.EqualFold(stage.Get("name").Str(), cmp.Or(job.Get("stage").Str(), "test")) {
				s = s.given("if: " + stage.Get("if").Str())
			}
		}
		if job.Get("script") == nil {
			script := cmp.Or(task.TravisScript(r.tree, job.Get("language")), value.OfString("default-script "+job.Get("language").Str(), value.Place{}))
			job = value.Merge(job, mapOf("script", script), false)
		}
		if r.full(s) {
			return nil
		}
		runs = append(runs, run{jobName: jobName{file, job.Get("stage").Str()}, trigger: on, steps: r.stepsOf(job, s)})
	}
	return runs
}

// travisLegs lists the values of the axes, and any other keys of its own, that each job has.
func travisLegs(root, matrix *value.Value) []*value.Value {
	var axes []value.Field
	for key := range strings.FieldsSeq(travisAxes) {
		values := root.Get(key)
		if key == "env" && values.Is(value.Map) {
			values = cmp.Or(values.Get("jobs"), values.Get("matrix"), without(values, "global"))
		}
		if len(values.Elements()) > 0 {
			axes = append(axes, value.Field{Key: key, Value: values})
		}
	}
	legs, rows := expression.Product(axes), matrix.Get("include").Elements()
	if len(legs) == 0 {
		return nil
	}
	// An included job takes the first value of each axis that it does not set. A single job gives way to those that are included.
	first := legs[0]
	if len(legs) == 1 && len(rows) > 0 {
		legs = nil
	}
	legs = expression.Without(legs, matrix.Get("exclude"))
	for _, row := range rows {
		// It stays in the stage of the job above it.
		if stage := row.Get("stage"); stage != nil {
			first = value.Merge(first, mapOf("stage", stage), false)
		}
		legs = append(legs, value.Merge(first, row, false))
	}
	return legs
}
