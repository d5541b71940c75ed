package code

import (
	"path"
	"slices"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// collector returns a function that tells whether the runner picks up a test's file on one side.
func collector(s *eval.Side) func(*evidence.Test) bool {
	collected := map[string]bool{}
	return func(test *evidence.Test) bool {
		if _, known := collected[test.File]; !known {
			language := LanguageOf(test.File)
			collected[test.File] = language.Collected == nil || language.Collected(s.FS, test.File)
		}
		return collected[test.File]
	}
}

// markUncollected excludes the tests of each new file that the runner would not pick up,
// provided that it would have picked up a file of tests that the change edits or removes.
func (r *reader) markUncollected(before, after []*evidence.Test) {
	anyCollected := sync.OnceValue(func() bool { return slices.ContainsFunc(before, collector(r.before)) })
	collects := collector(r.after)
	for _, test := range after {
		isNew := r.before.Unit(LanguageOf(test.File), test.File) == nil
		if isNew && !test.StandIn() && anyCollected() && !collects(test) {
			// No other condition matters in a file that is never loaded.
			test.Marks = slices.DeleteFunc(slices.Clone(test.Marks), func(m evidence.Mark) bool { return m.Kind == evidence.Exclude && m.Condition != nil })
			test.Marks = append(test.Marks, evidence.Mark{Kind: evidence.Exclude, Place: r.after.Unit(LanguageOf(test.File), test.File).Span(0, 0)})
		}
	}
}

// withoutNeverCollected drops the exclusions of files that only move, and were not picked up before either, and the skips of new tests in such files.
// One that changes its name is doubtful, since a command may have run it by the old one.
func (r *reader) withoutNeverCollected(marks []compare.MarkChange) (kept []compare.MarkChange) {
	wasCollected, isCollected := collector(r.before), collector(r.after)
	for _, change := range marks {
		if change.Test == nil && change.After.Kind != evidence.Focus && !change.Successor.StandIn() && !isCollected(change.Successor) {
			continue
		}
		wholeFile := change.After.Kind == evidence.Exclude && change.After.Place.End == 0
		if wholeFile && change.Test != nil && !wasCollected(change.Test) {
			if path.Base(change.Test.File) == path.Base(change.Successor.File) {
				continue
			}
			change.Doubtful = true
		}
		kept = append(kept, change)
	}
	return kept
}
