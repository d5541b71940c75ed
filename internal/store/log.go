package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const logSuffix = ".log"

// LogName is the file in Run.Dir that takes a gate's output. It must only ever be appended to.
func LogName(gate string) string { return url.QueryEscape(gate) + logSuffix }

// Logs names the gates that have a log in a stored run so far, sorted.
func (s *Store) Logs(id string) ([]string, error) {
	doc, err := s.Load(id)
	if err != nil {
		return nil, err
	}
	f, err := s.open()
	if err != nil {
		return nil, s.readFailure(id, err)
	}
	defer f.Close()
	names, err := f.names(path.Join(runsDir, doc.RunID))
	var gates []string
	for _, name := range names {
		if gate, err := url.QueryUnescape(strings.TrimSuffix(name, logSuffix)); err == nil && LogName(gate) == name {
			gates = append(gates, gate)
		}
	}
	slices.Sort(gates)
	return gates, s.readFailure(id, err)
}

// CopyLog writes a gate's output to w. With follow it waits for the gate to
// start, and goes on until the record shows that the gate or the run has ended.
func (s *Store) CopyLog(ctx context.Context, w io.Writer, id, gate string, follow bool) error {
	const poll = 100 * time.Millisecond
	for offset := int64(0); ; {
		// The record is read first, so that the last copy starts after the last write.
		doc, err := s.Load(id)
		if err != nil {
			return err
		}
		id = doc.RunID
		name, ended := LogName(gate), doc.Status != report.Running
		if i := slices.IndexFunc(doc.Gates, func(g report.Gate) bool { return g.Name == gate }); i >= 0 && doc.Gates[i].Log != "" {
			name, ended = doc.Gates[i].Log, ended || doc.Gates[i].Status != ""
		}
		n, err := s.copyFrom(w, path.Join(runsDir, id, name), offset)
		offset += n
		absent, last := errors.Is(err, fs.ErrNotExist), ended || !follow
		switch {
		case absent && last:
			gates, _ := s.Logs(id)
			help := "No gate ran a command in that run."
			if len(gates) > 0 {
				help = "These gates have one: " + strings.Join(gates, ", ") + "."
			}
			return finding.Errorf(finding.UsageInvalid, help, "the gate %q has no log in the run %s", gate, id)
		case last || err != nil && !absent:
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(poll):
		}
	}
}

func (s *Store) copyFrom(w io.Writer, name string, offset int64) (int64, error) {
	f, err := s.open()
	if err != nil {
		return 0, err
	}
	defer f.Close()
	file, err := f.openRegular(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.Copy(w, file)
}
