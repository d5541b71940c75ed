// Package report is the document that a run stores and prints.
package report

import (
	"time"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// SchemaVersion is the version of the report's format.
const SchemaVersion = "1.0"

// Status is the verdict of a run.
type Status string

// The statuses of a run.
const (
	Running    Status = "RUNNING"
	Pass       Status = "PASS"
	Partial    Status = "PARTIAL"
	Fail       Status = "FAIL"
	Error      Status = "ERROR"
	Incomplete Status = "INCOMPLETE"
)

// The exit codes of a run.
const (
	ExitOK             = 0
	ExitFail           = 1
	ExitMisuse         = 3
	ExitInfrastructure = 4
	ExitIncomplete     = 5
)

// Report is the whole result of one run.
type Report struct {
	SchemaVersion string `json:"schemaVersion"`
	Status        Status `json:"status"`
	ExitCode      int    `json:"exitCode"`
	Profile       string `json:"profile"`
	// Version is the verifier's own.
	Version    string    `json:"version"`
	RunID      string    `json:"runId,omitempty"`
	StartedAt  time.Time `json:"startedAt"`
	DurationMs int64     `json:"durationMs"`
	Isolated   bool      `json:"isolated"`
	// Stale is never stored. A stored run that is shown again says here why it
	// is no longer about the files on disk.
	Stale string `json:"stale,omitempty"`
	// FailOn is the mildest severity that fails this run.
	FailOn finding.Severity `json:"failOn"`
	// Only holds the gates named by --gate; Required, every gate that a whole verdict needs.
	Only     []string `json:"only,omitempty"`
	Required []string `json:"required,omitempty"`

	Baseline Baseline `json:"baseline"`
	Tree     Tree     `json:"tree"`
	Config   Config   `json:"config"`

	PrimaryFailure *finding.Finding    `json:"primaryFailure"`
	Failures       []finding.Finding   `json:"failures"`
	Warnings       []finding.Finding   `json:"warnings"`
	Gates          []Gate              `json:"gates"`
	NotChecked     []finding.Unchecked `json:"notChecked"`

	Tests       *Tests       `json:"tests,omitempty"`
	TestChanges *TestChanges `json:"testChanges,omitempty"`
	Coverage    *Coverage    `json:"coverage,omitempty"`
	// Demonstrating lists the new tests that fail on the old code by an assertion.
	Demonstrating []finding.Test `json:"demonstrating,omitempty"`
}

// Baseline says what the change was compared with.
type Baseline struct {
	Ref string `json:"ref"`
	// Commit is the merge-base; Tip is where Ref pointed, and supplied the config.
	Commit string `json:"commit"`
	Tip    string `json:"tip,omitempty"`
}

// Tree identifies what was judged.
type Tree struct {
	// Digest is the same for the same files over the same merge-base, committed or not.
	Digest string `json:"digest"`
	// DigestAfter is that of the files as the gates left them, if they only added output that git does not ignore.
	DigestAfter  string `json:"digestAfter,omitempty"`
	Head         string `json:"head,omitempty"`
	ChangedFiles int    `json:"changedFiles"`
}

// Config says which config was in force.
type Config struct {
	// Source is "baseline", "change" or "detected".
	Source string `json:"source"`
	File   string `json:"file,omitempty"`
	Preset string `json:"preset"`
	Digest string `json:"digest"`
}
