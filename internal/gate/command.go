package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

// minEvidence is how many lines of output are kept whatever the preview shows, since a fingerprint may need them.
const minEvidence = 20

// commandRun is one command gate on its way from a command to findings.
type commandRun struct {
	Request
	ended
	command config.Command
	job     runner.Job
	// touched holds the files that the change adds or edits.
	touched map[string]bool

	// These hold what was worked out already.
	trees                 map[string]*locate.Tree
	sources               map[string][]string
	added                 map[string][]int
	programs              map[[2]string]string
	changesFormatSettings func() bool
}

func newCommandRun(req Request, command config.Command) *commandRun {
	r := &commandRun{
		Request: req, command: command, programs: map[[2]string]string{},
		touched: map[string]bool{}, trees: map[string]*locate.Tree{}, sources: map[string][]string{}, added: map[string][]int{},
	}
	for _, file := range req.Change.Files {
		r.touched[file.Path] = true
	}
	r.changesFormatSettings = sync.OnceValue(r.findFormatSettings)
	return r
}

func (req Request) runCommand(ctx context.Context, command config.Command) (e ended) {
	start := time.Now()
	r := newCommandRun(req, command)
	r.gate = report.Gate{Name: command.Name, Status: report.GatePassed, Reason: req.Plan.Gate(command.Name).Reason, Command: command.Run}
	if command.Name == config.Install {
		r.gate.Reason = "an isolated run installs its own dependencies"
	}
	defer func() {
		// A panic on this goroutine would otherwise end the process, and leave no report.
		if cause := recover(); cause != nil {
			r.fail(report.GateError, finding.Finding{Code: finding.InternalError, Summary: fmt.Sprint("The verifier failed: ", cause), Evidence: string(debug.Stack())})
		}
		r.gate.DurationMs = time.Since(start).Milliseconds()
		e = r.ended
	}()
	if err := r.run(ctx); err != nil {
		r.fail(report.GateError, finding.FromError(err))
	}
	return r.ended
}

func (r *commandRun) run(ctx context.Context) (err error) {
	steps, pinned := runner.Steps(r.Change, r.Config.Folder, r.command)
	if pinned {
		r.gate.Reason += "; the baseline's scripts ran, because the change's drop a check"
	}
	r.job = runner.Job{
		Command: r.command, Folder: r.Config.Folder, Files: r.Change.Head, Steps: steps,
		Coverage:      r.Plan.Selected(report.CoverageGate) && slices.Contains(r.Plan.Gate(report.CoverageGate).DependsOn, r.command.Name),
		ForceCoverage: r.Config.Coverage.Demanded,
		GoOn:          r.mayBeOldDebt,
		Secrets:       r.Secrets, Preview: max(r.Preview, minEvidence),
	}
	r.job.PassEnv()
	if r.refuse() {
		return nil
	}
	if r.LogDir != "" {
		log, createErr := process.CreateLog(filepath.Join(r.LogDir, store.LogName(r.command.Name)), r.job.Secrets)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, log.Close()) }()
		r.job.Output, r.gate.Log = log, store.LogName(r.command.Name)
	}
	r.outcome = runner.Run(ctx, r.Space, r.job)
	r.judge(ctx)
	return nil
}

// fail ends the gate with findings. The first call gives the gate its status and reason.
func (r *commandRun) fail(status report.GateStatus, findings ...finding.Finding) {
	if r.gate.Status == report.GatePassed {
		r.gate.Status, r.gate.Reason = status, findings[0].Summary
		if more := len(findings) - 1; more > 0 {
			r.gate.Reason += fmt.Sprintf(" (and %d more)", more)
		}
		r.gate.Preview = r.preview(findings)
	}
	r.findings = append(r.findings, findings...)
}

// codeOf returns the code of a step's failure. A test script that also lints, or a
// gate with a name of the project's own, fails as the tool in it does.
func (r *commandRun) codeOf(step script.Step) finding.Code {
	code := r.code()
	general := code == finding.TestFailed || code == finding.CommandFailed
	switch {
	case !step.Plain:
	case step.Calls[0].Role == script.Formats:
		return finding.FormatFailed
	case step.Calls[0].Role == script.Lints && general:
		return finding.LintFailed
	case step.Calls[0].Role == script.Types && general:
		return finding.TypecheckFailed
	}
	return code
}

// code returns the code of this gate's failure.
func (r *commandRun) code() finding.Code {
	switch r.command.Name {
	case config.Format:
		return finding.FormatFailed
	case config.Lint:
		return finding.LintFailed
	case config.Typecheck:
		return finding.TypecheckFailed
	case config.Unit:
		return finding.TestFailed
	case config.Build:
		return finding.BuildFailed
	}
	return finding.CommandFailed
}
