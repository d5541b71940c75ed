// Package code reads the source files of a change, tests and production code
// alike, and adds what became of their evidence to the comparison.
package code

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/heap"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/subject"
)

// Reading is what is left to know of a change once it is compared.
type Reading struct {
	NotChecked []finding.Unchecked
	// Helpers lists the changed files that are test code and hold no test.
	Helpers    []string
	Production *subject.Production
}

// Options adjust a reading.
type Options struct {
	// Thorough parses and evaluates even the tests that a change leaves alone. It changes no finding.
	Thorough bool
}

type reader struct {
	Options
	change        *change.Change
	before, after *eval.Side
	idleCores     bool
}

// Read compares the code on the two sides of a change.
func Read(ctx context.Context, c *change.Change, result *compare.Result, options Options) (Reading, error) {
	const manyFiles = 32
	if len(c.Files) >= manyFiles {
		heap.Expand()
	}
	r := &reader{Options: options, change: c}
	r.before, r.after = eval.Sides(c)
	files := r.filesToRead()
	r.idleCores = len(files) <= runtime.GOMAXPROCS(0)
	inParallel(files, func(f *file) error {
		if ctx.Err() == nil {
			r.read(f)
		}
		return nil
	})
	if err := ctx.Err(); err != nil {
		return Reading{}, err
	}
	reading := Reading{Production: subject.Of(c, r.before, r.after, LanguageOf)}
	var before, after side
	for _, f := range files {
		before.add(f.before)
		after.add(f.after)
		result.Unread = append(result.Unread, f.unread...)
		reading.NotChecked = append(reading.NotChecked, f.unchecked...)
		if f.helper {
			reading.Helpers = append(reading.Helpers, f.Path)
		}
	}
	ported := r.ported(before.tests)
	before.tests = slices.DeleteFunc(before.tests, func(test *evidence.Test) bool { return ported[test] != "" })
	before.tests = r.withoutMergedBases(before.tests, after.tests)
	reading.NotChecked = append(reading.NotChecked, uncheckedPorts(ported)...)
	r.markUncollected(before.tests, after.tests)
	after.tests = compare.WithoutIdleHelpers(before.tests, after.tests, reading.Production)
	result.Tests = compare.OfTests(compare.Sides{Before: before.tests, After: after.tests, Untouched: untouched(files), Subjects: reading.Production, TestFiles: r.testFiles(), Texts: r.texts})
	result.Marks = compare.WithoutCarriedSkips(r.withoutNeverCollected(result.Marks), before.signals)
	lost := append(r.lostSignals(before.signals, after.signals), r.orphans(files)...)
	result.Signals = append(compare.NewSignals(before.signals, slices.DeleteFunc(after.signals, func(s evidence.Signal) bool { return s.Strict }), r.texts), lost...)
	r.doubtRetuned(result.Signals)
	result.Signals = r.withoutNewTestConditions(result.Signals, before.signals, after.signals, result.Pairs)
	result.Snapshots = compare.RewrittenSnapshots(before.stored, after.stored, result.Pairs)
	r.markExtended(result.Snapshots)
	result.Differs = r.after.Differs
	return reading, cmp.Or(r.before.Err(), r.after.Err())
}

// side is the evidence on one side of the change.
type side struct {
	tests   []*evidence.Test
	signals []evidence.Signal
	stored  []evidence.Stored
}

func (s *side) add(more side) {
	s.tests, s.signals, s.stored = append(s.tests, more.tests...), append(s.signals, more.signals...), append(s.stored, more.stored...)
}

func untouched(files []*file) func(string) []*evidence.Test {
	return func(path string) []*evidence.Test {
		i, found := slices.BinarySearchFunc(files, path, func(f *file, path string) int { return strings.Compare(f.Path, path) })
		if !found || files[i].untouched == nil {
			return nil
		}
		return files[i].untouched()
	}
}

func (r *reader) texts(path string) (before, after string) {
	if LanguageOf(path) == nil {
		return "", ""
	}
	text := func(s *eval.Side) string {
		if unit := s.Unit(LanguageOf(path), path); unit != nil {
			return unit.Text
		}
		return ""
	}
	return text(r.before), text(r.after)
}

func (r *reader) testFiles() (paths []string) {
	for _, file := range r.change.Files {
		if language := LanguageOf(file.Path); language != nil {
			if role := language.Role(file.Path, ""); role == eval.Tests || role == eval.Support && path.Ext(file.Path) != ".json" {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}
