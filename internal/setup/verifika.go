package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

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
		Command, Cwd   config.Text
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
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", verifikaFile, err)
	}
	notInName := regexp.MustCompile(`[^\w.:-]+`)
	rename := func(name string) string {
		name = strings.TrimLeft(notInName.ReplaceAllString(name, "-"), "_.:-")
		if preset.Command(name) != nil || name == config.Install || slices.Contains(report.OwnGates, name) {
			return "verifika-" + name
		}
		return name
	}
	file.Concurrency, file.Changes, file.Commands = old.Defaults.Concurrency, old.Changes, config.Commands{}
	for _, name := range slices.Sorted(maps.Keys(old.Checks)) {
		check := old.Checks[name]
		if file.Commands[rename(name)] != nil {
			return fmt.Errorf("two checks of %s would both be named %s", verifikaFile, rename(name))
		}
		command := &config.WrittenCommand{
			Run: check.Command, Cwd: check.Cwd, Exclude: check.Exclude, Always: check.Always,
			TimeoutMs: cmp.Or(check.TimeoutMs, old.Defaults.TimeoutMs),
		}
		for _, glob := range check.Paths {
			if rest, negated := strings.CutPrefix(string(glob), "!"); negated {
				command.Exclude = append(command.Exclude, config.Glob(rest))
			} else {
				command.Paths = append(command.Paths, glob)
			}
		}
		for _, dependency := range check.DependsOn {
			command.DependsOn = append(command.DependsOn, rename(dependency))
		}
		file.Commands[rename(name)] = command
	}
	return nil
}

// checkImport holds a config made from Verifika's against the validator, so that init writes none that the next run refuses.
func checkImport(text []byte, detected *config.Config) error {
	file := path.Join(detected.Folder, config.Dir, "config.json")
	_, err := config.Load(fstest.MapFS{file: {Data: text}}, []string{file}, func(string) (config.Preset, error) {
		return config.Preset{Name: detected.Preset, Commands: detected.Commands}, nil
	})
	if faults, ok := errors.AsType[config.Invalid](err); ok {
		return fmt.Errorf("%s does not make a valid config: %s", verifikaFile, faults.Findings()[0].Summary)
	}
	return err
}
