package change_test

import (
	"io/fs"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// settle lets the file system's clock move on, so that git's index vouches for what was just written.
func settle() { time.Sleep(20 * time.Millisecond) }

func TestWhatChangesAfterTheWalk(t *testing.T) {
	r := gittest.WithBaseline(t, files{"edited": "1", "touched": "1", "deleted": "1", "reverted": "1", "src/build/a": "1"})
	r.Write(files{"reverted": "2", "untracked": "1", "coverage/lcov.info": "1", "src/build/b": "1"})
	c := worktree(t, r)
	r.Write(files{"edited": "2", "touched": "1", "reverted": "1", "untracked": "2", "created": "", "coverage/lcov.info": "2", "src/build/b": "2"})
	r.Remove("deleted")

	drift, err := c.Drift(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantFiles(t, drift, "A created", "D deleted", "M edited", "M reverted", "M src/build/b", "M untracked")
	wantContent(t, c.Head, "touched", "1")
	for _, path := range []string{"edited", "deleted", "reverted", "untracked"} {
		_, err := fs.ReadFile(c.Head, path)
		wantError(t, err, finding.WorktreeChanged, "again")
	}
	wantError(t, change.Export(c.Head, t.TempDir()), finding.WorktreeChanged, "again")
}
