package pipeline

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// know adds the values of a Map to the context, under a prefix such as "env.".
func (j *job) know(prefix string, values *value.Value) {
	outer := j.context
	j.context = func(name string) *value.Value {
		if key, has := strings.CutPrefix(name, prefix); has && values.Get(key) != nil {
			return value.OfString(outer.Fill(values.Get(key).Str()), value.Place{})
		}
		return outer(name)
	}
}

// knowProducers makes the outputs of a step stand for what that step does, whatever
// its id. Those of a step that is not there, or of a job that is not needed, are empty.
func (j *job) knowProducers() {
	outer := j.context
	j.context = func(name string) *value.Value {
		scope, rest, _ := strings.Cut(name, ".")
		id, output, _ := strings.Cut(rest, ".")
		switch {
		case output == "" || id == "*":
		case scope == "needs" && !slices.Contains(j.definition.Get("needs").Strings(), id):
			return &value.Value{Kind: value.Null}
		case scope == "steps":
			steps := j.definition.Get("steps").Elements()
			at := slices.IndexFunc(steps, func(step *value.Value) bool { return step.Get("id").Str() == id })
			if j.work += len(steps); at < 0 {
				return &value.Value{Kind: value.Null}
			}
			action, _, _ := strings.Cut(steps[at].Get("uses").Str(), "@")
			script := hex.EncodeToString([]byte(shell.Canonical(steps[at].Get("run").Str())))
			return value.Of(value.Unknown, "steps."+action+script+"."+output, value.Place{})
		}
		return outer(name)
	}
}
