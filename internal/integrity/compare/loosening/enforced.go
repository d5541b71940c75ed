package loosening

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// Enforcement tells what a change first has linters and type checkers look for.
type Enforcement struct {
	c        *comparison
	was, now pool
}

// NewlyEnforced compares the static checks of two sides.
func NewlyEnforced(before, after *setting.Side, repo Repository) *Enforcement {
	c := &comparison{repo: repo, before: before, after: after, pools: map[*setting.Entry]pool{}, releases: map[string][2][3]int{}}
	return &Enforcement{c, c.everyWay(before), c.everyWay(after)}
}

// Arrives reports whether the change runs a tool that the baseline neither ran nor configured.
func (e *Enforcement) Arrives(tool string) bool {
	is := func(run setting.Run) bool { return run.Tool == tool || strings.HasPrefix(run.Tool, tool+" ") }
	// Biome does ESLint's work, but reads none of its rules or comments.
	stoodIn := func(run setting.Run) bool { return is(run) || slices.Contains(run.Covers, tool) && run.Tool != "biome" }
	wasSetUp := slices.ContainsFunc(e.was, func(s *setting.Setup) bool { return s.Tool == tool && !s.Presumed })
	return !wasSetUp && !anyRun(e.c.before, stoodIn) &&
		anyRun(e.c.after, func(run setting.Run) bool { return is(run) && !run.Guessed && len(run.Muted) == 0 })
}

func anyRun(side *setting.Side, is func(setting.Run) bool) bool {
	return slices.ContainsFunc(side.Entries, func(entry setting.Entry) bool { return slices.ContainsFunc(entry.Runs, is) })
}

// Checks is the linters, or the type checkers, of one file's language.
type Checks struct {
	*Enforcement
	file, former string
	kind         setting.Kind
	old, current []*setting.Setup
}

// Of picks the checks of one kind for a file.
func (e *Enforcement) Of(file string, ofTypes bool) Checks {
	checks := func(s *setting.Setup) bool {
		return s.Family.Subject == setting.Code && s.Family.Language.Has(file) && (s.Family.Job == "types") == ofTypes
	}
	k := Checks{e, file, e.c.repo.Formerly(file), setting.Lint, keep(e.was, checks), keep(e.now, checks)}
	// A rule that held anywhere is not new for a file that is.
	if !e.c.repo.Existed(k.former) {
		k.former = anyFile
	}
	if ofTypes {
		k.kind = setting.Types
	}
	return k
}

// IsNew reports whether the change first turns on a lint rule. The rule "" asks whether it first sets up any such check.
func (k Checks) IsNew(rule string) bool {
	if rule == "" {
		return len(k.old) == 0 && anyCovers(k.current, k.file) && !anyRun(k.c.before, func(run setting.Run) bool { return run.Kind == k.kind })
	}
	return k.kind == setting.Lint && slices.ContainsFunc(settingsFor(k.file, rule), func(name string) bool {
		return len(demanding(k.old, k.former, name)) == 0 && slices.ContainsFunc(demanding(k.current, k.file, name), isCertain)
	})
}

func isCertain(s *setting.Setting) bool { return !s.Assumed }

// settingsFor names the settings, each of which turns on a rule that a suppression names.
func settingsFor(file, rule string) []string {
	switch letters := strings.TrimRight(rule, "0123456789"); {
	case setting.Go.Has(file):
		return []string{rule + ":"}
	case setting.Python.Has(file):
		return []string{strings.Replace(letters, "TCH", "TC", 1) + "|" + rule[len(letters):]}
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
