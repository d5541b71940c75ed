//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
)

func TestGateOutputStaysTextAndKeepsNoSecret(t *testing.T) {
	needRoot(t)
	server, repo := project(t, map[string]any{"check": map[string]any{
		"run": `env; cat .git/config; printf '::warning::a\r::stop-commands::b\n##[error]c \033[2J <img src=x>\n'; exit 1`,
		"env": []string{"INPUT_TOKEN", "GH_TOKEN", "ACTIONS_RUNTIME_TOKEN"},
	}})
	s := runAction(t, server, server.PullRequest(t, repo), "INPUT_ENV=DATABASE_URL", "DATABASE_URL=postgres://s3cret", "UNNAMED=private",
		"GH_TOKEN="+githubtest.Token, "ACTIONS_RUNTIME_TOKEN=runtime-credential").want(t, "FAIL 1 COMMAND_FAILED")
	s.holdsNo(t, server, "s3cret", "=private", "runtime-credential", "_TOKEN=***")
	if !strings.Contains(s.log, "\nDATABASE_URL=***\n") || !s.report.Isolated {
		t.Errorf("the gate did not get its variable:\n%s", s.log)
	}
	acting := regexp.MustCompile(`(?m)^\s*::[a-z-]+|##\[|[\r\x1b]`).FindAllString(s.log, -1)
	if got := strings.Join(acting, " "); got != "::group ::endgroup" {
		t.Errorf("the log holds %q:\n%s", got, s.log)
	}
}

func TestAcceptedConfigRunsButAFailedGateStands(t *testing.T) {
	needRoot(t)
	server, repo := project(t, passing)
	repo.Write(gittest.Files{configFile: configWith(map[string]any{"check": "exit 7"})})
	repo.Commit("Replace the check")
	run := server.PullRequest(t, repo)
	server.Permissions["maintainer"] = "admin"
	for _, want := range []string{"VERIFIER_POLICY_MODIFIED", "COMMAND_FAILED", "COMMAND_FAILED"} {
		s := runAction(t, server, run).want(t, "FAIL 1 "+want)
		server.Pulls[7].Reviews = append(server.Pulls[7].Reviews,
			githubtest.Review{Login: "maintainer", State: "COMMENTED", Body: "/accept " + s.report.PrimaryFailure.Fingerprint})
	}
}

func TestProjectInASubfolder(t *testing.T) {
	needRoot(t)
	server, repo := project(t, map[string]any{"check": "false"})
	repo.Git("checkout", "-q", "main")
	repo.Write(gittest.Files{"web/" + configFile: configWith(map[string]any{"check": "test -f here && test -f ../built/data"}), "web/here": ""})
	repo.Commit("Add a project")
	repo.Git("rebase", "-q", "main", "work")
	run := server.PullRequest(t, repo)
	run.Checkout.Write(gittest.Files{"built/data": ""})
	runAction(t, server, run, "INPUT_WORKING_DIRECTORY=./web/", "INPUT_CARRY=built\n").want(t, "PASS 0")
	wantCheck(t, server, "agent-verifier (in web)", "success")
}

func TestMatrixJobsMergeIntoOneVerdict(t *testing.T) {
	needRoot(t)
	server, repo := project(t, map[string]any{"first": "true", "second": "true"})
	run := server.PullRequest(t, repo)
	var matrix struct{ Gate []string }
	must(t, json.Unmarshal([]byte(runAction(t, server, run, "INPUT_PLAN=true").want(t, "PARTIAL 0").outputs["matrix"]), &matrix))
	if len(matrix.Gate) < 3 || len(server.Checks()) > 0 {
		t.Fatalf("the plan is %v, with checks %v", matrix, server.Checks())
	}
	reports := t.TempDir()
	for _, gate := range matrix.Gate {
		runAction(t, server, run, "INPUT_MERGE="+reports).want(t, "INCOMPLETE 5 VERIFICATION_INCOMPLETE")
		s := runAction(t, server, run, "INPUT_GATE="+gate).want(t, "PARTIAL 0")
		wantCheck(t, server, "agent-verifier (gate "+gate+")", "success")
		must(t, os.Rename(s.outputs["report"], filepath.Join(reports, gate+".json")))
	}
	runAction(t, server, run, "INPUT_MERGE="+reports).want(t, "PASS 0")
	wantCheck(t, server, "agent-verifier", "success")

	runAction(t, server, run, "INPUT_MERGE="+reports, "INPUT_PROFILE=full").want(t, "ERROR 3 USAGE_INVALID")
	skipTest(repo)
	runAction(t, server, server.PullRequest(t, repo), "INPUT_MERGE="+reports).want(t, "ERROR 3 USAGE_INVALID")
}

func TestCancelledJobClosesItsCheck(t *testing.T) {
	needRoot(t)
	server, repo := project(t, map[string]any{"waiting": "sleep 60"})
	cmd := command(t, server.Env(t, server.PullRequest(t, repo), t.TempDir()))
	log, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "waiting") {
			// It may have ended already.
			_ = cmd.Process.Signal(syscall.SIGTERM)
		}
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 5 {
		t.Errorf("ended with %v", cmd.ProcessState)
	}
	wantCheck(t, server, "agent-verifier", "failure")
}

func TestArgumentsCannotTurnIsolationOff(t *testing.T) {
	_, repo := project(t, map[string]any{"check": `[ "$(id -u)" != 0 ]`})
	cmd := command(t, nil, "fast", "--isolate=false", "--format=json")
	cmd.Dir = repo.Dir
	out, _ := cmd.Output()
	exit, want := 0, `"isolated": true`
	if os.Geteuid() != 0 {
		exit, want = 4, "ISOLATION_UNAVAILABLE"
	}
	if cmd.ProcessState.ExitCode() != exit || !strings.Contains(string(out), want) {
		t.Errorf("ended with %v:\n%s", cmd.ProcessState, out)
	}
}
