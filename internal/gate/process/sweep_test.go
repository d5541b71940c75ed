package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// settle is time for the kernel to show that a dead process's connection closed. It is shorter than Grace.
const settle = time.Second

func TestSweepAfterExit(t *testing.T) {
	t.Parallel()
	for name, chain := range map[string][]string{
		"background":  {"start", "polite"},
		"setsid":      {"detach", "polite"},
		"double fork": {"detach", "start", "polite"},
		"deaf":        {"detach", "detach", "stubborn"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !findsEveryProcess && chain[0] == "detach" {
				t.Skip("this platform cannot trace it: see TestUntracedProcessIsUnconfirmed")
			}
			roll := newRoll(t)
			r := Run(t.Context(), actor(chain[0], append(chain[1:], roll.address())...))
			said, ended := roll.ended(t, settle)
			if !r.OK() || r.Swept == 0 || !ended {
				t.Errorf("%+v; ended: %v", r, ended)
			}
			if runtime.GOOS != "windows" && (said != "asked" || name == "deaf" && r.Duration < Grace) {
				t.Errorf("want one SIGTERM and then the grace: said %q, took %v", said, r.Duration)
			}
		})
	}
}

// cancelled runs a command until it first prints.
func cancelled(t *testing.T, spec Spec) Result {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	spec.Output = &onOutput{do: cancel}
	return Run(ctx, spec)
}

func TestCancelEndsTheTree(t *testing.T) {
	t.Parallel()
	roll := newRoll(t)
	r := cancelled(t, actor("stay", "stay", "stubborn", roll.address()))
	if _, ended := roll.ended(t, settle); r.Ending != Cancelled || r.ExitCode != -1 || r.CleanupErr != nil || r.Swept < 3 || !ended {
		t.Errorf("%+v; ended: %v", r, ended)
	}
}

// outside starts an actor without supervision, and returns once it has printed.
func outside(t *testing.T, spec Spec) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(spec.Args[0], spec.Args[1:]...)
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	if _, err := io.CopyN(io.Discard, out, 1); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestSweepSparesOthers(t *testing.T) {
	t.Parallel()
	hostChild, otherGate, own := newRoll(t), newRoll(t), newRoll(t)
	outside(t, actor("polite", hostChild.address()))

	ctx, cancel := context.WithCancel(t.Context())
	ready, done := make(chan struct{}), make(chan Result)
	other := actor("stay", "start", "polite", otherGate.address())
	other.Output = &onOutput{do: func() { close(ready) }}
	go func() { done <- Run(ctx, other) }()
	<-ready

	if r := Run(t.Context(), actor("start", "polite", own.address())); !r.OK() || r.Swept == 0 {
		t.Errorf("%+v", r)
	}
	for name, roll := range map[string]*roll{"our own child": hostChild, "another command's orphan": otherGate} {
		if said, ended := roll.ended(t, 50*time.Millisecond); said != "" || ended {
			t.Errorf("%s was signalled", name)
		}
	}
	cancel()
	<-done
	if _, ended := otherGate.ended(t, settle); !ended {
		t.Error("the other command's orphan outlived its own sweep")
	}
}

func TestCommandsDieWithTheVerifier(t *testing.T) {
	t.Parallel()
	roll, escape := newRoll(t), "detach"
	if !findsEveryProcess {
		escape = "start"
	}
	verifier := outside(t, actor("verifier", "stay", escape, "stubborn", roll.address()))
	if err := verifier.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, ended := roll.ended(t, time.Minute); !ended {
		t.Error("a process outlived the verifier")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestLostOutputIsNoSuccess(t *testing.T) {
	t.Parallel()
	for _, spec := range []Spec{actor("chatter"), actor("flood", "0")} {
		spec.Output = fullDisk{}
		if r := Run(t.Context(), spec); r.Ending != Broken || !errors.Is(r.Err, io.ErrShortWrite) {
			t.Errorf("%v: %+v", spec.Args[2], r)
		}
	}
}
