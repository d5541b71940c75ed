// Package gittest builds real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps slash-separated paths to their content.
type Files = map[string]string

// Repo is a repository in a test's temporary folder.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes a repository with no commit, on the branch main. The flags go to `git init`.
func New(t testing.TB, flags ...string) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := At(t, dir)
	r.Git(append([]string{"init", "-q", "--template=", "-b", "main"}, flags...)...)
	return r
}

// WithBaseline makes a repository whose branch main holds files, and leaves it on a new branch, work.
func WithBaseline(t testing.TB, files Files) *Repo {
	t.Helper()
	r := New(t)
	r.Write(files)
	r.Commit("Baseline")
	r.Git("checkout", "-q", "-b", "work")
	return r
}

// At wraps a repository that is already there.
func At(t testing.TB, dir string) *Repo { return &Repo{Dir: dir, t: t} }

// Clone clones the repository over git's own protocol, so that flags such as --depth apply.
func (r *Repo) Clone(flags ...string) *Repo {
	r.t.Helper()
	dir := filepath.Join(r.t.TempDir(), "clone")
	r.Git(append(append([]string{"clone", "-q", "--template="}, flags...), "file://"+filepath.ToSlash(r.Dir), dir)...)
	return At(r.t, dir)
}

// Env is an environment in which git ignores the machine's config and any repository around the test.
func Env() []string {
	var env []string
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			env = append(env, variable)
		}
	}
	return append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"GIT_CONFIG_COUNT=3", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always",
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false", "GIT_CONFIG_KEY_2=gc.auto", "GIT_CONFIG_VALUE_2=0")
}

// Command prepares git to run in the repository.
func (r *Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, Env()
	return cmd
}

// Git runs git and returns what it printed, less the last line feed. A failure ends the test.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Path is where a file of the repository is on disk.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write writes files and the folders that they need. Content that starts with "#!" is made executable.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
		r.must(os.WriteFile(r.Path(name), []byte(content), mode))
	}
}

// Symlink makes name a link to target.
func (r *Repo) Symlink(name, target string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
	r.must(os.Symlink(target, r.Path(name)))
}

// Remove deletes files or folders from the disk.
func (r *Repo) Remove(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.must(os.RemoveAll(r.Path(name)))
	}
}

// Commit commits everything on disk and returns the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
