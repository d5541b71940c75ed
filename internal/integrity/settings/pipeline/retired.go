package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// retired is what the project no longer has or supports, so that CI need not check it.
type retired struct {
	// packages names the folders of the packages that are deleted; features, the Cargo features that go.
	packages, features []string
	support
}

const packageFiles = "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg pom.xml build.gradle build.gradle.kts"

// commandWords would name a package in commands that have nothing to do with it.
const commandWords = ". test tests lint build check ci run src e2e"

func retiredBy(base, head *source.Tree, changed []change.File, now []run) retired {
	r := retired{support: supportAfter(base, head, changed, now)}
	gainsPackage := false
	for _, file := range changed {
		dir, name := path.Dir(file.Path), path.Base(file.Path)
		switch {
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

// work reports whether a step is about a package that is deleted.
func (r retired) work(s step) bool {
	words := strings.FieldsFunc(s.text+" "+s.options["dir"], func(c rune) bool { return strings.ContainsRune(" /=\"'", c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(r.packages, word) })
}
