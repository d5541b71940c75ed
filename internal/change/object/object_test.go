package object

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

// packed makes a repository of one pack with deltas, and returns the pack's path less its extension.
func packed(t testing.TB, flags ...string) (*gittest.Repo, string) {
	r := gittest.New(t)
	for i := range 4 {
		r.Write(gittest.Files{"a": strings.Repeat("the same line\n", 20+i) + fmt.Sprint(i)})
		r.Commit("Grow")
	}
	r.Git("repack", "-qad")
	packs, _ := filepath.Glob(r.Path(".git/objects/pack/*.pack"))
	stem := strings.TrimSuffix(packs[0], ".pack")
	if len(flags) > 0 {
		_ = os.Remove(stem + ".idx")
		r.Git(append(append([]string{"index-pack"}, flags...), packs[0])...)
	}
	return r, stem
}

func TestOffsetsOfAPackOver2GB(t *testing.T) {
	r, _ := packed(t, "--index-version=2,0x40") // uses 64 bits from that offset on
	db := Open(SHA1, r.Path(".git/objects"))
	defer db.Close()
	id, _ := SHA1.Parse(r.Git("rev-parse", "HEAD~3:a"))
	if content, err := db.ReadAs(TypeBlob, id); err != nil || string(content) != r.Git("show", "HEAD~3:a") {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestALargePackThatAppearsDuringARun(t *testing.T) {
	r := gittest.New(t)
	db := Open(SHA1, r.Path(".git/objects"))
	defer db.Close()
	const blobs = 20_000 // more in each bucket of the index than one read takes
	var stream bytes.Buffer
	for i := range blobs {
		fmt.Fprintf(&stream, "blob\ndata 5\n%05d\n", i)
	}
	load := r.Command("fast-import", "--quiet", "--depth=0")
	load.Stdin, load.Env = &stream, append(load.Env, "MALLOC_TRIM_THRESHOLD_=99999999")
	if out, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for i := range blobs + 100 {
		if _, _, err := db.Read(SHA1.Sum(TypeBlob, fmt.Appendf(nil, "%05d", i))); (err == nil) != (i < blobs) {
			t.Fatalf("blob %d: %v", i, err)
		}
	}
}

func FuzzPack(f *testing.F) {
	r, stem := packed(f)
	index, _ := os.ReadFile(stem + ".idx")
	data, _ := os.ReadFile(stem + ".pack")
	ids := strings.Fields(r.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)"))
	f.Add(index, data)
	f.Fuzz(func(t *testing.T, index, data []byte) {
		dir := gittest.At(t, t.TempDir())
		dir.Write(gittest.Files{"pack/p.idx": string(index), "pack/p.pack": string(data)})
		db := Open(SHA1, dir.Dir)
		defer db.Close()
		for _, text := range ids {
			id, _ := SHA1.Parse(text)
			if kind, content, err := db.Read(id); err == nil && SHA1.Sum(kind, content) != id {
				t.Errorf("%s came back as another object", id)
			}
			db.Expand(text[:4])
		}
	})
}

func FuzzObject(f *testing.F) {
	f.Add([]byte("100644 a\x00" + strings.Repeat("x", 20)))
	f.Add([]byte("tree " + strings.Repeat("1", 40) + "\nparent " + strings.Repeat("2", 40) + "\ncommitter a <a> 1 +0000\n\nSubject"))
	f.Add([]byte("x\x01K\xca\xc9OR0`\x00\x00\t\xb0\x01\xf0"))
	f.Fuzz(func(t *testing.T, data []byte) {
		parseCommit(SHA1, data)
		_, _, _ = decodeLoose(bytes.NewReader(data))
		entries, _ := parseTree(SHA1, data)
		for _, e := range entries {
			if !SafeName(e.Name) {
				t.Errorf("the name %q came through", e.Name)
			}
		}
	})
}
