package plan

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

func input(commands []config.Command, changed ...string) Input {
	c := &change.Change{Base: fstest.MapFS{}, Head: fstest.MapFS{}}
	for _, file := range changed {
		c.Files = append(c.Files, change.File{Path: file})
	}
	in := Input{Profile: config.Agent, Change: c, Config: config.Config{Folder: ".", InvalidateAll: []string{"web/*.lock"}}}
	for _, command := range commands {
		if command.Profiles == nil {
			command.Profiles = []string{config.Fast, config.Agent}
		}
		in.Config.Commands = append(in.Config.Commands, command)
	}
	return in
}

func selection(t *testing.T, in Input) (Plan, string) {
	t.Helper()
	p, err := Make(in)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range p.Gates {
		if d.Reason == "" {
			t.Errorf("%s has no reason", d.Name)
		}
	}
	return p, strings.Join(p.selected()[min(1, len(p.selected())):], " ")
}

var split = []config.Command{
	{Name: config.Install, Run: "x"},
	{Name: "web", Run: "x", Paths: []string{"web/**"}, Exclude: []string{"**/*.md"}},
	{Name: "api", Run: "x", Paths: []string{"api/**"}},
	{Name: "audit", Run: "x", Paths: []string{"audit/**"}, Always: true},
	{Name: "nightly", Run: "x", Profiles: []string{config.Full}},
}

func TestSelection(t *testing.T) {
	for _, c := range []struct{ changed, want, reason string }{
		{"web/a.ts", "web audit", "web/a.ts matches web/**"},
		{"api/a.go", "api audit", "every changed file is outside its paths or excluded"},
		{"web/README.md", "audit", "every changed file is outside its paths or excluded"},
		{"api/moved.ts web/moved.ts", "web api audit", "web/moved.ts matches web/**"},
		{"Makefile", "web api audit", "Makefile changed and no gate's paths cover it"},
		{"WEB/a.ts", "web api audit", "WEB/a.ts changed and no gate's paths cover it"},
		{"README.md", "api audit", "every changed file is outside its paths or excluded"},
		{"web/deps.lock", "web api audit", "web/deps.lock matches web/*.lock in changes.invalidateAll"},
		{"api/.agent-verify/config.json", "web api audit", "the config changed: api/.agent-verify/config.json"},
		{"", "web api audit", "nothing differs from the baseline, so there is nothing to select by"},
	} {
		p, got := selection(t, input(split, strings.Fields(c.changed)...))
		if got != c.want || p.Gate("web").Reason != c.reason {
			t.Errorf("%q selects %q, web because %q", c.changed, got, p.Gate("web").Reason)
		}
	}
}

func TestWideningAndNarrowing(t *testing.T) {
	all, ci, sub := input(split, "api/a.go"), input(split, "api/a.go"), input(split, "shop/api/a.go")
	all.All, ci.CI, sub.Config.Folder = true, true, "shop"
	for in, want := range map[*Input]string{&all: "web api audit", &ci: "web api audit", &sub: "api audit"} {
		if _, got := selection(t, *in); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	ci.Only = []string{"integrity", "web"}
	if p, got := selection(t, ci); got != "web" || strings.Join(p.Required, " ") != "integrity web api audit" {
		t.Errorf("--gate selects %q of %q", got, p.Required)
	}
	ci.Only = []string{"install"}
	if _, err := Make(ci); err == nil || finding.FromError(err).Code != finding.UsageInvalid {
		t.Errorf("an unknown gate gives %v", err)
	}
}

func TestDependenciesAndMatrix(t *testing.T) {
	in := input([]config.Command{
		{Name: "lint", Run: "go vet ./..."},
		{Name: "unit", Run: "go test ./...", Paths: []string{"api/**"}},
		{Name: "build", Run: "x", Profiles: []string{config.Full}},
		{Name: "e2e", Run: "x", Paths: []string{"web/**"}, DependsOn: []string{"build"}, Coverage: "lcov.info"},
	}, "api/a.go")
	p, got := selection(t, in)
	if got != "lint unit build e2e coverage proof" || p.Gate("e2e").Reason != "coverage depends on it" {
		t.Errorf("selected %q, e2e because %q", got, p.Gate("e2e").Reason)
	}
	if matrix, _ := json.Marshal(p.Matrix); string(matrix) != `{"gate":["integrity","lint","coverage","proof"]}` {
		t.Errorf("matrix %s", matrix)
	}
	in.Only = []string{"coverage"}
	if p, _ = selection(t, in); strings.Join(p.selected(), " ") != "unit build e2e coverage" {
		t.Errorf("--gate coverage selects %q", p.selected())
	}
	in.Only, in.Profile = nil, config.Fast
	if _, got = selection(t, in); got != "lint unit" {
		t.Errorf("fast selects %q", got)
	}
}

func TestFloorSetByTheRepositorySelectsCoverage(t *testing.T) {
	in := input([]config.Command{{Name: "unit", Run: "make test"}}, "a.c")
	in.Config.Coverage.ChangedLines = new(80.0)
	if p, got := selection(t, in); got != "unit" || p.Gate("coverage").Reason != Unmeasurable {
		t.Errorf("a preset's floor selects %q", got)
	}
	in.Config.Coverage.Demanded = true
	if _, got := selection(t, in); got != "unit coverage" {
		t.Errorf("the repository's floor selects %q", got)
	}
}

func TestNoVariableTurnsCIOff(t *testing.T) {
	for want, env := range map[bool]map[string]string{
		true:  {"CI": "false", "AGENT_VERIFY_CI": "0", "GITHUB_ACTIONS": "true"},
		false: {"CI": "False", "AGENT_VERIFY_CI": "0"},
	} {
		if InCI(func(name string) string { return env[name] }) != want {
			t.Errorf("%v: want %v", env, want)
		}
	}
}
