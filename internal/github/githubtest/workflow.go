package githubtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Run is a workflow run, after its checkout step.
type Run struct {
	// Event, Payload and SHA are GITHUB_EVENT_NAME, the content of GITHUB_EVENT_PATH and GITHUB_SHA.
	Event   string
	Payload map[string]any
	SHA     string
	// Head is the commit that the event is about.
	Head     string
	Checkout *gittest.Repo
}

// Publish pushes every branch and tag of repo to the Server, by force.
func (s *Server) Publish(repo *gittest.Repo) {
	repo.Git("init", "--quiet", "--bare", "--template=", s.gitDir())
	repo.Git("push", "--quiet", "--force", s.gitDir(), "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
}

func (s *Server) gitDir() string { return filepath.Join(s.root, filepath.FromSlash(Repository)) }

// PullRequest makes pull request 7, by "author", from repo's current branch into main, and checks out GitHub's merge commit.
func (s *Server) PullRequest(t testing.TB, repo *gittest.Repo) Run {
	t.Helper()
	s.Publish(repo)
	head, base := repo.Git("rev-parse", "HEAD"), repo.Git("rev-parse", "refs/heads/main")
	merge := repo.Git("commit-tree", "-m", "Merge", "-p", base, "-p", head, repo.Git("merge-tree", "--write-tree", base, head))
	repo.Git("push", "--quiet", "--force", s.gitDir(), head+":refs/pull/7/head", merge+":refs/pull/7/merge")
	if s.Pulls[7] == nil {
		s.Pulls[7] = &Pull{Author: "author"}
	}
	s.Pulls[7].Head = head
	run := s.Event(t, "pull_request", merge, object{"pull_request": object{
		"number": 7, "user": object{"login": "author"},
		"head": object{"sha": head, "ref": "work"}, "base": object{"sha": base, "ref": "main"},
	}})
	run.Head = head
	return run
}

// Push publishes repo, whose current branch was at before.
func (s *Server) Push(t testing.TB, repo *gittest.Repo, before string) Run {
	t.Helper()
	s.Publish(repo)
	head := repo.Git("rev-parse", "HEAD")
	return s.Event(t, "push", head, object{"ref": repo.Git("symbolic-ref", "HEAD"), "before": before, "after": head})
}

// Event checks a commit out as actions/checkout v4 does by default: at depth 1, with the token in its config.
func (s *Server) Event(t testing.TB, name, sha string, payload map[string]any) Run {
	t.Helper()
	checkout := gittest.New(t)
	checkout.Git("remote", "add", "origin", s.URL+"/"+Repository)
	checkout.Git("config", "http."+s.URL+"/.extraheader", "AUTHORIZATION: "+GitAuthorization())
	checkout.Git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", sha)
	checkout.Git("checkout", "--quiet", "--detach", sha)
	payload["repository"] = object{"default_branch": "main"}
	return Run{Event: name, Payload: payload, SHA: sha, Head: sha, Checkout: checkout}
}

// Env returns the variables that the runner gives a step of run. Its files, GITHUB_OUTPUT's "output" and the "summary", are in temp.
func (s *Server) Env(t testing.TB, run Run, temp string) []string {
	t.Helper()
	payload, err := json.Marshal(run.Payload)
	if err != nil {
		t.Fatal(err)
	}
	env := []string{
		"CI=true", "GITHUB_ACTIONS=true", "RUNNER_TEMP=" + temp, "GITHUB_WORKSPACE=" + run.Checkout.Dir,
		"GITHUB_EVENT_NAME=" + run.Event, "GITHUB_SHA=" + run.SHA, "GITHUB_REPOSITORY=" + Repository,
		"GITHUB_SERVER_URL=" + s.URL, "GITHUB_API_URL=" + s.APIURL, "INPUT_TOKEN=" + Token,
	}
	for _, file := range []struct {
		variable, name string
		content        []byte
	}{{"GITHUB_EVENT_PATH", "event.json", payload}, {"GITHUB_OUTPUT", "output", nil}, {"GITHUB_STEP_SUMMARY", "summary", nil}} {
		path := filepath.Join(temp, file.name)
		if err := os.WriteFile(path, file.content, 0o644); err != nil {
			t.Fatal(err)
		}
		env = append(env, fmt.Sprintf("%s=%s", file.variable, path))
	}
	return env
}

// Results reads what a step wrote to the files that Env put in temp, and the report that its outputs name.
func Results(t testing.TB, temp string) (outputs map[string]string, summary string, r report.Report) {
	t.Helper()
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	outputs = map[string]string{}
	for line := range strings.Lines(string(read(filepath.Join(temp, "output")))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		outputs[name] = value
	}
	if path := outputs["report"]; path != "" {
		if err := json.Unmarshal(read(path), &r); err != nil {
			t.Fatal(err)
		}
	}
	return outputs, string(read(filepath.Join(temp, "summary"))), r
}
