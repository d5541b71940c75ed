package proof

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// stage is a scratch copy of one blend, in which a suite runs.
type stage struct {
	*trial
	// name says what the blend is, for the log.
	name  string
	tree  *blend
	space sandbox.Space
	// setAside holds the tests that were taken out so that the others would compile.
	setAside []runner.Test
}

// run is what a suite gave on a stage.
type run struct {
	runner.Results
	byID map[string]runner.Test
}

func runOf(results runner.Results) run {
	r := run{Results: results, byID: make(map[string]runner.Test, len(results.Tests))}
	// Of tests that share an id, the one that ended worst stands for all.
	order := []runner.Status{runner.Skipped, runner.Passed, runner.Unfinished, runner.Failed}
	for _, test := range results.Tests {
		if slices.Index(order, test.Status) > slices.Index(order, r.status(test)) {
			r.byID[id(test)] = test
		}
	}
	return r
}

// id tells a test from the others in the same version of its file.
func id(test runner.Test) string { return place(test) + "\x00" + strings.Join(test.Titles, "\x00") }

// status returns how a test of the same sources ended here, or "".
func (r run) status(test runner.Test) runner.Status { return r.byID[id(test)].Status }

func (t *trial) stage(name string, tree *blend) *stage {
	return &stage{trial: t, name: name, tree: tree}
}

func (s *stage) close() {
	if s.space != nil {
		s.fail(finding.InfrastructureFailed, s.space.Close())
		s.space = nil
	}
}

// run runs at least the scope. The first run makes the copy, so a later one cannot be wider.
func (s *stage) run(ctx context.Context, covered scope) run {
	results := s.attempt(ctx, covered)
	for range maxPrunings {
		if !s.prune(results.Broken) {
			break
		}
		s.close()
		results = s.attempt(ctx, covered)
	}
	results.Tests = append(results.Tests, s.setAside...)
	return runOf(results)
}

func (s *stage) attempt(ctx context.Context, covered scope) runner.Results {
	job := runner.Job{Command: s.suite.Command, Folder: s.Folder, Files: s.tree, Secrets: slices.Clone(s.Secrets), Preview: excerptLines}
	job.PassEnv()
	job.Steps = slices.DeleteFunc(script.Expand(s.tree, job.Dir(), job.Command.Run), onlyChecks)
	// A command with a result file of its own is one that we do not know how to narrow.
	known := job.Command.Results == ""
	if s.space == nil {
		if known && !covered.all && slices.ContainsFunc(script.Calls(job.Steps), func(c script.Call) bool { return c.Name == "ng test" }) {
			isolateSpecs(s.tree, covered)
		}
		space, err := s.Space.Fork(ctx, sandbox.Sources{Tree: s.tree, Original: s.Change.Head})
		if err != nil {
			if ctx.Err() == nil {
				s.fail(finding.FromError(err).Code, err)
			}
			return runner.Results{Gaps: []string{"no scratch copy could be made"}}
		}
		s.space = space
	}
	if known {
		job.Edit = func(call script.Call) (script.Call, bool) {
			return narrow(call, selection{scope: covered, files: s.tree, root: s.space.Root()})
		}
	}
	// After a failed build, the tests would run what an earlier one left.
	job.GoOn = func(ran runner.Ran) bool { return script.Plays([]script.Step{ran.Step}, script.Tests) }
	output := s.begin(job.Command.Name+": "+s.name, job.Secrets)
	job.Output = output
	outcome := runner.Run(ctx, s.space, job)
	s.fail(finding.InfrastructureFailed, output.Flush())
	s.fail(finding.CleanupUnconfirmed, outcome.Process.CleanupErr)
	return s.read(outcome)
}

// onlyChecks reports whether a step of a test script does nothing that its tests need.
func onlyChecks(step script.Step) bool {
	if !step.Plain || len(step.Calls) != 1 {
		return false
	}
	call := step.Calls[0]
	return call.Role == script.Lints || call.Role == script.Formats || call.Role == script.Types && (call.Has("--noEmit") || call.Name == "mypy")
}

// read puts the reason for a bad ending first among the gaps, and takes the copy's path out of messages.
func (s *stage) read(outcome runner.Outcome) runner.Results {
	results := outcome.Results
	switch outcome.Process.Ending {
	case process.Exited:
		if len(results.Gaps) > 0 && len(outcome.Steps) > 0 {
			last := outcome.Steps[len(outcome.Steps)-1]
			if len(last.Diagnostics) > 0 {
				results.Gaps = slices.Insert(results.Gaps, 0, "the tests did not compile: "+last.Diagnostics[0].Message)
			}
		}
	case process.Cancelled:
		results.Gaps = slices.Insert(results.Gaps, 0, "the run was stopped")
	case process.Broken:
		results.Gaps = slices.Insert(results.Gaps, 0, "the command could not be run")
	default:
		results.Gaps = slices.Insert(results.Gaps, 0, "the command met its deadline")
	}
	root := s.space.Root()
	plain := strings.NewReplacer("file://"+root+"/", "", root+"/", "", root+`\`, "", root, ".")
	for i := range results.Tests {
		test := &results.Tests[i]
		test.Message = plain.Replace(test.Message)
		for j, title := range test.Titles {
			// A title made from a path must be the same in every copy, and in the project itself.
			test.Titles[j] = strings.ReplaceAll(title, root, s.Space.Root())
		}
	}
	for i := range results.Broken {
		results.Broken[i].Message = plain.Replace(results.Broken[i].Message)
	}
	return results
}

// runBaseline runs the old tests on the old code. That is on the new
// dependencies, unless the old code cannot be built without its own.
func (t *trial) runBaseline(ctx context.Context, covered scope) run {
	results := t.runOnce(ctx, "the baseline", t.oldCode(), covered)
	if len(t.sides.dependencies) > 0 && (len(results.Tests) == 0 || slices.ContainsFunc(results.Broken, didNotBuild)) {
		return t.runOnce(ctx, "the baseline, on its own dependencies", blendOf(t.Change, t.Change.Files), covered)
	}
	return results
}

func didNotBuild(broken runner.Broken) bool { return !strings.Contains(broken.Message, "panic: ") }

func (t *trial) runOnce(ctx context.Context, name string, tree *blend, covered scope) run {
	s := t.stage(name, tree)
	defer s.close()
	return s.run(ctx, covered)
}

// whyNot says why a run has no result for the tests of a file.
func (r run) whyNot(file string) string {
	for _, broken := range r.Broken {
		if broken.Path == file || broken.Path == path.Dir(file) || broken.Path == "" {
			return "it did not compile or load: " + headline(broken.Message)
		}
	}
	if len(r.Gaps) > 0 {
		return r.Gaps[0]
	}
	return "the runner did not run it"
}

// namesSources reports whether a runner places its tests in files of the tree.
func namesSources(tree fs.FS, tests []runner.Test) bool {
	return len(tests) == 0 || slices.ContainsFunc(tests, func(test runner.Test) bool {
		_, err := fs.Lstat(tree, test.File)
		return err == nil
	})
}
