package proof

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
)

// roster finds the results of a test that was read from the source.
type roster struct {
	byFile map[string][]runner.Test
	// unplaced holds the tests that the runner did not place in a source file.
	unplaced []runner.Test
}

func rosterOf(tests []runner.Test, sources fs.FS) roster {
	r := roster{byFile: map[string][]runner.Test{}}
	for _, test := range tests {
		r.byFile[test.File] = append(r.byFile[test.File], test)
	}
	placed := map[string]bool{}
	for file := range r.byFile {
		_, err := fs.Lstat(sources, file)
		placed[file] = err == nil
	}
	for _, test := range tests {
		if !placed[test.File] {
			r.unplaced = append(r.unplaced, test)
		}
	}
	return r
}

// find returns every row of a test, every test of a suite or, with no titles, every test of a file.
// It tries the surest sign first: the titles, then the line, then the last title alone.
func (r roster) find(want finding.Test) []runner.Test {
	inFile := r.byFile[want.File]
	if len(want.Titles) == 0 {
		return inFile
	}
	if len(inFile) == 0 {
		inFile = r.unplaced
	}
	declaredHere := func(test runner.Test) bool {
		return test.File == want.File && test.Line > 0 && want.Line <= test.Line && test.Line <= max(want.Line, want.EndLine)
	}
	titles := spelled(want)
	titled := filter(inFile, func(test runner.Test) bool { return startsWith(test.Titles, titles) })
	if here := filter(titled, declaredHere); len(here) > 0 {
		return here
	} else if len(titled) > 0 {
		return titled
	}
	if path.Ext(want.File) == ".go" {
		return findGo(inFile, titles)
	}
	if here := filter(inFile, declaredHere); len(here) > 0 {
		return here
	}
	last := want.Titles[len(want.Titles)-1]
	return filter(inFile, func(test runner.Test) bool { return endsIn(lastTitle(test), last) })
}

// findGo looks for a suite's method under the function that runs the suite.
func findGo(tests []runner.Test, titles []string) []runner.Test {
	last := titles[len(titles)-1]
	return filter(tests, func(test runner.Test) bool {
		return strings.HasPrefix(last, "Test") && slices.Contains(test.Titles, last)
	})
}

// spelled returns the titles as the runner prints them.
func spelled(test finding.Test) []string {
	if path.Ext(test.File) != ".go" {
		return test.Titles
	}
	return strings.Split(strings.ReplaceAll(strings.Join(test.Titles, "/"), " ", "_"), "/")
}

func startsWith(ran, written []string) bool {
	return len(ran) >= len(written) && slices.EqualFunc(ran[:len(written)], written, fits)
}

// placeholder matches what a runner fills in: %s, $name, ${expression}, and * for what the source does not tell.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*|%[a-zA-Z#$]|\$\{[^}]*\}|\$[\w.#]+`) })

// fits reports whether a title that ran is one that was written, or one of its rows.
func fits(ran, written string) bool {
	if suffix, ok := strings.CutPrefix(ran, written); ok && (suffix == "" || strings.ContainsAny(suffix[:1], "[(#")) {
		return true
	}
	if !strings.ContainsAny(written, "%$*") {
		return false
	}
	parts := placeholder().Split(written, -1)
	rest, ok := strings.CutPrefix(ran, parts[0])
	for _, part := range parts[1:max(1, len(parts)-1)] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && len(parts) > 1 && strings.HasSuffix(rest, parts[len(parts)-1])
}

// endsIn serves JUnit files, whose names join suites and title in any way.
func endsIn(ran, written string) bool {
	for at := 0; at < len(ran); at++ {
		if (at == 0 || strings.ContainsRune(" .:/>", rune(ran[at-1]))) && fits(ran[at:], written) {
			return true
		}
	}
	return false
}

// place is where a test is declared. The rows of a table share one.
func place(test runner.Test) string { return test.File + ":" + strconv.Itoa(test.Line) }

// declaration identifies what a test was written as, which its rows have in common.
func declaration(test runner.Test) string {
	if test.Line > 0 {
		return place(test)
	}
	name, _, _ := strings.Cut(id(test), "[")
	return name
}

func fileOf(test runner.Test) string { return test.File }

func lastTitle(test runner.Test) string { return test.Titles[len(test.Titles)-1] }

func ran(test runner.Test) bool { return test.Status == runner.Passed || test.Status == runner.Failed }

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// groups sorts items into groups by a key, in the order in which keys first appear.
func groups[T any](items []T, key func(T) string) [][]T {
	var all [][]T
	at := map[string]int{}
	for _, item := range items {
		i, ok := at[key(item)]
		if !ok {
			i, at[key(item)], all = len(all), len(all), append(all, nil)
		}
		all[i] = append(all[i], item)
	}
	return all
}
