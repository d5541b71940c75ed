package scratch_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/github"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
	"github.com/vanmarkic/agent-verifier/internal/github/scratch"
)

const noCommit = "0000000000000000000000000000000000000000"

type prepared struct {
	scratch.Worktree
	*gittest.Repo
	// tip is the baseline's, and changed the files that differ from the merge-base.
	tip, changed string
}

func prepare(t *testing.T, server *githubtest.Server, run githubtest.Run, base string) (prepared, error) {
	t.Helper()
	payload, _ := json.Marshal(run.Payload)
	event, err := github.ParseEvent(run.Event, payload, run.SHA)
	if err != nil {
		t.Fatal(err)
	}
	p := prepared{Repo: gittest.At(t, filepath.Join(t.TempDir(), "shop"))}
	checkout, err := change.Open(run.Checkout.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer checkout.Close()
	source := scratch.Source{Checkout: checkout, ServerURL: server.URL, Repository: githubtest.Repository, Token: githubtest.Token}
	if p.Worktree, err = scratch.Prepare(t.Context(), p.Dir, source, event, base); err != nil {
		return p, err
	}
	repo, err := change.Open(p.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	c, err := repo.Worktree(t.Context(), p.Base)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range c.Files {
		p.changed = strings.TrimSpace(p.changed + " " + file.Path)
	}
	p.tip = p.Git("rev-parse", p.Base)
	if config, _ := os.ReadFile(p.Path(".git/config")); c.HeadCommit != run.Head || strings.Contains(string(config), "extraheader") {
		t.Errorf("HEAD is %s, want %s; the config is:\n%s", c.HeadCommit, run.Head, config)
	}
	return p, nil
}

func expect(t *testing.T, server *githubtest.Server, run githubtest.Run, base, tip, changed string) prepared {
	t.Helper()
	p, err := prepare(t, server, run, base)
	if err != nil || p.tip != tip || p.changed != changed {
		t.Fatalf("%s: %q changed against %s (%v), want %q against %s", run.Event, p.changed, p.tip, err, changed, tip)
	}
	return p
}

func commit(repo *gittest.Repo, name string) string {
	repo.Write(gittest.Files{name: name})
	return repo.Commit("Add " + name)
}

// diverged makes a branch that adds "work", while main moves on by some commits. It returns main's tip.
func diverged(t *testing.T, commits int) (*githubtest.Server, *gittest.Repo, string) {
	t.Parallel()
	repo := gittest.WithBaseline(t, gittest.Files{"first": ""})
	commit(repo, "work")
	repo.Git("checkout", "-q", "main")
	tip := commit(repo, "moved")
	for i := range commits {
		tip = repo.Git("commit-tree", "-m", fmt.Sprint(i), "-p", tip, "HEAD^{tree}")
	}
	repo.Git("reset", "-q", tip)
	repo.Git("checkout", "-q", "work")
	return githubtest.NewServer(t), repo, tip
}

func TestPullRequestIsDeepenedToItsMergeBase(t *testing.T) {
	server, repo, tip := diverged(t, 20)
	run := server.PullRequest(t, repo)
	run.Payload["pull_request"].(map[string]any)["base"] = map[string]any{"ref": "main", "sha": repo.Git("rev-parse", "main~3")}
	before := run.Checkout.Git("count-objects", "-v")
	if p := expect(t, server, run, "", tip, "work"); p.Base != "origin/main" {
		t.Errorf("the baseline is named %s", p.Base)
	}
	if after := run.Checkout.Git("count-objects", "-v"); after != before {
		t.Errorf("the checkout was written:\n%s\nwas\n%s", after, before)
	}
}

func TestWholeCheckoutNeedsNoFetchAndPartialOneDoes(t *testing.T) {
	server, repo, tip := diverged(t, 0)
	run := server.Push(t, repo, noCommit)
	run.Checkout = repo.Clone()
	requests := server.Requests("")
	expect(t, server, run, "", tip, "work")
	if server.Requests("") != requests {
		t.Error("a whole checkout was fetched again")
	}
	repo.Git("config", "uploadpack.allowFilter", "true")
	run.Checkout = repo.Clone("--filter=blob:none", "--no-checkout")
	run.Checkout.Git("remote", "set-url", "origin", "git@example.invalid:acme/shop")
	expect(t, server, run, "", tip, "work")
}

func TestPushToABranchIsComparedWithTheDefaultOne(t *testing.T) {
	server, repo, tip := diverged(t, 0)
	repo.Git("tag", "main", "work")
	before := repo.Git("rev-parse", "HEAD")
	commit(repo, "second")
	expect(t, server, server.Push(t, repo, before), "", tip, "second work")
}

func TestPushToTheDefaultBranchIsComparedWithBefore(t *testing.T) {
	server, repo, before := diverged(t, 0)
	repo.Git("checkout", "-q", "main")
	a, b := commit(repo, "a"), commit(repo, "b")
	if p := expect(t, server, server.Push(t, repo, before), "", before, "a b"); !slices.Equal(p.Commits, []string{b, a}) {
		t.Errorf("the commits are %v", p.Commits)
	}
	expect(t, server, server.Push(t, repo, noCommit), "", b, "")

	repo.Git("reset", "-q", "--hard", before)
	commit(repo, "forced")
	expect(t, server, server.Push(t, repo, b), "", b, "forced")

	_, err := prepare(t, server, server.Push(t, repo, strings.Repeat("1", 40)), "")
	if err == nil || finding.FromError(err).Code != finding.BaselineUnavailable {
		t.Errorf("with before gone: %v", err)
	}
}

func TestManualRunTakesABase(t *testing.T) {
	server, repo, tip := diverged(t, 0)
	first := repo.Git("rev-parse", "HEAD~")
	repo.Git("tag", "-a", "-m", "Release", "v1", first)
	server.Publish(repo)
	run := server.Event(t, "workflow_dispatch", repo.Git("rev-parse", "HEAD"), map[string]any{})
	for base, want := range map[string]string{"": tip, "origin/main": tip, "v1": first, first: first} {
		expect(t, server, run, base, want, "work")
	}
	for base, want := range map[string]finding.Code{
		"--upload-pack=x": finding.UsageInvalid, "main:other": finding.UsageInvalid, "absent": finding.BaselineUnavailable,
	} {
		if _, err := prepare(t, server, run, base); err == nil || finding.FromError(err).Code != want {
			t.Errorf("base %s: %v", base, err)
		}
	}
	run.SHA = tip
	if _, err := prepare(t, server, run, ""); err == nil || finding.FromError(err).Code != finding.UsageInvalid {
		t.Errorf("with another commit checked out: %v", err)
	}
}

func TestSubmodulesComeFromTheCheckout(t *testing.T) {
	server, repo, tip := diverged(t, 0)
	repo.Git("submodule", "add", "-q", "file://"+gittest.WithBaseline(t, gittest.Files{"inner": "content"}).Dir, "lib")
	repo.Commit("Add a submodule")
	run := server.PullRequest(t, repo)
	run.Checkout.Git("submodule", "update", "-q", "--init")
	p := expect(t, server, run, "", tip, ".gitmodules lib work")
	if content, err := os.ReadFile(p.Path("lib/inner")); string(content) != "content" {
		t.Errorf("the submodule holds %q: %v", content, err)
	}
}
