package change_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

// Where the ignore rules are the baseline's, the change is what `git add -A` would stage.
func TestRandomWorkAgreesWithGit(t *testing.T) {
	names := []string{"a", "a.b", "a-b", "b", "x.tmp", "{c}", "d e", "#h", "7"}
	rules := []string{
		"*.tmp", "!x.tmp", "/a/", "b/", "!b", "a/**", "!a/a", "**/a.b", "a/**/b", "a?b", "[!a-z]", "{c}", "d\\ e  ", "\\#h", "#h",
		"/*/7", "[[:digit:]]", "!*/", "a*/", "**/b/**", "a**b", "*",
	}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(from []string, n int, separator string) string {
				parts := make([]string, 1+random.IntN(n))
				for i := range parts {
					parts[i] = from[random.IntN(len(from))]
				}
				return strings.Join(parts, separator)
			}
			r := gittest.New(t)
			scribble := func(n int) {
				for range n {
					path := pick(names[:4], 2, "/") + "/" + pick(names, 2, "/")
					if dir := r.Path(path[:strings.LastIndexByte(path, '/')]); os.MkdirAll(dir, 0o755) != nil {
						_ = os.Remove(dir)
						continue
					}
					if r.Remove(path); random.IntN(5) > 0 {
						r.Write(files{path: pick([]string{"1", "2", "#!"}, 2, "")})
					}
				}
			}
			scribble(40)
			r.Git("add", "-A")
			r.Write(files{".gitignore": pick(rules, 5, "\r\n"), "a/.gitignore": "\ufeff" + pick(rules, 3, "\n")})
			r.Git("add", "-f", ".gitignore", "a/.gitignore")
			r.Commit("Baseline")
			r.Git("checkout", "-q", "-b", "work")
			scribble(150)
			got := letters(worktree(t, r).Files)

			r.Git("add", "-A")
			var want []string
			for pair := range slices.Chunk(strings.Split(r.Git("diff", "--cached", "--name-status", "--no-renames", "-z"), "\x00"), 2) {
				if len(pair) == 2 {
					want = append(want, pair[0]+" "+pair[1])
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("with %q and %q:\ngot  %q\nwant %q", r.Git("show", "main:.gitignore"), r.Git("show", "main:a/.gitignore"), got, want)
			}
		})
	}
}
