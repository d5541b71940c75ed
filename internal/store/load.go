package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// ErrNoRun is wrapped by the error for a run that is not stored.
var ErrNoRun = errors.New("no stored run")

const maxReportSize = 256 << 20

// Load returns a stored run; for the id "", the latest. A run whose process died reads as INCOMPLETE.
func (s *Store) Load(id string) (report.Report, error) {
	if id == "" {
		return s.Latest()
	}
	if _, ok := parseID(id); !ok {
		return report.Report{}, s.readFailure(id, fs.ErrNotExist)
	}
	f, err := s.open()
	if err != nil {
		return report.Report{}, s.readFailure(id, err)
	}
	defer f.Close()
	doc, err := f.load(id)
	return doc, s.readFailure(id, err)
}

// Latest returns the run that began last, finished or not.
func (s *Store) Latest() (report.Report, error) {
	f, err := s.open()
	if err != nil {
		return report.Report{}, s.readFailure("", err)
	}
	defer f.Close()
	stored, err := f.decode(latestReport)
	if err != nil {
		return report.Report{}, s.readFailure("", err)
	}
	if _, ok := parseID(stored.RunID); !ok {
		return report.Report{}, s.readFailure("", fmt.Errorf("%s names no run", latestReport))
	}
	doc, err := f.load(stored.RunID)
	return doc, s.readFailure(stored.RunID, err)
}

// Recent yields the runs that can be read, the newest first, reading each only when asked.
func (s *Store) Recent() iter.Seq[report.Report] {
	return func(yield func(report.Report) bool) {
		f, err := s.open()
		if err != nil {
			return
		}
		defer f.Close()
		ids, _ := f.ids()
		for _, id := range ids {
			if doc, err := f.load(id); err == nil && !yield(doc) {
				return
			}
		}
	}
}

func (s *Store) readFailure(id string, err error) error {
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return s.failure("read the stored run", err)
	case id == "":
		return finding.Errorf(finding.UsageInvalid, "Run `agent-verify` first.", "%w in %s", ErrNoRun, s.dir)
	}
	return finding.Errorf(finding.UsageInvalid, fmt.Sprintf("The last %d runs are kept. Leave out --run for the latest.", Keep),
		"%w %q in %s", ErrNoRun, id, s.dir)
}

func (f folder) decode(name string) (doc report.Report, err error) {
	content, err := f.read(name, maxReportSize)
	if err != nil {
		return doc, err
	}
	if err := json.Unmarshal(content, &doc); err != nil {
		return report.Report{}, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}

func (f folder) load(id string) (report.Report, error) {
	name := path.Join(runsDir, id, reportFile)
	doc, err := f.decode(name)
	if err != nil || doc.Status != report.Running || f.isLive(id) {
		return doc, err
	}
	// It may have finished since the first read.
	if doc, err = f.decode(name); err != nil || doc.Status != report.Running {
		return doc, err
	}
	return unfinished(doc), nil
}

func unfinished(doc report.Report) report.Report {
	killed := finding.Finding{
		Code: finding.VerificationIncomplete, Severity: finding.Block, Gate: report.NoGate,
		Summary:     "the run ended before it reached a verdict: its process was killed",
		Help:        "Run it again.",
		Fingerprint: finding.Fingerprint(finding.VerificationIncomplete, "", "killed"),
	}
	doc.Status, doc.ExitCode = report.Incomplete, report.ExitIncomplete
	doc.PrimaryFailure, doc.Failures = &killed, append([]finding.Finding{killed}, doc.Failures...)
	return doc
}
