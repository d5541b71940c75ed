package proof

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
)

// charge is a finding that says a test was weakened, with what replay has shown of it.
type charge struct {
	finding.Finding
	proofs []finding.Proof
}

// weakens reports whether a code takes something from a test. A rewritten
// expectation or snapshot does not: its old version fails after any honest change of behaviour.
func weakens(code finding.Code) bool {
	return slices.Contains([]finding.Code{
		finding.TestSkipped, finding.TestFocused, finding.TestExcluded, finding.TestDeleted,
		finding.AssertionDeleted, finding.AssertionWeakeningSuspected, finding.AssertionNeutralized, finding.SubjectMocked,
	}, code)
}

// stopsOthers reports whether the charge is about whichever tests no longer run, not about those that it names.
func (c *charge) stopsOthers() bool {
	return c.Code == finding.TestFocused || len(c.Tests) == 0 && (c.Code == finding.TestExcluded || c.Code == finding.TestSkipped)
}

// removes reports whether the charge may be about only some rows or subtests of a test, which then no longer run.
func (c *charge) removes() bool {
	return slices.Contains([]finding.Code{finding.TestSkipped, finding.TestExcluded, finding.TestDeleted, finding.AssertionDeleted}, c.Code)
}

// sweeping reports whether the tests that no longer run may be in any file.
func (c *charge) sweeping() bool { return c.stopsOthers() && len(c.Tests) == 0 }

// accused is a test that ran, as a charge names it.
type accused struct {
	runner.Test
	written finding.Test
	// In a test that lost rows, dropped is set for each of those and spared for the others.
	dropped, spared bool
}

// accused returns the results, among those of the baseline's tests, that the charge is about.
func (c *charge) accused(results []runner.Test, old roster, now census) []accused {
	var all []accused
	add := func(written finding.Test, rows []runner.Test) {
		// Where rows or subtests stopped running, the finding is about those, and not about one whose expectation changed.
		partial := c.stopsOthers() || c.removes() && slices.ContainsFunc(rows, func(row runner.Test) bool { return !now.runs(row) })
		for _, row := range rows {
			// A deleted assertion may also be one that the remaining rows shared.
			if spared := partial && now.runs(row); !spared || c.Code == finding.AssertionDeleted {
				all = append(all, accused{row, written, partial && !spared, spared})
			}
		}
	}
	if c.sweeping() {
		add(finding.Test{}, results)
	}
	for _, written := range c.Tests {
		if c.stopsOthers() {
			written.Titles = nil
		}
		add(written, old.find(written))
	}
	return all
}

// explains reports whether the weakening is what keeps a failure from showing. It is
// not when the old test fails at some other line and the change rewrote more of the test.
func (t *trial) explains(c *charge, a accused) bool {
	if a.spared {
		return false
	}
	lines := linesIn(a.Test)
	if len(a.written.Lost) == 0 || len(lines) == 0 {
		return true
	}
	for _, lost := range a.written.Lost {
		if slices.ContainsFunc(lines, func(line int) bool { return lost[0] <= line && line <= lost[1] }) {
			return true
		}
	}
	// A swallowed error or a mocked subject also hides what is thrown on the way to the assertion.
	if !a.Assertion && (c.Code == finding.AssertionNeutralized || c.Code == finding.SubjectMocked) {
		return true
	}
	return (!a.Assertion || a.dropped) && t.onlyLostLines(a.written)
}

// onlyLostLines reports whether the change added no line to a test.
func (t *trial) onlyLostLines(written finding.Test) bool {
	for _, pair := range t.Integrity.Pairs {
		if pair.Before != nil && pair.After != nil && pair.Before.File == written.File && pair.Before.Line == written.Line {
			before := sourceOf(t.Change.Base, *pair.Before)
			return !slices.ContainsFunc(sourceOf(t.Change.Head, *pair.After), func(line string) bool { return line != "" && !slices.Contains(before, line) })
		}
	}
	return false
}

// sourceOf returns the trimmed lines of a test, or of its whole file if its end is not known.
func sourceOf(tree fs.FS, test finding.Test) []string {
	text, _ := fs.ReadFile(tree, test.File)
	lines := strings.Split(string(text), "\n")
	if 0 < test.Line && test.Line <= test.EndLine && test.EndLine <= len(lines) {
		lines = lines[test.Line-1 : test.EndLine]
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// proof returns the gravest thing shown: a test that still passes acquits only if all the others do.
func (c *charge) proof() finding.Proof {
	for _, outcome := range []finding.ProofOutcome{finding.HidesFailure, finding.Flaky, finding.Inconclusive, finding.StillPasses} {
		if at := slices.IndexFunc(c.proofs, func(p finding.Proof) bool { return p.Outcome == outcome }); at >= 0 {
			return c.proofs[at]
		}
	}
	return finding.Proof{Outcome: finding.Inconclusive, Detail: "no command ran the baseline's version with a result for each test"}
}

func (p *prover) settleCharges() {
	p.result.Proofs = map[string]finding.Proof{}
	for _, c := range p.charges {
		proof := c.proof()
		if c.Code != finding.TestNoLongerRuns {
			p.result.Proofs[c.Fingerprint] = proof
		} else {
			c.Proof = &proof
			p.result.Findings = append(p.result.Findings, c.Finding)
		}
		if proof.Outcome == finding.Inconclusive || proof.Outcome == finding.Flaky {
			what := "whether " + string(c.Code) + " hides a failure"
			if len(c.Tests) == 1 && len(c.Tests[0].Titles) > 0 {
				what += " of " + title(c.Tests[0].Titles)
			}
			p.unchecked(what, c.File, proof.Detail)
		}
	}
}
