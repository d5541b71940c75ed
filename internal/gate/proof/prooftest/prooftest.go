// Package prooftest tries proof by running on small real projects, through the whole verifier.
package prooftest

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Project is a baseline with one test command.
type Project struct {
	Files gittest.Files
	// Unit is the command's config: a string or an object.
	Unit any
	// Install, if set, puts the dependencies in the project's folder.
	Install func(t *testing.T, dir string)
}

// Edit replaces Old in File with New. With no Old it writes the file, and with neither it removes it.
type Edit struct{ File, Old, New string }

// Case is a change and what the gate must make of it.
type Case struct {
	Name, Profile string
	// Baseline is committed first; Change is then judged.
	Baseline, Change []Edit
	// Want lists, once each and sorted, the codes of the gate's findings, the outcomes
	// on the integrity gate's, and "demonstrated" if a new test fails on the old code.
	Want string
	// Says is text that the report must hold.
	Says string
}

// Try runs each case as a subtest.
func (p Project) Try(t *testing.T, cases ...Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			repo := p.Changed(t, c)
			before := repo.Git("status", "--porcelain")
			r, err := verifier.Verify(t.Context(), verifier.Options{Dir: repo.Dir, Profile: c.Profile})
			text, _ := json.MarshalIndent(r, "", " ")
			unit := slices.IndexFunc(r.Gates, func(g report.Gate) bool { return g.Name == "unit" && g.Status == report.GatePassed })
			if got := shown(r); err != nil || unit < 0 || got != c.Want || !strings.Contains(string(text), c.Says) {
				t.Errorf("got %q, %v; want %q, saying %q, with unit passing:\n%s", got, err, c.Want, c.Says, text)
			}
			if after := repo.Git("status", "--porcelain"); after != before {
				t.Errorf("the tree was touched:\n%s", after)
			}
		})
	}
}

// Changed returns a repository with the case's change on disk.
func (p Project) Changed(t *testing.T, c Case) *gittest.Repo {
	t.Helper()
	config, err := json.Marshal(map[string]any{"schemaVersion": 1, "preset": "generic", "commands": map[string]any{"unit": p.Unit}})
	if err != nil {
		t.Fatal(err)
	}
	repo := gittest.New(t)
	repo.Write(p.Files)
	repo.Write(gittest.Files{".agent-verify/config.json": string(config)})
	apply(t, repo, c.Baseline)
	repo.Commit("baseline")
	repo.Git("checkout", "-qb", "work")
	apply(t, repo, c.Change)
	if p.Install != nil {
		p.Install(t, repo.Dir)
	}
	return repo
}

func apply(t *testing.T, repo *gittest.Repo, edits []Edit) {
	t.Helper()
	for _, e := range edits {
		text, _ := os.ReadFile(repo.Path(e.File))
		switch {
		case e.Old == "" && e.New == "":
			repo.Remove(e.File)
		case e.Old == "":
			repo.Write(gittest.Files{e.File: e.New})
		case !strings.Contains(string(text), e.Old):
			t.Fatalf("%s does not hold %q", e.File, e.Old)
		default:
			repo.Write(gittest.Files{e.File: strings.Replace(string(text), e.Old, e.New, 1)})
		}
	}
}

func shown(r verifier.Report) string {
	var all []string
	for _, f := range r.Findings() {
		if f.Gate == report.ProofGate {
			all = append(all, string(f.Code))
		} else if f.Proof != nil {
			all = append(all, string(f.Proof.Outcome))
		}
	}
	if len(r.Demonstrating) > 0 {
		all = append(all, "demonstrated")
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}
