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

// switches returns the names by which a command turns on a feature of the file's crate, or none if it has no such feature.
func switches(m *eval.Machine, feature string) []string {
	return eval.OfChange(m.Side(), "switches "+path.Dir(m.File().Path)+" "+feature, func(*change.Change) (names []string) {
		crate := manifestOn(m.Side(), m.File().Path)
		if _, declared := crate.Features[feature]; declared || crate.Dependencies[feature] != nil {
			for _, name := range crate.enablers(feature) {
				names = append(names, name, crate.Package.Name+"/"+name)
			}
		}
		return names
	})
}

// testedInCI tells whether, after the change, CI runs the file's tests with a feature.
func testedInCI(m *eval.Machine, feature string) ci.Answer {
	on := switches(m, feature)
	return ci.Best(ci.Tests(m.Side(), setting.Rust), m.File().Path, func(run ci.Command) ci.Answer { return run.Feature(on...) })
}

// takesIgnored reports whether a command runs ignored tests, so that the attribute only sets the slow ones apart.
func takesIgnored(run ci.Command) bool {
	return run.MayHave("--ignored", "--include-ignored", "--run-ignored")
}

// mayBeBuilt is the condition of a cfg where each option is as it wants, if some run of the tests may have it so.
// Wanted is false under a not.
func mayBeBuilt(m *eval.Machine, all tokens, wanted bool) *term {
	if len(all) == 2 && among(all[0].Text, "all any not") {
		return joined(m, all, func(m *eval.Machine, operand tokens) *term {
			return mayBeBuilt(m, operand, wanted != is(all[0], "not"))
		})
	}
	built, feature := predicate(m, all), featureIn(all)
	var possible bool
	switch {
	case built.Same(configured(`target_arch="wasm32"`)): // few tests were ever built for it
		possible = !wanted
	case feature == "": // an option of the project's own is unset unless a command sets it
		name := spell(all)
		possible = !wanted && len(all) == 1 && !built.Constant() && !among(name, "unix windows debug_assertions") && !mayBeEnabled(m, name)
	case wanted:
		possible = len(switches(m, feature)) > 0 && (testedInCI(m, feature) > ci.No || forwarded(m, feature))
	case built.Constant():
		possible = ci.Runs(m, setting.Rust, func(run ci.Command) bool {
			return run.MayHave("--no-default-features", "--each-feature", "--feature-powerset")
		})
	default:
		without := func(run ci.Command) bool { return run.Feature(switches(m, feature)...) != ci.Yes }
		possible = !forwarded(m, feature) && (len(ci.Tests(m.Side(), setting.Rust)) == 0 || ci.Runs(m, setting.Rust, without))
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
