package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const preRelease = `(?:-(?:dev|rc|alpha|beta|ea|canary|experimental|next)[\w.]*(?:-[0-9a-f]{7,})*)?`

var numbered = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(v|~|pypy-?|(?:open|oracle)jdk)?(\d{1,4}(?:[._]\d+){0,2})(?:\.[x*])?` + preRelease + `$`)
})

// datedNightly starts the name of one of Rust's nightly releases.
const datedNightly = "nightly-20"

func isNumbered(text string) bool {
	return numbered().MatchString(text) || strings.HasPrefix(text, datedNightly)
}

// latest is later than any release.
const latest = "v99999999"

// release spells a version as semver does. Any other text, such as "nightly", is only a family of its own.
func release(text string) (family, version string) {
	if text == "" || wordlist.Has("latest stable * node current 1.x 3.x", text) || strings.HasPrefix(text, "^1") {
		return "", latest
	}
	// A range gives its last release.
	if _, last, isRange := strings.Cut(text, " - "); isRange {
		text = last
	}
	match := numbered().FindStringSubmatch(text)
	switch {
	case wordlist.Has("tip master", text):
		return "tip", latest
	case strings.HasPrefix(text, datedNightly):
		return "nightly", "v1" + strings.ReplaceAll(text[len(datedNightly):], "-", "")
	case match == nil:
		return text, latest
	case strings.HasPrefix(match[1], "pypy"):
		family = "pypy"
	}
	return family, "v" + strings.ReplaceAll(match[2], "_", ".")
}

// order compares two versions of a family, and reports whether they are of one. Patches do not count.
func order(a, b string) (sign int, ordered bool) {
	familyA, versionA := release(a)
	familyB, versionB := release(b)
	return semver.Compare(semver.MajorMinor(versionA), semver.MajorMinor(versionB)), familyA == familyB
}

func sameRelease(a, b string) bool {
	sign, ordered := order(a, b)
	return a == b || ordered && sign == 0
}

func later(a, than string) bool {
	sign, ordered := order(a, than)
	return ordered && sign > 0
}

// shifted lists the tools whose versions differ between two steps.
func (c *Comparison) shifted(old, now step) (tools []string) {
	for name, was := range old.versions {
		if !sameRelease(was, now.versions[name]) {
			tools = append(tools, name)
		}
	}
	for name, is := range now.versions {
		// A system, language or variable that is first named, or a library that is first pinned, has nothing to fall behind.
		_, had := old.versions[name]
		isSupported := language(name) != "" && name != "rust" && !c.retired.unsupported(name, is)
		isFirst := name == "os" || isSupported || strings.HasPrefix(name, "env.") || strings.HasPrefix(name, installed)
		if !had && !isFirst && !sameRelease("", is) {
			tools = append(tools, name)
		}
	}
	return tools
}

// movesOn reports whether a check's version of a tool gives way to a later one. It ran on
// the versions in was, and runs on those in are: as many, with no new gap among them.
func movesOn(old, now string, was, are []string) bool {
	stays := func(version string) bool {
		return slices.ContainsFunc(are, func(other string) bool { return sameRelease(version, other) })
	}
	isNew := !slices.ContainsFunc(was, func(version string) bool { return sameRelease(version, now) })
	below := slices.ContainsFunc(was, func(version string) bool { return later(old, version) && stays(version) })
	between := slices.ContainsFunc(was, func(version string) bool { return later(version, old) && later(now, version) && stays(version) })
	return later(now, old) && isNew && len(are) >= len(was) && (!below || !between)
}
