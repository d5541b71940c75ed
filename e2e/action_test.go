//go:build e2e && linux

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const actionTest = "import { it } from 'node:test'\nimport assert from 'node:assert'\n\nit('adds up', () => {\n  assert.strictEqual(1 + 2, 3)\n})\n"

// actionProject makes a repository whose baseline has the given commands, on a branch that edits a README.
func actionProject(t testing.TB, commands map[string]string) *gittest.Repo {
	config, err := json.Marshal(map[string]any{"schemaVersion": 1, "preset": "generic", "commands": commands})
	must(t, err)
	repo := gittest.WithBaseline(t, gittest.Files{".agent-verify/config.json": string(config), "cart.test.mjs": actionTest})
	repo.Write(gittest.Files{"README.md": "A cart.\n"})
	repo.Commit("Describe the cart")
	return repo
}

func TestActionBuildsItsImageAndPostsACheck(t *testing.T) {
	containerEngine(t)
	server, repo := githubtest.NewServer(t), actionProject(t, map[string]string{"syntax": "node --check cart.test.mjs"})
	editFile(t, repo, "cart.test.mjs", "it(", "it.skip(")
	repo.Commit("Skip the test")
	run := server.PullRequest(t, repo)
	server.Faults = []*githubtest.Fault{
		{Match: "PATCH", Times: 1, Status: 429, Header: map[string]string{"Retry-After": "1"}},
		{Match: "PATCH", Times: 1, Status: 500, Applied: true},
	}
	s := actionRun(t, server, run, nil)
	wantVerdict(t, s.report, "FAIL 1 TEST_SKIPPED cart.test.mjs:4")
	check := server.Checks()[0]
	if a := check.Output.Annotations; check.Name != "agent-verifier" || check.HeadSHA != run.Head || check.Conclusion != "failure" ||
		len(a) != 1 || a[0].Path != "cart.test.mjs" || a[0].StartLine != 4 {
		t.Errorf("posted %+v", check)
	}
	if !strings.HasPrefix(s.summary, "## ❌ agent-verifier: tests weakened\n") || s.outputs["primary-failure"] != "TEST_SKIPPED" {
		t.Errorf("the outputs are %v, and the summary:\n%s", s.outputs, s.summary)
	}
	for _, status := range []int{403, 422} {
		server.Faults = []*githubtest.Fault{{Match: "check-runs", Status: status}}
		if s := actionRun(t, server, run, nil, actionPinned(t)); !strings.Contains(s.log, "\n::error title=TEST_SKIPPED,file=cart.test.mjs,line=4") {
			t.Errorf("after a %d the log has no annotation:\n%s", status, s.log)
		}
	}
}

func TestActionGateCannotCrossTheBoundary(t *testing.T) {
	pinned := actionPinned(t)
	marker := fmt.Sprint("3600.", os.Getpid())
	// Each gate passes only if its attempt works.
	refused := map[string]string{
		"write-checkout":  "touch /checkout/repo/planted",
		"edit-test":       "echo >> cart.test.mjs",
		"replace-test":    "echo > other && mv -f other cart.test.mjs",
		"forge-report":    "echo {} > /results/report.json || echo {} > /results/latest/report.json",
		"forge-output":    "echo status=PASS >> /results/output",
		"replace-program": "rm -f /usr/local/bin/agent-verify",
		"read-config":     "cat /checkout/repo/.git/config || git config --get-regexp extraheader",
		"read-environ":    "cat /proc/1/environ || cat /proc/$PPID/environ",
		"find-token":      "{ env; cat /proc/[0-9]*/cmdline; } | grep -a 'ghs[_]'",
		"signal-verifier": "kill -TERM 1 || kill -TERM $PPID",
		"become-root":     "grep '^NoNewPrivs:.0' /proc/self/status",
		"outlive-2":       "pgrep -fx 'sleep " + marker + "'",
	}
	commands := map[string]string{
		"outlive-1": "(setsid sleep " + marker + " > /dev/null 2>&1 &); sleep 1; pgrep -fx 'sleep " + marker + "'",
		"work":      "touch made && git log --oneline origin/main && [ $(whoami) = agent-verify ] && [ $PASSED = through ]",
	}
	for name, command := range refused {
		commands[name] = command
	}
	server := githubtest.NewServer(t)
	run := server.PullRequest(t, actionProject(t, commands))
	for _, image := range []string{"", containerEngine(t)} {
		s := actionRun(t, server, run, map[string]string{"image": image, "env": "UNSET,\nPASSED"}, pinned, "PASSED=through")
		judged := 0
		for _, gate := range s.report.Gates {
			want := report.GatePassed
			if refused[gate.Name] != "" {
				want = report.GateFailed
			}
			if commands[gate.Name] != "" {
				if judged++; gate.Status != want {
					t.Errorf("in image %q, %s %s: %s %q", image, gate.Name, gate.Status, gate.Reason, gate.Preview)
				}
			}
		}
		if judged != len(commands) || s.report.Status != report.Fail || run.Checkout.Git("status", "--porcelain") != "" {
			t.Errorf("%d of %d gates ran:\n%s", judged, len(commands), s.log)
		}
	}
}

