package config

import (
	"encoding/json"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// File is a config as it is written. The JSON Schema, and with it the
// validator, is made from these types.
type File struct {
	Schema                 string      `json:"$schema,omitempty" jsonschema:"Where editors find this schema."`
	SchemaVersion          Version     `json:"schemaVersion,omitempty" jsonschema:"The version of this format."`
	Preset                 PresetName  `json:"preset,omitempty" jsonschema:"The stack whose commands to start from. Default: detected from the baseline's files."`
	Baseline               Baseline    `json:"baseline,omitzero" jsonschema:"What a change is compared with."`
	Coverage               Floors      `json:"coverage,omitzero" jsonschema:"Floors on line coverage."`
	Policy                 Severities  `json:"policy,omitempty" jsonschema:"The severity of each rule."`
	Exempt                 []Exemption `json:"exempt,omitempty" jsonschema:"Codes that are waived on some paths."`
	Commands               Commands    `json:"commands,omitempty" jsonschema:"The gates that run something: install, format, lint, typecheck, unit, build, or names of your own. Null turns a gate off."`
	Profiles               Profiles    `json:"profiles,omitempty" jsonschema:"The limits of each profile."`
	Changes                Changes     `json:"changes,omitzero" jsonschema:"How a change selects gates."`
	Concurrency            Jobs        `json:"concurrency,omitempty" jsonschema:"How many gates run at once. Default: 1."`
	Acceptance             Acceptance  `json:"acceptance,omitzero" jsonschema:"Who may accept a finding."`
	AllowCLIPolicyOverride bool        `json:"allowCliPolicyOverride,omitempty" jsonschema:"Lets flags loosen the policy."`
}

// The values whose range the schema narrows.
type (
	// Version is the version of the config's format.
	Version int
	// PresetName is one of Presets.
	PresetName string
	// Percent is a number from 0 to 100.
	Percent float64
	// Millis is a positive time in milliseconds.
	Millis int64
	// Jobs is a count of gates that run at once.
	Jobs int
	// Text is a string that is not blank.
	Text string
	// Glob is a relative pattern with forward slashes.
	Glob string
	// Variable is the name of an environment variable.
	Variable string
	// ProfileName is a profile that runs commands.
	ProfileName string
	// Threshold is a severity at which a run fails.
	Threshold finding.Severity
	// Severities gives rules their severity.
	Severities map[finding.Code]finding.Severity
	// Commands holds commands by name. A nil one is turned off.
	Commands map[string]*WrittenCommand
	// Profiles holds limits by profile.
	Profiles map[string]WrittenProfile
)

// Baseline names the branch that changes are compared with.
type Baseline struct {
	Branch Text `json:"branch,omitempty" jsonschema:"Read from the default branch's config. Default: the default branch."`
}

// Floors are the coverage floors as written.
type Floors struct {
	Lines        *Percent `json:"lines,omitempty" jsonschema:"The floor on all source lines. Default: none."`
	ChangedLines *Percent `json:"changedLines,omitempty" jsonschema:"The floor on the lines that a change adds. Default: 80."`
}

// Exemption waives a code on some paths.
type Exemption struct {
	Code   finding.Code `json:"code"`
	Paths  []Glob       `json:"paths" jsonschema:"Globs, relative to the project's folder."`
	Reason Text         `json:"reason" jsonschema:"Shown beside each finding that is waived."`
}

// Changes says which files select every gate.
type Changes struct {
	InvalidateAll []Glob `json:"invalidateAll,omitempty" jsonschema:"A change to one of these files runs every gate."`
}

// Acceptance says who may accept a finding.
type Acceptance struct {
	AllowAuthor bool `json:"allowAuthor,omitempty" jsonschema:"Lets a pull request's author accept its findings: for a solo maintainer."`
}

// WrittenProfile holds the limits of a profile as written.
type WrittenProfile struct {
	TimeoutMs Millis    `json:"timeoutMs,omitempty" jsonschema:"The deadline of the whole run."`
	FailOn    Threshold `json:"failOn,omitempty" jsonschema:"The mildest severity that fails the run."`
}

// WrittenCommand is a command as written: an object, or a string that is its Run.
type WrittenCommand struct {
	Run           Text          `json:"run,omitempty" jsonschema:"Run by the platform's shell. Leave it out to adjust the preset's command."`
	Cwd           Text          `json:"cwd,omitempty" jsonschema:"Where it runs, relative to the project's folder."`
	Profiles      []ProfileName `json:"profiles,omitempty" jsonschema:"The profiles that run it."`
	DependsOn     []string      `json:"dependsOn,omitempty" jsonschema:"Gates that must pass first."`
	Paths         []Glob        `json:"paths,omitempty" jsonschema:"Outside CI, it runs when one of these files changes."`
	Exclude       []Glob        `json:"exclude,omitempty" jsonschema:"Files whose change does not select it."`
	Always        bool          `json:"always,omitempty" jsonschema:"Runs it whatever changed."`
	TimeoutMs     Millis        `json:"timeoutMs,omitempty" jsonschema:"The deadline on its total time."`
	IdleTimeoutMs Millis        `json:"idleTimeoutMs,omitempty" jsonschema:"The deadline on its silence."`
	Env           []Variable    `json:"env,omitempty" jsonschema:"Variables that are passed through under isolation."`
	Results       Text          `json:"results,omitempty" jsonschema:"The JUnit XML that it writes, for a runner that is not recognised."`
	Coverage      Text          `json:"coverage,omitempty" jsonschema:"The coverage data that it writes, for a runner that is not recognised."`
}

// UnmarshalJSON reads either form of a command.
func (c *WrittenCommand) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &c.Run)
	}
	type object WrittenCommand
	return json.Unmarshal(data, (*object)(c))
}
