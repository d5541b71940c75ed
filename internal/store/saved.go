package store

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// ReadSaved reads a report that a person or a job saved outside any store.
func ReadSaved(file string) (r report.Report, err error) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(change.Text(data), &r)
	}
	if err != nil {
		return r, fmt.Errorf("%s is not a report: %w", file, err)
	}
	return r, nil
}
