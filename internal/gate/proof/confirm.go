package proof

import (
	"context"
	"slices"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// carefulRepeats is how often a failure is repeated when runs go one at a time.
const carefulRepeats = 2

// verdict is what the runs of one baseline test on the new code amount to.
type verdict struct {
	test runner.Test
	finding.Proof
}

// confirm repeats the failures of a replay and runs their control, unless that is known.
//
// The quick way runs only the failed tests, and both runs at once. That can
// spoil a result, since tests may share a port or rely on their order, so what
// it does not confirm is settled one run at a time, in the replay's own scope.
func (s *stage) confirm(ctx context.Context, covered scope, failed []runner.Test, known *baseline) []verdict {
	if len(failed) == 0 {
		return nil
	}
	var control, quick run
	if known != nil {
		control = known.results
	}
	if s.narrowable() {
		var both sync.WaitGroup
		only := exactly(failed)
		if known == nil {
			both.Go(func() { control = s.runBaseline(ctx, only) })
		}
		quick = s.run(ctx, only.repeated())
		both.Wait()
	}
	first := control
	if known == nil && slices.ContainsFunc(failed, func(test runner.Test) bool { return first.status(test) != runner.Passed }) {
		control = s.runBaseline(ctx, covered)
	}
	doubted := func(test runner.Test) bool {
		return quick.status(test) != runner.Failed || quick.byID[id(test)].Flaky || first.status(test) != control.status(test)
	}
	var careful []run
	for len(careful) < carefulRepeats && slices.ContainsFunc(failed, doubted) {
		careful = append(careful, s.run(ctx, covered))
	}
	verdicts := make([]verdict, len(failed))
	for i, test := range failed {
		repeats := []run{quick}
		if doubted(test) {
			repeats = careful
		}
		verdicts[i] = verdict{test, weigh(test, repeats, control, len(s.sides.code) == 0)}
	}
	return verdicts
}

// narrowable reports whether the suite's command has a runner that can be told which tests to run.
func (t *trial) narrowable() bool {
	job := runner.Job{Command: t.suite.Command, Folder: t.Folder}
	calls := script.Calls(script.Expand(t.Change.Head, job.Dir(), job.Command.Run))
	return job.Command.Results == "" && slices.ContainsFunc(narrowers(), func(n narrower) bool {
		return slices.ContainsFunc(calls, func(c script.Call) bool { return c.Name == n.tool })
	})
}

// weigh applies the rules of evidence to a test that failed once on the new code.
func weigh(test runner.Test, repeats []run, control run, sameCode bool) finding.Proof {
	inconclusive := func(why string) finding.Proof { return finding.Proof{Outcome: finding.Inconclusive, Detail: why} }
	flaky := func(where string) finding.Proof {
		return finding.Proof{Outcome: finding.Flaky, Detail: "it is flaky: it both passed and failed on " + where + ": " + headline(test.Message)}
	}
	if slices.ContainsFunc(repeats, func(r run) bool { return r.status(test) == runner.Passed }) {
		return flaky("the new code")
	}
	switch control.status(test) {
	case runner.Passed:
	case runner.Failed:
		return inconclusive("it already fails on the baseline's code: " + headline(control.byID[id(test)].Message))
	default:
		return inconclusive("it fails, but gave no result on the baseline's code: " + control.whyNot(test.File))
	}
	if sameCode {
		return flaky("the same code")
	}
	for _, r := range repeats {
		if r.status(test) != runner.Failed {
			return inconclusive("it failed once and could not be repeated: " + r.whyNot(test.File))
		}
	}
	return finding.Proof{Outcome: finding.HidesFailure, Detail: excerpt(test.Message)}
}
