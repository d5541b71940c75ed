package report

// The gates that the verifier runs itself; every other gate is a command.
const (
	IntegrityGate = "integrity"
	CoverageGate  = "coverage"
	ProofGate     = "proof"
	// NoGate stands as the gate of a finding about the run itself.
	NoGate = "verifier"
)

// OwnGates lists the names that no command may take.
var OwnGates = []string{IntegrityGate, CoverageGate, ProofGate, NoGate}

// GateStatus is how a gate ended.
type GateStatus string

// The statuses of a gate.
const (
	GatePassed GateStatus = "passed"
	GateFailed GateStatus = "failed"
	// GateSkipped was not selected, or had nothing to do.
	GateSkipped GateStatus = "skipped"
	// GateBlocked did not start, because a gate that it depends on did not pass.
	GateBlocked GateStatus = "blocked"
	// GateCancelled was stopped, or never started, by a signal, the profile's deadline or --fail-fast.
	GateCancelled GateStatus = "cancelled"
	GateTimedOut  GateStatus = "timed-out"
	// GateError could not give a result: a missing tool, or cleanup unconfirmed.
	GateError GateStatus = "error"
)

// Gate is the outcome of one gate.
type Gate struct {
	Name       string     `json:"name"`
	Status     GateStatus `json:"status"`
	Reason     string     `json:"reason"`
	DurationMs int64      `json:"durationMs"`
	Command    string     `json:"command,omitempty"`
	ExitCode   *int       `json:"exitCode,omitempty"`
	// Log is the gate's log file, relative to the run's folder.
	Log     string   `json:"log,omitempty"`
	Preview []string `json:"preview,omitempty"`
}

// Event tells an observer that a gate started or, with Done, how it ended.
type Event struct {
	Gate Gate
	Done bool
}

// Tests counts the tests that ran.
type Tests struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// TestChanges counts what the change does to tests, as read from the source.
type TestChanges struct {
	Added   int `json:"added"`
	Edited  int `json:"edited"`
	Removed int `json:"removed"`
	Skipped int `json:"skipped"`
}

// Coverage is line coverage, overall and on the lines that the change adds.
type Coverage struct {
	Lines        Ratio `json:"lines"`
	ChangedLines Ratio `json:"changedLines"`
	// Uncovered holds the added lines that no test ran.
	Uncovered []Range `json:"uncovered,omitempty"`
}

// Ratio is a count of covered lines, with the floor that applied.
type Ratio struct {
	Covered int      `json:"covered"`
	Total   int      `json:"total"`
	Floor   *float64 `json:"floor,omitempty"`
}

// Percent returns the share of covered lines; with no lines, 100.
func (r Ratio) Percent() float64 {
	if r.Total == 0 {
		return 100
	}
	return 100 * float64(r.Covered) / float64(r.Total)
}

// Range is a run of lines in a file, both ends included.
type Range struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}
