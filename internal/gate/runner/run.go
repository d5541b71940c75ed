package runner

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Job is one run of a command.
type Job struct {
	Command config.Command
	// Folder is the project's folder, relative to the repository's root.
	Folder string
	// Files is the sources that the Space holds.
	Files fs.FS
	// Steps is what to run. If nil, it is Command.Run as Files expands it.
	Steps []script.Step
	// Coverage asks each runner for coverage, if the project declares its provider.
	// ForceCoverage asks even if it does not.
	Coverage, ForceCoverage bool
	// Edit, if set, may change each call of a test runner before it is asked for
	// results. A step is left out when Edit keeps none of its runners.
	Edit func(script.Call) (edited script.Call, keep bool)
	// GoOn, if set, is asked after a step that exited with a failure whether to run the next.
	GoOn func(Ran) bool
	// Env holds more variables for every step.
	Env []string
	// Output receives all that the command prints. Secrets are masked in what is read of it.
	Output  io.Writer
	Secrets []string
	// Preview is the number of lines to keep of each step's output.
	Preview int
}

// Dir returns the folder in which the command starts, relative to the repository's root.
func (j Job) Dir() string { return path.Join(".", j.Folder, j.Command.Cwd) }

// PassEnv gives the job the variables that its command names, and masks their values.
func (j *Job) PassEnv() {
	for _, name := range j.Command.Env {
		if value, ok := os.LookupEnv(name); ok {
			j.Env, j.Secrets = append(slices.Clip(j.Env), name+"="+value), append(slices.Clip(j.Secrets), value)
		}
	}
}

// Outcome is what came of a Job.
type Outcome struct {
	// Process is how the last step to run ended.
	Process process.Result
	Steps   []Ran
	// Tested is set when the command was to give per-test results.
	Tested bool
	Results
	// Coverage is nil unless some was read. Measured holds the folders of the
	// runners or files that gave it; Unmeasured, those that gave none.
	Coverage   coverage.Data
	Measured   []string
	Unmeasured []Unmeasured
	// Bundled is set when coverage was measured on a bundle.
	Bundled bool
	// TooLarge is the error of a result or coverage file past its limit.
	TooLarge error
}

// Ran is one step that ran.
type Ran struct {
	// Step is as the project wrote it, without what we added.
	Step    script.Step
	Process process.Result
	// Diagnostics holds what the step's tools reported. Partial is set when a part of the output was not read.
	Diagnostics []diagnostic.Diagnostic
	Partial     bool
	Preview     []string
	// Results holds the results of this step's runners alone.
	Results Results
}

// Unmeasured is a part of the project for which there is no coverage.
type Unmeasured struct {
	Dir, Why string
	Cause    Cause
	Command  config.Command
}

// Cause is why there is no coverage.
type Cause int

// The causes.
const (
	// Unreadable coverage was asked for, and is missing, stale or not valid.
	Unreadable Cause = iota
	// Undeclared has a provider that the project does not depend on, or none at all.
	Undeclared
	// NotInstalled has a provider that is declared and cannot be found.
	NotInstalled
)

type execution struct {
	Job
	space    sandbox.Space
	deadline time.Time
	outcome  Outcome
}

// Run runs a command's steps in order, up to the first that fails, under the command's deadlines.
func Run(ctx context.Context, space sandbox.Space, job Job) Outcome {
	if job.Steps == nil {
		job.Steps = script.Expand(job.Files, job.Dir(), job.Command.Run)
	}
	if job.Output == nil {
		job.Output = io.Discard
	}
	x := &execution{Job: job, space: space}
	if job.Command.TimeoutMs > 0 {
		x.deadline = time.Now().Add(time.Duration(job.Command.TimeoutMs) * time.Millisecond)
	}
	declared := x.declaredFiles()
	x.outcome.Process = process.Result{Ending: process.Exited}
	for _, step := range perAngularProject(job.Files, job.Steps) {
		step, keep := x.edit(step)
		if !keep {
			continue
		}
		ran := x.step(ctx, step)
		x.outcome.Steps = append(x.outcome.Steps, ran)
		x.outcome.Process = ran.Process
		x.outcome.add(ran.Results)
		exited := ran.Process.Ending == process.Exited && ran.Process.CleanupErr == nil
		if !ran.Process.OK() && (!exited || job.GoOn == nil || !job.GoOn(ran)) {
			break
		}
	}
	x.outcome.add(x.collect(declared))
	x.noteUnknownRunners()
	x.outcome.sort()
	return x.outcome
}

// declaredFiles awaits the files that the config names, for runners that we do not recognise.
func (x *execution) declaredFiles() *request {
	r := &request{execution: x, tree: x.tree(x.Dir())}
	if x.Command.Results != "" {
		r.readFile(x.Command.Results, readAny)
	}
	if x.Command.Coverage != "" && x.Coverage {
		r.coverageFile = r.await(x.Command.Coverage)
	}
	return r
}

// noteUnknownRunners records the members of a workspace whose tests ran under a runner that we cannot ask.
func (x *execution) noteUnknownRunners() {
	if !x.Coverage || x.Command.Coverage != "" {
		return
	}
	known := Runners(x.Files, x.Steps)
	for _, step := range x.Steps {
		if step.Dir != x.Dir() && !slices.ContainsFunc(known, func(c script.Call) bool { return c.Dir == step.Dir }) {
			x.outcome.Unmeasured = append(x.outcome.Unmeasured, Unmeasured{Dir: step.Dir, Cause: Undeclared, Command: x.Command, Why: "the test runner of " + step.Dir + " is not one that we recognise"})
		}
	}
}

func (x *execution) tree(dir string) *locate.Tree {
	return &locate.Tree{Files: x.Files, Root: x.space.Root(), Dir: dir}
}

func (x *execution) edit(step script.Step) (script.Step, bool) {
	runners, kept := 0, 0
	for i, call := range step.Calls {
		if x.Edit == nil || call.Role != script.Tests {
			continue
		}
		runners++
		if edited, keep := x.Edit(call); keep {
			step = step.With(i, edited)
			kept++
		}
	}
	return step, runners == 0 || kept > 0
}
