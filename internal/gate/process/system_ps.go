//go:build unix && (!linux || portable)

// This file serves macOS and the BSDs. The tag "portable" lets Linux run its tests too.

package process

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// findsEveryProcess is false since orphans go to init: one that leaves its group and its parent between two looks is lost.
const findsEveryProcess = false

func executable() (string, error) { return os.Executable() }

func prepare(_ *syscall.SysProcAttr, user *User) error {
	if user != nil {
		return errors.New("running a command as another user needs Linux")
	}
	return nil
}

// processes asks ps, since macOS gives the CPU time of other processes only through a C library.
func processes() ([]proc, error) {
	ps := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "time=", "-o", "lstart=", "-o", "ucomm=")
	ps.Env = []string{"LC_ALL=C"}
	out, err := ps.Output()
	// In a keeper, the wait for the command may collect ps first.
	if errors.Is(err, syscall.ECHILD) {
		err = nil
	}
	return parsePS(string(out)), err
}

func runnable(p proc) bool { return p.state == 'R' }

func dead(p proc) bool { return p.state == 'Z' }

func parsePS(out string) []proc {
	// The places of the fields. The time of birth takes five.
	const pid, parent, group, state, cpu, born, name = 0, 1, 2, 3, 4, 5, 10
	var table []proc
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) < name {
			continue
		}
		p := proc{state: fields[state][0], cpu: parseClock(fields[cpu])}
		p.born, p.name = strings.Join(fields[born:name], " "), strings.Join(fields[name:], " ")
		p.pid, _ = strconv.Atoi(fields[pid])
		p.parent, _ = strconv.Atoi(fields[parent])
		p.group, _ = strconv.Atoi(fields[group])
		table = append(table, p)
	}
	return table
}

// parseClock reads [hours:]minutes:seconds[.fraction].
func parseClock(text string) time.Duration {
	seconds := 0.0
	for part := range strings.SplitSeq(text, ":") {
		n, _ := strconv.ParseFloat(part, 64)
		seconds = 60*seconds + n
	}
	return time.Duration(seconds * float64(time.Second))
}
