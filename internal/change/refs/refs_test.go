package refs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// The tables were written by git with reftable.blockSize=512; show-ref.txt is `git show-ref --head` on them.
var recorded = map[string]object.Format{"testdata/sha1": object.SHA1, "testdata/sha256": object.SHA256}

func TestReftables(t *testing.T) {
	for dir, format := range recorded {
		listed, err := os.ReadFile(filepath.Join(dir, "show-ref.txt"))
		if err != nil || len(listed) == 0 {
			t.Fatal(err)
		}
		store := Open(format, dir, dir, true)
		for line := range strings.Lines(string(listed) + " refs/heads/topic/7") { // which a later table deletes
			want, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			if _, id, err := store.Resolve(name); err != nil || id.String() != want {
				t.Errorf("%s: %s is %s, %v", dir, name, id, err)
			}
		}
	}
}

func TestADamagedReferenceDoesNotFallBackOnAnother(t *testing.T) {
	for _, content := range []string{"", "\n", "nonsense\n", "ref: refs/main\n"} {
		dir := t.TempDir()
		_ = os.Mkdir(filepath.Join(dir, "refs"), 0o755)
		_ = os.WriteFile(filepath.Join(dir, "refs", "main"), []byte(content), 0o644)
		_ = os.WriteFile(filepath.Join(dir, "packed-refs"), []byte(strings.Repeat("1", 40)+" refs/main\n"), 0o644)
		if _, id, err := Open(object.SHA1, dir, dir, false).Resolve("refs/main"); err == nil {
			t.Errorf("%q resolved to %q", content, id)
		}
	}
}

func FuzzReadTable(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/reftable/*.ref")
	for _, path := range paths {
		table, _ := os.ReadFile(path)
		f.Add(table)
	}
	f.Fuzz(func(_ *testing.T, table []byte) { _ = readTable(object.SHA1, table, map[string]string{}) })
}
