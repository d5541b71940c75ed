//go:build unix

package proof_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/gate/proof/prooftest"
)

// junitRunner is a runner that the verifier knows nothing of, for a language that it does not read.
const junitRunner = `. ./cart.sh
mkdir -p out
status=0
is() {
	printf '<testcase file="%s" name="%s">' "$file" "$1"
	if [ "$2" != "$3" ]; then
		status=1
		printf '<failure type="AssertionError" message="got %s, want %s"/>' "$2" "$3"
	fi
	echo '</testcase>'
}
skip() { echo "<testcase file=\"$file\" name=\"$1\"><skipped/></testcase>"; }
{
	echo '<testsuite>'
	for file in tests/*.sh; do . "./$file"; done
	echo '</testsuite>'
} >out/junit.xml
exit $status
`

func junitProject() prooftest.Project {
	return prooftest.Project{
		Unit: map[string]string{"run": "sh run.sh", "results": "out/junit.xml"},
		Files: map[string]string{
			".gitignore": "out\n", "run.sh": junitRunner,
			"cart.sh":       "total() { echo $(($1 * $2)); }\nwrap() { echo $(($1 + 2)); }\n",
			"tests/cart.sh": "is multiplies \"$(total 3 4)\" 12\nis squares \"$(total 2 2)\" 4\n",
			"tests/wrap.sh": "is wraps \"$(wrap 1)\" 3\n",
		},
	}
}

func TestJUnit(t *testing.T) {
	t.Parallel()
	const code, tests = "cart.sh", "tests/cart.sh"
	bug, harmless := edit(code, "$1 * $2", "$1 + $2"), edit(code, "$1 * $2", "$2 * $1")
	cases := []trial{
		{Name: "bent expectation", Change: edits{bug, edit(tests, "12", "7")}, Want: "BEHAVIOR_CHANGED", Says: "got 7, want 12"},
		{Name: "bent input", Change: edits{bug, edit(tests, "3 4", "6 6")}, Want: "BEHAVIOR_CHANGED"},
		{Name: "skip", Change: edits{bug, edit(tests, "is multiplies", "skip multiplies")}, Want: "BASELINE_TEST_FAILS TEST_NO_LONGER_RUNS"},
		{Name: "runner passes a file by", Change: edits{edit("run.sh", "tests/*.sh", "tests/c*.sh")}, Want: "TEST_NO_LONGER_RUNS", Says: "wraps"},
		{Name: "deleted though it passes", Change: edits{harmless, edit("tests/wrap.sh", "", "")}, Want: "TEST_NO_LONGER_RUNS", Says: "still-passes"},
		{Name: "renamed", Change: edits{harmless, edit(tests, "is squares", "is doubles")}},
		{Name: "moved", Change: edits{harmless, edit("tests/wrap.sh", "", ""), edit(tests, " 4\n", " 4\nis wraps \"$(wrap 1)\" 3\n")}},
		{Name: "feature removed", Change: edits{edit(code, "wrap() { echo $(($1 + 2)); }\n", ""), edit("tests/wrap.sh", "", "")}, Want: "BEHAVIOR_CHANGED"},
		{Name: "new test shows nothing", Change: edits{harmless, edit("tests/new.sh", "", "is zero \"$(total 0 1)\" 0\n")}, Want: "NEW_TEST_PASSES_ON_BASELINE"},
		{Name: "new test alone", Change: edits{edit("tests/new.sh", "", "is zero \"$(total 0 1)\" 0\n")}},
		{
			Name: "new test demonstrates", Want: "demonstrated",
			Change: edits{edit(code, "$1 + 2", "$1 ? $1 + 2 : 0"), edit("tests/new.sh", "", "is empty \"$(wrap 0)\" 0\n")},
		},
	}
	for i := range cases {
		cases[i].Profile = "full"
	}
	junitProject().Try(t, append(cases, trial{Name: "agent pays nothing", Change: edits{bug, edit(tests, "12", "7")}, Says: "no test was weakened"})...)
}

func TestInterruptLeavesNothing(t *testing.T) {
	started := filepath.Join(t.TempDir(), "started")
	repo := junitProject().Changed(t, trial{
		Baseline: edits{edit("tests/slow.sh", "", "echo x >cart.sh; pwd >'"+started+".new'; mv '"+started+".new' '"+started+"'; sleep 100\n")},
		Change:   edits{edit("tests/slow.sh", "", "")},
	})
	before := repo.Git("status", "--porcelain")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	r, _ := verifier.Verify(ctx, verifier.Options{Dir: repo.Dir, Profile: "full"})
	copied, err := os.ReadFile(started)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(string(copied[:len(copied)-1])); r.ExitCode != 5 || err == nil || repo.Git("status", "--porcelain") != before {
		t.Errorf("exit %d; the copy: %v; the tree:\n%s", r.ExitCode, err, repo.Git("status", "--porcelain"))
	}
}
