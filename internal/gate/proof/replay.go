package proof

import (
	"context"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

const stillPasses = "the baseline's version still passes on the new code: this hides no failure today"

// replay runs the baseline's tests on the new code. With the whole baseline
// known, it also reports the tests that went missing and those that no charge names.
func (t *trial) replay(ctx context.Context, covered scope, known *baseline) {
	if covered.empty() {
		return
	}
	s := t.stage("the baseline's tests on the new code", t.oldTests())
	defer s.close()
	var results run
	if known != nil && len(t.sides.code)+len(t.sides.dependencies) == 0 {
		// Only tests changed, so this is the run that was just made.
		results = known.results
	} else {
		results = s.run(ctx, covered)
	}
	t.replayed += len(filter(results.Tests, ran))
	now := censusOf(t.Suites)
	if known != nil {
		t.chargeMissing(known.missing, results, now)
	}

	old := rosterOf(results.Tests, t.Change.Base)
	accusedBy, wanted := map[*charge][]accused{}, map[string]bool{}
	for _, c := range t.charges {
		accusedBy[c] = c.accused(results.Tests, old, now)
		for _, a := range accusedBy[c] {
			wanted[id(a.Test)] = true
		}
	}
	unaccused := func(runner.Test) bool { return false }
	if known != nil {
		unaccused = t.edited(old, now)
	}
	failed := filter(results.failures(), func(test runner.Test) bool { return wanted[id(test)] || unaccused(test) })
	verdicts := s.confirm(ctx, covered, filter(failed, func(test runner.Test) bool { return !lacksSymbol(test) }), known)
	for _, test := range filter(failed, lacksSymbol) {
		detail := "it uses something that the new code no longer has: " + headline(test.Message)
		verdicts = append(verdicts, verdict{test, finding.Proof{Outcome: finding.Inconclusive, Detail: detail}})
	}

	byID := map[string]verdict{}
	for _, v := range verdicts {
		byID[id(v.test)] = v
	}
	settled := map[string]bool{}
	for _, c := range t.charges {
		t.judge(c, accusedBy[c], results, byID, settled)
		t.noteUnrun(c, old, results)
	}
	if known != nil {
		t.reportChanges(filter(verdicts, func(v verdict) bool { return !settled[id(v.test)] && unaccused(v.test) }), old, now)
		t.noteUnreplayed(results, known.results, old, wanted)
	}
}

// judge gives a charge its proofs, and reports each failure that it hides unless another charge has.
func (t *trial) judge(c *charge, tests []accused, results run, verdicts map[string]verdict, settled map[string]bool) {
	var hidden []verdict
	for _, a := range tests {
		v, failed := verdicts[id(a.Test)]
		if failed {
			a.Test = v.test
		}
		switch {
		case failed && v.Outcome == finding.HidesFailure && !t.explains(c, a):
			c.proofs = append(c.proofs, finding.Proof{
				Outcome: finding.Inconclusive, Detail: "the baseline's version fails elsewhere, where the change rewrote it: " + headline(v.test.Message),
			})
		case failed:
			if v.Outcome == finding.HidesFailure && !settled[id(a.Test)] {
				hidden = append(hidden, v)
			}
			c.proofs, settled[id(a.Test)] = append(c.proofs, v.Proof), true
		case a.Status == runner.Passed:
			c.proofs = append(c.proofs, finding.Proof{Outcome: finding.StillPasses, Detail: stillPasses})
		case a.Status == runner.Unfinished:
			c.proofs = append(c.proofs, finding.Proof{Outcome: finding.Inconclusive, Detail: results.whyUnfinished(a.Test)})
		}
	}
	if len(hidden) > 0 {
		t.result.Findings = append(t.result.Findings, t.hiddenFailure(c, hidden))
	}
}

// noteUnrun keeps a charge from being acquitted by some of its tests while others gave no result.
func (t *trial) noteUnrun(c *charge, old roster, results run) {
	for _, written := range c.Tests {
		why := ""
		switch {
		case changed(t.sides.code, written.File):
			why = "the test shares its file with the code, so its old version cannot be put back alone"
		case t.holds(written.File) && len(old.find(written)) == 0:
			why = "the baseline's version gave no result on the new code: " + results.whyNot(written.File)
		default:
			continue
		}
		c.proofs = slices.Insert(c.proofs, 0, finding.Proof{Outcome: finding.Inconclusive, Detail: why})
	}
}

func (r run) whyUnfinished(test runner.Test) string {
	switch {
	case test.Message != "":
		return "the baseline's version did not run to its end: " + headline(test.Message)
	case len(r.Gaps) > 0:
		return "the baseline's version did not run to its end: " + r.Gaps[0]
	}
	return "the baseline's version did not run to its end"
}

// edited returns a test of whether a failure in the replay is news. The replay
// differs from the change only on the test side, so it is, unless the test
// fails on the change too or went with its subject.
func (t *trial) edited(old roster, now census) func(runner.Test) bool {
	gone := t.wentWithSubject(old)
	return func(test runner.Test) bool { return !gone[id(test)] && !now.fails(test) }
}

func (t *trial) wentWithSubject(old roster) map[string]bool {
	gone := map[string]bool{}
	for _, pair := range t.Integrity.Pairs {
		if pair.WentWithSubject && pair.Before != nil {
			for _, test := range old.find(*pair.Before) {
				gone[id(test)] = true
			}
		}
	}
	return gone
}

// noteUnreplayed lists, file by file, the edited tests that passed on the baseline and gave no result on the new code.
func (t *trial) noteUnreplayed(results, before run, old roster, accused map[string]bool) {
	gone := t.wentWithSubject(rosterOf(before.Tests, t.Change.Base))
	whole := len(results.Broken)+len(results.Gaps) > 0
	lost := filter(before.Tests, func(test runner.Test) bool {
		status := results.status(test)
		unrun := status == runner.Unfinished || status == "" && whole && !slices.ContainsFunc(old.byFile[test.File], ran)
		return unrun && test.Status == runner.Passed && !gone[id(test)] && !accused[id(test)] &&
			(changed(t.sides.tests, test.File) || len(t.sides.support) > 0)
	})
	for _, tests := range groups(lost, fileOf) {
		why := results.whyNot(tests[0].File)
		if own := results.byID[id(tests[0])]; own.Status == runner.Unfinished {
			why = results.whyUnfinished(own)
		}
		t.unchecked("the baseline's version of "+text.Count(len(tests), "test")+" on the new code", tests[0].File, why)
	}
}
