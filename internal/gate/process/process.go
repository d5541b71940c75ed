// Package process runs one command under deadlines, and ends every process that the command started.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

const (
	// Grace is the time between asking processes to end and killing them.
	Grace = 2 * time.Second
	// confirmWait bounds the wait for killed processes to be gone.
	confirmWait = 5 * time.Second
)

// Spec says what to run. The command's standard input is empty and it has no terminal.
type Spec struct {
	// Shell is a command line for the platform's shell. Set either it or Args.
	Shell string
	// Args is a program and its arguments. The program is looked up in the PATH of Env.
	Args []string
	Dir  string
	// Env is the command's whole environment; of two entries with one name, the later wins.
	// A sandbox.Space puts its own variables in front.
	Env []string
	// Output receives both streams, in the order of writing. Nil discards them.
	Output io.Writer
	// Stdout, if set, takes standard output away from Output. The two are never written at once.
	Stdout io.Writer
	// Timeout limits the whole run. Zero is no limit.
	Timeout time.Duration
	// IdleTimeout limits silence. A command that keeps the CPU busy gets twice as long. Zero is no limit.
	IdleTimeout time.Duration
	// User, if set, runs the command under that identity with no groups and no way to
	// gain privileges. It needs root on Linux.
	User *User
}

// User is an identity to run under.
type User struct {
	UID, GID uint32
}

// Ending is why a run ended.
type Ending int

// The endings. The zero value is a failure, so that a Result nobody filled in is no success.
const (
	// Broken could not be started or supervised, or its output could not be written: see Result.Err.
	Broken Ending = iota
	// Exited ended by itself: see Result.ExitCode.
	Exited
	// Cancelled was stopped because the context ended.
	Cancelled
	// TimedOut ran past Spec.Timeout.
	TimedOut
	// Hung was silent past Spec.IdleTimeout and was not using the CPU.
	Hung
	// Runaway met a deadline while silent and busy. That suggests an endless loop and does not prove one.
	Runaway
)

// Result is how a run ended.
type Result struct {
	Ending Ending
	// ExitCode is the command's, or 128 plus the number of the signal that ended it. It is -1 unless Ending is Exited.
	ExitCode int
	// Signal names the signal that ended a command which Exited, if one did.
	Signal string
	Err    error
	// Duration includes the cleanup. CPU is the user and system time of every process that was waited for.
	Duration, CPU time.Duration
	// Silence is how long the command had printed nothing when it met a deadline.
	Silence time.Duration
	// Swept counts the processes that were still alive at the end and had to be ended.
	Swept int
	// CleanupErr is set when processes of the command may still be alive. Then the gate is an error, whatever its exit code.
	CleanupErr error
}

// OK reports whether the command exited with 0 and left nothing behind.
func (r Result) OK() bool { return r.Ending == Exited && r.ExitCode == 0 && r.CleanupErr == nil }

// Run runs a command to its end. When it returns, all the output has been
// written and, unless Result.CleanupErr is set, no process of the command is alive.
func Run(ctx context.Context, spec Spec) Result {
	began := time.Now()
	result := supervise(ctx, spec)
	result.Duration = time.Since(began)
	if result.Ending != Exited {
		result.ExitCode, result.Signal = -1, ""
	}
	return result
}

func supervise(ctx context.Context, spec Spec) Result {
	if (spec.Shell == "") == (len(spec.Args) == 0) {
		return Result{Err: errors.New("a command needs either a command line or arguments")}
	}
	if ctx.Err() != nil {
		return Result{Ending: Cancelled}
	}
	// A failed start would blame the program for a missing folder.
	if _, err := os.Stat(cmp.Or(spec.Dir, ".")); err != nil {
		return Result{Err: fmt.Errorf("the command's folder: %w", err)}
	}
	out, err := openOutput(spec)
	if err != nil {
		return Result{Err: err}
	}
	running, err := start(spec, out.stdout, out.stderr)
	out.pump()
	if err != nil {
		out.finish()
		return Result{Err: err}
	}
	ending, silence := watch(ctx, spec, running, out)
	result := running.end()
	held := out.finish()
	if held && !findsEveryProcess && result.CleanupErr == nil {
		result.CleanupErr = errors.New("a process that could not be traced still holds the command's output open")
	}
	result.Err = errors.Join(result.Err, out.err)
	if result.Err == nil {
		result.Ending, result.Silence = ending, silence
	}
	return result
}
