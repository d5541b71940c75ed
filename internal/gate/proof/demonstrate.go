package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
)

// demonstrate runs the change's new tests on the old code.
func (t *trial) demonstrate(ctx context.Context, before run) {
	added := t.added(before)
	if len(added) == 0 || !t.altersBehavior() {
		return
	}
	s := t.stage("the new tests on the baseline's code", t.newTests())
	defer s.close()
	covered := t.widened(filesOf(added))
	first := s.run(ctx, covered)
	byAssertion := func(r run, test runner.Test) bool {
		result := r.byID[id(test)]
		return result.Status == runner.Failed && result.Assertion && !lacksSymbol(result)
	}
	isAdded := runOf(runner.Results{Tests: added})
	failed := filter(first.failures(), func(test runner.Test) bool { return isAdded.status(test) != "" && byAssertion(first, test) })
	if len(failed) > 0 {
		again := s.run(ctx, covered)
		for _, test := range failed {
			if byAssertion(again, test) {
				t.result.Demonstrating = append(t.result.Demonstrating, named(test))
			} else {
				t.unchecked("whether "+title(test.Titles)+" demonstrates the change", test.File, "it is flaky: it failed on the old code only once in two runs")
			}
		}
	}
	t.passOnBaseline = append(t.passOnBaseline, filter(added, func(test runner.Test) bool { return first.status(test) == runner.Passed })...)
	open := filter(added, func(test runner.Test) bool { return first.status(test) != runner.Passed && !byAssertion(first, test) })
	for _, tests := range groups(open, fileOf) {
		why := first.whyNot(tests[0].File)
		// A subtest has no result of its own when its function did not compile.
		function := tests[0]
		function.Titles = function.Titles[:1]
		if message := cmp.Or(first.byID[id(tests[0])].Message, first.byID[id(function)].Message); message != "" {
			why = "it stops before any assertion fails: " + headline(message)
		}
		t.unchecked("whether "+subject(tests)+" demonstrates the change", tests[0].File, "on the old code, "+why)
	}
}

// altersBehavior trusts the integrity gate on the languages that it reads, and in others takes any edit to the code to do so.
func (t *trial) altersBehavior() bool {
	read := slices.ContainsFunc(t.suite.Tests, func(test runner.Test) bool { return isRead(test.File) })
	return len(t.sides.code) > 0 && (t.Integrity.AltersBehavior() || !read)
}

// added returns the tests and rows that pass now and are not a baseline test under another name.
func (t *trial) added(before run) []runner.Test {
	now := rosterOf(t.suite.Tests, t.Change.Head)
	written, renamed := map[string]bool{}, map[string]bool{}
	for _, pair := range t.Integrity.Pairs {
		if pair.After == nil {
			continue
		}
		for _, test := range now.find(*pair.After) {
			if pair.Before == nil {
				written[id(test)] = true
			} else if pair.Before.File != pair.After.File || !slices.Equal(pair.Before.Titles, pair.After.Titles) {
				renamed[id(test)] = true
			}
		}
	}
	missing, appeared := difference(before.Tests, t.suite.Tests)
	// A moved test or an edited row looks new, and so does every test where the baseline gave no full account.
	lostFrom, lostTitle := map[string]bool{}, map[string]bool{}
	for _, test := range missing {
		lostFrom[test.File], lostTitle[lastTitle(test)] = true, true
	}
	appeared = filter(appeared, func(test runner.Test) bool {
		return written[id(test)] || len(before.Broken)+len(before.Gaps) == 0 && !lostFrom[test.File] && !lostTitle[lastTitle(test)]
	})
	return filter(appeared, func(test runner.Test) bool {
		return test.Status == runner.Passed && !renamed[id(test)] && !changed(t.sides.code, test.File)
	})
}

// settleDemonstration speaks once for all suites.
func (p *prover) settleDemonstration() {
	if tests := p.passOnBaseline; len(tests) > 0 && len(p.result.Demonstrating) == 0 {
		f := p.about(finding.NewTestPassesOnBaseline, tests[0].File, tests)
		f.Line = tests[0].Line
		f.Summary = fmt.Sprintf("no new test fails on the old code by an assertion: %s passes there too", subject(tests))
		p.result.Findings = append(p.result.Findings, f)
	}
}
