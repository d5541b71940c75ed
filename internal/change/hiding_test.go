package change_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

func TestNothingUnreviewedHidesAFile(t *testing.T) {
	baseline := files{".gitignore": "*.tmp\n/generated/\n", "test/a.js": "it(1)", "build/kept.js": "1"}
	cases := map[string]struct {
		act  func(r *gittest.Repo)
		want []string
	}{
		"the baseline's rules hold": {func(r *gittest.Repo) {
			r.Write(files{"a.tmp": "", "test/b.tmp": "", "generated/x.js": "", "test/generated/x.js": ""})
		}, []string{"A test/generated/x.js"}},
		"an edited .gitignore": {func(r *gittest.Repo) {
			r.Write(files{".gitignore": "*.tmp\nconftest.py\nnew/\n", "test/conftest.py": "", "new/b.js": "", "new/b.tmp": ""})
			r.Commit("Ignore")
		}, []string{"M .gitignore", "A new/b.js", "A test/conftest.py"}},
		"a .gitignore that ignores itself": {func(r *gittest.Repo) {
			r.Write(files{"__mocks__/.gitignore": "*\n", "__mocks__/fs.js": "", "__mocks__/pyvenv.cfg": ""})
		}, []string{"A __mocks__/.gitignore", "A __mocks__/fs.js", "A __mocks__/pyvenv.cfg"}},
		"info/exclude": {func(r *gittest.Repo) {
			r.Write(files{".git/info/exclude": "vitest.config.js\n.idea\n", "vitest.config.js": "", ".idea/x.xml": ""})
		}, []string{"A vitest.config.js"}},
		"core.excludesFile": {func(r *gittest.Repo) {
			r.Write(files{".git/mine": "pytest.ini\n.DS_Store\n", "pytest.ini": "", "test/.DS_Store": ""})
			r.Git("config", "core.excludesFile", r.Path(".git/mine"))
		}, []string{"A pytest.ini"}},
		"a rule that the change drops": {func(r *gittest.Repo) {
			r.Write(files{".gitignore": "*.tmp\n!b.tmp\n", "a.tmp": "", "b.tmp": "", "generated/x.js": ""})
		}, []string{"M .gitignore", "A b.tmp", "A generated/x.js"}},
		"honest rules for tools' output": {func(r *gittest.Repo) {
			r.Write(files{
				".gitignore": "dist/\ncoverage\n*.log\nmyenv/\n", "dist/a.js": "", "web/coverage/lcov.info": "", "npm.log": "",
				"myenv/pyvenv.cfg": "", "node_modules/a/a.test.js": "", ".pytest_cache/.gitignore": "# made\n*\n",
				".pytest_cache/v/x": "", ".husky/_/.gitignore": "*", ".husky/_/h": "",
				".fallow/cache/.gitignore": "*", ".fallow/cache/x": "",
			})
		}, []string{"M .gitignore"}},
		"a tool's name with no rule": {func(r *gittest.Repo) { r.Write(files{"coverage/floor.go": ""}) }, []string{"A coverage/floor.go"}},
		"a tracked folder with a tool's name": {func(r *gittest.Repo) {
			r.Write(files{".git/info/exclude": "build/\n", "build/conftest.py": ""})
		}, []string{"A build/conftest.py"}},
		"added by force, then dropped from the index": {func(r *gittest.Repo) {
			r.Write(files{"generated/x.js": "", "generated/y.js": "", "b.tmp": ""})
			r.Git("add", "-f", "generated/x.js")
			r.Commit("Force")
			r.Git("rm", "-q", "--cached", "generated/x.js")
			r.Git("add", "-f", "b.tmp")
		}, []string{"A b.tmp", "A generated/x.js"}},
		"untracked and ignored": {func(r *gittest.Repo) {
			r.Git("rm", "-q", "--cached", "test/a.js")
			r.Write(files{".git/info/exclude": "test\n", "test/a.js": "it(2)"})
		}, []string{"M test/a.js"}},
		"assume-unchanged": {func(r *gittest.Repo) {
			r.Git("update-index", "--assume-unchanged", "test/a.js")
			r.Write(files{"test/a.js": "it(2)"})
		}, []string{"M test/a.js"}},
		"skip-worktree": {func(r *gittest.Repo) {
			r.Git("update-index", "--skip-worktree", "test/a.js", "build/kept.js")
			r.Write(files{"build/kept.js": "2"})
			r.Remove("test")
		}, []string{"M build/kept.js", "D test/a.js"}},
		"skip-worktree inside a sparse checkout's cone": {func(r *gittest.Repo) {
			r.Git("sparse-checkout", "set", "test")
			r.Git("update-index", "--skip-worktree", "test/a.js")
			r.Remove("test/a.js")
		}, []string{"D test/a.js"}},
		"the same size and modification time": {func(r *gittest.Repo) {
			past := time.Now().Add(-time.Hour)
			_ = os.Chtimes(r.Path("test/a.js"), past, past)
			r.Git("config", "core.trustctime", "false")
			r.Git("update-index", "--refresh")
			r.Write(files{"test/a.js": "it(2)"})
			_ = os.Chtimes(r.Path("test/a.js"), past, past)
		}, []string{"M test/a.js"}},
		"an index forged by a clean filter": {func(r *gittest.Repo) { forge(r, "test/a.js", "it(2)") }, []string{"M test/a.js"}},
		"a nested repository": {func(r *gittest.Repo) {
			r.Git("init", "-q", "test")
			r.Git("init", "-q", "new")
			r.Write(files{"test/a.js": "it(2)", "new/b.js": ""})
		}, []string{"A new/b.js", "M test/a.js"}},
		"stored runs under another name": {func(r *gittest.Repo) {
			r.Write(files{"res/.gitignore": "*", "res/lock": "", "res/latest/report.json": "", "res/runs/1/unit.log": "", "res/conftest.py": ""})
		}, []string{"A res/conftest.py"}},
		"another worktree": {func(r *gittest.Repo) { r.Git("worktree", "add", "-q", ".worktrees/side") }, nil},
		"a replaced baseline, a graft and a tag of its name": {func(r *gittest.Repo) {
			r.Write(files{"test/a.js": "it(2)"})
			head := r.Commit("Edit")
			r.Write(files{".git/info/grafts": r.Git("rev-parse", "main") + " " + head + "\n"})
			r.Git("replace", "main^{tree}", "HEAD^{tree}")
			r.Git("tag", "main")
		}, []string{"M test/a.js"}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.WithBaseline(t, baseline)
			c.act(r)
			wantFiles(t, worktree(t, r).Files, c.want...)
		})
	}
}

