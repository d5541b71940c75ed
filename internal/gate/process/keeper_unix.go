//go:build unix

package process

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// keeperName is the argv[0] under which this program is a keeper: the parent of
// one command, and on Linux the heir of all its orphans. Whatever descends from
// a keeper is that command's and no one else's, so parallel gates and a program
// that embeds the verifier never lose a process to another's sweep.
const keeperName = "agent-verify-keeper"

// The files that a keeper inherits.
const (
	ordersFD = 3 + iota
	reportsFD
	stdoutFD
	stderrFD
)

// The hook is in init so that it works in any program that imports the verifier, with no help from its main.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		keep()
		syscall.Exit(0)
	}
}

// order is what a keeper runs. It goes through a pipe, since anyone can read
// a process's arguments, and as bytes, which need not be valid UTF-8.
type order struct {
	Args, Env [][]byte
	Dir       []byte
	User      *User
}

// status is all that a keeper knows. It is sent at the start, at the exit and after the sweep.
type status struct {
	PID          int
	Exited, Done bool
	ExitCode     int
	Signal       string
	CPU          time.Duration
	Swept        int
	Unconfirmed  string
	Failure      string
	Missing      bool
}

func orderFor(spec Spec) order {
	args := spec.Args
	if spec.Shell != "" {
		args = []string{"/bin/sh", "-c", spec.Shell}
	}
	return order{Args: retype[[]byte](args), Env: retype[[]byte](spec.Env), Dir: []byte(spec.Dir), User: spec.User}
}

func retype[To, From string | []byte](from []From) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = To(item)
	}
	return to
}

func keep() {
	for fd := ordersFD; fd <= stderrFD; fd++ {
		syscall.CloseOnExec(fd)
	}
	orders, reports := os.NewFile(ordersFD, "orders"), json.NewEncoder(os.NewFile(reportsFD, "reports"))
	// A report that nobody is left to read changes nothing: the sweep goes on.
	report := func(s status) { _ = reports.Encode(s) }
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)

	var o order
	if json.NewDecoder(orders).Decode(&o) != nil {
		report(status{Done: true})
		return
	}
	pid, err := launch(o)
	if err != nil {
		report(status{Done: true, Failure: err.Error(), Missing: errors.Is(err, exec.ErrNotFound)})
		return
	}
	s := status{PID: pid, ExitCode: -1}
	report(s)
	go func() {
		_, _ = io.Copy(io.Discard, orders)
		stop <- syscall.SIGHUP
	}()

	f := newFamily(pid)
	if exit, exited := f.await(stop); exited {
		s.Exited, s.ExitCode = true, exit.ExitStatus()
		if exit.Signaled() {
			s.ExitCode, s.Signal = 128+int(exit.Signal()), unix.SignalName(exit.Signal())
		}
		report(s)
	}
	if s.Swept, err = f.sweep(); err != nil {
		s.Unconfirmed = err.Error()
	}
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used) == nil {
		s.CPU = time.Duration(used.Utime.Nano() + used.Stime.Nano())
	}
	s.Done = true
	report(s)
}

// launch starts the command in a session of its own. No process can join a
// group in another session, so each group that it makes is wholly its own.
func launch(o order) (int, error) {
	stdout, stderr := os.NewFile(stdoutFD, "stdout"), os.NewFile(stderrFD, "stderr")
	defer stdout.Close()
	defer stderr.Close()
	args := retype[string](o.Args)
	cmd := &exec.Cmd{
		Path: args[0], Args: args, Env: retype[string](o.Env), Dir: string(o.Dir),
		Stdout: stdout, Stderr: stderr, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if !strings.Contains(cmd.Path, "/") {
		path, err := lookPath(cmd.Path, cmd.Env)
		if err != nil {
			return 0, err
		}
		cmd.Path = path
	}
	if err := prepare(cmd.SysProcAttr, o.User); err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return cmd.Process.Pid, nil
}

// lookPath searches the PATH of env. The keeper's own variables are free to change: the command does not inherit them.
func lookPath(name string, env []string) (string, error) {
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			os.Setenv("PATH", value)
		}
	}
	return exec.LookPath(name)
}
