package change_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

func of(t *testing.T, before, after files) *change.Change {
	t.Helper()
	var sides [2]fstest.MapFS
	for i, side := range []files{before, after} {
		sides[i] = fstest.MapFS{}
		for path, content := range side {
			sides[i][path] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, " ", "\n"))}
		}
	}
	c, err := change.Of(sides[0], sides[1])
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAddedLines(t *testing.T) {
	for name, c := range map[string]struct {
		before, after files
		want          string
	}{
		"new":                {nil, files{"f": "a b "}, "[1 2]"},
		"unchanged":          {files{"f": "a"}, files{"f": "a"}, "[]"},
		"deleted":            {files{"f": "a"}, nil, "[]"},
		"edited":             {files{"f": "a b c d "}, files{"f": "a x c y z "}, "[2 4 5]"},
		"repeated":           {files{"f": "x } } y"}, files{"f": "z } } } w"}, "[1 4 5]"},
		"reordered":          {files{"f": "a b c d"}, files{"f": "b c d a"}, "[4]"},
		"saved on Windows":   {files{"f": "a b "}, files{"f": "\ufeffa\r b"}, "[]"},
		"moved":              {files{"old": "a b"}, files{"f": "a b"}, "[]"},
		"moved and edited":   {files{"old": "a b c d", "other": "a q r s"}, files{"f": "a b x c d"}, "[3]"},
		"moved, then copied": {files{"old": "a b"}, files{"e": "a b", "f": "a b"}, "[1 2]"},
		"copied":             {files{"old": "a b"}, files{"old": "a b", "f": "a b"}, "[1 2]"},
		"replaced":           {files{"old": "a b c d"}, files{"f": "a x y z"}, "[1 2 3 4]"},
	} {
		if got, err := of(t, c.before, c.after).AddedLines("f"); err != nil || fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestAddedLinesOfAHugeShuffledFile(t *testing.T) {
	const lines = 100_000
	var before, after strings.Builder
	for i := range lines {
		fmt.Fprint(&before, i, " ")
		fmt.Fprint(&after, lines-1-i, " ")
	}
	got, err := of(t, files{"f": before.String()}, files{"f": after.String() + "7 new"}).AddedLines("f")
	if err != nil || fmt.Sprint(got) != "[100001 100002]" {
		t.Errorf("got %d lines, %v", len(got), err)
	}
}

func TestText(t *testing.T) {
	for _, saved := range []string{"é\n", "é\r\n", "\xef\xbb\xbfé\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got := string(change.Text([]byte(saved))); got != "é\n" {
			t.Errorf("%q gave %q", saved, got)
		}
	}
}
