package loosening

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// NewlyEnforced returns a function that tells whether the change first turns on a lint rule
// for a file. The rule "" asks whether it first sets up any linter, or any type checker, for its language.
func NewlyEnforced(before, after *setting.Side, repo Repository) func(file, rule string, ofTypes bool) bool {
	c := &comparison{pools: map[*setting.Entry]pool{}}
	was, now := c.everyWay(before), c.everyWay(after)
	return func(file, rule string, ofTypes bool) bool {
		checks := func(s *setting.Setup) bool {
			return s.Family.Subject == setting.Code && s.Family.Language.Has(file) && (s.Family.Job == "types") == ofTypes
		}
		old, current := keep(was, checks), keep(now, checks)
		if rule == "" {
			return len(old) == 0 && anyCovers(current, file) && !ranBefore(before, ofTypes)
		}
		isCertain := func(s *setting.Setting) bool { return !s.Assumed }
		// A rule that held anywhere is not new for a file that is.
		former := repo.Formerly(file)
		if !repo.Existed(former) {
			former = anyFile
		}
		return !ofTypes && slices.ContainsFunc(settingsFor(file, rule), func(name string) bool {
			return len(demanding(old, former, name)) == 0 && slices.ContainsFunc(demanding(current, file, name), isCertain)
		})
	}
}

// ranBefore reports whether an entry ran a linter or a type checker, even one whose settings are not read.
func ranBefore(before *setting.Side, ofTypes bool) bool {
	return slices.ContainsFunc(before.Entries, func(entry setting.Entry) bool {
		return slices.ContainsFunc(entry.Runs, func(run setting.Run) bool {
			return ofTypes && run.Kind == setting.Types || !ofTypes && run.Kind == setting.Lint
		})
	})
}

// settingsFor names the settings, each of which turns on a rule that a suppression names.
func settingsFor(file, rule string) []string {
	switch letters := strings.TrimRight(rule, "0123456789"); {
	case setting.Go.Has(file):
		return []string{rule + ":"}
	case setting.Python.Has(file):
		return []string{letters + "|" + rule[len(letters):]}
	case setting.Java.Has(file) && rule == strings.ToLower(rule):
		return []string{"-Xlint"}
	case setting.Java.Has(file):
		return []string{"-Xplugin:ErrorProne", "-Xep:" + rule}
	}
	return []string{rule}
}

// demanding returns the settings of a name by which linters check a file.
func demanding(setups []*setting.Setup, file, name string) (found []*setting.Setting) {
	for _, s := range setups {
		if option := viewOf(s, file).get(name); covers(s, file) && option != nil && option.Level > 0 {
			found = append(found, option)
		}
	}
	return found
}
