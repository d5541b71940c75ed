package definition

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// retired is what a change takes out of the project, so that CI need not check it any more.
type retired struct {
	// packages names the folders of the packages that are deleted; features, the Cargo features that go.
	packages, features []string
	// versions are the spans of a language's versions that the project stops supporting.
	versions []span
	// least holds the least version of each language that it still supports.
	least []string
}

// span holds the versions from one up to, but not including, another.
type span struct{ from, to string }

const packageFiles = "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg pom.xml build.gradle build.gradle.kts"

// commandWords would name a package in commands that have nothing to do with it.
const commandWords = ". test tests lint build check ci run src e2e"

var leastVersion = sync.OnceValue(func() *regexp.Regexp {
	const keys = `^go |^rust-version *= *"|^ *(?:requires-python|python_requires) *= *["']?>= *|"node": *"(?:>= *|\^)` +
		`|sourceCompatibility *= *(?:JavaVersion\.VERSION_|["'])?|<maven\.compiler\.(?:release|source)>`
	return regexp.MustCompile(`(?m)(?:` + keys + `)(\d+(?:[._]\d+)?)`)
})

func retiredBy(base, head *source.Tree, changed []change.File) (r retired) {
	for file := range strings.FieldsSeq(packageFiles) {
		if match := leastVersion().FindStringSubmatch(head.Text(file)); match != nil {
			r.least = append(r.least, semver.MajorMinor(versionOf(match[1])))
		}
	}
	for _, file := range changed {
		dir := path.Dir(file.Path)
		if !wordlist.Has(packageFiles, path.Base(file.Path)) || file.Before == change.Absent {
			continue
		}
		if len(head.Under(dir)) == 0 {
			if name := path.Base(dir); !wordlist.Has(commandWords, name) && !setting.Aside(file.Path) {
				r.packages = append(r.packages, name)
			}
			continue
		}
		was, now := leastVersion().FindStringSubmatch(base.Text(file.Path)), leastVersion().FindStringSubmatch(head.Text(file.Path))
		if dir == "." && was != nil && now != nil {
			r.versions = append(r.versions, span{versionOf(was[1]), versionOf(now[1])})
		}
		if path.Base(file.Path) != "Cargo.toml" {
			continue
		}
		for _, feature := range base.Value(file.Path).Get("features").Entries() {
			if head.Value(file.Path).Get("features", feature.Key) == nil {
				r.features = append(r.features, feature.Key)
			}
		}
	}
	// A package that moves still needs its checks.
	if slices.ContainsFunc(changed, func(file change.File) bool {
		return file.Before == change.Absent && wordlist.Has(packageFiles, path.Base(file.Path))
	}) {
		r.packages = nil
	}
	return r
}

var numbered = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:v|pypy-?|(?:open|oracle)jdk)?(\d{1,4}(?:[._]\d+){0,2})(?:\.x)?$`)
})

// versionOf spells a version as semver does, or returns "" for any other text.
func versionOf(text string) string {
	if match := numbered().FindStringSubmatch(text); match != nil {
		return "v" + strings.ReplaceAll(match[1], "_", ".")
	}
	return ""
}

// rises reports whether a version gives way to a later one, and was not the least that the project supports.
func (r retired) rises(before, after string) bool {
	was := versionOf(before)
	return semver.IsValid(was) && semver.Compare(versionOf(after), was) > 0 && !slices.Contains(r.least, semver.MajorMinor(was))
}

// languageAxes lists the names of the axes whose values are versions of a language, without "-version".
const languageAxes = "node node_js nodejs python py go java jdk rust toolchain version"

// leg reports whether a value of an axis, or one in a row of a matrix, is a version that is no longer supported.
func (r retired) leg(axis string, v *value.Value) bool {
	if v.Is(value.Map) {
		return slices.ContainsFunc(v.Entries(), func(field value.Field) bool { return r.leg(field.Key, item(field.Value.Elements(), 0)) })
	}
	if !wordlist.Has(languageAxes, strings.TrimSuffix(strings.ToLower(axis), "-version")) {
		return false
	}
	version := semver.MajorMinor(versionOf(v.Str()))
	return version != "" && slices.ContainsFunc(r.versions, func(s span) bool {
		return semver.Compare(s.from, version) <= 0 && semver.Compare(version, s.to) < 0
	})
}

// names reports whether a text names a package that is deleted.
func (r retired) names(text string) bool {
	words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" /=\"'", c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(r.packages, word) })
}

// work reports whether a script, step, job or workflow is about deleted packages, and does nothing else but install.
func (r retired) work(v *value.Value, isScript bool) bool {
	if len(r.packages) == 0 {
		return false
	}
	about, other := r.tally(v, isScript)
	return about > 0 && other == 0
}

// tally counts the commands within a value that are about deleted packages, and the others.
func (r retired) tally(v *value.Value, isScript bool) (about, other int) {
	if r.names(v.Get("working-directory").Str() + " " + v.At("defaults.run.working-directory").Str()) {
		return 1, 0
	}
	if isScript && v.Is(value.String) {
		all := parts(v.Text, true)
		if len(all) == 0 {
			return 0, 1
		}
		for _, part := range all {
			if r.names(part.Text) {
				about++
			} else if !task.Installs(part.Words) {
				other++
			}
		}
		return about, other
	}
	for _, field := range v.Entries() {
		for _, element := range field.Value.Elements() {
			a, o := r.tally(element, wordlist.Has(scripts, field.Key))
			about, other = about+a, other+o
		}
	}
	if uses := v.Get("uses").Str(); uses != "" && !strings.HasPrefix(uses, "actions/") && !isHarmlessAction(uses) {
		other++
	}
	return about, other
}
