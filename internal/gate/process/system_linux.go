//go:build linux && !portable

package process

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// findsEveryProcess is true since orphans come back to the keeper.
const findsEveryProcess = true

// clockTick is the unit of times in /proc: USER_HZ is 100 on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// executable names this very program, even if its file has since been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

// prepare readies the keeper's thread, and attr, to start the command.
func prepare(attr *syscall.SysProcAttr, user *User) error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("become the reaper of the command's orphans: %w", err)
	}
	// Both settings below belong to a thread, so the command must start from this one, and it must live on.
	runtime.LockOSThread()
	attr.Pdeathsig = syscall.SIGKILL
	if user == nil {
		return nil
	}
	attr.Credential = &syscall.Credential{Uid: user.UID, Gid: user.GID, Groups: []uint32{}}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("forbid new privileges: %w", err)
	}
	return nil
}

func processes() ([]proc, error) { return readStats("/proc") }

// runnable looks at every thread, since a process's own state is that of its first.
func runnable(p proc) bool { return anyThread(p, func(state byte) bool { return state == 'R' }) }

// dead is true of a zombie, but not of a process whose first thread alone has ended.
func dead(p proc) bool {
	return p.state == 'Z' && !anyThread(p, func(state byte) bool { return state != 'Z' })
}

func anyThread(p proc, is func(state byte) bool) bool {
	threads, _ := readStats("/proc/" + strconv.Itoa(p.pid) + "/task")
	for _, thread := range threads {
		if is(thread.state) {
			return true
		}
	}
	return false
}

// readStats reads each numbered entry of dir. One that ends meanwhile is left out.
func readStats(dir string) ([]proc, error) {
	entries, err := os.ReadDir(dir)
	var table []proc
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		line, _ := os.ReadFile(dir + "/" + entry.Name() + "/stat")
		if p, ok := parseStat(line); ok {
			p.pid = pid
			table = append(table, p)
		}
	}
	return table, err
}

// parseStat reads a line in the format of proc_pid_stat(5). The name may hold spaces and brackets.
func parseStat(line []byte) (proc, bool) {
	// The places of the fields after the name.
	const state, parent, group, userTime, reapedSystemTime, startTime = 0, 1, 2, 11, 14, 19
	from, to := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	fields := strings.Fields(string(line[to+1:]))
	if from < 0 || to < from || len(fields) <= startTime {
		return proc{}, false
	}
	p := proc{name: string(line[from+1 : to]), state: fields[state][0], born: fields[startTime]}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.group, _ = strconv.Atoi(fields[group])
	for _, field := range fields[userTime : reapedSystemTime+1] {
		ticks, _ := strconv.ParseInt(field, 10, 64)
		p.cpu += time.Duration(ticks) * clockTick
	}
	return p, true
}
