package store

import "path"

// Keep is how many runs are kept. A live run is never removed.
const Keep = 50

// prune makes room for one more run. What cannot be removed now is tried again next time.
func (f folder) prune(ids []string) {
	for _, id := range ids[min(len(ids), Keep-1):] {
		if !f.isLive(id) {
			// The report goes first, so that no reader finds a run with half its logs.
			_ = f.Remove(path.Join(runsDir, id, reportFile))
			_ = f.RemoveAll(path.Join(runsDir, id))
		}
	}
}
