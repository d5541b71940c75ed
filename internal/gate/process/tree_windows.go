package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// findsEveryProcess is true since no process can leave a job that does not allow it.
const findsEveryProcess = true

// tree is a running command with everything that it starts, held in a job
// object. If we are killed, Windows closes the job and so ends them all.
type tree struct {
	cmd    *exec.Cmd
	job    windows.Handle
	exited chan struct{}
}

// accounts is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns.
type accounts struct {
	userTime, kernelTime, _, _ int64
	_, _, active, _            uint32
}

func (a accounts) cpu() time.Duration { return time.Duration(a.userTime+a.kernelTime) * 100 }

func start(spec Spec, stdout, stderr *os.File) (*tree, error) {
	if spec.User != nil {
		return nil, errors.New("running a command as another user needs Linux")
	}
	cmd := command(spec)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = spec.Dir, append([]string{}, spec.Env...), stdout, stderr
	// Suspended, it can start nothing before it is in the job.
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	if err := cmd.Start(); err != nil {
		windows.CloseHandle(job)
		return nil, err
	}
	if err := enrol(job, cmd.Process); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		windows.CloseHandle(job)
		return nil, fmt.Errorf("put the command in a job object: %w", err)
	}
	t := &tree{cmd: cmd, job: job, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(t.exited)
	}()
	return t, nil
}

func command(spec Spec) *exec.Cmd {
	if spec.Shell == "" {
		cmd := exec.Command(spec.Args[0], spec.Args[1:]...)
		cmd.SysProcAttr = &syscall.SysProcAttr{}
		return cmd
	}
	// cmd.exe does not undo Go's quoting. With /s it strips the outer quotes and takes the rest as typed.
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(cmd.Path) + ` /d /s /c "` + spec.Shell + `"`}
	return cmd
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	err = withAddress(&limits, func(address uintptr, size uint32) error {
		_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, address, size)
		return err
	})
	if err != nil {
		windows.CloseHandle(job)
	}
	return job, err
}

// withAddress pins value for a call that takes its address as a number, which a moving stack would leave stale.
func withAddress[T any](value *T, call func(address uintptr, size uint32) error) error {
	var pinner runtime.Pinner
	pinner.Pin(value)
	defer pinner.Unpin()
	return call(uintptr(unsafe.Pointer(value)), uint32(unsafe.Sizeof(*value)))
}

// enrol puts a suspended process in the job and lets it run.
func enrol(job windows.Handle, p *os.Process) error {
	var assigned error
	err := p.WithHandle(func(handle uintptr) { assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err := errors.Join(err, assigned); err != nil {
		return err
	}
	// The os package has closed the handle of the first thread, so it has to be found again.
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		if entry.OwnerProcessID != uint32(p.Pid) {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		suspensions, err := windows.ResumeThread(thread)
		windows.CloseHandle(thread)
		if err != nil || suspensions > 0 {
			return err
		}
	}
	return err
}

func (t *tree) accounts() (accounts, error) {
	var a accounts
	err := withAddress(&a, func(address uintptr, size uint32) error {
		return windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation, address, size, nil)
	})
	return a, err
}

func (t *tree) usage() usage {
	a, _ := t.accounts()
	return usage{cpu: a.cpu()}
}

// empty waits for the job's last process to end.
func (t *tree) empty(wait time.Duration) bool {
	for end := time.Now().Add(wait); ; time.Sleep(10 * time.Millisecond) {
		if a, err := t.accounts(); err == nil && a.active == 0 {
			return true
		}
		if time.Now().After(end) {
			return false
		}
	}
}

// end sends Ctrl-Break, the nearest thing to SIGTERM, and after Grace terminates the job.
func (t *tree) end() Result {
	defer windows.CloseHandle(t.job)
	var result Result
	if !t.empty(20 * time.Millisecond) {
		a, _ := t.accounts()
		result.Swept = int(a.active)
		if !t.interrupt() || !t.empty(Grace) {
			err := windows.TerminateJobObject(t.job, 1)
			if !t.empty(confirmWait) {
				result.CleanupErr = errors.Join(fmt.Errorf("processes are still alive %v after their job was terminated", confirmWait), err)
				result.ExitCode = -1
				return result
			}
		}
	}
	<-t.exited
	a, _ := t.accounts()
	result.CPU, result.ExitCode = a.cpu(), t.cmd.ProcessState.ExitCode()
	return result
}

// interrupt signals the group only while its leader lives: for an id that names
// no group, Windows may signal every process on the console.
func (t *tree) interrupt() bool {
	select {
	case <-t.exited:
		return false
	default:
		return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.cmd.Process.Pid)) == nil
	}
}
