package finding

import "slices"

// Severity says how much a finding weighs in the verdict.
type Severity string

// The severities, heaviest first.
const (
	Block  Severity = "BLOCK"
	Review Severity = "REVIEW"
	Info   Severity = "INFO"
	Off    Severity = "OFF"
)

// Severities lists every severity, heaviest first.
var Severities = []Severity{Block, Review, Info, Off}

// AtLeast reports whether s weighs as much as other, or more.
func (s Severity) AtLeast(other Severity) bool {
	return slices.Index(Severities, s) <= slices.Index(Severities, other)
}
