package pipeline

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// support tells, by language, which versions a project supports after a change.
type support struct {
	// least is the minimum that it declares.
	least map[string]string
	// oldest is the earliest version that CI still runs; withdrawn, the latest up to that one of which a mention is deleted.
	oldest, withdrawn map[string]string
}

// minimums says what stands before the least version of a language in a manifest.
var minimums = []struct{ language, files, key string }{
	{"go", "go.mod", `^go `},
	{"rust", "Cargo.toml", `^rust-version *= *"`},
	{"python", "pyproject.toml setup.py setup.cfg", `^ *(?:requires-python|python_requires|python) *= *["']?(?:>=|\^|~=) *`},
	{"node", "package.json", `"node": *"(?:>= *|\^)v?`},
	{"java", "build.gradle build.gradle.kts", `sourceCompatibility *= *(?:JavaVersion\.VERSION_|["'])?(?:1[._])?`},
	{"java", "pom.xml", `<(?:maven\.compiler\.(?:release|source)|java\.version|source|release)>(?:1\.)?`},
}

func supportAfter(base, head *source.Tree, changed []change.File, now []run) support {
	s := support{least: declaredMinimums(head), oldest: oldestVersions(now), withdrawn: map[string]string{}}
	lost := map[[2]string]int{}
	for _, file := range changed {
		isPage := wordlist.Has(".md .rst", path.Ext(file.Path))
		// Code does not count: to delete a workaround, and then the leg that fails without it, is no decision to drop support.
		isManifest := wordlist.Has(packageFiles, path.Base(file.Path)) && !setting.Aside(file.Path)
		if !isPage && !isManifest {
			continue
		}
		before, after := base.Text(file.Path), head.Text(file.Path)
		removed, added := linesOnlyIn(before, after), linesOnlyIn(after, before)
		if isPage {
			s.raise(statedMinimums(removed), statedMinimums(added))
		}
		countMentions(lost, removed, 1)
		countMentions(lost, added, -1)
	}
	for mention, count := range lost {
		name, version := mention[0], mention[1]
		isLatest := s.withdrawn[name] == "" || later(version, s.withdrawn[name])
		if count > 0 && isLatest && !later(version, s.oldest[name]) {
			s.withdrawn[name] = version
		}
	}
	return s
}

func declaredMinimums(tree *source.Tree) map[string]string {
	least := map[string]string{}
	for _, minimum := range minimums {
		for file := range strings.FieldsSeq(minimum.files) {
			if !tree.Has(file) {
				continue
			}
			if match := regexp.MustCompile(`(?m)` + minimum.key + `(\d+(?:\.\d+)?)`).FindStringSubmatch(tree.Text(file)); match != nil {
				least[minimum.language] = match[1]
			}
		}
	}
	return least
}

func oldestVersions(runs []run) map[string]string {
	oldest := map[string]string{}
	for _, r := range runs {
		for _, s := range r.steps {
			for tool, version := range s.versions {
				if name := strings.TrimPrefix(tool, "env."); later(oldest[name], version) {
					oldest[name] = version
				}
			}
		}
	}
	return oldest
}

// linesOnlyIn returns, in lower case, the lines of a text that another lacks.
func linesOnlyIn(text, other string) (lines []string) {
	shared := map[string]bool{}
	for line := range strings.Lines(other) {
		shared[line] = true
	}
	for line := range strings.Lines(text) {
		if !shared[line] {
			lines = append(lines, strings.ToLower(line))
		}
	}
	return lines
}

var (
	statedVersion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(go|golang|node|python|java|jdk|rust|msrv)c?\b[^\d\n]{0,60}?(\d+(?:\.\d+)?)`)
	})
	mentionedVersion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(go|node|python|java|jdk|rust)(?:c|\.?js)?[ :<=>v]{0,5}(\d+(?:\.\d+)?)`)
	})
)

// countMentions adds a weight for each language and version that lines name, as "go1.8" and "Python :: 2.7" do.
func countMentions(counts map[[2]string]int, lines []string, weight int) {
	for _, line := range lines {
		for _, match := range mentionedVersion().FindAllStringSubmatch(line, -1) {
			counts[[2]string{language(match[1]), match[2]}] += weight
		}
	}
}

// statedMinimums returns, for each language, the least version that lines of a page say is needed.
func statedMinimums(lines []string) map[string]string {
	stated := map[string]string{}
	for _, line := range lines {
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

// raise notes each minimum that a page of the docs raises.
func (s support) raise(before, after map[string]string) {
	for name, now := range after {
		if before[name] != "" && later(now, before[name]) && (s.least[name] == "" || later(now, s.least[name])) {
			s.least[name] = now
		}
	}
}

// leastOf returns the declared minimum of a tool, or "".
func (s support) leastOf(tool string) string { return s.least[strings.TrimPrefix(tool, "env.")] }

// unsupported reports whether a version of a tool is below the minimum. With none
// declared, that holds for one below all that CI still runs, if the change withdraws it.
func (s support) unsupported(tool, version string) bool {
	name, version := strings.TrimPrefix(tool, "env."), strings.TrimPrefix(strings.TrimPrefix(version, "pypy"), "-")
	if s.least[name] != "" {
		return later(s.least[name], version)
	}
	return s.withdrawn[name] != "" && later(s.oldest[name], version) && !later(version, s.withdrawn[name])
}

// leg reports whether a step runs on a version that is not supported.
func (s support) leg(on step) bool {
	for tool, version := range on.versions {
		if s.unsupported(tool, version) {
			return true
		}
	}
	return false
}
