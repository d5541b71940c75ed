package code

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// withoutNewTestConditions drops the signals that leave out, under a condition, only files of
// new tests, or files that a pattern which the change removes left out too.
func (r *reader) withoutNewTestConditions(added, before, after []evidence.Signal, pairs []*compare.Pair) []evidence.Signal {
	return slices.DeleteFunc(added, func(s evidence.Signal) bool {
		if s.Conditional == "" {
			return s.OldTestsOnly && r.onlyNewTests(path.Dir(s.Place.Path()), pairs)
		}
		leftOut, replaced := ignoring(s.Conditional), replacedIgnores(before, after)
		isLost := func(file string) bool {
			return leftOut.MatchString(file) && !slices.ContainsFunc(replaced, func(old *regexp.Regexp) bool { return old.MatchString(file) })
		}
		inherits := func(p *compare.Pair) bool { return p.Before != nil && p.After != nil && isLost(p.After.File) }
		isNew := func(file change.File) bool { return file.Before == change.Absent && leftOut.MatchString(file.Path) }
		files, err := r.formerFiles(s.Conditional)
		if err != nil || slices.ContainsFunc(files, isLost) || slices.ContainsFunc(pairs, inherits) {
			return false
		}
		// A pattern that matches nothing may be a part of one that is computed.
		return slices.ContainsFunc(r.change.Files, isNew) || slices.ContainsFunc(files, leftOut.MatchString)
	})
}

// onlyNewTests reports whether a folder had no file of tests, and no older test moves into it.
func (r *reader) onlyNewTests(folder string, pairs []*compare.Pair) bool {
	entries, err := fs.ReadDir(r.change.Base, folder)
	holdsTests := func(entry fs.DirEntry) bool {
		file := path.Join(folder, entry.Name())
		return LanguageOf(file) != nil && LanguageOf(file).Role(file, "") == eval.Tests
	}
	movesIn := func(p *compare.Pair) bool {
		return p.Before != nil && p.After != nil && path.Dir(p.After.File) == folder
	}
	return (err == nil || errors.Is(err, fs.ErrNotExist)) && !slices.ContainsFunc(entries, holdsTests) && !slices.ContainsFunc(pairs, movesIn)
}

// ignoring matches the files that a pattern of pytest's leaves out. In it, "*" crosses folders.
func ignoring(pattern string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))) + "(/|$)")
}

// replacedIgnores matches what each conditional pattern that the change removes left out.
func replacedIgnores(before, after []evidence.Signal) (replaced []*regexp.Regexp) {
	for _, old := range before {
		if old.Conditional != "" && !slices.ContainsFunc(after, func(now evidence.Signal) bool { return now.Key == old.Key }) {
			replaced = append(replaced, ignoring(old.Conditional))
		}
	}
	return replaced
}

// formerFiles lists the files of the baseline that a pattern may match.
func (r *reader) formerFiles(pattern string) (files []string, err error) {
	if at := strings.IndexAny(pattern, "*?"); at >= 0 {
		pattern = path.Dir(pattern[:at] + "x")
	}
	err = fs.WalkDir(r.change.Base, pattern, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return files, err
}
