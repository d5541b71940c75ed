package change_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// BenchmarkWorktree walks the repository that BENCH_REPO names, or this one. It is for profiles: see docs/speed.md.
func BenchmarkWorktree(b *testing.B) {
	for b.Loop() {
		repo, err := change.Open(cmp.Or(os.Getenv("BENCH_REPO"), "."))
		if err != nil {
			b.Fatal(err)
		}
		if _, err := repo.Worktree(b.Context(), "HEAD"); err != nil {
			b.Fatal(err)
		}
		_ = repo.Close()
	}
}
