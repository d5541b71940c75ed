package pipeline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// anyVersion stands in a text for a version that is compared apart.
const anyVersion = "VERSION"

// yardsticks lists the words beside which a version is not one to run on: a later one may ask for less.
const yardsticks = "base baseline since from against old previous ref rev skip ignore exclude deselect allow not expect expected"

var (
	dottedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(?:\.\d+){2,}` + preRelease) })
	dottedPython = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[-= ])(3\.\d+)($|[- ])`) })
)

// releasesIn takes each number of three parts out of a text, and notes it as a version under a key.
func (s setup) releasesIn(key, text string) (noted setup, rest string) {
	if !dottedNumber().MatchString(text) || says(key+" "+text, yardsticks) {
		return s, text
	}
	count := 0
	rest = dottedNumber().ReplaceAllStringFunc(text, func(number string) string {
		if !isNumbered(number) {
			return number
		}
		count++
		s = s.at(key+" "+strconv.Itoa(count), number)
		return anyVersion
	})
	return s, rest
}

// picksPython notes the version of Python that a command asks its launcher for, where no step has set one up.
func (s step) picksPython() step {
	if named := dottedPython().FindAllStringSubmatch(s.text, 2); len(named) == 1 && s.versions["python"] == "" && wordlist.Has("tox nox uv hatch", programOf(s)) {
		s.setup = s.at("python", named[0][2])
	}
	return s
}

// unversioned takes out of a step the versions that it names, and the names that only repeat its version of Python, as "py312" does.
func (s step) unversioned() step {
	if s.Checks && !s.edits() {
		var text string
		if s.setup, text = s.releasesIn("argument", s.text); text != s.text {
			s.text, s.words = text, slices.Clone(s.words)
			for i, word := range s.words {
				_, s.words[i] = setup{}.releasesIn("", word)
			}
		}
	}
	_, version := release(s.versions["python"])
	if version == latest {
		return s
	}
	dotted := strings.TrimPrefix(semver.MajorMinor(version), "v")
	names := strings.NewReplacer("py"+dotted, "py", "py"+strings.ReplaceAll(dotted, ".", ""), "py", "python"+dotted, "python")
	plain := func(text string) string {
		return dottedPython().ReplaceAllStringFunc(names.Replace(text), func(named string) string {
			if strings.Trim(named, "-= ") != dotted {
				return named
			}
			return strings.Replace(named, dotted, anyVersion, 1)
		})
	}
	s.text, s.words = plain(s.text), slices.Clone(s.words)
	for i, word := range s.words {
		s.words[i] = plain(word)
	}
	if name, has := s.options["env.TOXENV"]; has {
		s.setup = s.with("env.TOXENV", plain(name))
	}
	return s
}
