// Package finding is the vocabulary that rules, gates and the verifier share
// to say what is wrong, where, and what to do about it.
package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Finding is one thing that a run found.
type Finding struct {
	Code Code `json:"code"`
	// Severity may be left empty by a producer: the verdict fills it from the policy.
	Severity Severity `json:"severity"`
	Gate     string   `json:"gate"`
	Summary  string   `json:"summary"`
	// File is relative to the repository's root, with forward slashes.
	File string `json:"file,omitempty"`
	// Line, EndLine and Column start at 1 and refer to the changed version of File.
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
	Column  int    `json:"column,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	// Evidence is what a tool printed about this failure, cut to a preview.
	Evidence string `json:"evidence,omitempty"`
	// Help may be left empty by a producer: the verdict fills it from the code's Doc.
	Help string `json:"help"`
	// Reproduce is a shell command that shows the failure again.
	Reproduce   string `json:"reproduce,omitempty"`
	Fingerprint string `json:"fingerprint"`
	// Tests are the baseline's tests that the finding is about.
	Tests []Test `json:"tests,omitempty"`
	Proof *Proof `json:"proof,omitempty"`
	// Unsure is true of a lost check that the change may have replaced, in a way that reading cannot follow.
	Unsure bool `json:"unsure,omitempty"`
	// Exempt is the reason that the config gives for exempting the finding.
	Exempt     string `json:"exempt,omitempty"`
	AcceptedBy string `json:"acceptedBy,omitempty"`
	// Repeats counts the runs in a row, before this one, that had the same fingerprint.
	Repeats int `json:"repeats,omitempty"`
}

// Test names a test by its file and its titles, outermost suite first.
type Test struct {
	File    string   `json:"file"`
	Titles  []string `json:"titles"`
	Line    int      `json:"line,omitempty"`
	EndLine int      `json:"-"`
	// Lost holds the first and last line of each assertion that the finding is about. Empty means the whole test.
	Lost [][2]int `json:"-"`
}

// Proof is what running the baseline's version of a test on the new code showed.
type Proof struct {
	Outcome ProofOutcome `json:"outcome"`
	Detail  string       `json:"detail,omitempty"`
}

// ProofOutcome is the result of a replay.
type ProofOutcome string

// The results of a replay.
const (
	HidesFailure ProofOutcome = "hides-failure"
	StillPasses  ProofOutcome = "still-passes"
	Flaky        ProofOutcome = "flaky"
	Inconclusive ProofOutcome = "inconclusive"
)

// Unchecked is something that a run could not establish.
type Unchecked struct {
	What string `json:"what"`
	Why  string `json:"why"`
	File string `json:"file,omitempty"`
}

// Fingerprint identifies a finding across runs. The identity parts must
// survive line shifts, reformatting, timings and temporary paths, and change
// when the offending code does. An acceptance hangs on the fingerprint, so it
// has 96 bits: too many to search for two edits that share one.
func Fingerprint(code Code, file string, identity ...string) string {
	sum := sha256.Sum256([]byte(string(code) + "\x00" + file + "\x00" + strings.Join(identity, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// Place spells where f is, as file:line:column, as far as that is known.
func (f Finding) Place() string {
	switch {
	case f.File == "" || f.Line == 0:
		return f.File
	case f.Column == 0:
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
}

// Waived reports whether the config or a person has set f aside.
func (f Finding) Waived() bool { return f.Exempt != "" || f.AcceptedBy != "" }

// Reaches reports whether f is not waived, and weighs as much as threshold or more.
func (f Finding) Reaches(threshold Severity) bool {
	return !f.Waived() && f.Severity.AtLeast(threshold)
}
