package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const verifikaFile = "verifika.config.json"

type verifikaConfig struct {
	Defaults struct {
		Concurrency config.Jobs
		TimeoutMs   config.Millis
	}
	Changes config.Changes
	Checks  map[string]struct {
		Command        config.Text
		Paths, Exclude []config.Glob
		Always         bool
		DependsOn      []string
		TimeoutMs      config.Millis
	}
}

// importVerifika adds Verifika's checks to a config. A check never takes the
// place of the preset's command, which would make the config laxer: where the
// names clash, the check gets a prefix.
func importVerifika(file *config.File, text []byte, preset *config.Config) error {
	var old verifikaConfig
	document, err := parseJSON(change.Text(text))
	if err == nil {
		document.root.Standardize()
		err = json.Unmarshal(document.bytes(), &old)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", verifikaFile, err)
	}
	rename := func(name string) string {
		if preset.Command(name) != nil || name == config.Install || slices.Contains(report.OwnGates, name) {
			return "verifika-" + name
		}
		return name
	}
	file.Concurrency, file.Changes, file.Commands = old.Defaults.Concurrency, old.Changes, config.Commands{}
	for name, check := range old.Checks {
		command := &config.WrittenCommand{
			Run: check.Command, Paths: check.Paths, Exclude: check.Exclude, Always: check.Always,
			TimeoutMs: cmp.Or(check.TimeoutMs, old.Defaults.TimeoutMs),
		}
		for _, dependency := range check.DependsOn {
			command.DependsOn = append(command.DependsOn, rename(dependency))
		}
		file.Commands[rename(name)] = command
	}
	return nil
}
