package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// The keys of the other services. One that is not listed is an option, which must stay as it is.
const (
	// phases hold shell text, in the order that it runs.
	phases = "before_install install before_script script run command commands bash build_script test_script"
	// idleKeys decide neither which checks run nor whether they count.
	idleKeys = "name displayName description label job stage version cache artifacts interruptible no_output_timeout" +
		" resource_class notifications sudo dist fast_finish after_script after_success after_failure on_success on_failure before_cache" +
		" before_deploy deploy after_deploy build coverage"
	// tolerances keep a step or job from running, or from failing the pipeline, so they may go.
	tolerances = "allow_failure continueOnError soft_fail failure if condition skip enabled"
	// idleSteps are CircleCI's own.
	idleSteps = "checkout save_cache restore_cache store_artifacts store_test_results"
)

func asIs(text string) string { return text }

// inherit returns a setup with the options of a pipeline, job or step.
func (s setup) inherit(v *value.Value) setup {
	for _, field := range without(v, idleKeys+" steps jobs stages matrix").Entries() {
		switch key, content := field.Key, field.Value; {
		case wordlist.Has(phases, key) && !item(content).Is(value.Map), key == "run":
		case wordlist.Has("allow_failure continueOnError soft_fail", key) && content.Str() == "true":
			s = s.given(mayFail)
		case wordlist.Has(tolerances, key):
			if content.Str() != "false" || wordlist.Has("if condition enabled", key) {
				s = s.given(key + ": " + flat(content))
			}
		case wordlist.Has("env environment variables", key):
			s = s.variables(without(content, "matrix global"), asIs).variables(content.Get("global"), asIs)
			if !content.Is(value.Map) {
				s = s.with(key, flat(content))
			}
		case wordlist.Has("strategy parallel", key) && content.Get("matrix") != nil:
		default:
			s = s.option(key, content, asIs)
		}
	}
	return s
}

// legs lists the variables of each leg that a job's matrix gives it in GitLab, AppVeyor or Azure.
func legs(job *value.Value) (all []*value.Value) {
	for _, row := range cmp.Or(job.At("parallel.matrix"), job.At("environment.matrix")).Elements() {
		all = append(all, expression.Product(row.Entries())...)
	}
	for _, named := range job.At("strategy.matrix").Entries() {
		all = append(all, named.Value)
	}
	if len(all) == 0 {
		return []*value.Value{nil}
	}
	return all
}

// tolerating notes whether a matrix of Travis or AppVeyor allows a leg to fail.
func (s setup) tolerating(leg, matrix *value.Value) setup {
	if slices.ContainsFunc(matrix.Get("allow_failures").Elements(), func(row *value.Value) bool { return expression.Matches(leg, row) }) {
		return s.given(mayFail)
	}
	return s
}

// jobs reads a job, or a pipeline or stage and the jobs within it.
func (r *reader) jobs(template run, v *value.Value, outer setup) (runs []run) {
	s := outer.inherit(v)
	if rest := without(v.Get("matrix"), "fast_finish allow_failures"); len(rest.Fields) > 0 {
		s = s.with("matrix", flat(rest))
	}
	if inner := slices.Concat(v.Get("stages").Elements(), v.Get("jobs").Elements()); len(inner) > 0 {
		for _, job := range inner {
			template.job = cmp.Or(job.Get("job"), job.Get("stage")).Str()
			runs = append(runs, r.jobs(template, job, s)...)
		}
		return runs
	}
	for _, leg := range legs(v) {
		if r.full(s) {
			return nil
		}
		own := s.variables(leg, asIs).tolerating(leg, v.Get("matrix"))
		// A row may also name the image, the platform and the like.
		for _, row := range v.At("matrix.allow_failures").Elements() {
			if slices.ContainsFunc(row.Entries(), func(f value.Field) bool { return leg.Get(f.Key) == nil }) {
				own = own.given(mayFail + " if " + flat(row))
			}
		}
		template.steps = r.stepsOf(v, own)
		// What this reader does not know may still check something.
		if !slices.ContainsFunc(template.steps, step.checks) {
			template.steps = append(template.steps, opaque("the job", own))
		}
		runs = append(runs, template)
	}
	return runs
}

// stepsOf reads the scripts of a job or step, and then its steps.
func (r *reader) stepsOf(v *value.Value, s setup) []step {
	one := session{reader: r, setup: s, errexit: r.errexit}
	for phase := range strings.FieldsSeq(phases) {
		for _, script := range v.Get(phase).Elements() {
			if phase == "run" && script.Is(value.Map) {
				one.steps = append(one.steps, r.stepsOf(script, s.inherit(script))...)
			} else if line := cmp.Or(script.Get("cmd"), script.Get("sh"), script); line.Str() != "" {
				one.run(line.Text)
			} else {
				one.steps = append(one.steps, opaque(flat(script), one.setup))
			}
		}
	}
	for _, written := range v.Get("steps").Elements() {
		name, _ := callOf(written)
		steps := r.stepsOf(written, one.inherit(written))
		if len(steps) == 0 && !wordlist.Has(idleSteps, name) {
			steps = []step{opaque(flat(without(written, idleKeys))+written.Str(), one.setup)}
		}
		one.steps = append(one.steps, steps...)
	}
	return one.steps
}

// checkedOut is the setup of a service that fetches the code by itself.
func checkedOut() setup { return setup{}.with("checkout", "done") }

func (r *reader) service(file string, root *value.Value) []run {
	template := run{jobName: jobName{file: file}, trigger: trigger{event: anyChange}}
	if r.errexit = path.Dir(file) == ".circleci"; strings.Contains(file, "appveyor") {
		return r.jobs(template, root, checkedOut().on("windows"))
	} else if !root.Get("jobs").Is(value.Map) {
		return r.jobs(template, root, checkedOut())
	}
	return r.circleCI(template, root)
}

func (r *reader) gitLab(file string, root *value.Value) (runs []run) {
	r.errexit = true
	shared := checkedOut().variables(root.Get("variables"), asIs)
	var jobs []value.Field
	for _, field := range without(root, "variables stages").Entries() {
		if wordlist.Has("workflow include spec", field.Key) || strings.HasPrefix(field.Key, ".") {
			shared = shared.with(field.Key, flat(field.Value))
		} else {
			jobs = append(jobs, field)
		}
	}
	for _, job := range jobs {
		s := shared
		// A pipeline with no other stages than these is not created.
		if stage := job.Value.Get("stage").Str(); wordlist.Has(".pre .post", stage) {
			s = s.given("stage: " + stage)
		}
		runs = append(runs, r.jobs(run{jobName: jobName{file, job.Key}, trigger: trigger{event: anyChange}}, job.Value, s)...)
	}
	if root.Get("include") != nil {
		runs = append(runs, run{jobName: jobName{file: file}, trigger: trigger{event: anyChange}, steps: []step{opaque("the included jobs", shared)}})
	}
	return runs
}
