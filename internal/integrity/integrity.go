// Package integrity is the gate that runs nothing: it reports each edit that
// weakens what a project's tests and checks establish.
package integrity

import (
	"context"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/rules"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Result is what the gate found.
type Result struct {
	Findings    []finding.Finding
	NotChecked  []finding.Unchecked
	TestChanges report.TestChanges
}

// A reader adds one source's part to the comparison, and returns what it could not check.
type reader func(context.Context, *change.Change, *compare.Result) ([]finding.Unchecked, error)

var readers = []reader{settings.Read}

// Check judges a change. An error means that the repository could not be read.
func Check(ctx context.Context, c *change.Change) (*Result, error) {
	var compared compare.Result
	var result Result
	for _, read := range readers {
		unchecked, err := read(ctx, c, &compared)
		if err != nil {
			return nil, err
		}
		result.NotChecked = append(result.NotChecked, unchecked...)
	}
	result.Findings = rules.Apply(&compared)
	return &result, nil
}
