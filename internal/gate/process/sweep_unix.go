//go:build unix

package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// pollEvery is how often a sweep looks at what is left.
	pollEvery = 20 * time.Millisecond
	// traceEvery is how often a keeper notes the command's processes, where orphans do not come back to it.
	traceEvery = time.Second
)

// proc is one row of the system's process table.
type proc struct {
	pid, parent, group int
	// born tells a process from a later one with the same id.
	born  string
	name  string
	state byte
	cpu   time.Duration
}

// descendants returns the processes below root, with those that known picks out and all below them.
func descendants(table []proc, root int, known func(proc) bool) []proc {
	children := map[int][]proc{}
	var found []proc
	for _, p := range table {
		if p.parent == root || known != nil && known(p) {
			found = append(found, p)
		} else if p.pid != root {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// signalGroups signals by group, which also reaches a process forked since the table was read.
func signalGroups(members []proc, signals ...syscall.Signal) {
	done := map[int]bool{}
	for _, p := range members {
		// To kill, 0 is our own group and -1 is every process.
		if p.group > 1 && !done[p.group] {
			done[p.group] = true
			for _, signal := range signals {
				// Whether it worked shows in what is left.
				_ = syscall.Kill(-p.group, signal)
			}
		}
	}
}

// family is a keeper's view of the processes of its command.
type family struct {
	first int
	exit  chan syscall.WaitStatus
	// childless is closed when the keeper has no child left, alive or dead.
	childless chan struct{}
	// seen holds the birth of each member so far, by id.
	seen map[int]string
}

func newFamily(first int) *family {
	f := &family{first: first, exit: make(chan syscall.WaitStatus, 1), childless: make(chan struct{}), seen: map[int]string{}}
	go f.reap()
	return f
}

func (f *family) reap() {
	defer close(f.childless)
	for waiting := true; waiting || findsEveryProcess; {
		var exit syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &exit, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if waiting && pid == f.first {
			waiting = false
			f.exit <- exit
		}
	}
}

// await returns how the first process ended, unless a stop comes before that.
func (f *family) await(stop <-chan os.Signal) (exit syscall.WaitStatus, exited bool) {
	var trace <-chan time.Time
	if !findsEveryProcess {
		trace = time.Tick(traceEvery)
	}
	for {
		select {
		case exit := <-f.exit:
			return exit, true
		case <-stop:
			return 0, false
		case <-trace:
			_, _ = f.members()
		}
	}
}

// members lists the command's living processes.
func (f *family) members() ([]proc, error) {
	table, err := processes()
	members := descendants(table, os.Getpid(), func(p proc) bool {
		return !findsEveryProcess && (p.group == f.first || f.seen[p.pid] == p.born)
	})
	own, _ := syscall.Getpgid(0)
	members = slices.DeleteFunc(members, func(p proc) bool { return p.group == own || dead(p) })
	for _, p := range members {
		f.seen[p.pid] = p.born
	}
	return members, err
}

// gone waits a moment for the last process to end. On Linux a keeper with no child has no descendant either.
func (f *family) gone(wait time.Duration) bool {
	select {
	case <-f.childless:
	case <-time.After(wait):
		return false
	}
	if findsEveryProcess {
		return true
	}
	if members, err := f.members(); err == nil && len(members) == 0 {
		return true
	}
	time.Sleep(wait)
	return false
}

// sweep ends every process: SIGTERM, then after Grace, SIGKILL until none is left.
func (f *family) sweep() (swept int, err error) {
	if f.gone(time.Millisecond) {
		return 0, nil
	}
	// SIGCONT lets a stopped process act on SIGTERM.
	swept = len(f.signal(syscall.SIGTERM, syscall.SIGCONT))
	for end := time.Now().Add(Grace); time.Now().Before(end); {
		if f.gone(pollEvery) {
			return swept, nil
		}
	}
	var left []proc
	for end := time.Now().Add(confirmWait); time.Now().Before(end); {
		left = f.signal(syscall.SIGKILL)
		if f.gone(pollEvery) {
			return swept, nil
		}
	}
	names := []string{}
	for _, p := range left[:min(len(left), 5)] {
		names = append(names, fmt.Sprintf("%d (%q)", p.pid, p.name))
	}
	if len(names) == 0 {
		names = []string{"processes that the process table does not show"}
	}
	return swept, fmt.Errorf("still alive %v after SIGKILL: %s", confirmWait, strings.Join(names, ", "))
}

func (f *family) signal(signals ...syscall.Signal) []proc {
	members, err := f.members()
	if err != nil {
		members = []proc{{pid: f.first, group: f.first}}
	}
	signalGroups(members, signals...)
	return members
}
