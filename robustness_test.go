//go:build unix

package verifier_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/bench/sample"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

const robustTestFile = "src/area0/part0/invoice0.test.ts"

func robustFiles(languages []*sample.Language, modules int, edit func(*sample.Module)) gittest.Files {
	files := gittest.Files{}
	for _, language := range languages {
		for n := range modules {
			m := sample.Module{Language: language, Number: n, Tests: 4, Rows: 3}
			edit(&m)
			maps.Copy(files, language.Project)
			maps.Copy(files, m.Files())
		}
	}
	return files
}

// robustRepo has a change that skips a test, so that no fault may end in PASS.
func robustRepo(t *testing.T) *gittest.Repo {
	r := gittest.WithBaseline(t, robustFiles(sample.Languages[:1], 1, func(*sample.Module) {}))
	r.Write(robustFiles(sample.Languages[:1], 1, func(m *sample.Module) { m.Skipped = true }))
	return r
}

func robustCommand(r *gittest.Repo, program ...string) *exec.Cmd {
	program = append(program, "policy", "--format=json")
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Dir, cmd.Env = r.Dir, gittest.Env()
	return cmd
}

func robustRun(t *testing.T, cmd *exec.Cmd) (doc report.Report) {
	t.Helper()
	out, err := cmd.Output()
	if json.Unmarshal(out, &doc) != nil || doc.ExitCode != cmd.ProcessState.ExitCode() || doc.PrimaryFailure == nil {
		t.Fatalf("got %v and %s", err, out)
	}
	return doc
}

func robustWant(t *testing.T, cmd *exec.Cmd, exit int, code finding.Code) {
	t.Helper()
	if doc := robustRun(t, cmd); doc.ExitCode != exit || doc.PrimaryFailure.Code != code {
		t.Errorf("got exit %d and %+v; want exit %d and %s", doc.ExitCode, *doc.PrimaryFailure, exit, code)
	}
}

func TestRobustSameReportEveryTime(t *testing.T) {
	t.Parallel()
	r := gittest.WithBaseline(t, robustFiles(sample.Languages, 4, func(*sample.Module) {}))
	r.Remove("src", "tests", "area0")
	r.Write(robustFiles(sample.Languages, 3, func(m *sample.Module) { m.Skipped, m.Moved, m.Rows = true, m.Number == 1, 3-m.Number }))
	varying := regexp.MustCompile(`(?m)^ *"(runId|startedAt|durationMs)": .*\n`)
	first := ""
	for i := range 100 {
		cmd := robustCommand(r, "agent-verify")
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", 1+i%7),
			"LC_ALL="+[]string{"C", "tr_TR.UTF-8", "de_DE.ISO-8859-1"}[i%3], "TZ="+[]string{"UTC", "Asia/Kathmandu"}[i%2])
		out, _ := cmd.Output()
		r.Remove(store.Folder) // a report counts how often its failure has come back
		got := varying.ReplaceAllString(string(out), "")
		if i == 0 {
			first = got
		}
		if got != first || strings.Count(got, `"code": "TEST_SKIPPED"`) < 3*len(sample.Languages) {
			t.Fatalf("run %d gave\n%s\nand the first\n%s", i, got, first)
		}
	}
}

func TestRobustKilledAtAnyMoment(t *testing.T) {
	t.Parallel()
	r := robustRepo(t)
	results := store.Open(r.Path(store.Folder))
	start := time.Now()
	robustWant(t, robustCommand(r, "agent-verify"), report.ExitFail, finding.TestSkipped)
	whole := time.Since(start)
	const kills = 40
	for i := range kills {
		cmd := robustCommand(r, "agent-verify")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole * time.Duration(i) / kills)
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if doc, err := results.Latest(); err != nil || doc.Status != report.Fail && doc.Status != report.Incomplete {
			t.Fatalf("the latest run is %s, %v", doc.Status, err)
		}
	}
	robustWant(t, robustCommand(r, "agent-verify"), report.ExitFail, finding.TestSkipped)
}

func TestRobustFullDisk(t *testing.T) {
	t.Parallel()
	for _, blocks := range []string{"0", "2"} { // too little for the first record; for the last
		r := robustRepo(t)
		r.Write(gittest.Files{robustTestFile: strings.ReplaceAll(robustFiles(sample.Languages[:1], 1, func(*sample.Module) {})[robustTestFile], "it(", "it.skip(")})
		robustWant(t, robustCommand(r, "sh", "-c", `ulimit -f "$0" && exec "$@"`, blocks, "agent-verify"), report.ExitInfrastructure, finding.InfrastructureFailed)
	}
}

func TestRobustCorruptObject(t *testing.T) {
	t.Parallel()
	r := robustRepo(t)
	id := r.Git("rev-parse", "main:"+robustTestFile)
	object := ".git/objects/" + id[:2] + "/" + id[2:]
	r.Remove(object)
	robustWant(t, robustCommand(r, "agent-verify"), report.ExitInfrastructure, finding.BaselineUnavailable)
	r.Write(gittest.Files{object: "damaged"})
	robustWant(t, robustCommand(r, "agent-verify"), report.ExitInfrastructure, finding.BaselineUnavailable)
}

func TestRobustFileThatKeepsChanging(t *testing.T) {
	t.Parallel()
	r := robustRepo(t)
	file, err := os.OpenFile(r.Path(robustTestFile), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	var stop atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for !stop.Load() {
			_, _ = file.WriteString("\n")
			time.Sleep(100 * time.Microsecond)
		}
	})
	defer func() { stop.Store(true); writer.Wait(); _ = file.Close() }()
	for range 10 {
		if code := robustRun(t, robustCommand(r, "agent-verify")).PrimaryFailure.Code; code != finding.WorktreeChanged && code != finding.TestSkipped {
			t.Errorf("got %s", code)
		}
	}
}

// Root reads anything, so as root the verifier runs as another user, on a checkout that is not its own.
func TestRobustUnreadableFile(t *testing.T) {
	r := robustRepo(t)
	self, _ := exec.LookPath("agent-verify")
	program, err := os.ReadFile(self)
	copied, results := filepath.Join(r.Path(".git"), "agent-verify"), r.Path(store.Folder)
	for _, err := range []error{err, os.WriteFile(copied, program, 0o755), os.Chmod(filepath.Dir(r.Dir), 0o755), os.Mkdir(results, 0o777), os.Chmod(results, 0o777)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	command := func() *exec.Cmd {
		cmd := robustCommand(r, copied)
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
		}
		return cmd
	}
	robustWant(t, command(), report.ExitFail, finding.TestSkipped)
	for _, path := range []string{robustTestFile, "src/area0", ".git/index"} {
		_ = os.Chmod(r.Path(path), 0)
		robustWant(t, command(), report.ExitInfrastructure, finding.InfrastructureFailed)
		_ = os.Chmod(r.Path(path), 0o755)
	}
}
