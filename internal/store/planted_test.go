//go:build unix

package store_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

func TestNothingPlantedLeadsOutOrHangs(t *testing.T) {
	for _, name := range []string{"", "runs", "latest", "lock", ".gitignore", ".gitignore.new", "latest/report.json", "latest/report.json.new", "runs/20000101-000000-000"} {
		for _, target := range []string{"", "precious", "absent", "pipe"} {
			s, dir := newStore(t)
			outside := gittest.At(t, t.TempDir())
			outside.Write(gittest.Files{"precious": "kept"})
			planted := filepath.Join(dir, name)
			must(t, os.MkdirAll(filepath.Dir(planted), 0o755))
			if target == "pipe" {
				must(t, syscall.Mkfifo(planted, 0o644))
			} else {
				must(t, os.Symlink(outside.Path(target), planted))
			}
			if doc, err := s.Latest(); err == nil {
				t.Errorf("%s as %s: read %v", name, target, doc)
			}
			run, err := s.Begin(report.Report{})
			if err == nil {
				must(t, run.Finish(report.Report{Status: report.Fail}))
				wantLatest(t, s, run.ID, report.Fail)
			} else if name != "" && name != "lock" {
				t.Errorf("%s as %s: %v", name, target, err)
			}
			entries, _ := os.ReadDir(outside.Dir)
			if content, _ := os.ReadFile(outside.Path("precious")); len(entries) != 1 || string(content) != "kept" {
				t.Errorf("%s as %s: wrote outside: %v", name, target, entries)
			}
		}
	}
}

func TestAFailedWriteLeavesNoPass(t *testing.T) {
	s, dir := newStore(t)
	older := pass(t, s)
	// A cap on file size fails writes as a full disk does, and needs no root.
	runCapped := func(blocks, wantError string) {
		cmd := exec.Command("sh", "-c", `ulimit -f "$1" && exec "$0"`, os.Args[0], blocks)
		cmd.Env = append(os.Environ(), childStore+"="+dir, childMode+"=large")
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), wantError) {
			t.Fatalf("got %s", out)
		}
	}
	runCapped("8", "cannot store the report")
	if doc, err := s.Latest(); doc.Status != report.Incomplete {
		t.Errorf("a failed Finish left %s, %v", doc.Status, err)
	}
	pass(t, s)
	runCapped("0", "cannot record the run")
	if doc, err := s.Latest(); err == nil {
		t.Errorf("a failed Begin left %s", doc.Status)
	}
	if doc, err := s.Load(older); err != nil || doc.Status != report.Pass {
		t.Errorf("the older run is %s, %v", doc.Status, err)
	}
}

func TestOwnedBy(t *testing.T) {
	uid := os.Getuid()
	if uid == 0 {
		uid = 4321
	}
	_, dir := newStore(t)
	run := begin(t, store.Open(dir, store.OwnedBy(uid, os.Getgid())))
	must(t, os.WriteFile(filepath.Join(run.Dir, "unit.log"), nil, 0o644))
	must(t, run.Finish(report.Report{Status: report.Pass}))
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != uid {
			t.Errorf("%s belongs to another", path)
		}
		return err
	}))
}
