package doctor

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/setup"
)

const workflowTopic = "workflow"

// needs holds the permissions that the Action uses, and what goes wrong without each.
var needs = []struct{ scope, level, loss string }{
	{"contents", "read", "the baseline cannot be fetched"},
	{"checks", "write", "no check run is posted"},
	{"pull-requests", "read", "no finding can be accepted"},
}

// checkWorkflows gives advice on each job that runs the Action. None of it stops a local run.
func (d *Diagnosis) checkWorkflows(files fs.FS) {
	names, _ := fs.Glob(files, setup.Workflows+"/*.y*ml") // The pattern is valid.
	before, found := len(d.Checks), ""
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if text = change.Text(text); err != nil || !strings.Contains(string(text), setup.Action) {
			continue
		}
		workflow, err := value.YAML(name, text)
		if err != nil {
			d.advise(workflowTopic, err.Error(), "Correct the YAML: GitHub cannot run it either.")
			continue
		}
		for _, job := range workflow.Get("jobs").Entries() {
			steps := job.Value.Get("steps").Elements()
			i := slices.IndexFunc(steps, func(step *value.Value) bool { return strings.HasPrefix(step.Get("uses").Str(), setup.Action) })
			if i >= 0 {
				found = name
				d.checkTriggers(name, workflow.Get("on"))
				d.checkPermissions(name, cmp.Or(job.Value.Get("permissions"), workflow.Get("permissions")))
				d.checkEarlierSteps(name, steps[:i])
			}
		}
	}
	switch {
	case len(d.Checks) > before:
	case found == "":
		d.advise(workflowTopic, "no workflow runs the Action, so nothing verifies a pull request", "Run agent-verify init.")
	default:
		d.pass(workflowTopic, found)
	}
}

func (d *Diagnosis) checkTriggers(file string, on *value.Value) {
	has := func(event string) bool { return on.Get(event) != nil || slices.Contains(on.Strings(), event) }
	if has("pull_request_target") {
		d.advise(workflowTopic, file+" runs on pull_request_target, where the Action runs no gate", "Use pull_request.")
	}
	if has("pull_request") && !has("pull_request_review") {
		d.advise(workflowTopic, file+" does not run on reviews, so /accept takes effect only at the next push", "Add pull_request_review to its events.")
	}
}

func (d *Diagnosis) checkPermissions(file string, granted *value.Value) {
	if !granted.Is(value.Map) {
		d.advise(workflowTopic, file+" does not list its permissions, so its token may have too many or too few",
			"Set permissions: {contents: read, checks: write, pull-requests: read}.")
		return
	}
	for _, need := range needs {
		if level := granted.Get(need.scope).Str(); level != need.level && level != "write" {
			d.advise(workflowTopic, fmt.Sprintf("%s lacks a permission, so %s", file, need.loss), fmt.Sprintf("Add %s: %s.", need.scope, need.level))
		}
	}
	for _, field := range granted.Entries() {
		// Uploading the Action's SARIF needs security-events.
		if field.Value.Str() == "write" && field.Key != "checks" && field.Key != "security-events" {
			d.advise(workflowTopic, fmt.Sprintf("%s:%d grants %s: write, which the Action does not need", file, field.Line, field.Key),
				"Lower it, or move the step that needs it to another job.")
		}
	}
}

func (d *Diagnosis) checkEarlierSteps(file string, steps []*value.Value) {
	for _, step := range steps {
		if step.Get("run") != nil || strings.HasPrefix(step.Get("uses").Str(), "./") || step.At("with.run_install").True() {
			d.advise(workflowTopic, fmt.Sprintf("%s:%d can run the change's code on the runner, outside the boundary and before the verifier", file, step.Line),
				"Move the step to another job, or into commands.install: the Action installs dependencies itself.")
		}
	}
}
