package pipeline

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// retired is what the project no longer has or supports, so that CI need not check it.
type retired struct {
	// packages names the folders of the packages that are deleted; features, the Cargo features that go.
	packages, features []string
	// least gives the least version of each language that is supported after the change.
	least map[string]string
}

const packageFiles = "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg pom.xml build.gradle build.gradle.kts"

// commandWords would name a package in commands that have nothing to do with it.
const commandWords = ". test tests lint build check ci run src e2e"

// minimums says what stands before the least version of a language in a manifest.
var minimums = []struct{ language, files, key string }{
	{"go", "go.mod", `^go `},
	{"rust", "Cargo.toml", `^rust-version *= *"`},
	{"python", "pyproject.toml setup.py setup.cfg", `^ *(?:requires-python|python_requires|python) *= *["']?(?:>=|\^|~=) *`},
	{"node", "package.json", `"node": *"(?:>= *|\^)v?`},
	{"java", "build.gradle build.gradle.kts", `sourceCompatibility *= *(?:JavaVersion\.VERSION_|["'])?(?:1[._])?`},
	{"java", "pom.xml", `<(?:maven\.compiler\.(?:release|source)|java\.version|source|release)>(?:1\.)?`},
}

func retiredBy(base, head *source.Tree, changed []change.File) retired {
	r := retired{least: map[string]string{}}
	for _, minimum := range minimums {
		for file := range strings.FieldsSeq(minimum.files) {
			if !head.Has(file) {
				continue
			}
			if match := regexp.MustCompile(`(?m)` + minimum.key + `(\d+(?:\.\d+)?)`).FindStringSubmatch(head.Text(file)); match != nil {
				r.least[minimum.language] = match[1]
			}
		}
	}
	gainsPackage := false
	for _, file := range changed {
		dir, name := path.Dir(file.Path), path.Base(file.Path)
		switch {
		case wordlist.Has(".md .rst", path.Ext(name)) && file.Before != change.Absent:
			r.readMinimums(base.Text(file.Path), head.Text(file.Path))
		case !wordlist.Has(packageFiles, name):
		case file.Before == change.Absent:
			gainsPackage = true
		case len(head.Under(dir)) == 0:
			if !wordlist.Has(commandWords, path.Base(dir)) && !setting.Aside(file.Path) {
				r.packages = append(r.packages, path.Base(dir))
			}
		case name == "Cargo.toml":
			for _, feature := range base.Value(file.Path).Get("features").Entries() {
				if head.Value(file.Path).Get("features", feature.Key) == nil {
					r.features = append(r.features, feature.Key)
				}
			}
		}
	}
	// A package that moves still needs its checks.
	if gainsPackage {
		r.packages = nil
	}
	return r
}

var statedVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(go|golang|node|python|java|jdk|rust|msrv)c?\b[^\d\n]{0,60}?(\d+(?:\.\d+)?)`)
})

// statedMinimums returns, for each language, the least version that a page says is needed.
func statedMinimums(page string) map[string]string {
	stated := map[string]string{}
	for line := range strings.Lines(strings.ToLower(page)) {
		if !wordlist.ContainsAny(line, "require", "minimum", "msrv", "at least", "or above", "or later", "or newer", "or higher", "support", "+", ">=") {
			continue
		}
		if match := statedVersion().FindStringSubmatch(line); match != nil {
			if name := language(match[1]); stated[name] == "" || later(stated[name], match[2]) {
				stated[name] = match[2]
			}
		}
	}
	return stated
}

// readMinimums notes each minimum that a page of the docs raises.
func (r retired) readMinimums(before, after string) {
	was := statedMinimums(before)
	for name, now := range statedMinimums(after) {
		if was[name] != "" && later(now, was[name]) && (r.least[name] == "" || later(now, r.least[name])) {
			r.least[name] = now
		}
	}
}

// leastOf returns the least supported version of a tool, or "".
func (r retired) leastOf(tool string) string { return r.least[strings.TrimPrefix(tool, "env.")] }

// unsupported reports whether a version of a tool is below the least that is supported.
func (r retired) unsupported(tool, version string) bool {
	return r.leastOf(tool) != "" && later(r.leastOf(tool), strings.TrimPrefix(strings.TrimPrefix(version, "pypy"), "-"))
}

// leg reports whether a step runs on a version that is not supported.
func (r retired) leg(s step) bool {
	for tool, version := range s.versions {
		if r.unsupported(tool, version) {
			return true
		}
	}
	return false
}

// work reports whether a step is about a package that is deleted.
func (r retired) work(s step) bool {
	words := strings.FieldsFunc(s.text+" "+s.options["dir"], func(c rune) bool { return strings.ContainsRune(" /=\"'", c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(r.packages, word) })
}
