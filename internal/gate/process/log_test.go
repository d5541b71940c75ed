package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestLogKeepsStartAndEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := CreateLog(path, []string{"start"})
	if err != nil {
		t.Fatal(err)
	}
	spec := actor("flood", strconv.Itoa(2*LogCap))
	spec.Output = log
	r := Run(t.Context(), spec)
	growing, _ := os.ReadFile(path)
	if err := log.Close(); err != nil || !r.OK() {
		t.Fatal(r, err)
	}
	text, _ := os.ReadFile(path)
	if len(text) > LogCap || !bytes.HasPrefix(text, []byte("the ***\n")) || !bytes.HasSuffix(text, []byte("long\nthe end\n")) {
		t.Errorf("%d bytes, from %q to %q", len(text), text[:20], text[len(text)-20:])
	}
	if len(growing) == 0 || !bytes.HasPrefix(text, growing) {
		t.Error("the log did not only grow")
	}
}

// TestCappedAccountsForEveryByte also shows that cuts fall between lines.
func TestCappedAccountsForEveryByte(t *testing.T) {
	for lines := 1; lines < 400; lines += 7 {
		var in, out bytes.Buffer
		c := &capped{to: &out, head: 500, tailSize: 700, noteEvery: time.Hour}
		for i := range lines {
			line := fmt.Appendf(nil, "line %d\n", i)
			in.Write(line)
			_, _ = c.Write(line)
		}
		_ = c.finish()
		start, rest, cut := strings.Cut(out.String(), "[agent-verify: ")
		count, _, _ := strings.Cut(rest, " ")
		omitted, _ := strconv.Atoi(count)
		_, end, _ := strings.Cut(rest, "]\n")
		if !strings.HasPrefix(in.String(), start) || !strings.HasSuffix(in.String(), "\n"+end) || len(start)+omitted+len(end) != in.Len() || cut != (omitted > 0) {
			t.Fatalf("%d lines gave:\n%s", lines, out.String())
		}
	}
}

func TestCappedShowsProgressWithinItsBudget(t *testing.T) {
	var out bytes.Buffer
	c := &capped{to: &out, head: 10, notes: 1000, tailSize: 10}
	for i := range 1000 {
		fmt.Fprintf(c, "step %d\n", i)
	}
	if !strings.Contains(out.String(), "Now at: step 2]\n") || out.Len() > 1010 {
		t.Errorf("%d bytes:\n%s", out.Len(), out.String())
	}
}
