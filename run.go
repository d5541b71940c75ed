package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// run is one pass from the baseline to the verdict. Each step adds to its report and findings.
type run struct {
	Options
	report   Report
	findings []Finding
	record   *store.Run
	// ended holds the gates that have ended, for the stored record of a run that has not.
	ended []Gate

	subject   *baseline.Case
	config    *config.Config
	integrity *integrity.Result
	accepted  map[string]string
	plan      plan.Plan
}

func (r *run) judge(ctx context.Context, repo *change.Repo) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = finding.Errorf(finding.InternalError, "", "panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := r.prepare(ctx, repo); err != nil {
		return err
	}
	if r.Profile == config.Policy {
		return nil
	}
	ctx, cancel := r.withDeadline(ctx)
	defer cancel()
	err = r.runGates(ctx)
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	return err
}

// prepare does all that runs no command. The integrity gate comes before the
// plan, since an accepted change to the config decides which commands there are.
func (r *run) prepare(ctx context.Context, repo *change.Repo) (err error) {
	if err := r.check(); err != nil {
		return err
	}
	if repo.Bare() && r.Head == "" {
		return finding.Errorf(finding.UsageInvalid, "Use agent-verify policy --head REF.", "a bare repository has no files on disk to judge")
	}
	if r.subject, err = baseline.Load(ctx, repo, r.Base, r.Head); r.subject != nil {
		r.subject.Describe(&r.report)
	}
	if err != nil {
		return err
	}
	if err := r.configure(); err != nil {
		return err
	}
	ctx, cancel := r.withDeadline(ctx)
	defer cancel()
	took, err := r.checkIntegrity(ctx)
	if ctx.Err() != nil {
		return stopped(ctx)
	} else if err != nil {
		return err
	}
	r.plan, err = plan.Make(plan.Input{
		Config: *r.config, Profile: r.Profile, Change: r.subject.Change, All: r.All, CI: plan.InCI(os.Getenv), Only: r.Gates,
	})
	if err != nil {
		return err
	}
	r.report.Required = r.plan.Required
	r.listIntegrity(took)
	return r.config.RequireCommands(r.Profile)
}

// configure lays the flags over the config in force.
func (r *run) configure() (err error) {
	r.config, err = r.subject.Config.With(r.Profile, config.Flags{
		FailOn: r.FailOn, Lines: r.CoverageLines, ChangedLines: r.CoverageChangedLines, Accepts: len(r.Accept) > 0,
	})
	if err == nil {
		r.report.FailOn, r.report.Config.Digest = r.config.Profiles[r.Profile].FailOn, r.config.Digest()
	}
	return err
}

func (r *run) checkIntegrity(ctx context.Context) (took time.Duration, err error) {
	started := time.Now()
	if r.integrity, err = integrity.Check(ctx, r.subject.Change); err != nil {
		return 0, err
	}
	took = time.Since(started)
	r.integrity.Findings = r.rate(ctx, r.subject.Restate(r.integrity.Findings))
	if !acceptsConfig(r.integrity.Findings) {
		return took, nil
	}
	if err := r.subject.Adopt(); err != nil {
		return took, err
	}
	r.subject.Describe(&r.report)
	err = r.configure()
	// The new config rates everything but the change to itself.
	own := slices.DeleteFunc(slices.Clone(r.integrity.Findings), func(f Finding) bool { return !changesConfig(f) })
	r.integrity.Findings = slices.Concat(own, r.rate(ctx, slices.DeleteFunc(r.integrity.Findings, changesConfig)))
	return took, err
}

func (r *run) listIntegrity(took time.Duration) {
	decision := r.plan.Gate(report.IntegrityGate)
	listed := Gate{Name: report.IntegrityGate, Status: report.GateSkipped, Reason: decision.Reason}
	if decision.Selected {
		listed.Status, listed.DurationMs = report.GatePassed, took.Milliseconds()
		r.findings = append(r.findings, r.integrity.Findings...)
		r.report.NotChecked = append(r.report.NotChecked, r.integrity.NotChecked...)
		r.report.TestChanges = &r.integrity.TestChanges
	}
	r.report.Gates = append(r.report.Gates, listed)
}

// withDeadline ends ctx when the profile's time, counted from the run's start, is up.
func (r *run) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := r.config.Profiles[r.Profile].TimeoutMs
	return context.WithDeadlineCause(ctx, r.report.StartedAt.Add(time.Duration(limit)*time.Millisecond),
		fmt.Errorf("profile %s reached its deadline of %s", r.Profile, text.Duration(limit)))
}

func stopped(ctx context.Context) error {
	return finding.Errorf(finding.VerificationIncomplete, "", "The run is incomplete: %w", context.Cause(ctx))
}

// running is the record of a run that has not ended. Its exit code is the one that a kill would deserve.
func (r *run) running() Report {
	record := r.report
	record.SchemaVersion, record.Status, record.ExitCode = report.SchemaVersion, report.Running, report.ExitIncomplete
	record.Failures, record.Warnings, record.NotChecked = []Finding{}, []Finding{}, []finding.Unchecked{}
	record.Gates = append([]Gate{}, record.Gates...)
	record.FailOn = cmp.Or(record.FailOn, finding.Block)
	return record
}

// conclude gives the verdict on what the run found, and on the error that ended it, if one did.
func (r *run) conclude(ctx context.Context, err error) Report {
	if ctx.Err() != nil && (err == nil || errors.Is(err, ctx.Err())) {
		err = stopped(ctx)
	}
	errs := finding.AllFromError(err)
	if slices.ContainsFunc(errs, verdict.IsIncomplete) {
		r.findings = slices.DeleteFunc(r.findings, verdict.IsIncomplete)
	}
	r.findings = append(r.findings, errs...)
	if r.Profile == config.Full {
		verdict.RaiseUnsure(r.findings, r.config)
	}
	gate.Mask(&r.report, r.findings, r.secrets())
	r.report.DurationMs = time.Since(r.report.StartedAt).Milliseconds()
	return verdict.Decide(r.report, r.findings)
}
