package verifier

import (
	"context"
	"errors"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// The report and its parts. docs/report.md describes their fields.
type (
	// Report is the whole result of one run.
	Report = report.Report
	// Status is the verdict of a run.
	Status = report.Status
	// Gate is the outcome of one gate.
	Gate = report.Gate
	// Event is the start or the end of a gate.
	Event = report.Event
	// Finding is one thing that a run found.
	Finding = finding.Finding
	// Code names a kind of finding, such as "TEST_SKIPPED".
	Code = finding.Code
	// Severity is "BLOCK", "REVIEW" or "INFO".
	Severity = finding.Severity
)

// The statuses of a finished run. Only Pass is a verdict for the change.
const (
	Pass       = report.Pass
	Partial    = report.Partial
	Fail       = report.Fail
	Error      = report.Error
	Incomplete = report.Incomplete
)

// DefaultPreview is how many lines of a failed gate's output a report holds.
const DefaultPreview = 20

// Options says what to verify. The zero value runs the profile "agent" on the working directory.
type Options struct {
	// Dir is a folder in the repository.
	Dir string
	// Profile is "policy", "fast", "agent" or "full".
	Profile string
	// Base is the baseline ref. The default is the default branch, or the one that its config names.
	Base string
	// Head is a commit to judge in place of the files on disk. Only "policy" takes it.
	Head string

	// Gates narrows the run to these gates and what they depend on. Such a run is at best Partial.
	Gates []string
	// All runs every gate of the profile, whatever changed. A CI system's variables do the same.
	All bool
	// Jobs is how many gates run at once. The default is the config's.
	Jobs int
	// FailFast stops the other gates at the first failure.
	FailFast bool
	// Preview is how many lines of a failed gate's output the report holds: 0 for DefaultPreview, below 0 for none.
	Preview int

	// FailOn, the floors and Accept override the config. One that loosens it is refused, unless the config allows that.
	FailOn                              Severity
	CoverageLines, CoverageChangedLines *float64
	// Accept holds the fingerprints of findings to waive.
	Accept []string

	// Isolation, if set, runs gates in a copy, under a uid of their own. It needs root on Linux.
	Isolation *Isolation
	// ResultsDir is where runs are stored. The default is the project's .verification folder.
	ResultsDir string

	// Acceptances, if set, returns who accepted each fingerprint. It is for a
	// caller that has checked their right to; it is called at most once.
	Acceptances func(ctx context.Context, allowAuthor bool) (map[string]string, error)
	// Observe, if set, is told when a gate starts and ends.
	Observe func(Event)
}

// Isolation says what crosses the boundary around gates.
type Isolation struct {
	// Env names the variables that gates inherit. Their values are masked in logs and the report.
	Env []string
	// Carry names ignored paths to copy in, relative to the repository's root.
	Carry []string
	// CacheDir keeps package and build caches between runs.
	CacheDir string
	// Checkout is the user's checkout, where Dir is a scratch clone of it.
	Checkout string
	// Protect names more paths that gates must be unable to write.
	Protect []string
}

func (o Options) check() error {
	var faults []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			faults = append(faults, finding.Errorf(finding.UsageInvalid, "", format, args...))
		}
	}
	profiles := []string{config.Policy, config.Fast, config.Agent, config.Full}
	require(slices.Contains(profiles, o.Profile), "there is no profile %q: use policy, fast, agent or full", o.Profile)
	require(o.Head == "" || o.Profile == config.Policy, "--head needs the profile policy: gates run on the files on disk")
	require(o.Jobs >= 0 && o.Jobs <= config.MaxJobs, "-j must be from 1 to %d", config.MaxJobs)
	require(slices.Contains([]Severity{"", finding.Block, finding.Review, finding.Info}, o.FailOn), "--fail-on must be BLOCK, REVIEW or INFO, not %q", o.FailOn)
	for _, floor := range []*float64{o.CoverageLines, o.CoverageChangedLines} {
		require(floor == nil || *floor >= 0 && *floor <= 100, "a coverage floor must be from 0 to 100")
	}
	return errors.Join(faults...)
}
