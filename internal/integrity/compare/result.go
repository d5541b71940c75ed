// Package compare pairs the evidence before a change with the evidence after it.
package compare

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Result is all that the rules see of a change.
type Result struct {
	Tests
	// Signals lists those that the change adds.
	Signals []evidence.Signal
	// Snapshots lists the stored snapshots that the change rewrites.
	Snapshots []Snapshot
	// Differs reports whether the change touches a path.
	Differs func(path string) bool
	// Unread lists the edited files, and parts of files, that could not be read.
	Unread []Unread
	// Settings lists the edits to configs, scripts and CI that let more through.
	Settings []loosening.Edit
}

// Unread is an edit that could not be read.
type Unread struct {
	File string
	// Line is 0 when the whole file is meant.
	Line int
	// Why completes the sentence "The file could not be read: ...".
	Why string
	// Content identifies the unread text, so that an acceptance lapses when it changes.
	Content string
}
