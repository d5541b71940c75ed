package runner

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/coverage"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

//go:embed assets
var assets embed.FS

// request is what we ask of one call of a tool, and how to read its answer.
type request struct {
	*execution
	// call is what will run; original is how the project wrote it.
	call, original script.Call
	env            []string
	tree           *locate.Tree
	// out is a new folder for the answer.
	out string
	err error

	// stream, if set, takes each line of output and returns the text to log for it.
	stream       func(line string) string
	results      func() (Results, error)
	coverageFile *awaited
	// rerun returns the command that runs one test again.
	rerun func(Test) []string
	// retry, if set, may ask for the step to be run again. after runs once the step has.
	retry func(Ran) bool
	after func(context.Context)
}

// ask returns the step as it will run, and a request for each call that we have something to ask of.
func (x *execution) ask(step script.Step) (script.Step, []*request, error) {
	var requests []*request
	written := step
	for i, call := range written.Calls {
		tool, ok := adapterFor(x.Files, written, call)
		if !ok || call.Role != script.Tests && !x.Command.FromPreset {
			continue
		}
		r := &request{execution: x, call: Once(call), original: Once(call), tree: x.tree(call.Dir)}
		if r.out, r.err = x.space.TempDir(); r.err != nil {
			return step, nil, r.err
		}
		// A config that names the result file has set the runner's reporters itself.
		if call.Role != script.Tests || x.Command.Results == "" {
			tool.ask(r)
		}
		if tool.cover != nil {
			if provider, ok := r.measure(); ok {
				tool.cover(r, provider)
			}
		}
		if r.err != nil {
			return step, nil, r.err
		}
		step = step.With(i, r.call)
		step.Env = append(step.Env, r.env...)
		requests = append(requests, r)
	}
	return step, requests, nil
}

// file returns the path of a file in the answer's folder.
func (r *request) file(name string) string { return filepath.Join(r.out, name) }

// asset puts one of our scripts in the answer's folder, and returns its path.
// Each of pairs is a placeholder and the text that replaces it.
func (r *request) asset(name string, pairs ...string) string {
	data, err := assets.ReadFile("assets/" + name)
	if err == nil {
		err = writeNew(r.file(name), strings.NewReplacer(pairs...).Replace(string(data)))
	}
	r.err = errors.Join(r.err, err)
	return r.file(name)
}

// writeNew refuses a path that exists, since another gate may have put a link there.
func writeNew(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Chmod(0o644), file.Close())
}

// reader reads one format of result file.
type reader func(data []byte, tree *locate.Tree) (Results, error)

// readFile says that the results will be in a file.
func (r *request) readFile(name string, read reader) {
	awaited := r.await(name)
	r.results = func() (all Results, err error) {
		err = awaited.each(r.space, MaxResults, func(file io.Reader) error {
			data, err := io.ReadAll(file)
			if err == nil {
				var results Results
				results, err = read(change.Text(data), r.tree)
				all.add(results)
			}
			return err
		})
		if err != nil {
			err = fmt.Errorf("the result file %w", err)
		}
		return all, err
	}
}

// collect reads the answer to a request.
func (x *execution) collect(r *request) Results {
	x.collectCoverage(r)
	if r.results == nil {
		return Results{}
	}
	x.outcome.Tested = true
	results, err := r.results()
	if errors.Is(err, sandbox.ErrTooLarge) {
		x.outcome.TooLarge = err
	}
	if err != nil {
		results.Gaps = append(results.Gaps, err.Error())
	}
	for i, test := range results.Tests {
		if test.Status == Passed || test.Status == Skipped {
			continue
		}
		results.Tests[i].Message = process.Mask(test.Message, x.Secrets)
		if r.rerun != nil {
			results.Tests[i].Rerun, results.Tests[i].Dir = r.rerun(test), r.tree.Dir
		}
	}
	for i, broken := range results.Broken {
		results.Broken[i].Message = process.Mask(broken.Message, x.Secrets)
	}
	return results
}

func (x *execution) collectCoverage(r *request) {
	if r.coverageFile == nil {
		return
	}
	data := coverage.Data{}
	err := r.coverageFile.each(x.space, coverage.MaxSize, func(file io.Reader) error {
		more, err := coverage.Read(file, r.tree.File)
		data.Merge(more)
		return err
	})
	if errors.Is(err, sandbox.ErrTooLarge) {
		x.outcome.TooLarge = err
	}
	if err != nil {
		r.unmeasured(Unreadable, "the coverage file "+err.Error())
		return
	}
	if x.outcome.Coverage == nil {
		x.outcome.Coverage = coverage.Data{}
	}
	x.outcome.Coverage.Merge(data)
	x.outcome.Measured = append(x.outcome.Measured, r.tree.Dir)
}

func (r *request) unmeasured(cause Cause, why string) {
	r.outcome.Unmeasured = append(r.outcome.Unmeasured, Unmeasured{Dir: r.tree.Dir, Why: why, Cause: cause, Command: r.Command})
}

// command returns the runner as the project starts it, with other arguments.
func (r *request) command(args ...string) []string {
	return slices.Concat(r.original.Launcher, r.original.Program, args)
}

// relative returns a test's file as seen from the tool's folder.
func (r *request) relative(test Test) string { return locate.Relative(r.tree.Dir, test.File) }

// flagsOf returns those of the flags that the call has, with their values.
func flagsOf(call script.Call, flags ...string) []string {
	var kept []string
	for _, flag := range flags {
		if value := call.Value(flag); value != "" {
			kept = append(kept, flag, value)
		}
	}
	return kept
}
