package code

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// markExtended marks the golden files that only gain lines, as does the tests' input of the same name, or their table.
func (r *reader) markExtended(snapshots []compare.Snapshot) {
	if len(snapshots) == 0 {
		return
	}
	grown := map[string]bool{}
	for _, changed := range r.change.Files {
		if changed.Before != change.Regular || changed.After != change.Regular || !mayBeInput(changed.Path) && !r.isCompiledInput(changed.Path) {
			continue
		}
		if was, now := r.before.Read(changed.Path), r.after.Read(changed.Path); was != nil && now != nil && onlyGains(was.Text, now.Text) {
			grown[caseName(changed.Path)] = true
		}
	}
	for i, s := range snapshots {
		file, was, now := s.After.Place.Path(), s.Before.Value, s.After.Value
		if path.Ext(file) == ".stderr" {
			was, now = positions().ReplaceAllString(was, ""), positions().ReplaceAllString(now, "")
		}
		// A file that only its reader shows to be golden would pass for its own input.
		snapshots[i].Extended = s.After.Key == "" && onlyGains(was, now) && (isStored(file) && grown[caseName(file)] || r.namesNewCase(file, was, now))
	}
}

// namesNewCase reports whether a golden file gains a name that a file of tests gains too, in the folder above it, where no line goes.
func (r *reader) namesNewCase(golden, was, now string) bool {
	return slices.ContainsFunc(r.change.Files, func(changed change.File) bool {
		language := LanguageOf(changed.Path)
		if language == nil || path.Dir(changed.Path) != path.Dir(path.Dir(golden)) || language.Role(changed.Path, "") != eval.Tests {
			return false
		}
		before, after := r.texts(changed.Path)
		if !onlyGains(before, after) {
			return false
		}
		titles := caseTitle().FindAllStringSubmatch(after, -1)
		old := func(title []string) bool {
			return strings.Contains(before, title[1]) && strings.Contains(was, title[1])
		}
		return slices.ContainsFunc(titles, old) && slices.ContainsFunc(titles, func(title []string) bool {
			return !strings.Contains(before, title[1]) && !strings.Contains(was, title[1]) && strings.Contains(now, title[1])
		})
	})
}

var caseTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']([\w/ -]{6,})["']`) })

// positions matches the line numbers in a compiler's report, with the margin that their width sets.
var positions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *\d* *|:\d+:\d+$`) })

// isCompiledInput reports whether a source file lies beside what a compiler is to say of it, as with trybuild.
func (r *reader) isCompiledInput(file string) bool {
	return LanguageOf(file) != nil && r.after.Differs(strings.TrimSuffix(file, path.Ext(file))+".stderr")
}

// mayBeInput reports whether a file is data that tests may feed to the code.
func mayBeInput(file string) bool {
	if isStored(file) || LanguageOf(file) != nil && !isData(file) {
		return false
	}
	return IsTestSupport(file) || wordlist.ContainsAny(path.Dir(file)+"/", "_tests/", "-tests/")
}

// caseName is what an input shares with its recorded output: "loops" for loops.txt and for render@loops.txt.snap,
// and the folder for input.txt and expected.txt.
func caseName(file string) string {
	name := path.Base(file)
	name, _, _ = strings.Cut(name[strings.LastIndex(name, "@")+1:], ".")
	if eval.Among(name, "input in output out expected golden want") {
		return path.Dir(file) + "/"
	}
	return name
}

// onlyGains reports whether a text keeps all its lines, in their order, and has a new one that is not blank.
func onlyGains(before, after string) bool {
	return evidence.KeepsLines(strings.TrimRight(before, "\n")+"\n", after+"\n") && len(strings.Fields(after)) > len(strings.Fields(before))
}
