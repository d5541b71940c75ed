package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// circleCI reads the jobs that its workflows list. With none, it goes by their names.
func (r *reader) circleCI(template run, root *value.Value) (runs []run) {
	// Any other key at the top only holds anchors.
	shared := checkedOut().option("setup", root.Get("setup"), asIs).option("parameters", root.Get("parameters"), asIs)
	for _, orb := range root.Get("orbs").Entries() {
		shared = shared.image("orbs."+orb.Key, strings.Replace(flat(orb.Value), "@", ":", 1))
	}
	for _, job := range root.Get("jobs").Entries() {
		if template.job = job.Key; root.Get("workflows") == nil {
			runs = append(runs, r.jobs(template, r.circleJob(root, job.Value, nil), shared.with("job", job.Key))...)
		}
	}
	for _, workflow := range root.Get("workflows").Entries() {
		for _, entry := range workflow.Value.Get("jobs").Elements() {
			var given *value.Value
			template.job, given = callOf(entry)
			job := cmp.Or(root.Get("jobs", template.job), mapOf("orb", value.OfString(template.job, entry.Place)))
			for _, leg := range expression.Without(expression.Product(given.At("matrix.parameters").Entries()), given.At("matrix.exclude")) {
				arguments := value.Merge(r.filled(without(given, "matrix"), leg), leg, false)
				runs = append(runs, r.jobs(template, r.circleJob(root, job, arguments), shared.inherit(workflow.Value))...)
			}
		}
	}
	return runs
}

func mapOf(key string, v *value.Value) *value.Value {
	return &value.Value{Kind: value.Map, Fields: []value.Field{{Key: key, Value: v}}}
}

// callOf reads a name that stands alone, or as the key of its arguments.
func callOf(v *value.Value) (name string, arguments *value.Value) {
	if fields := v.Entries(); len(fields) == 1 {
		return fields[0].Key, fields[0].Value
	}
	return v.Str(), nil
}

// circleJob returns a job with its parameters, its executor and its commands written out.
func (r *reader) circleJob(root, definition, arguments *value.Value) *value.Value {
	job := r.applied(definition, arguments)
	executor := job.Get("executor")
	if own := root.Get("executors", cmp.Or(executor.Get("name"), executor).Str()); own != nil {
		job = value.Merge(r.applied(own, without(executor, "name")), without(job, "executor"), false)
	}
	steps := slices.Concat(job.Get("pre-steps").Elements(), job.Get("steps").Elements(), job.Get("post-steps").Elements())
	return r.handed(root, value.Merge(without(job, "pre-steps post-steps"), mapOf("steps", &value.Value{Kind: value.List, Items: steps}), false), 0)
}

// applied fills in the parameters of a definition. Arguments that are none of them are laid over it.
func (r *reader) applied(definition, arguments *value.Value) *value.Value {
	parameters, others := definition.Get("parameters"), without(arguments, "")
	others.Fields = slices.DeleteFunc(others.Fields, func(f value.Field) bool { return parameters.Get(f.Key) != nil })
	return value.Merge(r.filled(without(definition, "parameters"), value.Merge(defaultsOf(parameters), without(arguments, ""), false)), others, false)
}

var parameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<< *(?:parameters|matrix)\.([\w-]+) *>>`) })

func (r *reader) filled(v, arguments *value.Value) *value.Value {
	if r.work += 1 + len(v.Str()); v == nil || r.work > maxWork {
		return v
	}
	copied, whole := *v, (*value.Value)(nil)
	copied.Text = parameter().ReplaceAllStringFunc(v.Text, func(written string) string {
		given := arguments.Get(parameter().FindStringSubmatch(written)[1])
		if given == nil || r.work > maxWork {
			return written
		} else if written == v.Text {
			whole = given
		}
		r.work += len(given.String())
		return flat(given)
	})
	copied.Items, copied.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, element := range v.Items {
		copied.Items[i] = r.filled(element, arguments)
	}
	for i, field := range v.Fields {
		copied.Fields[i].Value = r.filled(field.Value, arguments)
	}
	return cmp.Or(whole, &copied)
}

// maxNesting bounds how deeply commands and conditions lie within each other. Any deeper is too much to compare.
const maxNesting = 16

// circleSteps writes out the commands among steps, and the conditions that are settled.
func (r *reader) circleSteps(root *value.Value, written []*value.Value, depth int) *value.Value {
	steps := &value.Value{Kind: value.List}
	if depth > maxNesting {
		r.work += maxWork
	}
	for _, step := range written {
		name, arguments := callOf(step)
		orb, _, isOrbs := strings.Cut(name, "/")
		switch condition := arguments.Get("condition"); {
		case r.full(setup{}):
		case root.Get("commands", name) != nil:
			steps.Items = append(steps.Items, r.circleSteps(root, r.applied(root.Get("commands", name), arguments).Get("steps").Elements(), depth+1).Items...)
		case name == "steps":
			steps.Items = append(steps.Items, r.circleSteps(root, arguments.Elements(), depth+1).Items...)
		case wordlist.Has("when unless", name) && condition.Is(value.Bool):
			if condition.True() == (name == "when") {
				steps.Items = append(steps.Items, r.circleSteps(root, arguments.Get("steps").Elements(), depth+1).Items...)
			}
		case isOrbs && root.Get("orbs", orb) != nil && says(name, "cache") && arguments.Get("steps") == nil:
		case arguments.Is(value.Map):
			steps.Items = append(steps.Items, mapOf(name, r.handed(root, arguments, depth+1)))
		default:
			steps.Items = append(steps.Items, step)
		}
	}
	return steps
}

// handed writes out the commands in each list that a job or step is given, since it may be one of steps.
func (r *reader) handed(root, v *value.Value, depth int) *value.Value {
	v = without(v, "")
	for i, field := range v.Fields {
		if field.Value.Is(value.List) && field.Key != "requires" {
			v.Fields[i].Value = r.circleSteps(root, field.Value.Items, depth)
		}
	}
	return v
}
