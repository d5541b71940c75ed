package proof

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// census holds tests by file and titles, which unlike lines carry over from one version to the next.
type census map[string][]runner.Test

func name(test runner.Test) string { return test.File + "\x00" + strings.Join(test.Titles, "\x00") }

func censusOf(suites []Suite) census {
	c := census{}
	for _, suite := range suites {
		for _, test := range suite.Tests {
			c[name(test)] = append(c[name(test)], test)
		}
	}
	return c
}

func (c census) runs(test runner.Test) bool { return slices.ContainsFunc(c[name(test)], ran) }

func (c census) has(test runner.Test, status runner.Status) bool {
	return slices.ContainsFunc(c[name(test)], func(t runner.Test) bool { return t.Status == status })
}

func (c census) fails(test runner.Test) bool { return c.has(test, runner.Failed) }

// inventory returns the tests that ran on the baseline and do not run now, less those that reading the change accounts for.
func (t *trial) inventory(before run) []runner.Test {
	what := "whether every test of the baseline still runs in " + t.suite.Command.Name
	switch {
	case t.suite.Status != report.GatePassed:
		t.unchecked(what, "", "the gate failed, and a run that fails may stop early")
		return nil
	case len(before.Gaps) > 0:
		t.unchecked(what, "", "on the baseline, "+before.Gaps[0])
	case len(before.Broken) > 0:
		t.unchecked(what, before.Broken[0].Path, "on the baseline, "+before.whyNot(before.Broken[0].Path))
	}
	var current []runner.Test
	for _, suite := range t.Suites {
		current = append(current, suite.Tests...)
	}
	missing, appeared := difference(filter(before.Tests, ran), filter(current, ran))
	if len(missing) == 0 {
		return nil
	}
	l := ledger{old: rosterOf(before.Tests, t.Change.Base), now: rosterOf(current, t.Change.Head), census: censusOf(t.Suites), excused: map[string]bool{}, spoken: map[string]bool{}}
	for _, c := range t.charges {
		for _, a := range c.accused(before.Tests, l.old, l.census) {
			l.excused[id(a.Test)] = true
		}
	}
	for _, pair := range t.Integrity.Pairs {
		l.enter(pair)
	}
	missing = filter(missing, func(test runner.Test) bool { return !l.excused[id(test)] })
	return l.lessRenamed(missing, filter(appeared, func(test runner.Test) bool { return !l.spoken[id(test)] }))
}

// difference returns the tests that only one side has, counting repeated names.
func difference(before, after []runner.Test) (missing, appeared []runner.Test) {
	surplus := func(these, those []runner.Test) []runner.Test {
		others, same := map[string]int{}, map[string]int{}
		for _, test := range those {
			others[name(test)]++
			same[id(test)]++
		}
		// Of several with one name, those that kept their line are paired first.
		rest := filter(these, func(test runner.Test) bool {
			if same[id(test)]--; same[id(test)] >= 0 {
				others[name(test)]--
			}
			return same[id(test)] < 0
		})
		return filter(rest, func(test runner.Test) bool {
			others[name(test)]--
			return others[name(test)] < 0
		})
	}
	return surplus(before, after), surplus(after, before)
}

// ledger accounts for the tests that only one side ran.
type ledger struct {
	old, now roster
	census   census
	// excused holds old tests that are accounted for; spoken, current ones that cannot account for another.
	excused, spoken map[string]bool
}

// enter follows the integrity gate's pairing. A test that it saw go is reported
// or excused there, and one that it paired is fine if its successor runs.
func (l *ledger) enter(pair integrity.Pair) {
	var successors []runner.Test
	if pair.After != nil {
		successors = l.now.find(*pair.After)
	}
	for _, test := range successors {
		l.spoken[id(test)] = true
	}
	if pair.Before == nil {
		return
	}
	for _, test := range l.old.find(*pair.Before) {
		if pair.After == nil || slices.ContainsFunc(successors, ran) && !l.census.has(test, runner.Skipped) {
			l.excused[id(test)] = true
		}
	}
}

// lessRenamed offsets each missing test against one that appeared with its
// titles elsewhere, or under other titles in its file. That covers titles made
// at run time, and languages that the integrity gate does not read.
func (l *ledger) lessRenamed(missing, appeared []runner.Test) []runner.Test {
	missing, skipped := filter(missing, func(t runner.Test) bool { return !l.census.has(t, runner.Skipped) }),
		filter(missing, func(t runner.Test) bool { return l.census.has(t, runner.Skipped) })
	for _, key := range []func(runner.Test) string{lastTitle, fileOf} {
		waiting := map[string]int{}
		for _, test := range missing {
			waiting[key(test)]++
		}
		taken := map[string]int{}
		appeared = filter(appeared, func(test runner.Test) bool {
			if taken[key(test)] == waiting[key(test)] {
				return true
			}
			taken[key(test)]++
			return false
		})
		missing = filter(missing, func(test runner.Test) bool {
			taken[key(test)]--
			return taken[key(test)] < 0
		})
	}
	return append(skipped, missing...)
}

// chargeMissing reports the missing tests, less those that the replay shows to have gone with their subject.
func (t *trial) chargeMissing(missing []runner.Test, replayed run, now census) {
	// A table that still runs has lost only rows. Their names may be numbers, which shift, so it is judged as a whole.
	stillRuns, fails := map[string]bool{}, map[string]bool{}
	for _, test := range replayed.Tests {
		table := declaration(test)
		stillRuns[table], fails[table] = stillRuns[table] || ran(test) && now.runs(test), fails[table] || test.Status == runner.Failed
	}
	dataEdited := slices.ContainsFunc(slices.Concat(t.sides.tests, t.sides.support), func(file change.File) bool {
		return file.Before != change.Absent && path.Base(file.Path) != "conftest.py"
	})
	missing = filter(missing, func(test runner.Test) bool {
		again := replayed.byID[id(test)]
		row := stillRuns[declaration(test)]
		// With no pairing, a test that left an edited file may have left with its feature.
		unread := !isRead(test.File) && (test.File == "" && len(t.sides.tests)+len(t.sides.support) > 0 || changed(t.Change.Files, test.File))
		switch {
		case now.has(test, runner.Skipped):
			return true
		case again.Status == "" && row:
			// The old table has no such row on the new code, so its rows come from the code.
			return !t.Integrity.AltersBehavior()
		case row && dataEdited && fails[declaration(test)]:
			// That is a change of behaviour, and is reported as one.
			return false
		case again.Status == runner.Failed:
			return !unread && !lacksSymbol(again)
		}
		return again.Status != "" || !unread
	})
	for _, tests := range groups(missing, fileOf) {
		t.charges = append(t.charges, &charge{Finding: t.noLongerRuns(tests)})
	}
}
