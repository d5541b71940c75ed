package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
)

// selector chooses commands from the changed files. A move is a deletion and
// an addition there, so it counts for both paths.
type selector struct {
	config *config.Config
	files  []string
	// widened is why every command of the profile runs, or "".
	widened string
	// unclaimed holds the changed files that no command's paths cover.
	unclaimed []string
}

func newSelector(in Input) selector {
	s := selector{config: &in.Config}
	for _, file := range in.Change.Files {
		s.files = append(s.files, file.Path)
	}
	s.widened = s.widening(in)
	for _, file := range s.files {
		if !slices.ContainsFunc(in.Config.Commands, func(c config.Command) bool { return s.match(c.Paths, file) != "" }) {
			s.unclaimed = append(s.unclaimed, file)
		}
	}
	return s
}

func (s selector) widening(in Input) string {
	switch {
	case in.All:
		return "--all turns selection off"
	case in.CI:
		return "CI runs the whole profile"
	case len(s.files) == 0:
		return "nothing differs from the baseline, so there is nothing to select by"
	}
	for _, file := range s.files {
		if slices.Contains(strings.Split(path.Dir(file), "/"), ".agent-verify") {
			return "the config changed: " + file
		}
		if glob := s.match(s.config.InvalidateAll, file); glob != "" {
			return file + " matches " + glob + " in changes.invalidateAll"
		}
	}
	return ""
}

func (s selector) decide(c config.Command) (selected bool, reason string) {
	switch {
	case s.widened != "":
		return true, s.widened
	case c.Always:
		return true, "it always runs"
	case len(c.Paths) == 0 && len(c.Exclude) == 0:
		return true, "it has no paths, so any change selects it"
	}
	excluded := func(file string) bool { return s.match(c.Exclude, file) != "" }
	for _, file := range s.files {
		if excluded(file) {
			continue
		}
		if len(c.Paths) == 0 {
			return true, file + " changed and is not excluded"
		}
		if glob := s.match(c.Paths, file); glob != "" {
			return true, file + " matches " + glob
		}
	}
	for _, file := range s.unclaimed {
		if !excluded(file) {
			return true, file + " changed and no gate's paths cover it"
		}
	}
	return false, "every changed file is outside its paths or excluded"
}

// match returns the first glob that matches file, or "".
func (s selector) match(globs []string, file string) string {
	for _, glob := range globs {
		if s.config.Matches(glob, file) {
			return glob
		}
	}
	return ""
}
