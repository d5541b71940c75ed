package config

import (
	"errors"
	"fmt"
	"maps"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Flags are the settings that a command line can override.
type Flags struct {
	FailOn              finding.Severity
	Lines, ChangedLines *float64
	// Accepts is set when findings are accepted by flag.
	Accepts bool
}

// With returns c with flags laid over it. The flags that loosen are refused, unless c allows them.
func (c *Config) With(profile string, flags Flags) (*Config, error) {
	var refusals []error
	refuse := func(loosens bool, format string, args ...any) {
		if loosens && !c.AllowCLIPolicyOverride {
			refusals = append(refusals, finding.Errorf(finding.CLIOverrideRefused, "", format, args...))
		}
	}
	merged := *c
	setFloor := func(flag string, floor **float64, given *float64) {
		if given == nil {
			return
		}
		// A floor of 0 can only be meant to turn the floor off, whether or not one is set.
		inForce := "no floor is set, and 0 asks for none"
		if *floor != nil {
			inForce = fmt.Sprintf("the floor in force is %v", **floor)
		}
		refuse(lower(given, *floor) || *given == 0 && *floor == nil, "--%s=%v is refused: %s", flag, *given, inForce)
		*floor = given
		merged.Coverage.Demanded = merged.Coverage.Demanded || *given > 0
	}
	setFloor("coverage-lines", &merged.Coverage.Lines, flags.Lines)
	setFloor("coverage-changed-lines", &merged.Coverage.ChangedLines, flags.ChangedLines)
	if limits := c.Profiles[profile]; flags.FailOn != "" {
		refuse(!limits.FailOn.AtLeast(flags.FailOn), "--fail-on=%s is refused: %s fails on %s", flags.FailOn, profile, limits.FailOn)
		limits.FailOn = flags.FailOn
		merged.Profiles = maps.Clone(c.Profiles)
		merged.Profiles[profile] = limits
	}
	refuse(flags.Accepts, "--accept is refused: findings are accepted in a review")
	return &merged, errors.Join(refusals...)
}
