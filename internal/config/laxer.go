package config

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Laxer lists the ways in which c asks less than other. Letting the author
// accept findings is not one: that takes effect only from the baseline.
func (c *Config) Laxer(other *Config) []string {
	var ways []string
	note := func(laxer bool, format string, args ...any) {
		if laxer {
			ways = append(ways, fmt.Sprintf(format, args...))
		}
	}
	for _, old := range other.Commands {
		now := c.Command(old.Name)
		if now == nil {
			note(true, "turns off %s", old.Name)
			continue
		}
		replaced := now.Run != old.Run || now.Cwd != old.Cwd || c.Folder != other.Folder ||
			now.Results != old.Results || now.Coverage != old.Coverage
		note(replaced, "replaces %s", old.Name)
		note(!replaced && narrows(*now, old), "runs %s less often", old.Name)
	}
	for _, now := range c.Commands {
		old := other.Command(now.Name)
		note(len(now.Env) > 0 && (old == nil || !subset(now.Env, old.Env)), "passes variables to %s", now.Name)
		// Coverage is merged across gates, so more data can only lift it over a floor.
		note(now.Coverage != "" && old == nil && other.Command(Unit) != nil, "adds coverage data from %s", now.Name)
	}
	note(lower(c.Coverage.Lines, other.Coverage.Lines), "lowers coverage.lines")
	note(lower(c.Coverage.ChangedLines, other.Coverage.ChangedLines), "lowers coverage.changedLines")
	for _, code := range finding.Codes() {
		note(!c.Severity(code).AtLeast(other.Severity(code)), "lowers %s to %s", code, c.Severity(code))
	}
	for _, name := range []string{Policy, Fast, Agent, Full} {
		failOn := c.Profiles[name].FailOn
		note(!other.Profiles[name].FailOn.AtLeast(failOn), "fails %s only on %s", name, failOn)
	}
	for _, exemption := range c.Exempt {
		note(!slices.ContainsFunc(other.Exempt, func(old Exemption) bool {
			return old.Code == exemption.Code && subset(exemption.Paths, old.Paths)
		}), "exempts %s", exemption.Code)
	}
	note(c.AllowCLIPolicyOverride && !other.AllowCLIPolicyOverride, "lets flags loosen the policy")
	return ways
}

// Differences names the keys in which c and other differ.
func (c *Config) Differences(other *Config) []string {
	var keys []string
	note := func(key string, a, b any) {
		if !reflect.DeepEqual(a, b) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	note("preset", c.Preset, other.Preset)
	note("baseline", c.Branch, other.Branch)
	note("coverage", c.Coverage, other.Coverage)
	note("policy", c.Policy, other.Policy)
	note("exempt", c.Exempt, other.Exempt)
	for _, command := range slices.Concat(c.Commands, other.Commands) {
		note("commands."+command.Name, c.Command(command.Name), other.Command(command.Name))
	}
	note("profiles", c.Profiles, other.Profiles)
	note("changes", c.InvalidateAll, other.InvalidateAll)
	note("concurrency", c.Concurrency, other.Concurrency)
	note("acceptance", c.AllowAuthor, other.AllowAuthor)
	note("allowCliPolicyOverride", c.AllowCLIPolicyOverride, other.AllowCLIPolicyOverride)
	return keys
}

// Severity returns the severity that c gives a code.
func (c *Config) Severity(code finding.Code) finding.Severity {
	if severity, ok := c.Policy[code]; ok {
		return severity
	}
	return code.Severity()
}

func narrows(now, old Command) bool {
	fewerPaths := len(now.Paths) > 0 && (len(old.Paths) == 0 || !subset(old.Paths, now.Paths))
	return !subset(old.Profiles, now.Profiles) || !now.Always && (old.Always || fewerPaths || !subset(now.Exclude, old.Exclude))
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}

func lower(floor, other *float64) bool {
	return other != nil && *other > 0 && (floor == nil || *floor < *other)
}
