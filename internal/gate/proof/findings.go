package proof

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// about starts a finding on some tests that ran. Its identity is their names and whatever else is given.
func (p *prover) about(code finding.Code, file string, tests []runner.Test, identity ...string) finding.Finding {
	f := finding.Finding{Code: code, Gate: report.ProofGate, File: file, Reproduce: "agent-verify " + p.Profile}
	var names []string
	for _, test := range tests {
		f.Tests = append(f.Tests, named(test))
		names = append(names, title(test.Titles))
	}
	slices.Sort(names)
	f.Fingerprint = finding.Fingerprint(code, file, append(names, identity...)...)
	return f
}

// subject names some tests by the first of them.
func subject(tests []runner.Test) string {
	if len(tests) == 1 {
		return title(tests[0].Titles)
	}
	return fmt.Sprintf("%s (and %s)", title(tests[0].Titles), text.Count(len(tests)-1, "other"))
}

func testsOf(verdicts []verdict) []runner.Test {
	tests := make([]runner.Test, len(verdicts))
	for i, v := range verdicts {
		tests[i] = v.test
	}
	return tests
}

// hiddenFailure stands at the place of the charge, with its before and after.
func (t *trial) hiddenFailure(c *charge, hidden []verdict) finding.Finding {
	tests := testsOf(hidden)
	f := t.about(finding.BaselineTestFails, c.File, tests, c.Fingerprint)
	f.Summary = fmt.Sprintf("the baseline's version of %s fails on the new code, and %s hides that", subject(tests), c.Code)
	f.Line, f.EndLine, f.Column, f.Before, f.After = c.Line, c.EndLine, c.Column, c.Before, c.After
	f.Evidence = hidden[0].Detail
	return f
}

// reportChanges reports the failures of old tests that no weakening accounts for: one for each test as it is written.
func (t *trial) reportChanges(verdicts []verdict, old roster, current census) {
	successors := map[string]*finding.Test{}
	for _, pair := range t.Integrity.Pairs {
		if pair.Before != nil && pair.After != nil {
			for _, test := range old.find(*pair.Before) {
				successors[id(test)] = pair.After
			}
		}
	}
	open := filter(verdicts, func(v verdict) bool { return v.Outcome != finding.HidesFailure })
	for _, alike := range groups(open, func(v verdict) string { return v.test.File + v.Detail }) {
		t.unchecked("the baseline's version of "+subject(testsOf(alike))+" on the new code", alike[0].test.File, alike[0].Detail)
	}
	proven := filter(verdicts, func(v verdict) bool { return v.Outcome == finding.HidesFailure })
	for _, rows := range groups(proven, func(v verdict) string { return declaration(v.test) }) {
		tests := testsOf(rows)
		now := finding.Test{File: tests[0].File}
		if successor := successors[id(tests[0])]; successor != nil {
			now = *successor
		} else if same := current[name(tests[0])]; len(same) > 0 {
			now.Line = same[0].Line
		} else if !changed(t.Change.Files, now.File) {
			now.Line = tests[0].Line
		}
		f := t.about(finding.BehaviorChanged, now.File, tests, t.testSide(now)...)
		f.Summary = fmt.Sprintf("the baseline's version of %s fails on the new code", subject(tests))
		f.Line, f.Evidence = now.Line, rows[0].Detail
		t.result.Findings = append(t.result.Findings, f)
	}
}

// testSide returns what a test now says and the edited files that it may use,
// without layout, so that an acceptance lapses if the test is bent further.
func (t *trial) testSide(now finding.Test) []string {
	parts := []string{strings.Join(sourceOf(t.Change.Head, now), "")}
	for _, file := range t.sides.support {
		name := path.Base(file.Path)
		if file.After == change.Regular && (path.Ext(name) != ".snap" || strings.HasPrefix(name, path.Base(now.File))) {
			content, _ := fs.ReadFile(t.Change.Head, file.Path)
			parts = append(parts, string(content))
		}
	}
	for i, part := range parts {
		parts[i] = evidence.Squeeze(part)
	}
	return parts
}

// noLongerRuns is about the missing tests of one file.
func (t *trial) noLongerRuns(tests []runner.Test) finding.Finding {
	f := t.about(finding.TestNoLongerRuns, tests[0].File, tests, t.suite.Command.Name)
	f.Summary = fmt.Sprintf("%s ran on the baseline, and %s no longer runs it", subject(tests), t.suite.Command.Name)
	if !changed(t.Change.Files, f.File) {
		f.Line = tests[0].Line
	}
	return f
}
