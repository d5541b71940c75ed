package store

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// An id is the time in UTC, such as 20260314-092653-589, so ids sort as runs began.
const idLayout = "20060102-150405.000"

func formatID(t time.Time) string { return strings.Replace(t.UTC().Format(idLayout), ".", "-", 1) }

func parseID(id string) (time.Time, bool) {
	const dot = len(idLayout) - len(".000")
	if len(id) != len(idLayout) || id[dot] != '-' {
		return time.Time{}, false
	}
	t, err := time.Parse(idLayout, id[:dot]+"."+id[dot+1:])
	return t, err == nil
}

// nextID comes after all of ids, even if the clock has been set back.
func nextID(ids []string, now time.Time) (string, error) {
	id := formatID(now)
	if len(ids) > 0 && id <= ids[0] {
		newest, _ := parseID(ids[0])
		id = formatID(newest.Add(time.Millisecond))
	}
	if _, ok := parseID(id); !ok {
		return "", errors.New("a stored run is dated at the end of time")
	}
	return id, nil
}

// ids lists the runs, the newest first.
func (f folder) ids() ([]string, error) {
	names, err := f.names(runsDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, ok := parseID(name)
		return !ok
	})
	slices.Sort(names)
	slices.Reverse(names)
	return names, err
}
