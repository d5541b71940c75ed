//go:build unix

package process

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// shell runs a command line with our environment and returns what it printed.
func shell(t *testing.T, spec Spec) (Result, string) {
	t.Helper()
	var out bytes.Buffer
	spec.Output, spec.Env = &out, append(os.Environ(), spec.Env...)
	return Run(t.Context(), spec), out.String()
}

func TestExit(t *testing.T) {
	for _, c := range []struct {
		line, output string
		code         int
		signal       string
	}{
		{"echo a; echo b >&2; echo c", "a\nb\nc\n", 0, ""},
		{"exit 3", "", 3, ""},
		{"cat", "", 0, ""},
		{"kill -KILL $$", "", 137, "SIGKILL"},
		{"kill -TERM 0", "", 143, "SIGTERM"},
		{"printf %s '\xff'", "\xff", 0, ""},
	} {
		r, out := shell(t, Spec{Shell: c.line})
		if r.Ending != Exited || r.ExitCode != c.code || r.Signal != c.signal || out != c.output || r.CleanupErr != nil || r.OK() != (c.code == 0) {
			t.Errorf("%q: %+v, printed %q", c.line, r, out)
		}
	}
}

func TestEnvironmentIsExact(t *testing.T) {
	t.Setenv("OURS", "private")
	var out bytes.Buffer
	r := Run(t.Context(), Spec{Args: []string{"/usr/bin/env"}, Env: []string{"A=1", "A=2"}, Output: &out})
	if !r.OK() || out.String() != "A=2\n" {
		t.Errorf("%+v, printed %q", r, out.String())
	}
	out.Reset()
	if r := Run(t.Context(), Spec{Args: []string{"/usr/bin/env"}, Output: &out}); !r.OK() || out.Len() > 0 {
		t.Errorf("with no variables: %+v, printed %q", r, out.String())
	}
}

func TestSeparateStdout(t *testing.T) {
	var stdout bytes.Buffer
	r, rest := shell(t, Spec{Shell: "echo out; echo err >&2", Stdout: &stdout})
	if !r.OK() || stdout.String() != "out\n" || rest != "err\n" {
		t.Errorf("%+v: stdout %q, the rest %q", r, stdout.String(), rest)
	}
}

func TestCannotStart(t *testing.T) {
	r, _ := shell(t, Spec{Args: []string{"sh"}, Env: []string{"PATH=" + t.TempDir()}})
	if r.Ending != Broken || !errors.Is(r.Err, exec.ErrNotFound) || r.CleanupErr != nil {
		t.Errorf("missing program: %+v", r)
	}
	r, _ = shell(t, Spec{Shell: "true", Dir: t.TempDir() + "/absent"})
	if r.Ending != Broken || !strings.Contains(r.Err.Error(), "absent") {
		t.Errorf("missing folder: %+v", r)
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func TestKilledSupervisorIsNoSuccess(t *testing.T) {
	r, _ := shell(t, Spec{Shell: "kill -KILL $PPID"})
	if r.Ending != Broken || r.CleanupErr == nil {
		t.Errorf("%+v", r)
	}
}

func TestStoppedProcessIsAsked(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	var out bytes.Buffer
	r := Run(ctx, Spec{
		Shell:  `trap 'echo asked; exit' TERM; (kill -STOP $$; echo stopped >&2) & wait; sleep 60`,
		Env:    os.Environ(),
		Stdout: &out, Output: &onOutput{do: cancel},
	})
	if r.Ending != Cancelled || r.CleanupErr != nil || out.String() != "asked\n" {
		t.Errorf("%+v, printed %q", r, out.String())
	}
}

func TestDescendants(t *testing.T) {
	table := []proc{{pid: 1}, {pid: 9, parent: 5}, {pid: 2, parent: 1}, {pid: 5, parent: 2}, {pid: 6, parent: 1}, {pid: 7, parent: 1}, {pid: 8, parent: 7}}
	var got []int
	for _, p := range descendants(table, 2, func(p proc) bool { return p.pid == 7 }) {
		got = append(got, p.pid)
	}
	if slices.Sort(got); !slices.Equal(got, []int{5, 7, 8, 9}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkOverhead(b *testing.B) {
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			if _, err := exec.Command("/bin/sh", "-c", ":").CombinedOutput(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("supervised", func(b *testing.B) {
		for b.Loop() {
			if r := Run(b.Context(), Spec{Shell: ":"}); !r.OK() {
				b.Fatal(r)
			}
		}
	})
}
