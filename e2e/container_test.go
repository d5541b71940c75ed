//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// containerEngine puts a working docker on PATH, and returns an image that has Go. Without
// a Docker engine that is podman, with stand-in base images made from Debian's packages, which needs root.
func containerEngine(t testing.TB) (goImage string) {
	t.Helper()
	dir := filepath.Join(cacheDir(t), "podman")
	docker, _ := exec.LookPath("docker")
	if !strings.HasPrefix(docker, dir) && exec.Command("docker", "info").Run() == nil {
		return "golang:1.26-bookworm"
	}
	if !containerStandIn {
		if _, err := exec.LookPath("mmdebstrap"); err != nil {
			runTool(t, ".", "apt-get", "update")
			runTool(t, ".", "apt-get", "install", "-y", "--no-install-recommends", "podman", "buildah", "runc", "catatonit", "mmdebstrap")
		}
		// The image's build has no network, and takes modules from this machine's cache.
		runTool(t, moduleRoot(t), "go", "build", "-o", os.DevNull, "./entrypoint")
		runTool(t, ".", "bash", "testdata/standin.sh", dir)
		containerStandIn = true
	}
	t.Setenv("PATH", filepath.Join(dir, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return "standin-tools"
}

// What a run has set up. Tests that change PATH never run in parallel.
var containerStandIn, containerBuilt bool

// containerImage builds the repository's Dockerfile, once in a run.
func containerImage(t testing.TB) string {
	t.Helper()
	const tag = "agent-verifier:e2e"
	containerEngine(t)
	if !containerBuilt {
		runTool(t, moduleRoot(t), "docker", "build", "--tag", tag, ".")
		containerBuilt = true
	}
	return tag
}

// actionStep is what a run of the Action left.
type actionStep struct {
	log, summary string
	outputs      map[string]string
	report       report.Report
}

// actionCommand prepares the step of action.yml as the runner would, with its files in temp.
func actionCommand(t testing.TB, server *githubtest.Server, run githubtest.Run, temp string, with map[string]string) *exec.Cmd {
	t.Helper()
	var definition struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(moduleRoot(t), "action.yml"))
	must(t, err)
	must(t, yaml.Unmarshal(data, &definition))
	step := definition.Runs.Steps[0]
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	cmd.Dir, cmd.Env = run.Checkout.Dir, append(userEnv(), server.Env(t, run, temp)...)
	cmd.Env = append(cmd.Env, "GITHUB_ACTION_PATH="+moduleRoot(t))
	// The host's network is where the loopback GitHub is.
	given := map[string]string{"token": githubtest.Token, "network": "host"}
	maps.Copy(given, with)
	for variable, value := range step.Env {
		if match := regexp.MustCompile(`^\$\{\{ inputs\.(\S+) }}$`).FindStringSubmatch(value); match != nil {
			input, declared := definition.Inputs[match[1]]
			if !declared {
				t.Fatalf("action.yml does not declare the input %s", match[1])
			}
			if value = given[match[1]]; value == "" {
				value = input.Default
			}
		}
		cmd.Env = append(cmd.Env, variable+"="+value)
	}
	return cmd
}

// actionRun runs the Action's step, and checks its outputs and exit code against its report.
func actionRun(t testing.TB, server *githubtest.Server, run githubtest.Run, with map[string]string, env ...string) actionStep {
	t.Helper()
	temp := t.TempDir()
	cmd := actionCommand(t, server, run, temp, with)
	cmd.Env = append(cmd.Env, env...)
	log, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	s := actionStep{log: string(log)}
	s.outputs, s.summary, s.report = githubtest.Results(t, temp)
	if got, want := fmt.Sprint(s.outputs["status"], cmd.ProcessState.ExitCode()), fmt.Sprint(string(s.report.Status), s.report.ExitCode); got != want {
		t.Fatalf("the step ended with %s, and its report says %s\n%s", got, want, log)
	}
	if strings.Contains(s.log+s.summary, githubtest.Token) {
		t.Errorf("the token is in the log or the summary:\n%s", log)
	}
	return s
}

// actionPinned stands for the digest that a release writes into action.yml.
func actionPinned(t testing.TB) string { return "VERIFIER_IMAGE=" + containerImage(t) }
