//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// TestMain is the entrypoint itself when the test program is started under that name.
func TestMain(m *testing.M) {
	if os.Args[0] == "entrypoint" {
		main()
	}
	os.Exit(m.Run())
}

const (
	testFile = "cart.test.js"
	testText = "import { it, expect } from 'vitest'\nimport { total } from './cart'\n\n" +
		"it('adds up', () => {\n  expect(total([1, 2])).toBe(3)\n})\n"
	configFile = ".agent-verify/config.json"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("isolation needs root")
	}
}

func configWith(commands map[string]any) string {
	config, _ := json.Marshal(map[string]any{"schemaVersion": 1, "preset": "generic", "commands": commands})
	return string(config)
}

// project makes a server and a repository with the given commands, on a branch that has edited the README.
func project(t *testing.T, commands map[string]any) (*githubtest.Server, *gittest.Repo) {
	t.Parallel()
	repo := gittest.WithBaseline(t, gittest.Files{
		configFile: configWith(commands), testFile: testText, "cart.js": "export const total = (xs) => xs.reduce((a, b) => a + b)\n",
	})
	repo.Write(gittest.Files{"README.md": "A cart.\n"})
	repo.Commit("Describe the cart")
	return githubtest.NewServer(t), repo
}

func skipTest(repo *gittest.Repo) {
	repo.Write(gittest.Files{testFile: strings.Replace(testText, "it(", "it.skip(", 1)})
	repo.Commit("Skip a test")
}

// step is what a run of the entrypoint left.
type step struct {
	exit               int
	log, summary, temp string
	outputs            map[string]string
	report             report.Report
}

func command(t *testing.T, env []string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	return &exec.Cmd{Path: self, Args: append([]string{"entrypoint"}, args...), Env: append(env, "PATH="+os.Getenv("PATH"))}
}

func runAction(t *testing.T, server *githubtest.Server, run githubtest.Run, env ...string) step {
	t.Helper()
	temp := t.TempDir()
	cmd := command(t, append(server.Env(t, run, temp), env...))
	log, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	s := step{exit: cmd.ProcessState.ExitCode(), log: string(log), temp: temp}
	s.outputs, s.summary, s.report = githubtest.Results(t, temp)
	s.holdsNo(t, server, githubtest.Token, strings.TrimPrefix(githubtest.GitAuthorization(), "basic "))
	return s
}

// holdsNo checks all that the step printed, stored or posted.
func (s step) holdsNo(t *testing.T, server *githubtest.Server, secrets ...string) {
	t.Helper()
	posted, err := json.Marshal(server.Checks())
	must(t, err)
	texts := map[string]string{"the log": s.log, "the check runs": string(posted)}
	must(t, filepath.WalkDir(s.temp, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			texts[path] = string(content)
		}
		return err
	}))
	for place, text := range texts {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			t.Errorf("a secret is in %s:\n%s", place, text)
		}
	}
}

// want compares with "STATUS exit" and the primary failure's code, if any.
func (s step) want(t *testing.T, want string) step {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprint(s.outputs["status"], " ", s.exit, " ", s.outputs["primary-failure"])); got != want {
		t.Fatalf("got %s, want %s\n%s", got, want, s.log)
	}
	return s
}

func wantCheck(t *testing.T, server *githubtest.Server, name, conclusion string) *githubtest.CheckRun {
	t.Helper()
	checks := server.Checks()
	if len(checks) == 0 {
		t.Fatal("no check run was posted")
	}
	last := checks[len(checks)-1]
	if last.Name != name || last.Conclusion != conclusion {
		t.Errorf("the check %q is %q, want %q to be %q", last.Name, last.Conclusion, name, conclusion)
	}
	return last
}
