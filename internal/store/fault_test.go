package store_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

const childStore, childMode = "STORE_TEST_DIR", "STORE_TEST_MODE"

// TestMain lets the test binary stand in for a verifier that gets killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(childStore)
	if dir == "" {
		m.Run()
		return
	}
	for {
		run, err := store.Open(dir).Begin(report.Report{})
		if err != nil {
			panic(err)
		}
		fmt.Println(run.ID)
		doc := report.Report{Status: report.Fail}
		switch os.Getenv(childMode) {
		case "wait":
			_, _ = io.Copy(io.Discard, os.Stdin)
		case "large":
			doc = report.Report{Status: report.Pass, Profile: strings.Repeat("x", 1<<20)}
		}
		if err := run.Finish(doc); err != nil {
			panic(err)
		}
	}
}

// startChild returns the child's first run, and a function that kills the child.
func startChild(t *testing.T, dir, mode string) (id string, kill func()) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), childStore+"="+dir, childMode+"="+mode)
	_, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	must(t, errors.Join(errIn, errOut, cmd.Start()))
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line), kill
}

func TestAKilledRunIsUnfinished(t *testing.T) {
	s, dir := newStore(t)
	pass(t, s)
	id, kill := startChild(t, dir, "wait")
	wantLatest(t, s, id, report.Running)
	kill()
	wantLatest(t, s, id, report.Incomplete)
	if doc, _ := s.Load(id); doc.ExitCode != report.ExitIncomplete || doc.PrimaryFailure.Code != finding.VerificationIncomplete {
		t.Errorf("got %+v", doc)
	}
}

func TestAKillAtAnyMomentDamagesNothing(t *testing.T) {
	s, dir := newStore(t)
	random := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		pass(t, s)
		_, kill := startChild(t, dir, "loop")
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		kill()
		if doc, err := s.Latest(); err != nil || doc.Status != report.Fail && doc.Status != report.Incomplete {
			t.Fatalf("the latest is %s, %v", doc.Status, err)
		}
	}
	runs, _ := os.ReadDir(filepath.Join(dir, "runs"))
	for _, run := range runs {
		if _, err := s.Load(run.Name()); err != nil && !errors.Is(err, store.ErrNoRun) {
			t.Error(err)
		}
	}
}

func TestTwentyAtOnce(t *testing.T) {
	s, dir := newStore(t)
	ids := make([]string, 20)
	var writers sync.WaitGroup
	for i := range ids {
		writers.Go(func() {
			run, err := store.Open(dir).Begin(report.Report{})
			if err == nil {
				ids[i] = run.ID
				err = run.Finish(report.Report{Status: report.Pass, Profile: fmt.Sprint(i)})
			}
			// No live run reads as dead, and latest is never behind one that has ended.
			if doc, errLatest := s.Latest(); err != nil || errLatest != nil || doc.Status == report.Incomplete || doc.RunID < ids[i] {
				t.Errorf("%v, %v; after %s the latest is %s %s", err, errLatest, ids[i], doc.RunID, doc.Status)
			}
		})
	}
	writers.Wait()
	newest := ""
	for i, id := range ids {
		newest = max(newest, id)
		if doc, err := s.Load(id); err != nil || doc.Profile != fmt.Sprint(i) {
			t.Errorf("the run %s holds %q, %v", id, doc.Profile, err)
		}
	}
	wantLatest(t, s, newest, report.Pass)
}

// notifying tells of each write.
type notifying chan string

func (n notifying) Write(p []byte) (int, error) { n <- string(p); return len(p), nil }

func TestFollowingALog(t *testing.T) {
	const gate = "test:unit/../x"
	s, _ := newStore(t)
	run := begin(t, s)
	seen, ended := make(notifying, 8), make(chan error)
	go func() { ended <- s.CopyLog(t.Context(), seen, "", gate, true) }()
	log, err := os.Create(filepath.Join(run.Dir, store.LogName(gate)))
	must(t, err)
	defer log.Close()
	_, _ = log.WriteString("first")
	first := <-seen
	pass(t, s) // a newer run does not take the follower with it
	_, _ = log.WriteString("last")
	must(t, run.Update(report.Report{Status: report.Running, Gates: []report.Gate{{Name: gate, Status: report.GatePassed, Log: store.LogName(gate)}}}))
	must(t, <-ended)
	if last := <-seen; first != "first" || last != "last" {
		t.Errorf("followed %q and %q", first, last)
	}
	must(t, run.Finish(report.Report{Status: report.Pass}))

	var whole bytes.Buffer
	if err := s.CopyLog(t.Context(), &whole, run.ID, gate, true); err != nil || whole.String() != "firstlast" {
		t.Errorf("got %q, %v", &whole, err)
	}
	if err := s.CopyLog(t.Context(), &whole, run.ID, "lint", true); err == nil || !strings.Contains(finding.FromError(err).Help, gate) {
		t.Errorf("a gate with no log gave %v", err)
	}
}
