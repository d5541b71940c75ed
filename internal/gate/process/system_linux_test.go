//go:build linux && !portable

package process

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestUser(t *testing.T) {
	r, out := shell(t, Spec{Shell: "id -u; id -G; grep NoNewPrivs /proc/self/status", Dir: "/", User: &User{UID: 61234, GID: 61235}})
	if os.Geteuid() != 0 {
		if r.Ending != Broken {
			t.Errorf("ran without the right to change user: %+v", r)
		}
	} else if !r.OK() || out != "61234\n61235\nNoNewPrivs:\t1\n" {
		t.Errorf("%+v, printed %q", r, out)
	}
}

func TestCommandInheritsOnlyItsStreams(t *testing.T) {
	if _, out := shell(t, Spec{Shell: "for fd in 3 4 5 6; do test -e /proc/$$/fd/$fd && echo $fd; done"}); out != "" {
		t.Errorf("open: %q", out)
	}
}

const statLine = "7 (a) b (c) R 5 6 6 0 -1 4194304 1 0 0 0 10 20 30 40 20 0 1 0 999 1 1\n"

func TestParseStat(t *testing.T) {
	want := proc{parent: 5, group: 6, born: "999", name: "a) b (c", state: 'R', cpu: time.Second}
	if got, ok := parseStat([]byte(statLine)); !ok || got != want {
		t.Errorf("got %+v", got)
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add(statLine)
	f.Fuzz(func(t *testing.T, line string) {
		if p, ok := parseStat([]byte(line)); ok && !strings.Contains(line, "("+p.name+")") {
			t.Errorf("name %q", p.name)
		}
	})
}

// BenchmarkFlood sends 10 GB through a masked log and reports this process's peak memory.
func BenchmarkFlood(b *testing.B) {
	const size = 10 << 30
	b.SetBytes(size)
	for b.Loop() {
		log, err := CreateLog(filepath.Join(b.TempDir(), "log"), []string{"a secret value"})
		if err != nil {
			b.Fatal(err)
		}
		spec := actor("flood", strconv.Itoa(size))
		spec.Output = log
		if r := Run(b.Context(), spec); !r.OK() || log.Close() != nil {
			b.Fatal(r)
		}
	}
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes, _ := strconv.ParseFloat(strings.Fields(peak)[0], 64)
	b.ReportMetric(kilobytes/1024, "peak-MB")
}
