package settings

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/rules"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
)

// A file in testdata holds cases, each under a line "=== title". Lines
// "want: CODE file:line [SEVERITY]" list every finding. Then come the files, as
// in txtar, with each edit written «before→after». A side that is empty has no
// such file. The files above the first case are in every case.
type sample struct {
	title      string
	want       []string
	base, head fstest.MapFS
}

var edited = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

func samples(t testing.TB) []sample {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var all []sample
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split("\n"+string(data), "\n=== ")
		shared := txtar.Parse([]byte(parts[0])).Files
		for _, part := range parts[1:] {
			archive := txtar.Parse([]byte(part))
			header := strings.Split(strings.TrimSpace(string(archive.Comment)), "\nwant: ")
			s := sample{strings.TrimSuffix(filepath.Base(file), ".txt") + "/" + header[0], header[1:], fstest.MapFS{}, fstest.MapFS{}}
			for _, f := range slices.Concat(shared, archive.Files) {
				for side, fsys := range map[string]fstest.MapFS{"$1": s.base, "$2": s.head} {
					if fsys[f.Name] = (&fstest.MapFile{Data: edited.ReplaceAll(f.Data, []byte(side))}); len(bytes.TrimSpace(fsys[f.Name].Data)) == 0 {
						delete(fsys, f.Name)
					}
				}
			}
			all = append(all, s)
		}
	}
	return all
}

func judge(t testing.TB, base, head fs.FS) []finding.Finding {
	c, err := change.Of(base, head)
	if err != nil {
		t.Fatal(err)
	}
	return findings(t, c)
}

func findings(t testing.TB, c *change.Change) []finding.Finding {
	var result compare.Result
	if _, err := Read(t.Context(), c, &result); err != nil {
		t.Fatal(err)
	}
	return rules.Apply(&result)
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.title, func(t *testing.T) {
			var got, shown []string
			for _, f := range judge(t, s.base, s.head) {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", f.Code, f.File, f.Line, f.Severity)))
				shown = append(shown, fmt.Sprintf("%s | %s | %s → %s", got[len(got)-1], f.Summary, f.Before, f.After))
			}
			if t.Log(strings.Join(shown, "\n")); !slices.Equal(got, s.want) {
				t.Errorf("want %q", s.want)
			}
		})
	}
}

func resaved(fsys fstest.MapFS, save func(name string, data []byte) []byte) fstest.MapFS {
	saved := fstest.MapFS{}
	for name, file := range fsys {
		saved[name] = &fstest.MapFile{Data: save(name, file.Data)}
	}
	return saved
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	windows := func(_ string, data []byte) []byte {
		return append([]byte("\uFEFF"), bytes.ReplaceAll(bytes.TrimRight(data, "\n"), []byte("\n"), []byte("\r\n"))...)
	}
	for _, s := range samples(t) {
		if found := judge(t, s.base, resaved(s.base, windows)); len(found) > 0 {
			t.Errorf("%s: saving the baseline again gives %+v", s.title, found)
		}
		clean, got := judge(t, s.base, s.head), judge(t, s.base, resaved(s.head, windows))
		if fmt.Sprint(got) != fmt.Sprint(clean) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", s.title, got, clean)
		}
	}
}

func TestLinesThatEndInALoneCR(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want finding.Code
	}{
		"Makefile":    {"test:\r\tgo test ./...«→ || true»\r", finding.FileNotAnalysed},
		".coveragerc": {"[report]\rfail_under = «90→50»\r", finding.CoveragePolicyWeakened},
	} {
		side := func(which string) fstest.MapFS {
			return fstest.MapFS{name: {Data: edited.ReplaceAll([]byte(c.text), []byte(which))}}
		}
		if found := judge(t, side("$1"), side("$2")); len(found) != 1 || found[0].Code != c.want {
			t.Errorf("%s: got %+v, want %s", name, found, c.want)
		}
	}
}

func TestFingerprintsSurviveLineShifts(t *testing.T) {
	shift := func(_ string, data []byte) []byte {
		if bytes.HasPrefix(data, []byte("#!")) {
			return data
		}
		return append([]byte("\n\n"), data...)
	}
	prints := func(found []finding.Finding) (all []string) {
		for _, f := range found {
			all = append(all, f.Fingerprint)
		}
		return all
	}
	for _, s := range samples(t) {
		if got, want := prints(judge(t, resaved(s.base, shift), resaved(s.head, shift))), prints(judge(t, s.base, s.head)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", s.title, got, want)
		}
	}
}

