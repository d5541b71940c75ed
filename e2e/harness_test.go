//go:build e2e

package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cacheDir returns the folder that outlives a run of the tests.
func cacheDir(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "agent-verifier-e2e")
	must(t, os.MkdirAll(dir, 0o755))
	return dir
}

// cached returns a folder of the cache, which fill makes if no earlier run finished making it.
func cached(t testing.TB, name string, fill func(dir string)) string {
	t.Helper()
	dir := filepath.Join(cacheDir(t), name)
	if _, err := os.Stat(dir + ".ready"); err != nil {
		must(t, os.RemoveAll(dir))
		must(t, os.MkdirAll(dir, 0o755))
		fill(dir)
		must(t, os.WriteFile(dir+".ready", nil, 0o644))
	}
	return dir
}

// moduleRoot returns the root of this repository.
func moduleRoot(t testing.TB) string {
	t.Helper()
	root, err := filepath.Abs("..")
	must(t, err)
	return root
}

var built sync.Map

// binary builds the command, once in a run, and returns its path.
func binary(t testing.TB) string {
	t.Helper()
	root := moduleRoot(t)
	path := filepath.Join(cacheDir(t), fmt.Sprintf("bin-%.4x", sha256.Sum256([]byte(root))), "agent-verify")
	build, _ := built.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-C", root, "-o", path, "./cmd/agent-verify").CombinedOutput()
	}))
	if output, err := build.(func() ([]byte, error))(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return path
}

// userEnv is the environment of a person at their desk: no CI system's variables, and a git that ignores the machine's config.
func userEnv() []string {
	return slices.DeleteFunc(gittest.Env(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "GITHUB_") || plan.InCI(func(asked string) string {
			if asked == name {
				return "1"
			}
			return ""
		})
	})
}

// runTool runs a program in dir and returns its output. A failure ends the test.
func runTool(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(userEnv(), "NG_CLI_ANALYTICS=false")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// verifyCommand prepares the command to run in dir and print its report.
func verifyCommand(t testing.TB, dir string, args ...string) (cmd *exec.Cmd, stdout, stderr *bytes.Buffer) {
	t.Helper()
	cmd = exec.Command(binary(t), append(args, "--format=json")...)
	stdout, stderr = &bytes.Buffer{}, &bytes.Buffer{}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, userEnv(), stdout, stderr
	return cmd, stdout, stderr
}

// verify runs the command in dir and returns its report.
func verify(t testing.TB, dir string, args ...string) report.Report {
	t.Helper()
	cmd, stdout, stderr := verifyCommand(t, dir, args...)
	must(t, cmd.Start())
	return awaitReport(t, cmd, stdout, stderr)
}

// awaitReport waits for a started command, and checks that it exits as its report says.
func awaitReport(t testing.TB, cmd *exec.Cmd, stdout, stderr *bytes.Buffer) (r report.Report) {
	t.Helper()
	if err := cmd.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stdout.Bytes(), &r); err != nil {
		t.Fatalf("no report: %v\n%s\n%s", err, stdout, stderr)
	}
	if code := cmd.ProcessState.ExitCode(); code != r.ExitCode {
		t.Fatalf("exit code %d, but the report says %d", code, r.ExitCode)
	}
	return r
}

// wantVerdict checks a report against "STATUS exit", followed for a failure by "CODE" and, if it has one, "file:line".
func wantVerdict(t testing.TB, r report.Report, want string) {
	t.Helper()
	got := fmt.Sprint(r.Status, " ", r.ExitCode)
	if f := r.PrimaryFailure; f != nil {
		if got += " " + string(f.Code); f.File != "" {
			got += fmt.Sprintf(" %s:%d", f.File, f.Line)
		}
	}
	if got != want {
		whole, _ := json.MarshalIndent(r, "", "  ")
		t.Fatalf("got %s, want %s\n%s", got, want, whole)
	}
}
