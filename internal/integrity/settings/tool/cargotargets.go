package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// cargoWorkspace reads which crates a workspace tests.
func cargoWorkspace(r *reading, members *value.Value) {
	tested := r.config.At("workspace.default-members").Elements()
	if tested == nil {
		// A path dependency is a member without being listed.
		tested = slices.Clone(members.Elements())
		for _, table := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			for _, dependency := range r.config.Get(table).Entries() {
				tested = append(tested, dependency.Value.Get("path").Elements()...)
			}
		}
	}
	tested = slices.Concat(tested, value.OfString("src tests", members.Place).Split(" "))
	s := r.add(setting.Family{Language: setting.Rust, Subject: setting.TestFiles, Job: "workspace"})
	r.with(object("members", &value.Value{Kind: value.List, Place: members.Place, Items: tested})).pick(s, r.Dir, selector{path: "members", style: folders})
	r.pick(s, r.Dir, selector{path: "workspace.exclude", drops: true})
}

// cargoTargets reads which of a crate's files are built as tests.
func cargoTargets(r *reading) {
	s := r.add(setting.Family{Language: setting.Rust, Subject: setting.TestFiles, Job: "targets"})
	s.Files = ownCode(r.Dir, "src tests")
	drop := func(label string, why *value.Value, globs []string) {
		filter := selector{drops: true}.filter(r.Dir, value.OfString(strings.Join(globs, "\n"), why.Place))
		for i := range filter.Patterns {
			filter.Patterns[i].Origin = origin(label, why)
		}
		s.Files = append(s.Files, filter)
	}
	defaults := defaultFeatures(r.config.Get("features"))
	for _, kind := range []string{"lib", "bin", "test"} {
		for _, target := range r.config.Get(kind).Elements() {
			for _, option := range []string{"test", "harness"} {
				if v := target.Get(option); v != nil && !v.True() && (option == "test" || !r.ownHarness(kind, target)) {
					drop(option, v, r.targetFiles(kind, target))
				}
			}
			needed := target.Get("required-features")
			optional := slices.DeleteFunc(needed.Strings(), func(feature string) bool { return defaults[feature] || kind == "lib" })
			for _, feature := range optional {
				s.Settings = append(s.Settings, setting.Setting{
					Concern: setting.Selection, Name: skips + "feature:" + feature + ":", Origin: origin("required-features", needed), Features: optional,
					Where: only(glob, r.Dir, value.OfString(strings.Join(r.targetFiles(kind, target), "\n"), needed.Place)),
				})
			}
		}
	}
	if auto := r.config.At("package.autotests"); auto != nil && !auto.True() {
		drop("autotests", auto, r.undeclaredTests())
	} else if edition := r.config.At("package.edition"); auto == nil && edition.Str() == "2015" && r.config.Get("test") != nil {
		drop("edition", edition, r.undeclaredTests()) // there, one declared test ends the search for others
	}
	r.turn(s, nil, knob{concern: setting.Selection, path: "lib.doctest", scale: strictIfOn, fallback: "true", needle: "/// ```", mild: true})
}

// targetFiles lists the files and folders of a target, its root first.
func (r *reading) targetFiles(kind string, target *value.Value) []string {
	name, root := target.Get("name").Str(), target.Get("path").Str()
	isMain := root == "src/main.rs" || root == "" && name == r.config.At("package.name").Str()
	switch {
	case kind == "test":
		return []string{cmp.Or(root, "tests/"+name+".rs"), "tests/" + name}
	case kind == "lib":
		return []string{"src"}
	case !isMain:
		return []string{cmp.Or(root, "src/bin/"+name+".rs"), "src/bin/" + name}
	case r.config.Get("lib") != nil || r.tree.First(r.Dir, "src/lib.rs") != "":
		return []string{"src/main.rs"}
	}
	return []string{"src", "!src/bin/**"}
}

// ownHarness reports whether a target runs its tests through libtest-mimic, and has none that need the usual harness.
func (r *reading) ownHarness(kind string, target *value.Value) bool {
	text := r.tree.Text(path.Join(r.Dir, r.targetFiles(kind, target)[0]))
	return kind == "test" && strings.Contains(text, "libtest_mimic::run(") && !strings.Contains(text, "test]") && !strings.Contains(text, "\nmod ")
}

// undeclaredTests gives the patterns for the files under tests that no declared target holds.
func (r *reading) undeclaredTests() []string {
	patterns := []string{"tests"}
	for _, target := range r.config.Get("test").Elements() {
		root := r.targetFiles("test", target)[0]
		// A declared target may hold the other files as modules.
		patterns = append(patterns, "!"+path.Clean(root), "!tests/*/*/**")
		for line := range strings.Lines(r.tree.Text(path.Join(r.Dir, root))) {
			if strings.Contains(line, "automod::") || strings.Contains(line, "#[path") || strings.Contains(line, "include!") {
				patterns = append(patterns, "!tests/**")
			} else if _, module, ok := strings.Cut(" "+line, " mod "); ok {
				name, _, _ := strings.Cut(module, ";")
				patterns = append(patterns, "!tests/"+strings.TrimSpace(name)+".rs")
			}
		}
	}
	return patterns
}

// defaultFeatures is the default features, and those that they turn on.
func defaultFeatures(features *value.Value) map[string]bool {
	on := map[string]bool{}
	for queue := []string{"default"}; len(queue) > 0; queue = queue[1:] {
		if !on[queue[0]] {
			on[queue[0]] = true
			queue = append(queue, features.Get(queue[0]).Strings()...)
		}
	}
	return on
}