func TestActionStopsItsContainerWhenCancelled(t *testing.T) {
	pinned, server, temp := actionPinned(t), githubtest.NewServer(t), t.TempDir()
	cmd := actionCommand(t, server, server.PullRequest(t, actionProject(t, map[string]string{"waiting": "sleep 600"})), temp, nil)
	cmd.Env = append(cmd.Env, pinned)
	log, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if lines.Text() == "waiting: started" {
			must(t, cmd.Process.Signal(syscall.SIGINT))
		}
	}
	_ = cmd.Wait() // The exit code is checked below.
	if outputs, _, _ := githubtest.Results(t, temp); outputs["status"] != "INCOMPLETE" || cmd.ProcessState.ExitCode() != 5 {
		t.Errorf("ended with %v and %v", cmd.ProcessState, outputs)
	}
}

func TestActionSaysSoWhenTheContainerDoesNotStart(t *testing.T) {
	pinned, server, temp := actionPinned(t), githubtest.NewServer(t), t.TempDir()
	run := server.PullRequest(t, actionProject(t, map[string]string{"check": "true"}))
	cmd := actionCommand(t, server, run, temp, map[string]string{"image": "--not an image"})
	cmd.Env = append(cmd.Env, pinned)
	log, _ := cmd.CombinedOutput()
	if outputs, summary, _ := githubtest.Results(t, temp); outputs["status"] != "ERROR" || cmd.ProcessState.ExitCode() != 4 || !strings.Contains(summary, "could not verify") {
		t.Errorf("ended with %v and %v:\n%s", cmd.ProcessState, outputs, log)
	}
}

func TestActionMergesTheReportsOfGateJobs(t *testing.T) {
	pinned, server, reports := actionPinned(t), githubtest.NewServer(t), t.TempDir()
	run := server.PullRequest(t, actionProject(t, map[string]string{"check": "true"}))
	for _, gate := range []string{"integrity", "check,coverage,proof"} {
		s := actionRun(t, server, run, map[string]string{"gate": gate}, pinned)
		wantVerdict(t, s.report, "PARTIAL 0")
		runTool(t, ".", "cp", s.outputs["report"], filepath.Join(reports, gate+".json"))
	}
	wantVerdict(t, actionRun(t, server, run, map[string]string{"merge": reports}, pinned).report, "PASS 0")
}

func TestActionVerifiesTheAngularApp(t *testing.T) {
	pinned, server := actionPinned(t), githubtest.NewServer(t)
	repo := gittest.At(t, angularSource(t)).Clone()
	repo.Git("checkout", "--quiet", "-b", "work")
	editFile(t, repo, "src/app/app.ts", "'angular-app'", "'shop'")
	editFile(t, repo, "src/app/app.spec.ts", "Hello, angular-app", "Hello, shop")
	runTool(t, repo.Dir, filepath.Join(angularSource(t), "node_modules", ".bin", "prettier"), "--write", "src/app/app.ts", "src/app/app.spec.ts")
	repo.Commit("Rename the app")
	with := map[string]string{"cache": filepath.Join(cacheDir(t), "action-cache")}
	s := actionRun(t, server, server.PullRequest(t, repo), with, pinned)
	wantVerdict(t, s.report, "PASS 0")
	if r := s.report; !r.Isolated || r.Tests == nil || r.Tests.Passed != 2 || r.Coverage == nil || !strings.Contains(s.summary, "| build | ✅ passed") {
		t.Errorf("the summary is:\n%s", s.summary)
	}

	editFile(t, repo, "src/app/app.ts", "'shop'", "'shpo'")
	editFile(t, repo, "src/app/app.spec.ts", "toContain('Hello, shop')", "toBeDefined()")
	repo.Commit("Break the title and hide it")
	with["profile"] = "full"
	s = actionRun(t, server, server.PullRequest(t, repo), with, pinned)
	if r := s.report; r.Status != report.Fail || r.PrimaryFailure.Code != "BASELINE_TEST_FAILS" || !strings.Contains(s.summary, "Proof by running") {
		t.Errorf("the summary is:\n%s", s.summary)
	}
}

// BenchmarkAction times the Action's whole step on a small pull request, from its script's start to the posted check.
func BenchmarkAction(b *testing.B) {
	pinned, server := actionPinned(b), githubtest.NewServer(b)
	run := server.PullRequest(b, actionProject(b, map[string]string{"check": "true"}))
	for b.Loop() {
		if s := actionRun(b, server, run, nil, pinned); s.report.ExitCode != 0 {
			b.Fatal(s.log)
		}
	}
}
