package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// runsInCI returns the commands with which, after the change, CI runs every kind of test.
func runsInCI(m *eval.Machine) []ci.Command {
	return slices.DeleteFunc(slices.Clone(ci.Tests(m.Side(), setting.Rust)), func(run ci.Command) bool { return run.Has("--doc") })
}

// switches returns the words with which a command turns on a feature of the file's crate, or none if it has no such feature.
func switches(m *eval.Machine, feature string) (words []string) {
	crate := manifestOn(m.Side(), m.File().Path)
	if _, declared := crate.Features[feature]; !declared && crate.Dependencies[feature] == nil {
		return nil
	}
	words = []string{"--all-features", "--each-feature", "--feature-powerset", feature, crate.Package.Name + "/" + feature}
	for other := range crate.Features {
		if slices.Contains(crate.enabledBy(other), feature) {
			words = append(words, other, crate.Package.Name+"/"+other)
		}
	}
	return words
}

// testedInCI reports whether CI runs the tests with a feature.
func testedInCI(m *eval.Machine, feature string) bool {
	on := switches(m, feature)
	return slices.ContainsFunc(runsInCI(m), func(run ci.Command) bool {
		return run.Has("--features", "-F", "--all-features") && run.Has(on...) && !run.Has("--lib")
	})
}

// runsIgnored reports whether CI runs ignored tests, so that the attribute only sets the slow ones apart.
func runsIgnored(m *eval.Machine) bool {
	return slices.ContainsFunc(runsInCI(m), func(run ci.Command) bool { return run.MayHave("--ignored", "--include-ignored", "--run-ignored") })
}

// mayBeBuilt is the condition of a cfg where each option is as it wants, if some run of the tests may have it so.
// Wanted is false under a not.
func mayBeBuilt(m *eval.Machine, all tokens, wanted bool) *term {
	if len(all) == 2 && among(all[0].Text, "all any not") {
		return joined(m, all, func(m *eval.Machine, operand tokens) *term {
			return mayBeBuilt(m, operand, wanted != is(all[0], "not"))
		})
	}
	built, runs := predicate(m, all), runsInCI(m)
	on := switches(m, featureIn(all))
	some := func(words ...string) bool {
		return slices.ContainsFunc(runs, func(run ci.Command) bool { return run.MayHave(words...) })
	}
	var possible bool
	switch {
	case built.Same(configured(`target_arch="wasm32"`)): // few tests were ever built for it
		possible = !wanted
	case featureIn(all) == "": // an option of the project's own is unset unless a command sets it
		name := spell(all)
		possible = !wanted && len(all) == 1 && !built.Constant() && !among(name, "unix windows debug_assertions") && !mayBeEnabled(m, name)
	case wanted:
		possible = len(on) > 0 && (some(on...) || forwarded(m, featureIn(all)))
	case built.Constant():
		possible = some("--no-default-features", "--each-feature", "--feature-powerset")
	default:
		possible = !forwarded(m, featureIn(all)) && (len(runs) == 0 || slices.ContainsFunc(runs, func(run ci.Command) bool { return !run.Has(on...) }))
	}
	if possible {
		return evidence.Boolean(wanted)
	}
	return built
}

// forwarded reports whether a manifest of the workspace turns on a feature of the file's crate, which it then has in a build of them all.
func forwarded(m *eval.Machine, feature string) bool {
	own := `"` + manifestOn(m.Side(), m.File().Path).Package.Name + "/" + feature + `"`
	return anyEnabler(m, func(text string) bool { return strings.Contains(text, own) || askedOfDependency(text, feature) })
}

// isNewOption reports whether a feature is one that the change adds, and that no build of the baseline now turns on.
func isNewOption(m *eval.Machine, feature string) bool {
	file := m.File().Path
	if !m.Side().Differs(path.Join(crateOf(m.Side().FS, file), "Cargo.toml")) {
		return false
	}
	now := manifestOn(m.Side(), file)
	was := eval.OfChange(m.Side(), "former manifest "+path.Dir(file), func(c *change.Change) manifest { return manifestOf(c.Base, file) })
	_, declared := now.Features[feature]
	declared = declared && was.Dependencies[feature] == nil // an optional one was a feature already
	for old := range was.Features {
		declared = declared && !slices.Contains(now.enabledBy(old), feature)
	}
	return declared && !slices.Contains(now.enabledBy("default"), feature) && !anyEnabler(m, func(text string) bool {
		return strings.Contains(text, "--all-features") || askedOfDependency(text, feature)
	})
}

// askedOfDependency reports whether a manifest turns on a dependency's feature, which cargo then has on for the whole workspace.
func askedOfDependency(manifest, feature string) bool {
	return slices.ContainsFunc(strings.Split(strings.ReplaceAll(manifest, "required-features", ""), "features")[1:], func(rest string) bool {
		list, _, _ := strings.Cut(rest, "]")
		return strings.HasPrefix(strings.TrimSpace(list), "=") && strings.Contains(list, feature)
	})
}
