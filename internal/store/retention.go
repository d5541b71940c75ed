package store

import (
	"path"
	"strings"
	"time"
)

// Keep is how many runs are kept. A live run is never removed.
const Keep = 50

// The stop hook keeps its notes beside the runs.
const (
	notePrefix   = "hook-"
	noteLifetime = 7 * 24 * time.Hour
)

// prune makes room for one more run. What cannot be removed now is tried again next time.
func (f folder) prune(ids []string) {
	for _, id := range ids[min(len(ids), Keep-1):] {
		if !f.isLive(id) {
			// The report goes first, so that no reader finds a run with half its logs.
			_ = f.Remove(path.Join(runsDir, id, reportFile))
			_ = f.RemoveAll(path.Join(runsDir, id))
		}
	}
	names, _ := f.names(".")
	for _, name := range names {
		if !strings.HasPrefix(name, notePrefix) {
			continue
		}
		if info, err := f.Lstat(name); err == nil && time.Since(info.ModTime()) > noteLifetime {
			_ = f.Remove(name)
		}
	}
}
