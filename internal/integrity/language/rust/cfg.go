package rust

import (
	"io/fs"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// predicate is the condition of a cfg, as a plain "cargo test" meets it.
func predicate(m *eval.Machine, all tokens) *term {
	if len(all) == 2 && all[1].Is(tree.List) {
		return joined(m, all, predicate)
	}
	switch name := spell(all); {
	case among(name, "test true"):
		return evidence.Boolean(true)
	case among(name, "miri false FALSE never"):
		return evidence.Boolean(false)
	case featureIn(all) == "":
		return configured(usualName(name))
	case slices.Contains(manifestOn(m.Side(), m.File().Path).enabledBy("default"), featureIn(all)):
		return evidence.Boolean(true)
	}
	return withFeature(latestName(m, featureIn(all)))
}

// joined is the condition of an all, an any or a not, given how to read its operands.
func joined(m *eval.Machine, all tokens, read func(*eval.Machine, tokens) *term) *term {
	operator, result := "&&", evidence.Boolean(true)
	if is(all[0], "any") {
		operator, result = "||", evidence.Boolean(false)
	}
	for _, operand := range split(all[1].Kids) {
		result = evidence.Operation(operator, result, read(m, operand))
	}
	if is(all[0], "not") {
		return evidence.Not(result)
	}
	return result
}

// featureIn returns the feature that a predicate consists of, or "".
func featureIn(predicate tokens) string {
	if len(predicate) != 3 || !is(predicate[0], "feature") {
		return ""
	}
	return unquote(predicate[2].Text)
}

func withFeature(name string) *term { return configured(`feature="` + name + `"`) }

// builtWhen is the condition of a test's cfg. On the baseline a feature brings along those that
// it turns on after the change, since a test that moves to one of them runs wherever it did.
func builtWhen(m *eval.Machine, all tokens) *term {
	built, later := predicate(m, all), m.Side().Later()
	if built.Constant() {
		return built
	}
	if later == nil {
		return builtInCI(m, all)
	}
	if len(all) == 2 && among(all[0].Text, "all any") {
		return joined(m, all, builtWhen)
	}
	for _, feature := range manifestOn(later, m.File().Path).enabledBy(featureIn(all))[1:] {
		built = evidence.Operation("&&", built, withFeature(feature))
	}
	return built
}

// usualName returns one name for the options that pick out the same targets.
func usualName(option string) string {
	switch option {
	case `target_family="unix"`:
		return "unix"
	case `target_family="windows"`, `target_os="windows"`:
		return "windows"
	case `target_family="wasm"`: // wasm64 has no released standard library
		return `target_arch="wasm32"`
	}
	return option
}

func configured(option string) *term {
	return evidence.Operation("contains", evidence.Named(evidence.Symbol, "cfg", "", false), evidence.Str(option))
}

// latestName returns what a feature is called after the change.
func latestName(m *eval.Machine, feature string) string {
	later, file := m.Side().Later(), m.File().Path
	if later == nil || !later.Differs(path.Join(crateOf(later.FS, file), "Cargo.toml")) {
		return feature
	}
	return manifestOn(m.Side(), file).renamed(feature, manifestOn(later, file))
}

// builtInCI is predicate, less the features that a test needs and that CI runs the tests with, and the new options that it does without.
func builtInCI(m *eval.Machine, all tokens) *term {
	if len(all) == 2 && among(all[0].Text, "all any") {
		return joined(m, all, builtInCI)
	}
	if len(all) == 2 && is(all[0], "not") && featureIn(all[1].Kids) != "" && isNewOption(m, featureIn(all[1].Kids)) {
		return evidence.Boolean(true)
	}
	built, feature := predicate(m, all), featureIn(all)
	if feature == "" || built.Constant() {
		return built
	}
	if testedInCI(m, feature) == ci.Yes {
		return evidence.Boolean(true)
	}
	return built
}

// textsOf returns, after the change, the text of each file that matches a pattern. It reads them once.
func textsOf(side *eval.Side, pattern string) []string {
	return eval.OfChange(side, "texts of "+pattern, func(c *change.Change) (texts []string) {
		files, _ := fs.Glob(c.Head, pattern)
		for _, file := range files {
			texts = append(texts, eval.TextOf(c.Head, file))
		}
		return texts
	})
}
