//go:build linux

package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

// mergeReports gives one verdict from the JSON files in and below dir, which must be runs of a profile on a commit.
func mergeReports(dir, head, profile string) (report.Report, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(os.Getenv("GITHUB_WORKSPACE"), dir)
	}
	var reports []report.Report
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".json" {
			return err
		}
		r, err := store.ReadSaved(path)
		switch {
		case err != nil:
			return usage("%w", err)
		// A run that failed before it found its commit has only that failure to add.
		case r.Tree.Head != head && (r.Tree.Head != "" || len(r.Failures) == 0):
			return usage("%s is not a report on commit %.12s", path, head)
		case r.Profile != profile:
			return usage("%s is a report of the profile %s, and this job's is %s", path, r.Profile, profile)
		}
		reports = append(reports, r)
		return nil
	})
	// With no folder, no job left a report.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return report.Report{}, err
	}
	return verifier.Merge(reports...), nil
}
