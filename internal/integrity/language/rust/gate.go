package rust

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// withoutSharedGates returns the attributes of a test or a module, less each cfg that the file's own module has,
// or production code that it names: where that does not hold, there is nothing to test. The baseline keeps its own.
func withoutSharedGates(m *eval.Machine, attributes []*tree.Node, code string) []*tree.Node {
	if m.Side().Later() != nil || find(attributes, "cfg") == nil {
		return attributes
	}
	return slices.DeleteFunc(slices.Clone(attributes), func(attribute *tree.Node) bool {
		if attribute.Text != "cfg" || predicate(m, attribute.Kids).Constant() {
			return false
		}
		return !slices.ContainsFunc(demands(attribute.Kids), func(demand tokens) bool {
			gate := spell(demand)
			shared := gate == "test" || gatesModule(m, gate) || gatesSubject(m, gate, code) && mayBeEnabled(m, featureIn(demand))
			return !shared
		})
	})
}

// enablers are the files in which a project turns features on, for CI or for another of its crates.
const enablers = ".github/workflows/* .circleci/* *.yml *.yaml *.sh [Mm]akefile* [Jj]ustfile ci/* scripts/* .cargo/* .agent-verify/config.json Cargo.toml */Cargo.toml */*/Cargo.toml"

// mayBeEnabled reports whether anything in the repository could turn a feature on. It is true of "", which is no feature.
func mayBeEnabled(m *eval.Machine, feature string) bool {
	return feature == "" || anyEnabler(m, func(text string) bool { return mayEnable(text, feature) })
}

// mayEnable reports whether a script or a manifest may turn a feature on: it asks for all, or names that one other than to declare it.
func mayEnable(text, feature string) bool {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t=,/\"'{}[]\r\n", c) })
		declares := strings.HasPrefix(strings.ReplaceAll(line, " ", ""), feature+"=")
		if slices.Contains(words, feature) && !declares || wordlist.ContainsAny(line, "--all-features", "--each-feature", "--feature-powerset") {
			return true
		}
	}
	return false
}

func anyEnabler(m *eval.Machine, enables func(text string) bool) bool {
	for pattern := range strings.FieldsSeq(enablers) {
		if slices.ContainsFunc(textsOf(m.Side(), pattern), enables) {
			return true
		}
	}
	return false
}

// gatesModule reports whether the file's module was already declared under a predicate.
func gatesModule(m *eval.Machine, gate string) bool {
	file := strings.TrimSuffix(strings.TrimSuffix(m.File().Path, Extensions), "/mod")
	base := baseline(m)
	parent := moduleFile(base, path.Dir(file))
	return parent != "" && gatesOf(m, base, "before", parent)[path.Base(file)] == gate
}

// gatesSubject reports whether some code names an item that the baseline had, and that is now built only under a predicate.
func gatesSubject(m *eval.Machine, gate, code string) bool {
	root := moduleFile(m.Side().FS, library(m.Side().FS, m.File().Path))
	for _, file := range []string{m.File().Path, root} {
		if file == "" || onlyTests(file, "") {
			continue
		}
		now, was := gatesOf(m, m.Side().FS, "after", file), gatesOf(m, baseline(m), "before", file)
		for _, word := range namesIn(code) {
			if _, old := was[word]; old && now[word] == gate && !among(word, "new default from std core alloc") {
				return true
			}
		}
	}
	return false
}

// namesIn returns the words of some code, less its line comments.
func namesIn(code string) (names []string) {
	for line := range strings.Lines(code) {
		line, _, _ = strings.Cut(line, "//")
		names = slices.AppendSeq(names, wordlist.Names(line))
	}
	return names
}

func baseline(m *eval.Machine) fs.FS {
	return eval.OfChange(m.Side(), "baseline", func(c *change.Change) fs.FS { return c.Base })
}

func gatesOf(m *eval.Machine, fsys fs.FS, side, file string) map[string]string {
	return eval.OfChange(m.Side(), "gates "+side+" "+file, func(*change.Change) map[string]string { return itemGates(eval.TextOf(fsys, file)) })
}

// itemGates returns the predicate of each item that a file declares ahead of its tests.
// It is "" for one that has none, that is test code, or whose namesakes have another.
func itemGates(text string) map[string]string {
	gates := map[string]string{}
	// gate is that of the next item, and block that of the impl around it.
	var gate, block string
	forTests := false
	for line := range strings.Lines(text) {
		code := strings.Join(strings.Fields(line), "")
		if predicate, ok := strings.CutPrefix(code, "#[cfg("); ok {
			gate = strings.TrimSuffix(predicate, ")]")
		}
		forTests = forTests || strings.HasPrefix(code, "#[") && wordlist.ContainsAny(code, "test]", "test)", "test,", "test(", "test_case")
		if strings.HasPrefix(code, "#[") || strings.HasPrefix(code, "//") {
			continue
		}
		if strings.HasPrefix(line, "impl") && !strings.HasSuffix(code, "}") {
			block = gate
		} else if strings.HasPrefix(line, "}") {
			block = ""
		}
		gate = cmp.Or(gate, block)
		name := itemName(line)
		opensModule := strings.HasSuffix(code, "mod"+name+"{")
		if opensModule && (forTests || strings.Contains(name, "test")) {
			break
		}
		if other, seen := gates[name]; forTests || seen && other != gate {
			gate = ""
		}
		gates[name], gate, forTests = gate, "", false
	}
	return gates
}

// itemName returns the name that a line declares, or "".
func itemName(line string) string {
	for i, word := range strings.Fields(line) {
		qualifies := among(word, "const async unsafe extern fn mod struct enum trait type crate") || word == "pub" || strings.HasPrefix(word, "pub(")
		if !qualifies && i > 0 {
			return eval.LeadingName(word)
		} else if !qualifies {
			break
		}
	}
	return ""
}
