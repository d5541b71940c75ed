package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// RequireCommands fails for a profile that would run nothing, and so pass anything.
func (c *Config) RequireCommands(profile string) error {
	if profile != Policy && c.Fault != nil {
		return c.Fault
	}
	if profile == Policy || slices.ContainsFunc(c.Commands, func(command Command) bool {
		return command.Name != Install && slices.Contains(command.Profiles, profile)
	}) {
		return nil
	}
	return finding.Errorf(finding.ConfigInvalid,
		"Add commands to .agent-verify/config.json (agent-verify init writes one), or run agent-verify policy, which needs none.",
		"profile %s has no command to run with preset %s; for the integrity gate alone, use policy", profile, c.Preset)
}

// checkMeaning reports what a schema cannot: names that lead nowhere, cycles and broken globs.
func (e *Invalid) checkMeaning(cfg *Config, tree *value.Value) {
	e.checkGlobs(tree.At("changes.invalidateAll"))
	for _, exemption := range tree.Get("exempt").Elements() {
		e.checkGlobs(exemption.Get("paths"))
	}
	var gates []string
	for _, command := range cfg.Commands {
		gates = append(gates, command.Name)
	}
	for _, field := range tree.Get("commands").Entries() {
		command := cfg.Command(field.Key)
		if command == nil {
			continue
		}
		written := field.Value
		e.checkGlobs(written.Get("paths"))
		e.checkGlobs(written.Get("exclude"))
		if command.Run == "" && written.Get("run") == nil {
			e.add(field.Place, "commands.%s lacks the key \"run\", and preset %s has no such command here", field.Key, cfg.Preset)
		}
		if cwd := written.Get("cwd"); cwd != nil && (path.IsAbs(command.Cwd) || !filepath.IsLocal(path.Join(cfg.Folder, command.Cwd))) {
			e.add(cwd.Place, "commands.%s.cwd must be a relative path inside the repository", field.Key)
		}
		for _, dependency := range written.Get("dependsOn").Elements() {
			if dependency.Is(value.String) && tree.Get("commands", dependency.Text).Is(value.Null) {
				e.add(dependency.Place, "commands.%s depends on %q, which is turned off", field.Key, dependency.Text)
			} else if dependency.Is(value.String) && !slices.Contains(gates, dependency.Text) {
				e.add(dependency.Place, "commands.%s depends on %q, which is no gate; %s", field.Key, dependency.Text, Suggest(dependency.Text, gates))
			}
		}
	}
	e.checkCycles(cfg, tree.Get("commands"))
}

func (e *Invalid) checkGlobs(globs *value.Value) {
	for _, glob := range globs.Elements() {
		if glob.Is(value.String) && !doublestar.ValidatePattern(glob.Text) {
			e.add(glob.Place, "The glob %q has a bracket or brace that does not close", glob.Text)
		}
	}
}

func (e *Invalid) checkCycles(cfg *Config, written *value.Value) {
	done := map[string]bool{}
	var visit func(name string, trail []string)
	visit = func(name string, trail []string) {
		command := cfg.Command(name)
		if start := slices.Index(trail, name); start >= 0 {
			cycle, at := trail[start:], written.Place
			for _, member := range slices.Backward(cycle) {
				if edge := written.Get(member, "dependsOn"); edge != nil {
					at = edge.Place
				}
			}
			e.add(at, "Commands depend on each other in a cycle: %s → %s", strings.Join(cycle, " → "), name)
		} else if command != nil && !done[name] {
			for _, dependency := range command.DependsOn {
				visit(dependency, append(trail, name))
			}
			done[name] = true
		}
	}
	for _, field := range written.Entries() {
		visit(field.Key, nil)
	}
}
