package definition

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const (
	// scripts lists the keys whose value is shell text, or a list of lines of it.
	scripts = "run script before_script after_script command commands bash install before_install build_script test_script"
	// trimmings lists the keys of a step that say only when and where it runs.
	trimmings = "name displayName id if condition when with working-directory working_directory timeout-minutes continue-on-error"
	// loaders lists the variables that make any command run other code.
	loaders = "BASH_ENV ENV PATH LD_PRELOAD NODE_OPTIONS PYTHONPATH"
	// harmlessActions lists how the names start of actions that install a tool, keep a cache, or send a report.
	harmlessActions = "actions/setup- actions/cache actions/upload-artifact browser-actions/setup- pnpm/action-setup astral-sh/setup-uv" +
		" oven-sh/setup-bun denoland/setup-deno gradle/actions/ gradle/wrapper-validation-action dtolnay/rust-toolchain swatinem/rust-cache" +
		" taiki-e/install-action codecov/ coverallsapp/ actions-rs/toolchain"
)

// isHarmlessStep reports whether a new step leaves the steps after it as they were.
func isHarmlessStep(step *value.Value) bool {
	runsCheck := isHarmlessScript(task.ActionCommand(step), true)
	return step.Is(value.Map) && !slices.ContainsFunc(step.Entries(), func(field value.Field) bool {
		return !isHarmlessField(field.Key, field.Value) && (field.Key != "uses" || !runsCheck)
	})
}

// setsUpAgain reports whether a step installs a language that its job already did, and so replaces that version.
func (g growth) setsUpAgain(keys []string, step *value.Value) bool {
	name, _, _ := strings.Cut(step.Get("uses").Str(), "@")
	installs := strings.Contains(name, "setup") || strings.Contains(name, "toolchain")
	return installs && strings.Contains(g.before.Get(keys...).String(), name+"@")
}

func isHarmlessField(key string, v *value.Value) bool {
	switch {
	case key == "run" && v.Is(value.Map): // CircleCI
		return isHarmlessStep(v)
	case wordlist.Has(scripts, key):
		return !slices.ContainsFunc(v.Elements(), func(script *value.Value) bool { return !isHarmlessScript(script.Str(), true) })
	case key == "uses":
		return isHarmlessAction(v.Str())
	case key == "env" || key == "environment":
		return !slices.ContainsFunc(v.Entries(), func(variable value.Field) bool { return wordlist.Has(loaders, variable.Key) })
	case key == "shell":
		return wordlist.Has("bash sh", v.Str())
	}
	return wordlist.Has(trimmings, key)
}

func isHarmlessAction(uses string) bool {
	return slices.ContainsFunc(strings.Fields(harmlessActions), func(start string) bool { return strings.HasPrefix(strings.ToLower(uses), start) })
}

// withoutSetUp returns a step that installs a language without the inputs that only say how. Any other value stays as it is.
func withoutSetUp(step *value.Value) *value.Value {
	if !strings.HasPrefix(step.Get("uses").Str(), "actions/setup-") {
		return step
	}
	inputs := &value.Value{Kind: value.Map, Place: step.Place}
	inputs.Fields = slices.DeleteFunc(step.Get("with").Entries(), func(input value.Field) bool { return wordlist.Has(setUpInputs, input.Key) })
	fields := slices.DeleteFunc(step.Entries(), func(field value.Field) bool { return field.Key == "with" })
	return &value.Value{Kind: value.Map, Place: step.Place, Fields: append(fields, value.Field{Key: "with", Value: inputs})}
}

const setUpInputs = "cache cache-dependency-path check-latest allow-prereleases stable distribution"
