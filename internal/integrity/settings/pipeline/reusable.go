package pipeline

import (
	"cmp"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// call says that a job runs an action or a workflow of the repository, which is read in its place.
type call struct {
	caller jobName
	callee *value.Value
}

// callee returns the workflow of the repository that a job calls, or nil.
func (j *job) callee() *value.Value {
	uses := j.definition.Get("uses").Str()
	if !strings.HasPrefix(uses, "./") || j.depth == maxCalls || j.tree.Value(path.Clean(uses)).Get("jobs") == nil {
		return nil
	}
	return j.tree.Value(path.Clean(uses))
}

// called reads the jobs of the callee as those of its caller.
func (j *job) called(template run) []run {
	callee := j.callee()
	if callee == nil {
		return nil
	}
	j.calls[call{j.within, callee}] = true
	inputs := &value.Value{Kind: value.Map}
	for _, input := range callee.At("on.workflow_call.inputs").Entries() {
		written := cmp.Or(j.definition.Get("with", input.Key), input.Value.Get("default"))
		given := value.OfString(j.fill(flat(written)), value.Place{})
		switch kind := input.Value.Get("type").Str(); {
		case strings.Contains(given.Text, "${{"):
			given.Kind, given.Text = value.Unknown, strings.NewReplacer("${{ ", "", " }}", "").Replace(given.Text)
		case kind == "boolean":
			given = value.OfBool(given.Text == "true", value.Place{})
		case kind == "number":
			given.Kind = value.Number
		}
		inputs.Fields = append(inputs.Fields, value.Field{Key: input.Key, Value: given})
	}
	return job{reader: j.reader, root: callee, setup: j.setup, inputs: inputs, depth: j.depth + 1}.runsOn(template)
}

// knowInputs adds a caller's inputs to the context, with their types. Most events give none.
func (j *job) knowInputs(event string) {
	outer, inputs := j.context, j.inputs
	j.context = func(name string) *value.Value {
		key, isInput := strings.CutPrefix(name, "inputs.")
		switch {
		case isInput && inputs.Get(key) != nil:
			return inputs.Get(key)
		case isInput && event != "workflow_call" && event != "workflow_dispatch":
			return &value.Value{Kind: value.Null}
		}
		return outer(name)
	}
}
