//go:build e2e && linux

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

// installedWorks runs the main job with an installed command, on a change that passes and on one that skips a test.
func installedWorks(t *testing.T, command func(dir string) []string) *gittest.Repo {
	t.Helper()
	repo := actionProject(t, map[string]string{"check": "test -f README.md"})
	for _, want := range []string{"PASS 0", "FAIL 1 TEST_SKIPPED cart.test.mjs:4"} {
		args := append(command(repo.Dir), "agent", "--format=json")
		cmd, stdout, stderr := exec.Command(args[0], args[1:]...), &bytes.Buffer{}, &bytes.Buffer{}
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = repo.Dir, userEnv(), stdout, stderr
		must(t, cmd.Start())
		wantVerdict(t, awaitReport(t, cmd, stdout, stderr), want)
		repo.Write(gittest.Files{"cart.test.mjs": strings.Replace(actionTest, "it(", "it.skip(", 1)})
	}
	return repo
}

func TestInstallWithGoFromAGitURL(t *testing.T) {
	const module, version = "github.com/vanmarkic/agent-verifier", "v1.0.0"
	origin := gittest.New(t)
	origin.Git("fetch", "--quiet", "--update-shallow", moduleRoot(t), "HEAD")
	origin.Git("reset", "--quiet", "--soft", origin.Git("commit-tree", "-m", "Release", "FETCH_HEAD^{tree}"))
	origin.Git("tag", version)
	// A module cache of its own keeps this version from outliving the test. A steady path lets the build cache serve.
	dir := filepath.Join(cacheDir(t), "go-install")
	must(t, os.RemoveAll(dir))
	t.Cleanup(func() { os.RemoveAll(dir) })
	downloads := filepath.Join(strings.TrimSpace(runTool(t, ".", "go", "env", "GOMODCACHE")), "cache", "download")
	install := exec.Command("go", "install", "-modcacherw", module+"/cmd/agent-verify@"+version)
	install.Dir, install.Env = t.TempDir(), append(userEnv(), "GOBIN="+dir, "GOMODCACHE="+filepath.Join(dir, "modules"),
		// Go's index takes a module's folder for immutable, and this one holds another commit each time.
		"GODEBUG=goindex=0", "GOPRIVATE="+module, "GOSUMDB=off", "GOPROXY=file://"+downloads+","+strings.TrimSpace(runTool(t, ".", "go", "env", "GOPROXY")),
		"GIT_CONFIG_KEY_1=url.file://"+origin.Dir+".insteadOf", "GIT_CONFIG_VALUE_1=https://"+module)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("go install: %v\n%s", err, output)
	}
	program := filepath.Join(dir, "agent-verify")
	if got := runTool(t, dir, program, "--version"); !strings.Contains(got, version) {
		t.Errorf("the version is %s", got)
	}
	installedWorks(t, func(string) []string { return []string{program} })
}

func TestInstallFromAReleaseArchive(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "bash", filepath.Join(moduleRoot(t), ".github", "release", "archive.sh"), "v1.2.3", "dist")
	runTool(t, dir, "sh", "-c", "tar -xzf dist/agent-verify_v1.2.3_linux_*.tar.gz")
	program := filepath.Join(dir, "agent-verify")
	if got := runTool(t, dir, program, "--version"); !strings.Contains(got, "v1.2.3") {
		t.Errorf("the version is %s", got)
	}
	installedWorks(t, func(string) []string { return []string{program} })
}

func TestInstallAsAnImage(t *testing.T) {
	image := containerImage(t)
	owner := os.Getuid()
	if owner == 0 {
		owner = 1001
	}
	run := func(dir string) []string {
		return []string{"docker", "run", "--rm", "-v", dir + ":/checkout/repo:ro", "-v", dir + "/.verification:/results", image}
	}
	repo := installedWorks(t, func(dir string) []string {
		must(t, os.Chown(dir, owner, -1))
		must(t, os.MkdirAll(filepath.Join(dir, ".verification"), 0o755))
		return run(dir)
	})
	must(t, filepath.Walk(repo.Path(".verification"), func(path string, info os.FileInfo, err error) error {
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Errorf("%s is not the checkout's owner's", path)
		}
		return err
	}))
	for _, command := range [][]string{{binary(t)}, run(repo.Dir)} {
		// The exit code is the stored run's.
		explained, _ := exec.Command("env", append(append([]string{"-C", repo.Dir}, command...), "explain")...).CombinedOutput()
		if !strings.Contains(string(explained), "cart.test.mjs:4") {
			t.Errorf("%s explain:\n%s", command[0], explained)
		}
	}
}
