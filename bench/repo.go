package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/vanmarkic/agent-verifier/bench/sample"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// repo is a generated repository.
type repo struct{ dir, binary string }

// typical is a module with a test file of about 7.5 KB.
var typical = sample.Module{Language: sample.TypeScript, Tests: 19, Rows: 6}

// newRepo commits and packs a baseline of n modules like m, and leaves it on the branch work.
func (b *bench) newRepo(name string, m sample.Module, n int, more map[string]string) *repo {
	r := &repo{filepath.Join(b.dir, name), b.binary}
	r.write(m.Language.Project)
	r.write(more)
	r.writeModules(m, 0, n)
	r.git("init", "-q", "-b", "main")
	// Adding straight to a pack is many times faster than adding loose objects and packing them.
	r.git("-c", "core.bigFileThreshold=1", "add", "-A")
	r.git("commit", "-qm", "Baseline")
	r.git("repack", "-qd")
	r.git("checkout", "-qb", "work")
	return r
}

func (r *repo) git(args ...string) string { return output(r.dir, append([]string{"git"}, args...)...) }

func (r *repo) write(files map[string]string) {
	for path, content := range files {
		path = filepath.Join(r.dir, path)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(content), 0o644))
	}
}

func (r *repo) writeModules(m sample.Module, from, to int) {
	for m.Number = from; m.Number < to; m.Number++ {
		r.write(m.Files())
	}
}

// tighten adds an assertion to each of n tests in each of some test files.
func (r *repo) tighten(m sample.Module, from, to, n int) {
	m.Tightened = n
	r.writeModules(m, from, to)
}

// settle leaves the index as a day's work does: newer than the files, so that git need not read them.
func (r *repo) settle() {
	time.Sleep(1100 * time.Millisecond)
	r.git("status", "--porcelain")
}

func (r *repo) run(args ...string) command { return command{dir: r.dir, args: args} }

func (r *repo) verify(args ...string) command { return r.run(append([]string{r.binary}, args...)...) }

// policy is the command that most rows time. It must see the change, and pass
// it: a verifier that did no work would win every row.
func (r *repo) policy() command {
	c := r.verify("policy", "--format", "json")
	c.inspect = func(out []byte) {
		var doc report.Report
		check(json.Unmarshal(out, &doc))
		if doc.Status != report.Pass || doc.TestChanges == nil || doc.TestChanges.Edited+doc.TestChanges.Added == 0 {
			panic(fmt.Sprintf("in %s, policy gave %s and saw these tests change: %+v", r.dir, doc.Status, doc.TestChanges))
		}
	}
	return c
}
