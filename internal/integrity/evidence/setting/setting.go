// Package setting is the model of how one side of a change has its checks
// configured and started, with no trace of the files and formats that say so.
package setting

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Concern is what a setting protects.
type Concern uint8

// The concerns.
const (
	// Failure is whether a check can fail at all.
	Failure Concern = iota
	// Selection is which tests run.
	Selection
	// Coverage is the floors, and the code that they apply to.
	Coverage
	// Strictness is what linters, type checkers and compilers reject.
	Strictness
	// Patience is timeouts and retries.
	Patience
	// Budget is limits on size.
	Budget
	// Pipeline is the meaning of a CI definition.
	Pipeline
	// Policy is the meaning of the verifier's own config.
	Policy
	// Dependency is what the project depends on.
	Dependency
	// Subjects is whether tests run the project's real modules.
	Subjects
)

// Origin is where something is written, and how to show it.
type Origin struct {
	value.Place
	// Text does not depend on layout, so it can go into a fingerprint.
	Text string
	// Implied is set for a default: Place is then where it would be written.
	Implied bool
	// Optional is set for what holds only in some mode of the project's own, which CI is not.
	Optional bool
}

// Setting is the effective value of one option.
type Setting struct {
	Concern Concern
	// Name is shared by tools that are peers. One that ends in "*" stands for every name with that prefix.
	Name string
	// Level is higher for stricter values, 0 for no demand at all, and NaN if only running could tell.
	Level float64
	// Utmost is the level of the strictest arm of a value that depends on a condition. Level is that of the laxest.
	Utmost float64
	Origin
	// Where, if set, limits the setting to some files.
	Where Files
	// Needle, if set, is text without which a file is not affected, with "|" between alternatives.
	Needle string
	// Soft settings are compared only where both sides have them.
	Soft bool
	// Assumed is set for what a preset that we cannot read may turn on. Any other setting overrides it.
	Assumed bool
	// Mild is set where a looser value is suspect, not certain.
	Mild bool
	// Manifest, if set, is the file that declares the package which the setting selects.
	Manifest string
	// Features, if set, are those of a crate with which a run has the tests that the setting leaves out.
	Features []string
	// Itemized is set if the packages that it selects each have a setting too.
	Itemized bool
}

// Arm stands in the name of one arm of a conditional value, between the option and the condition.
const Arm = ": if "

// ExcludedLines starts the name of a pattern for lines that coverage leaves out.
const ExcludedLines = "excluded lines:"

// Strictest is the highest level that s may have.
func (s *Setting) Strictest() float64 { return max(s.Level, s.Utmost) }

// Answers reports whether s gives a value for name.
func (s *Setting) Answers(name string) bool {
	prefix, open := strings.CutSuffix(s.Name, "*")
	return s.Name == name || open && strings.HasPrefix(name, prefix)
}

// Setup is one tool, configured one way.
type Setup struct {
	Tool string
	// Family is shared by tools that can replace one another.
	Family Family
	// Dir is the project's folder. Setups with one ID read the same config, whatever their flags.
	Dir, ID string
	// Files is what the tool looks at, out of its family's subjects.
	Files Files
	// Settings are in order of precedence: the last that answers is in force.
	Settings []Setting
	// Presumed is set if nothing says which files the tool is run on, or that it is run at all.
	Presumed bool
	// Sources are the configs and the command that the setup comes from.
	Sources []value.Place
}

// Kind is what a check establishes.
type Kind string

// The kinds of check, as they read in a sentence.
const (
	Tests       Kind = "tests"
	Lint        Kind = "lint check"
	Types       Kind = "type check"
	Format      Kind = "format check"
	Measurement Kind = "coverage check"
	Size        Kind = "size check"
	Build       Kind = "build"
	Audit       Kind = "security check"
	Verdict     Kind = "verification"
)

// Run is one start of a checking tool.
type Run struct {
	Tool string
	Kind Kind
	Dir  string
	// Covers names the other tools whose work this one can do.
	Covers []string
	// OwnRules is set if it reads none of their configs.
	OwnRules bool
	// Origin is the command itself.
	Origin
	// Via lists the tasks that lead to the command, outermost first.
	Via []string
	// Muted lists the places that keep the command's failure from counting.
	Muted []Origin
	// Guarded lists the places that may skip it.
	Guarded []Origin
	Setups  []*Setup
	// Guessed is set if only a name says that the command is a check.
	Guessed bool
	// Imported is set for a tool that has only those files to check which import it.
	Imported bool
}

// Entry is a way to start checks that people rely on to fail: a package script,
// a make target, a CI job or a git hook. A script such as "dev" is none.
type Entry struct {
	ID string
	// Label names it in a sentence.
	Label string
	// CI is set for a job that runs on pushes or pull requests.
	CI bool
	// Local is set for a git hook, which anyone can skip anyway.
	Local bool
	// Tasks holds the entry itself and every task that it reaches, by ID.
	Tasks map[string]Origin
	Runs  []Run
	// Opaque lists the commands that it runs and that we know nothing of.
	Opaque []string
}

// Side is all the settings of one side of a change.
type Side struct {
	Entries []Entry
	// Setups holds each tool as it would run with no flags.
	Setups []*Setup
}
