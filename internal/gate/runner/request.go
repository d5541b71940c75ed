package runner

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	// retry, if set, may ask for the step to be run again. after tidies up.
	retry func(Ran) bool
	after func()
}

// ask returns the step as it will run, and a request for each call that we have something to ask of.
func (x *execution) ask(step script.Step) (script.Step, []*request, error) {
	var requests []*request
	written := step
	for i, call := range written.Calls {
		tool, ok := adapterFor(x.Files, written, call)
		if !ok || !x.asks(call) {
			continue
		}
		r := &request{execution: x, call: Once(call), original: Once(call), tree: x.tree(call.Dir)}
		if r.out, r.err = x.space.TempDir(); r.err == nil {
			tool.ask(r)
		}
		if r.err != nil {
			return step, nil, r.err
		}
		if x.Command.Results != "" {
			r.results = nil
		}
		step = step.With(i, r.call)
		step.Env = append(step.Env, r.env...)
		requests = append(requests, r)
	}
	return step, requests, nil
}

// asks reports whether a call is ours to add to. A config that names the
// result file has set the runner's reporters itself.
func (x *execution) asks(call script.Call) bool {
	if call.Role == script.Tests {
		return x.Command.Results == ""
	}
	return x.Command.FromPreset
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

// awaited is a file that a command is to write.
type awaited struct {
	// shown names it in a message.
	path, shown string
	before      fs.FileInfo
}

// await notes how a file stands before the command runs. A relative name is in the tool's folder.
func (r *request) await(name string) *awaited {
	a := &awaited{path: name, shown: filepath.Base(name)}
	if !filepath.IsAbs(name) {
		a.path, a.shown = filepath.Join(r.space.Root(), r.tree.Dir, name), name
	}
	a.before, _ = os.Lstat(a.path)
	return a
}

func (a *awaited) open(space sandbox.Space, limit int64) (fs.File, error) {
	file, err := space.Open(a.path, limit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s was not written", a.shown)
	case errors.Is(err, sandbox.ErrTooLarge):
		return nil, fmt.Errorf("%s is over the limit of %d MiB: %w", a.shown, limit>>20, sandbox.ErrTooLarge)
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", a.shown, err)
	}
	if now, err := file.Stat(); err == nil && a.before != nil && now.ModTime().Equal(a.before.ModTime()) && now.Size() == a.before.Size() {
		_ = file.Close()
		return nil, fmt.Errorf("%s is stale: this run did not write it", a.shown)
	}
	return file, nil
}

// reader reads one format of result file.
type reader func(data []byte, tree *locate.Tree) (Results, error)

// readFile says that the results will be in a file.
func (r *request) readFile(name string, read reader) {
	awaited := r.await(name)
	r.results = func() (Results, error) {
		file, err := awaited.open(r.space, MaxResults)
		if err != nil {
			return Results{}, fmt.Errorf("the result file %w", err)
		}
		defer file.Close()
		data, err := io.ReadAll(file)
		if err != nil {
			return Results{}, err
		}
		results, err := read(change.Text(data), r.tree)
		if err != nil {
			err = fmt.Errorf("the result file %s cannot be read: %w", awaited.shown, err)
		}
		return results, err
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
	file, err := r.coverageFile.open(x.space, coverage.MaxSize)
	var data coverage.Data
	if err == nil {
		defer file.Close()
		if data, err = coverage.Read(file, r.tree.File); err != nil {
			err = fmt.Errorf("%s cannot be read: %w", r.coverageFile.shown, err)
		}
	}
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
	r.outcome.Unmeasured = append(r.outcome.Unmeasured, Unmeasured{Dir: r.tree.Dir, Why: why, Cause: cause, Call: r.original})
}

// command returns the runner as the project starts it, with other arguments.
func (r *request) command(args ...string) []string {
	return slices.Concat(r.original.Launcher, r.original.Program, args)
}

// relative returns a test's file as seen from the tool's folder.
func (r *request) relative(test Test) string { return locate.Relative(r.tree.Dir, test.File) }
