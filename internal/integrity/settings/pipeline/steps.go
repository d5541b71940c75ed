package pipeline

import (
	"cmp"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// readStepKeys lists the keys of a step that are read apart, or that decide nothing.
const readStepKeys = "name id if run uses with env shell working-directory continue-on-error timeout-minutes"

// add reads a list of steps.
func (j *job) add(list *value.Value) {
	outer := j.context
	for _, written := range list.Elements() {
		j.context = outer
		j.know("env.", written.Get("env"))
		conditions, runs := j.conditions(written)
		if !runs || followsFailure(written) || j.full(j.setup) {
			continue
		}
		own, first := j.limited(j.variables(written.Get("env"), outer.Fill).given(conditions...), "step", written), len(j.steps)
		for _, field := range without(written, readStepKeys).Entries() {
			j.steps = append(j.steps, opaque(field.Key+": "+j.fill(flat(field.Value)), own))
		}
		if written.Get("run") != nil {
			j.script(written, own)
		} else if written.Get("uses") != nil {
			j.action(written, own)
		}
		for i := first; i < len(j.steps); i++ {
			j.steps[i].when += strings.Join(conditions, " ")
		}
	}
}

// followsFailure reports whether a step runs only once its job has failed.
func followsFailure(step *value.Value) bool {
	condition := expression.Bare(step.Get("if").Str())
	return strings.HasPrefix(condition+" && ", "failure() && ") && !strings.Contains(condition, "||")
}

func (j *job) script(written *value.Value, own setup) {
	option := func(key string) string {
		return j.fill(cmp.Or(written.Get(key), j.definition.Get("defaults", "run", key), j.root.Get("defaults", "run", key)).Str())
	}
	program := option("shell")
	s := session{setup: own.in(cmp.Or(option("working-directory"), "."))}
	// PowerShell, the default on Windows, looks only at the last command.
	s.errexit = wordlist.Has("bash sh", program) || program == "" && !strings.Contains(j.options["os"], "windows")
	if program == "bash" {
		s.setup = s.with("pipefail", "on")
	} else if program != "" && program != "sh" {
		s.setup = s.with("shell", program)
	}
	j.runs(written.Get("run").Str(), s)
}

func (j *job) runs(script string, s session) {
	start := s.setup
	s.reader = j.reader
	s.run(j.fill(script))
	j.steps = append(j.steps, s.steps...)
	j.keep(start, s.setup)
}

// keep carries over to later steps what one has installed, with the conditions under which it did.
func (j *job) keep(before, after setup) {
	under := strings.Join(after.conditions[min(len(j.setup.conditions), len(after.conditions)):], " ")
	for key, content := range after.options {
		if before.options[key] != content && (strings.HasPrefix(key, "install") || strings.HasPrefix(key, "checkout")) {
			j.setup = j.with(key, content+under)
		}
	}
	for name, version := range after.versions {
		if was, had := before.versions[name]; (!had || was != version) && !strings.HasPrefix(name, "env.") {
			j.setup = j.at(name+under, version)
		}
	}
}
