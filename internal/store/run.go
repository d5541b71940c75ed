package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/report"
)

const latestReport = latestDir + "/" + reportFile

// Run is a run in progress. Its methods are for one goroutine at a time.
type Run struct {
	ID string
	// Dir is the run's folder, where its logs go.
	Dir string

	store  *Store
	folder folder
	// owner is locked until Finish.
	owner *os.File
}

// Begin records a new run as RUNNING, and makes it the latest. The caller must Finish it.
func (s *Store) Begin(running report.Report) (*Run, error) {
	run := &Run{store: s}
	err := os.MkdirAll(s.dir, 0o755)
	if err == nil {
		run.folder, err = s.open()
	}
	if err != nil {
		return nil, s.failure("record the run", err)
	}
	running.Status, running.ExitCode = report.Running, report.ExitIncomplete
	if err := run.folder.exclusively(func() error { return run.begin(running) }); err != nil {
		// An older verdict must not stand as this run's.
		_ = run.folder.Remove(latestReport)
		run.close()
		return nil, s.failure("record the run", err)
	}
	return run, nil
}

func (r *Run) begin(running report.Report) error {
	f := r.folder
	if err := f.claim(); err != nil {
		return err
	}
	if err := cmp.Or(f.ensureDir(runsDir), f.ensureDir(latestDir)); err != nil {
		return err
	}
	ids, err := f.ids()
	if err != nil {
		return err
	}
	f.prune(ids)
	if r.ID, err = nextID(ids, time.Now()); err != nil {
		return err
	}
	r.Dir = filepath.Join(r.store.dir, runsDir, r.ID)
	if err := f.ensureDir(r.path("")); err != nil {
		return err
	}
	if r.owner, err = f.create(r.path(ownerFile)); err != nil {
		return err
	}
	host, _ := os.Hostname()
	if _, err := fmt.Fprintf(r.owner, "process %d on %s\n", os.Getpid(), host); err != nil {
		return err
	}
	if err := waitForLock(r.owner); err != nil {
		return err
	}
	// Readers see a run from the moment it has a report.
	return r.write(running, true)
}

func (r *Run) path(name string) string { return path.Join(runsDir, r.ID, name) }

func (r *Run) write(doc report.Report, isLatest bool) error {
	doc.RunID = r.ID
	var encoded bytes.Buffer
	if err := report.WriteJSON(&encoded, doc); err != nil {
		return err
	}
	if err := r.folder.replace(r.path(reportFile), encoded.Bytes()); err != nil || !isLatest {
		return err
	}
	return r.folder.replace(latestReport, encoded.Bytes())
}

// Update replaces the record of a run that is still going, such as when a gate ends.
func (r *Run) Update(doc report.Report) error {
	err := r.folder.exclusively(func() error {
		ids, err := r.folder.ids()
		if err != nil {
			return err
		}
		return r.write(doc, len(ids) > 0 && ids[0] == r.ID)
	})
	if err != nil {
		return r.store.failure("store the report", err)
	}
	return nil
}

// Finish stores the verdict, as report.WriteJSON gives it with the run's ID, and ends the run.
// If it fails, the run reads as unfinished.
func (r *Run) Finish(doc report.Report) error {
	defer r.close()
	if r.folder.owner != nil {
		err := fs.WalkDir(r.folder.FS(), r.path(""), func(name string, _ fs.DirEntry, err error) error {
			return errors.Join(err, r.folder.giveAway(name))
		})
		if err != nil {
			return r.store.failure("hand over the logs", err)
		}
	}
	err := r.Update(doc)
	if err != nil {
		// The caller now reports an error, so no PASS may stay behind.
		if stored, _ := r.folder.load(r.ID); stored.Status != report.Running {
			_ = r.folder.Remove(r.path(reportFile))
		}
	}
	return err
}

func (r *Run) close() {
	if r.owner != nil {
		release(r.owner)
	}
	_ = r.folder.Close()
}
