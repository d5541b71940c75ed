package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

const (
	minute               = 60_000
	defaultTimeoutMs     = 15 * minute
	defaultIdleTimeoutMs = 5 * minute
	defaultChangedLines  = 80.0
)

// Merge lays a file over a preset, for the project in folder.
func Merge(folder string, preset Preset, file File) *Config {
	cfg := &Config{
		Folder: folder, Preset: preset.Name, Fault: preset.Fault, Branch: string(file.Baseline.Branch),
		Coverage: Coverage{
			Lines:        (*float64)(file.Coverage.Lines),
			ChangedLines: cmp.Or((*float64)(file.Coverage.ChangedLines), new(defaultChangedLines)),
			Demanded:     positive(file.Coverage.Lines) || positive(file.Coverage.ChangedLines),
		},
		Policy: file.Policy, Exempt: file.Exempt,
		Commands: mergeCommands(preset.Commands, file.Commands),
		Absent:   maps.Clone(preset.Absent),
		Profiles: map[string]Profile{
			Policy: {TimeoutMs: 5 * minute, FailOn: finding.Block},
			Fast:   {TimeoutMs: 30 * minute, FailOn: finding.Block},
			Agent:  {TimeoutMs: 30 * minute, FailOn: finding.Block},
			Full:   {TimeoutMs: 60 * minute, FailOn: finding.Review},
		},
		InvalidateAll:          slices.Concat(preset.InvalidateAll, plain(file.Changes.InvalidateAll)),
		Concurrency:            max(int(file.Concurrency), 1),
		AllowAuthor:            file.Acceptance.AllowAuthor,
		AllowCLIPolicyOverride: file.AllowCLIPolicyOverride,
	}
	for name := range file.Commands {
		delete(cfg.Absent, name)
	}
	for name, written := range file.Profiles {
		cfg.Profiles[name] = Profile{
			TimeoutMs: cmp.Or(int64(written.TimeoutMs), cfg.Profiles[name].TimeoutMs),
			FailOn:    cmp.Or(finding.Severity(written.FailOn), cfg.Profiles[name].FailOn),
		}
	}
	return cfg
}

func positive(floor *Percent) bool { return floor != nil && *floor > 0 }

func mergeCommands(preset []Command, written Commands) []Command {
	byName := map[string]Command{}
	for _, command := range preset {
		command.FromPreset = true
		byName[command.Name] = command
	}
	for name, w := range written {
		if w == nil {
			delete(byName, name)
		} else {
			byName[name] = w.over(name, byName[name])
		}
	}
	// The usual gates go from quick to slow; then come the preset's others, then the file's.
	names := []string{Install, Format, Lint, Typecheck, Unit, Build}
	for _, command := range preset {
		names = append(names, command.Name)
	}
	var commands []Command
	for _, name := range slices.Concat(names, slices.Sorted(maps.Keys(written))) {
		command, ok := byName[name]
		if !ok {
			continue
		}
		delete(byName, name)
		command.DependsOn = slices.DeleteFunc(slices.Clone(command.DependsOn), func(dependency string) bool {
			w, mentioned := written[dependency]
			return mentioned && w == nil
		})
		commands = append(commands, withDefaults(command))
	}
	return commands
}

// over adjusts the preset's command, or replaces it when w has a Run of its own.
func (w *WrittenCommand) over(name string, c Command) Command {
	if w.Run != "" && string(w.Run) != c.Run {
		c = Command{Run: string(w.Run)}
	}
	c.Name = name
	c.Cwd = cmp.Or(string(w.Cwd), c.Cwd)
	c.Always = c.Always || w.Always
	c.TimeoutMs = cmp.Or(int64(w.TimeoutMs), c.TimeoutMs)
	c.IdleTimeoutMs = cmp.Or(int64(w.IdleTimeoutMs), c.IdleTimeoutMs)
	c.Results = cmp.Or(string(w.Results), c.Results)
	c.Coverage = cmp.Or(string(w.Coverage), c.Coverage)
	c.Env = slices.Concat(c.Env, plain(w.Env))
	replace(&c.Profiles, w.Profiles)
	replace(&c.DependsOn, w.DependsOn)
	replace(&c.Paths, w.Paths)
	replace(&c.Exclude, w.Exclude)
	return c
}

func withDefaults(c Command) Command {
	switch {
	case c.Profiles != nil:
	case c.Name == Build:
		c.Profiles = []string{Agent, Full}
	default:
		c.Profiles = []string{Fast, Agent, Full}
	}
	c.TimeoutMs = cmp.Or(c.TimeoutMs, defaultTimeoutMs)
	c.IdleTimeoutMs = cmp.Or(c.IdleTimeoutMs, defaultIdleTimeoutMs)
	return c
}

func replace[T ~string](list *[]string, written []T) {
	if written != nil {
		*list = plain(written)
	}
}

func plain[T ~string](list []T) []string {
	strings := make([]string, len(list))
	for i, item := range list {
		strings[i] = string(item)
	}
	return strings
}

// Command returns the command of a name, or nil.
func (c *Config) Command(name string) *Command {
	if i := slices.IndexFunc(c.Commands, func(command Command) bool { return command.Name == name }); i >= 0 {
		return &c.Commands[i]
	}
	return nil
}

// Digest is the same for two configs that judge alike.
func (c *Config) Digest() string {
	encoded, _ := json.Marshal(c) // A Config holds nothing that cannot be encoded.
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}
