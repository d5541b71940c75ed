package loosening

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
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

// MayBeNew reports whether a rule, or for "" any, may reject code that it let through before.
func (k Checks) MayBeNew(rule string) bool {
	name, old := settingsFor(k.file, rule)[0], started(k.old, k.c.before)
	held := rule != "" && slices.ContainsFunc(demanding(old, k.former, name), isCertain)
	if !held && anyRun(k.c.after, func(run setting.Run) bool { return run.Kind == k.kind && k.readsFile(run) && k.Arrives(run.Tool) }) {
		return true
	}
	return slices.ContainsFunc(started(k.current, k.c.after), func(s *setting.Setup) bool {
		same := keep(old, func(was *setting.Setup) bool { return was.Tool == s.Tool })
		if !covers(s, k.file) || len(same) == 0 || s.Family.Job == "format" {
			return false
		}
		same = keep(same, func(was *setting.Setup) bool { return covers(was, k.former) })
		if len(same) == 0 {
			return !held
		}
		return k.demandsMore(s, same, rule, held) ||
			rule != "" && !slices.ContainsFunc(same, func(was *setting.Setup) bool { return !k.c.mayBring(viewOf(was, k.former), viewOf(s, k.file), name) })
	})
}

// readsFile reports whether a run may look at the file. Of the tools with no settings that are read, only Python's type checkers do.
func (k Checks) readsFile(run setting.Run) bool {
	return slices.ContainsFunc(run.Setups, func(s *setting.Setup) bool { return slices.Contains(k.current, s) && covers(s, k.file) }) ||
		len(run.Setups) == 0 && k.kind == setting.Types && setting.Python.Has(k.file) && wordlist.ContainsAny(run.Tool, "ty check", "pyrefly", "pytype")
}

// started leaves out the setup with no flags of each config that an entry starts.
func started(setups []*setting.Setup, side *setting.Side) []*setting.Setup {
	starts := keep(setups, func(s *setting.Setup) bool { return !slices.Contains(side.Setups, s) })
	return append(keep(setups, func(s *setting.Setup) bool { return !hasID(starts, s.ID) }), starts...)
}

// sweeping lists the switches of type checkers that may bring any error to any line.
const sweeping = "noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictPropertyInitialization useUnknownInCatchVariables" +
	" noUncheckedIndexedAccess exactOptionalPropertyTypes checkJs check_untyped_defs disallow_untyped_defs ignore_errors strict_optional typeCheckingMode"

// reportedAs pairs other options with the rules by which they show. With no rule, it is a suppression that names none.
const reportedAs = "warn_return_any=no-any-return warn_unreachable=unreachable warn_redundant_casts=redundant-cast" +
	" strict_equality=comparison-overlap disallow_any_generics=type-arg disallow_any_explicit=misc disallow_any_explicit=explicit-any" +
	" disallow_any_unimported=no-any-unimported disallow_subclassing_any=misc disallow_untyped_decorators=misc" +
	" disallow_untyped_decorators=untyped-decorator disallow_untyped_calls=no-untyped-call no_implicit_reexport=attr-defined" +
	" ignore_missing_imports= ignore_missing_imports=import ignore_missing_imports=import-untyped ignore_missing_imports=import-not-found" +
	" max-line-length=E501 max-line-length=B950 max-line-length=line-too-long max-complexity=C901 lint.mccabe.max-complexity=C901"

// demandsMore reports whether a setup raises a setting that bears on a rule above what each of the earlier ones had.
func (k Checks) demandsMore(s *setting.Setup, earlier []*setting.Setup, rule string, held bool) bool {
	now := viewOf(s, k.file)
	var views []view
	for _, was := range earlier {
		views = append(views, viewOf(was, k.former))
	}
	if name := settingsFor(k.file, rule)[0]; rule != "" && !held && !slices.ContainsFunc(views, func(old view) bool { return !now.newPreset(name, old) }) {
		return true
	}
	for name := range now.named {
		bears := wordlist.Has(sweeping, name) || wordlist.Has(reportedAs, name+"="+rule) || k.kind == setting.Types && strings.TrimPrefix(name, "error code ") == rule
		had := func(old view) bool {
			was := old.get(name)
			return was != nil && was.Level >= now.get(name).Level && (!was.Assumed || now.get(name).Assumed)
		}
		if bears && now.get(name).Level > 0 && !slices.ContainsFunc(views, had) {
			return true
		}
	}
	return false
}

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
