//go:build unix

package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// keeperWait bounds the wait for a keeper that was told to stop: its own sweep, and slack for a loaded machine.
const keeperWait = Grace + confirmWait + 5*time.Second

// tree is a running command with everything that it starts, held by a keeper.
type tree struct {
	keeper *exec.Cmd
	// leash is the keeper's cue: it sweeps when this pipe closes, which the kernel sees to if we are killed.
	leash *os.File
	// exited is closed when the command's first process has gone; reported, when the keeper has said all.
	exited, reported chan struct{}
	last             status
}

func start(spec Spec, stdout, stderr *os.File) (*tree, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	orders, leash, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	reports, reporter, err := os.Pipe()
	if err != nil {
		orders.Close()
		leash.Close()
		return nil, err
	}
	keeper := &exec.Cmd{
		Path: self, Args: []string{keeperName},
		ExtraFiles: []*os.File{orders, reporter, stdout, stderr},
		// A session of its own spares the keeper a signal meant for our process group.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = keeper.Start()
	orders.Close()
	reporter.Close()
	if err != nil {
		leash.Close()
		reports.Close()
		return nil, fmt.Errorf("start the supervisor: %w", err)
	}
	t := &tree{keeper: keeper, leash: leash, exited: make(chan struct{}), reported: make(chan struct{})}
	go t.listen(reports, orderFor(spec))
	return t, nil
}

// listen sends the order and follows the keeper's reports.
func (t *tree) listen(reports *os.File, o order) {
	defer close(t.reported)
	defer reports.Close()
	// If the order cannot be sent the keeper is gone or stopped, which the reports show.
	_ = json.NewEncoder(t.leash).Encode(o)
	decoder := json.NewDecoder(reports)
	until := func(reached *bool) {
		for !*reached {
			if decoder.Decode(&t.last) != nil {
				return
			}
		}
	}
	until(&t.last.Exited)
	close(t.exited)
	until(&t.last.Done)
}

func (t *tree) usage() usage {
	// A table that cannot be read shows no work, and the deadlines still hold.
	table, _ := processes()
	var sample usage
	for _, p := range descendants(table, t.keeper.Process.Pid, nil) {
		sample.cpu += p.cpu
		sample.runnable = sample.runnable || runnable(p)
	}
	return sample
}

// end has the keeper sweep, and collects its account.
func (t *tree) end() Result {
	t.leash.Close()
	select {
	case <-t.reported:
	case <-time.After(keeperWait):
		t.abandon()
	}
	if !t.last.Done && t.last.PID > 1 {
		_ = syscall.Kill(-t.last.PID, syscall.SIGKILL)
	}
	// The keeper has nothing more to do. Killing it spares the wait for a runtime's own exit work.
	_ = t.keeper.Process.Kill()
	_ = t.keeper.Wait()
	return t.last.result()
}

// abandon kills a keeper that does not answer, after what can still be traced to it.
func (t *tree) abandon() {
	table, _ := processes()
	signalGroups(descendants(table, t.keeper.Process.Pid, nil), syscall.SIGKILL)
	_ = t.keeper.Process.Kill()
	<-t.reported
}

func (s status) result() Result {
	result := Result{ExitCode: s.ExitCode, Signal: s.Signal, CPU: s.CPU, Swept: s.Swept}
	switch {
	case s.Failure != "":
		result.Err = &startError{s.Failure, s.Missing}
	case !s.Done:
		result.Err = errors.New("the command's supervisor was killed")
		result.CleanupErr = errors.New("the command's supervisor was killed before it had ended every process")
	case s.Unconfirmed != "":
		result.CleanupErr = errors.New(s.Unconfirmed)
	}
	return result
}

// startError is the keeper's failure to start the command.
type startError struct {
	text    string
	missing bool
}

func (e *startError) Error() string { return e.text }

// Is lets a program that is not there match exec.ErrNotFound, as it would in this process.
func (e *startError) Is(target error) bool { return e.missing && target == exec.ErrNotFound }
