package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB) (*store.Store, string) {
	dir := filepath.Join(t.TempDir(), store.Folder)
	return store.Open(dir), dir
}

func begin(t testing.TB, s *store.Store) *store.Run {
	t.Helper()
	run, err := s.Begin(report.Report{})
	must(t, err)
	return run
}

func pass(t testing.TB, s *store.Store) string {
	t.Helper()
	run := begin(t, s)
	must(t, run.Finish(report.Report{Status: report.Pass}))
	return run.ID
}

func wantLatest(t *testing.T, s *store.Store, id string, status report.Status) {
	t.Helper()
	if doc, err := s.Latest(); err != nil || doc.RunID != id || doc.Status != status {
		t.Fatalf("the latest is %s %s, %v; want %s %s", doc.RunID, doc.Status, err, id, status)
	}
}

func TestARunIsStoredAsItIsPrinted(t *testing.T) {
	repo := gittest.New(t)
	dir := repo.Path(store.Folder)
	s := store.Open(dir)
	if _, err := s.Latest(); !errors.Is(err, store.ErrNoRun) {
		t.Fatalf("an empty store gave %v", err)
	}
	pass(t, s)
	run := begin(t, s)
	wantLatest(t, s, run.ID, report.Running)
	doc := report.Report{Status: report.Fail, ExitCode: 1, RunID: run.ID, Profile: "<é>"}
	must(t, run.Finish(doc))

	var printed, reloaded bytes.Buffer
	must(t, report.WriteJSON(&printed, doc))
	for _, name := range []string{"runs/" + run.ID, "latest"} {
		if stored, err := os.ReadFile(filepath.Join(dir, name, "report.json")); err != nil || !bytes.Equal(stored, printed.Bytes()) {
			t.Errorf("%s holds %s, %v", name, stored, err)
		}
	}
	loaded, err := s.Load(run.ID)
	must(t, err)
	must(t, report.WriteJSON(&reloaded, loaded))
	if reloaded.String() != printed.String() {
		t.Errorf("loaded %s", &reloaded)
	}
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Errorf("git sees %s", status)
	}
	for _, id := range []string{"20200101-000000-000", "../latest"} {
		if _, err := s.Load(id); !errors.Is(err, store.ErrNoRun) {
			t.Errorf("%s gave %v", id, err)
		}
	}
}

func TestLatestNeverGoesBackwards(t *testing.T) {
	s, dir := newStore(t)
	const future = "29990101-000000-000" // as after the clock is set back
	must(t, os.MkdirAll(filepath.Join(dir, "runs", future), 0o755))
	older, newer := begin(t, s), begin(t, s)
	must(t, newer.Finish(report.Report{Status: report.Fail}))
	must(t, older.Finish(report.Report{Status: report.Pass}))
	wantLatest(t, s, "29990101-000000-002", report.Fail)
	if doc, err := s.Load(older.ID); err != nil || doc.Status != report.Pass {
		t.Errorf("the older run is %s, %v", doc.Status, err)
	}
}

func TestRetentionSparesLiveRuns(t *testing.T) {
	s, dir := newStore(t)
	live, first := begin(t, s), pass(t, s)
	old, fresh := filepath.Join(dir, "hook-old"), filepath.Join(dir, "hook-fresh")
	must(t, errors.Join(os.WriteFile(old, nil, 0o644), os.WriteFile(fresh, nil, 0o644), os.Chtimes(old, time.Time{}, time.Now().AddDate(0, 0, -8))))
	for range store.Keep {
		pass(t, s)
	}
	must(t, live.Finish(report.Report{Status: report.Fail}))
	var ids []string
	for doc := range s.Recent() {
		ids = append(ids, doc.RunID)
	}
	if len(ids) != store.Keep+1 || ids[store.Keep] != live.ID || ids[store.Keep-1] == first {
		t.Errorf("kept %v", ids)
	}
	if notes, _ := filepath.Glob(filepath.Join(dir, "hook-*")); len(notes) != 1 || notes[0] != fresh {
		t.Errorf("kept %v", notes)
	}
}

func TestAFolderWithOtherThingsIsLeftAlone(t *testing.T) {
	project := gittest.At(t, t.TempDir())
	files := gittest.Files{".gitignore": "dist\n", "hook-up.sh": "kept"}
	project.Write(files)
	must(t, os.Chtimes(project.Path("hook-up.sh"), time.Time{}, time.Now().AddDate(-1, 0, 0)))
	pass(t, store.Open(project.Dir))
	for name, want := range files {
		if got, err := os.ReadFile(project.Path(name)); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	s, _ := newStore(b)
	for b.Loop() {
		pass(b, s)
	}
}
