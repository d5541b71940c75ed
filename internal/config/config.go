// Package config loads, validates and merges the verifier's own settings.
package config

import "github.com/vanmarkic/agent-verifier/internal/finding"

// The profiles.
const (
	Policy = "policy"
	Fast   = "fast"
	Agent  = "agent"
	Full   = "full"
)

// Presets lists the names of the presets.
var Presets = []string{"angular-21", "node", "go", "python", "rust", Generic}

// Generic is the preset that brings no commands.
const Generic = "generic"

// The commands that presets bring. Install runs only under isolation, before any gate.
const (
	Install   = "install"
	Format    = "format"
	Lint      = "lint"
	Typecheck = "typecheck"
	Unit      = "unit"
	Build     = "build"
)

// Config is the settings in force: a preset, then the repository's file, then flags.
type Config struct {
	// Folder is the project's folder, relative to the repository's root: "." at the root.
	Folder string
	Preset string
	// Branch is baseline.branch.
	Branch   string
	Coverage Coverage
	Policy   map[finding.Code]finding.Severity
	Exempt   []Exemption
	// Commands holds the preset's commands in its order, then the file's own by name.
	Commands []Command
	// Absent holds the preset's optional tools that the baseline never had, and the file does not replace.
	Absent map[string]finding.Unchecked
	// Fault is the preset's: only a profile that runs commands fails for it.
	Fault error `json:"-"`
	// Introduced marks a config that the change itself brings. Its policy does not rate its own arrival.
	Introduced bool `json:"-"`
	// Profiles has an entry, with every field set, for each profile.
	Profiles map[string]Profile
	// InvalidateAll holds globs, relative to the project's folder.
	InvalidateAll          []string
	Concurrency            int
	AllowAuthor            bool
	AllowCLIPolicyOverride bool
}

// Coverage holds the floors, in percent. Nil is no floor.
type Coverage struct {
	Lines, ChangedLines *float64
	// Demanded is set when the repository or a flag set a floor: then missing data fails the run.
	Demanded bool
}

// Command is one gate that runs something. Cwd and all globs are relative to
// the project's folder; Results and Coverage, to Cwd.
type Command struct {
	Name          string
	Run           string
	Cwd           string
	Profiles      []string
	DependsOn     []string
	Paths         []string
	Exclude       []string
	Always        bool
	TimeoutMs     int64
	IdleTimeoutMs int64
	Env           []string
	Results       string
	Coverage      string
	// FromPreset is set while Run is the preset's own.
	FromPreset bool
	// Volunteered marks a preset's check that the project may not run in this form, so that it may
	// have old debt. Optional marks one whose tool the project never names. Both count only with FromPreset.
	Volunteered, Optional bool
}

// Profile holds the limits of a profile.
type Profile struct {
	TimeoutMs int64
	FailOn    finding.Severity
}

// Preset is what a stack brings to a given baseline. A command's Profiles and
// deadlines may be left empty: merging fills in the defaults for its name.
type Preset struct {
	Name          string
	Commands      []Command
	InvalidateAll []string
	// Absent holds, by gate name ("coverage" too), the optional tools that the baseline never had.
	Absent map[string]finding.Unchecked
	// Fault says why the commands are unknown, such as a manifest that cannot be read.
	Fault error
}
