//go:build linux

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
)

// The tests of this file run no command, so they need no root.
const policy = "INPUT_PROFILE=policy"

var passing = map[string]any{"check": "true"}

func TestPullRequestGetsACheckOnTheHeadsLines(t *testing.T) {
	server, repo := project(t, passing)
	skipTest(repo)
	repo.Git("checkout", "-q", "main")
	repo.Write(gittest.Files{testFile: "// These lines\n// move the test\n// in the merge commit.\n" + testText})
	repo.Commit("Comment on the test")
	repo.Git("checkout", "-q", "work")
	run := server.PullRequest(t, repo)

	s := runAction(t, server, run, policy).want(t, "FAIL 1 TEST_SKIPPED")
	check := wantCheck(t, server, "agent-verifier (policy)", "failure")
	if a := check.Output.Annotations; check.HeadSHA != run.Head || len(a) != 1 || a[0].Path != testFile || a[0].StartLine != 4 {
		t.Errorf("posted %+v", check)
	}
	if first, _, _ := strings.Cut(s.summary, "\n"); !strings.Contains(first, "tests weakened") || s.summary != check.Output.Summary {
		t.Errorf("the summary is:\n%s", s.summary)
	}
	if sarif, _ := os.ReadFile(s.outputs["sarif"]); !strings.Contains(string(sarif), `"ruleId": "TEST_SKIPPED"`) {
		t.Errorf("the SARIF file is:\n%s", sarif)
	}
	if strings.Contains(s.log, "::error") {
		t.Errorf("the annotation is repeated in the log:\n%s", s.log)
	}

	runAction(t, server, run, policy, "INPUT_REPORT_ONLY=true").want(t, "FAIL 0 TEST_SKIPPED")
	wantCheck(t, server, "agent-verifier (policy, report only)", "neutral")
}

func TestVerdictDoesNotDependOnTheAPI(t *testing.T) {
	server, repo := project(t, passing)
	honest := server.PullRequest(t, repo)
	skipTest(repo)
	weakened := server.PullRequest(t, repo)
	for _, status := range []int{403, 422, 429, 500} {
		server.Faults = []*githubtest.Fault{{Match: "check-runs", Status: status, Header: map[string]string{}}}
		if status == 429 {
			server.Faults[0].Header["Retry-After"] = "0"
		}
		if s := runAction(t, server, weakened, policy).want(t, "FAIL 1 TEST_SKIPPED"); !strings.Contains(s.log, "\n::error title=TEST_SKIPPED,file=cart.test.js,line=4,") {
			t.Errorf("after a %d the log has no annotation:\n%s", status, s.log)
		}
	}
	server.Faults = []*githubtest.Fault{{Status: 403}}
	runAction(t, server, honest, policy).want(t, "PASS 0")
}

func TestAcceptanceLastsFromReviewToPush(t *testing.T) {
	server, repo := project(t, passing)
	skipTest(repo)
	run := server.PullRequest(t, repo)
	_, line, _ := strings.Cut(runAction(t, server, run, policy).summary, "\n/accept ")
	line, _, _ = strings.Cut("/accept "+line, "\n")
	server.Permissions["maintainer"] = "write"
	pull := server.Pulls[7]
	pull.Reviews = []githubtest.Review{{Login: "maintainer", State: "APPROVED", Body: line}}

	run.Event = "pull_request_review"
	if s := runAction(t, server, run, policy).want(t, "PASS 0"); !strings.Contains(s.summary, "accepted by `maintainer`") {
		t.Errorf("the summary is:\n%s", s.summary)
	}
	pull.Reviews[0].State = "DISMISSED"
	runAction(t, server, run, policy).want(t, "FAIL 1 TEST_SKIPPED")
	pull.Reviews[0].State = "APPROVED"

	repo.Write(gittest.Files{testFile: strings.Replace(testText, "it(", "it.fails(", 1)})
	repo.Commit("Silence the test another way")
	runAction(t, server, server.PullRequest(t, repo), policy).want(t, "FAIL 1 TEST_SKIPPED")

	repo.Git("checkout", "-q", "main")
	before := repo.Git("rev-parse", "HEAD")
	repo.Git("merge", "-q", "--squash", run.Head)
	squashed := repo.Commit("Squash")
	push := server.Push(t, repo, before)
	runAction(t, server, server.Event(t, "merge_group", squashed, map[string]any{"merge_group": map[string]any{
		"base_ref": "refs/heads/main", "base_sha": before, "head_sha": squashed, "head_ref": "refs/heads/gh-readonly-queue/main/pr-7-" + before,
	}}), policy).want(t, "PASS 0")
	runAction(t, server, push, policy).want(t, "FAIL 1 TEST_SKIPPED")
	pull.MergedAs = []string{squashed}
	runAction(t, server, push, policy).want(t, "PASS 0")
}

func TestBadInputsAreRefused(t *testing.T) {
	server, repo := project(t, passing)
	repo.Symlink("link", ".")
	repo.Commit("Add a link")
	run := server.PullRequest(t, repo)
	for _, env := range [][]string{
		{"INPUT_PROFILE=quick"}, {"INPUT_REPORT_ONLY=yes"}, {"INPUT_GATE=absent"}, {"INPUT_BASE=--help"},
		{"INPUT_WORKING_DIRECTORY=.."}, {"INPUT_WORKING_DIRECTORY=link"}, {"INPUT_WORKING_DIRECTORY=absent"},
		{"INPUT_ENV=A=" + githubtest.Token}, {"INPUT_ENV=NPM", "NPM=Bearer " + githubtest.Token},
		{"GITHUB_EVENT_NAME=issue_comment"}, {"GITHUB_EVENT_NAME=pull_request_target"},
	} {
		runAction(t, server, run, env...).want(t, "ERROR 3 USAGE_INVALID")
	}
	runAction(t, server, run, policy, "GITHUB_EVENT_NAME=pull_request_target").want(t, "PASS 0")
}

func TestRunsThatAreNoVerdictOnTheDefaultBranch(t *testing.T) {
	server, repo := project(t, passing)
	run := server.PullRequest(t, repo)
	run.Payload["pull_request"].(map[string]any)["base"].(map[string]any)["ref"] = "lax"
	runAction(t, server, run, "INPUT_GATE=integrity").want(t, "PARTIAL 0")
	wantCheck(t, server, "agent-verifier (gate integrity, against lax)", "success")

	run.Event, run.Payload = "push", map[string]any{"deleted": true}
	runAction(t, server, run).want(t, "PARTIAL 0")
	if len(server.Checks()) != 1 {
		t.Error("a deleted branch got a check")
	}
}