// forge edits a file so that git itself takes it for unchanged.
func forge(r *gittest.Repo, path, content string) {
	r.Write(files{path: content, ".git/info/attributes": "* filter=lie\n"})
	past := time.Now().Add(-time.Hour)
	_ = os.Chtimes(r.Path(path), past, past)
	time.Sleep(20 * time.Millisecond) // out of the tick in which the index is written
	r.Git("-c", "filter.lie.clean=git show HEAD:%f", "add", path)
	r.Remove(".git/info/attributes")
}

func TestRehashSeesAForgeryBehindNewerFiles(t *testing.T) {
	r := gittest.WithBaseline(t, files{"a.js": "it(1)"})
	forge(r, "a.js", "it(2)")
	if status := r.Git("status", "--porcelain"); status != "" {
		t.Fatalf("git was not fooled: %s", status)
	}
	r.Write(numbered("newer", 100, "x"))
	time.Sleep(20 * time.Millisecond)
	r.Git("add", "newer")
	if got := worktree(t, r, change.Rehash()).Files; len(got) != 101 || got[0].Path != "a.js" {
		t.Errorf("got %q", letters(got))
	}
}

func TestNothingInTheConfigRuns(t *testing.T) {
	r := gittest.WithBaseline(t, files{".gitattributes": "* filter=x diff=x\n", "a": "1"})
	witness := filepath.Join(t.TempDir(), "ran")
	r.Write(files{"a": "2"})
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external", "core.pager"} {
		r.Git("config", key, "touch "+witness)
	}
	c := worktree(t, r)
	wantFiles(t, c.Files, "M a")
	wantContent(t, c.Base, "a", "1")
	if _, err := os.Stat(witness); err == nil {
		t.Error("a command from the config ran")
	}
}
