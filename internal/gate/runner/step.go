package runner

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// maxEvent is the longest line of a runner's stream that is read.
const maxEvent = 1 << 20

// step runs one step with its tools asked for results, and reads what they leave.
func (x *execution) step(ctx context.Context, step script.Step) Ran {
	ran := Ran{Step: step}
	asked, requests, err := x.ask(x.withoutLookups(step))
	if err != nil {
		ran.Process = process.Result{Err: err, ExitCode: -1}
		return ran
	}
	preview := diagnostic.Preview{Size: x.Preview}
	reader := diagnostic.Reader{ListsFiles: step.Plain && listsFiles(asked.Calls[0])}
	lines := &diagnostic.Lines{Width: diagnostic.MaxLine, Sample: true, Each: func(line string) {
		line = diagnostic.Plain(line)
		preview.Line(line)
		reader.Line(line)
	}}
	masker := process.NewMasker(lines, x.Secrets)
	output, flush := throughStream(requests, io.MultiWriter(x.Output, masker))

	spec := process.Spec{
		Shell: asked.Line, Dir: asked.Dir, Env: slices.Concat(environment(x.space.Root(), asked), x.Env, asked.Env), Output: output,
		IdleTimeout: time.Duration(x.Command.IdleTimeoutMs) * time.Millisecond,
	}
	if !x.deadline.IsZero() {
		spec.Timeout = max(time.Until(x.deadline), time.Millisecond)
	}
	if x.Command.Name == config.Install {
		ran.Process = sandbox.Install(ctx, x.space, spec)
	} else {
		ran.Process = x.space.Run(ctx, spec)
	}
	if err := flush(); err != nil && ran.Process.Ending == process.Exited {
		ran.Process.Ending, ran.Process.Err = process.Broken, err
	}
	_ = masker.Flush() // Writing to lines cannot fail.
	lines.Flush()

	ran.Diagnostics, ran.Partial, ran.Preview = reader.Found, reader.Overflow || lines.Skipped, preview.Lines()
	for _, r := range requests {
		if r.retry != nil && r.retry(ran) {
			return x.step(ctx, step)
		}
		if r.after != nil {
			r.after(ctx)
		}
		ran.Results.add(x.collect(r))
	}
	// Vitest's results leave out what a suite's hook threw.
	for i, broken := range ran.Results.Broken {
		ran.Results.Broken[i].Message = cmp.Or(broken.Message, strings.Join(ran.Preview, "\n"))
	}
	return ran
}

// withoutLookups lets the shell say that a tool is missing, where npx would first look it up in the registry.
func (x *execution) withoutLookups(step script.Step) script.Step {
	for i, call := range step.Calls {
		if step.Plain && slices.Equal(call.Launcher, []string{"npx"}) && !strings.Contains(call.Program[0], "@") {
			if _, found := Find(x.space.Root(), call.Dir, call.Program[0]); !found {
				call.Launcher = nil
				step = step.With(i, call)
			}
		}
	}
	return step
}

// throughStream passes the output through the runner that reports on it, if
// there is one, so that the log holds text and not events.
func throughStream(requests []*request, output io.Writer) (io.Writer, func() error) {
	at := slices.IndexFunc(requests, func(r *request) bool { return r.stream != nil })
	if at < 0 {
		return output, func() error { return nil }
	}
	var failure error
	events := &diagnostic.Lines{Width: maxEvent, Each: func(line string) {
		if _, err := io.WriteString(output, requests[at].stream(line)); err != nil {
			failure = err
		}
	}}
	return events, func() error {
		events.Flush()
		return failure
	}
}

func listsFiles(call script.Call) bool {
	return call.Name == "gofmt" && call.Has("-l") && !call.Has("-d") || call.Name == "prettier" && call.Has("-l", "--list-different")
}
