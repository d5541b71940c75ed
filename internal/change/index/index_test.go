package index

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

var layouts = []string{"--index-version 2", "--index-version 4", "--split-index"}

func staged(t testing.TB, layout string) *gittest.Repo {
	files := gittest.Files{"a.b": "1", "a/b/c": "1", "a-b/c": "1", strings.Repeat("long/", 40) + "x": "1"}
	for i := range 200 {
		files[fmt.Sprintf("many/%03d", i)] = "1"
	}
	r := gittest.WithBaseline(t, files)
	r.Git("config", "splitIndex.maxPercentChange", "100")
	r.Git(append([]string{"update-index"}, strings.Fields(layout)...)...)
	r.Git("rm", "-q", "many/0*", "many/10*", "many/11*", "many/12*", "many/13*")
	r.Write(gittest.Files{"a.b": "22", "many/150": "22", "a/new": "22"})
	r.Git("add", "-A")
	return r
}

func TestTheRootHasTheIDOfGitsTree(t *testing.T) {
	for _, layout := range layouts {
		r := staged(t, layout)
		want := r.Git("write-tree")
		for written, size := range map[time.Time]uint32{time.Now().Add(time.Hour): 2, time.Now().Add(-time.Hour): 0} {
			if err := os.Chtimes(r.Path(".git/index"), written, written); err != nil {
				t.Fatal(err)
			}
			root, err := Read(object.SHA1, r.Path(".git"))
			if err != nil || root.ID.String() != want {
				t.Fatalf("%s: got %v, %v", layout, root, err)
			}
			// An index that is no newer than a file says nothing of it.
			if file := root.Children[2]; file.Name != "a.b" || file.Stat.Size != size {
				t.Errorf("%s: got %+v, want the size %d", layout, file, size)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, layout := range layouts {
		data, _ := os.ReadFile(staged(f, layout).Path(".git/index"))
		f.Add(data)
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		flat, link, _ := decode(object.SHA1, data)
		_, _ = nest(object.SHA1, flat)
		_, _, _ = decodeBitmap(link[min(len(link), int(object.SHA1)):], 300)
	})
}
