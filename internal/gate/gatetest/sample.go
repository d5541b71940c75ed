// Package gatetest holds small projects with changes to them, and what real
// tools printed for each. The end-to-end tests run the tools and can record
// them again; the ordinary tests replay the recordings.
package gatetest

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/config/preset"
	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/plan"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

//go:embed samples recorded
var archives embed.FS

// Sample is one change to a project. In a project's archive, "base/FILE" is
// the baseline, "NAME/FILE" the change NAME, and "NAME" what the gates must say of it.
type Sample struct {
	Project, Name string
	// Needs names the installed tools that the project uses.
	Needs      string
	Base, Edit gittest.Files
	Want       string
}

// Samples returns every sample.
func Samples(t testing.TB) []Sample {
	t.Helper()
	names, _ := fs.Glob(archives, "samples/*.txtar")
	var samples []Sample
	for _, name := range names {
		archive := read(t, name)
		_, needs, _ := strings.Cut(string(archive.Comment), "needs: ")
		sides := map[string]gittest.Files{}
		for _, file := range archive.Files {
			side, rest, inside := strings.Cut(file.Name, "/")
			if sides[side] == nil {
				sides[side] = gittest.Files{}
			}
			if inside {
				sides[side][rest] = string(file.Data)
			}
		}
		for _, file := range archive.Files {
			if !strings.Contains(file.Name, "/") {
				samples = append(samples, Sample{
					Project: strings.TrimSuffix(path.Base(name), ".txtar"), Name: file.Name, Needs: strings.TrimSpace(needs),
					Base: maps.Clone(sides["base"]), Edit: sides[file.Name], Want: string(file.Data),
				})
			}
		}
	}
	return samples
}

func read(t testing.TB, name string) *txtar.Archive {
	t.Helper()
	data, err := archives.ReadFile(name)
	must(t, err)
	return txtar.Parse(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Request prepares the agent profile for the work in a repository, under the config or preset of its branch main.
func Request(t testing.TB, repo *gittest.Repo, only ...string) gate.Request {
	t.Helper()
	opened, err := change.Open(repo.Dir, change.Rehash())
	must(t, err)
	t.Cleanup(func() { _ = opened.Close() })
	tip, err := opened.Resolve("main")
	must(t, err)
	c, err := opened.Worktree(t.Context(), tip)
	must(t, err)
	files, err := config.Find(c.Base, ".")
	must(t, err)
	load := func(name string) (config.Preset, error) {
		return preset.Load(cmp.Or(name, preset.Detect(c.Base)), c.Base)
	}
	detected, err := load("")
	must(t, err)
	cfg := config.Merge(".", detected, config.File{})
	if len(files) > 0 {
		cfg, err = config.Load(c.Base, files, load)
		must(t, err)
	}
	p, err := plan.Make(plan.Input{Config: *cfg, Profile: config.Agent, Change: c, Only: only})
	must(t, err)
	space, err := sandbox.Direct(repo.Dir)
	must(t, err)
	t.Cleanup(func() { _ = space.Close() })
	return gate.Request{Config: *cfg, Change: c, Plan: p, Space: space, Preview: 20, LogDir: t.TempDir()}
}

// Describe spells a result as samples do: the gates that did not skip, the counts, the findings and what was not checked.
func Describe(result gate.Result) string {
	var gates []string
	for _, g := range result.Gates {
		gates = append(gates, g.Name+" "+string(g.Status))
	}
	lines := []string{strings.Join(slices.DeleteFunc(gates, func(g string) bool { return strings.HasSuffix(g, " skipped") }), ", ")}
	if t := result.Tests; t != nil {
		lines = append(lines, fmt.Sprintf("tests: %d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped))
	}
	if c := result.Coverage; c != nil {
		lines = append(lines, fmt.Sprintf("covered: %d of %d changed, %d of %d", c.ChangedLines.Covered, c.ChangedLines.Total, c.Lines.Covered, c.Lines.Total))
	}
	for _, f := range result.Findings {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(f.Severity, " ", f.Code, " ", f.Place(), " ", f.Summary)), " "))
	}
	var unchecked []string
	for _, u := range result.NotChecked {
		unchecked = append(unchecked, u.What)
	}
	if len(unchecked) > 0 {
		lines = append(lines, "not checked: "+strings.Join(unchecked, ", "))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Save writes what the gates said of a sample, and its recording, into this package's folder dir.
func (s Sample) Save(t testing.TB, dir, got string, tape *Tape) {
	t.Helper()
	rewrite := func(name string, edit func([]txtar.File) []txtar.File) {
		data, _ := os.ReadFile(path.Join(dir, name, s.Project+".txtar")) // A new project has no recording yet.
		archive := txtar.Parse(data)
		archive.Files = edit(archive.Files)
		must(t, os.WriteFile(path.Join(dir, name, s.Project+".txtar"), txtar.Format(archive), 0o644))
	}
	rewrite("samples", func(files []txtar.File) []txtar.File {
		files[slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == s.Name })].Data = []byte(got)
		return files
	})
	rewrite("recorded", func(files []txtar.File) []txtar.File {
		files = append(slices.DeleteFunc(files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, s.Name+"/") }), tape.files(s.Name)...)
		slices.SortStableFunc(files, func(a, b txtar.File) int { return cmp.Compare(a.Name, b.Name) })
		return files
	})
}

// Only returns the gates to run. A sample named "lint+unit.what" asks for those two; one with no dot, for all.
func (s Sample) Only() []string {
	gates, _, narrowed := strings.Cut(s.Name, ".")
	if !narrowed {
		return nil
	}
	return strings.Split(gates, "+")
}