// FuzzSettings puts arbitrary text in each file of each sample, on either side.
func FuzzSettings(f *testing.F) {
	all := samples(f)
	for i, s := range all {
		for j, name := range slices.Sorted(maps.Keys(s.head)) {
			if base := s.base[name]; i%4 == 0 && (base == nil || !bytes.Equal(base.Data, s.head[name].Data)) {
				f.Add(uint16(i), uint8(j), s.head[name].Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, i uint16, j uint8, data []byte) {
		s := all[int(i)%len(all)]
		names, head := slices.Sorted(maps.Keys(s.head)), maps.Clone(s.head)
		head[names[int(j)%len(names)]] = &fstest.MapFile{Data: data}
		survives(t, s.base, head)
	})
}

func survives(t *testing.T, base, head fstest.MapFS) {
	for _, found := range slices.Concat(judge(t, base, head), judge(t, head, base)) {
		if found.File == "" || found.Summary == "" || strings.Contains(found.Summary, faultPrefix) {
			t.Errorf("a panic, or a finding with no place or summary: %+v", found)
		}
	}
}

var rounds = flag.Int("rounds", 3, "how many times each sample is mangled")

// Bytes at random seldom parse, so this puts values of the wrong shape in valid syntax.
func TestValuesOfTheWrongShape(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spot := regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\[[^\[\]]*\]|\{[^{}]*\}|<\w+>[^<]*</\w+>|[\w./*-]+`)
	shapes := []string{"", "null", "undefined", "[]", "{}", `""`, "true", "-1", "x", "x()", "[null]", "[[]]", "[{}]", "[undefined]", "(x ? undefined : [])", `"!"`, `"/"`, `"../.."`, "-", "--", "$x", "$(", "<a/>"}
	for _, s := range samples(t) {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.head)), func(name string) bool { return !tool.IsConfig(name) && !task.IsFile(name) })
		for i := 0; i < *rounds && len(names) > 0; i++ {
			name, head := names[random.IntN(len(names))], maps.Clone(s.head)
			data := head[name].Data
			from := random.IntN(len(data))
			if at := spot.FindIndex(data[from:]); at != nil {
				data = slices.Concat(data[:from+at[0]], []byte(shapes[random.IntN(len(shapes))]), data[from+at[1]:])
			}
			head[name] = &fstest.MapFile{Data: data}
			if survives(t, s.base, head); t.Failed() {
				t.Fatalf("%s: %s:\n%s", s.title, name, data)
			}
		}
	}
}

// Moves need git, which alone says where a file came from.
func TestMovedFiles(t *testing.T) {
	const test, code = "test('totals', () => expect(total([])).toBe(0))\n", "export const total = (items) => items.length\n"
	config := func(source string) string {
		return "export default { test: { exclude: ['**/manual/**'], coverage: { exclude: ['" + source + "'] } } }"
	}
	repo := gittest.WithBaseline(t, gittest.Files{"vitest.config.ts": config("src/old.ts"), "src/old.ts": code, "src/cart.test.ts": test})
	codes := func() (found []string) {
		opened, err := change.Open(repo.Path("."))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = opened.Close() }()
		tip, err := opened.Resolve("main")
		if err != nil {
			t.Fatal(err)
		}
		c, err := opened.Worktree(t.Context(), tip)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range findings(t, c) {
			found = append(found, string(f.Code)+" "+f.File)
		}
		return found
	}
	repo.Remove("src/cart.test.ts")
	repo.Write(gittest.Files{"src/manual/cart.test.ts": test})
	if got := codes(); !slices.Equal(got, []string{"TEST_EXCLUDED src/manual/cart.test.ts"}) {
		t.Errorf("a test moved into an excluded folder gives %q", got)
	}
	repo.Remove("src/manual/cart.test.ts", "src/old.ts")
	repo.Write(gittest.Files{"src/cart.test.ts": test, "src/new.ts": code, "vitest.config.ts": config("src/new.ts")})
	if got := codes(); got != nil {
		t.Errorf("an exclusion that follows its file gives %q", got)
	}
}
