package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var vitest = tool{
	name: "vitest", homes: "vitest.config.* vite.config.*#test", declaredIn: "package.json", upward: true,
	companions: "vitest.workspace.* vitest.workspace.json", extensions: ".ts .mts .cts .js .mjs .cjs",
	flags: flagSyntax{
		aliases: "c=config t=testnamepattern r=root", configKeepsBase: true,
		valued: "testnamepattern exclude project dir root reporter shard environment pool coverage.include coverage.exclude",
	},
	read: readVitest,
}

const (
	vitestFiles     = "**/*.{test,spec}.?(c|m)[jt]s?(x)"
	vitestTypeFiles = "**/*.{test,spec}-d.?(c|m)[jt]s?(x)"
)

var vitestKnobs = []knob{
	timeout("testTimeout", "5000"), patience("hookTimeout", "10000"), patience("expect.poll.timeout", "1000"), retries("retry|retry.count"),
	mildly(forgives("passWithNoTests")), forgives("dangerouslyIgnoreUnhandledErrors"), forgives("update"),
	mildly(forgives("onUnhandledError")),
	narrows("changed"), demands("expect.requireAssertions"), relaxes("allowOnly"), demands("typecheck.enabled"),
}

func testsTypes(file string) bool {
	return strings.Contains(file, ".test-d.") || strings.Contains(file, ".spec-d.")
}

// testSection is the part of a Vite config that is Vitest's.
func testSection(config *value.Value) *value.Value { return cmp.Or(find(config, "test"), config) }

func readVitest(r *reading) {
	root := testSection(r.config)
	r.base = r.resolve(r.base, cmp.Or(r.flags.Get("root").Str(), find(root, "root").Str(), find(r.config, "root").Str()))
	r.layers = []*value.Value{root, r.flags}
	defer r.widenToRoot()
	vitestCoverage(r)
	projects := r.get("projects|workspace")
	if file := r.tree.First(r.base, r.tool.spellings(r.tool.companions)...); projects == nil {
		projects = r.tree.Value(file)
	}
	if projects == nil {
		vitestProject(r, nil)
		return
	}
	for _, project := range projects.Elements() {
		if project.Is(value.Map) {
			inline := r.with(find(project, "test"), r.flags)
			if extends := project.Get("extends"); extends.True() {
				inline.layers[0] = value.Merge(root, inline.layers[0], true)
			} else if file := r.resolve(r.base, extends.Str()); r.tree.Has(file) {
				inline.layers[0] = value.Merge(find(r.tree.Value(file), "test"), inline.layers[0], true)
			}
			inline.base = r.resolve(r.base, cmp.Or(project.At("test.root").Str(), project.Get("root").Str()))
			vitestProject(inline, projects)
		} else if project.Is(value.Unknown) {
			vitestProject(r, projects)
		}
	}
	r.eachProject(projects, func(project *reading) {
		project.layers[0] = testSection(project.layers[0])
		vitestProject(project, projects)
	})
	// A package that merges the root's config inherits a list that names nothing from there.
	if !slices.ContainsFunc(*r.made, func(s *setting.Setup) bool { return s.Family == jsTests }) {
		vitestProject(r, nil)
	}
}

// eachProject reads the projects that a list of globs names: config files, or folders that may hold one.
func (r *reading) eachProject(projects *value.Value, read func(*reading)) {
	globs := &value.Value{Kind: value.List}
	for _, project := range projects.Elements() {
		if project.Is(value.String) {
			globs.Items = append(globs.Items, project)
		}
	}
	named := only(glob, r.base, globs)
	seen := map[string]bool{}
	for _, file := range r.tree.Under(r.base) {
		dir := path.Dir(file)
		isConfig := strings.Contains(path.Base(file), "config.") && jsvalue.IsScript(file) && strings.HasPrefix(path.Base(file), r.tool.name[:4])
		if len(globs.Items) == 0 || !isConfig && path.Base(file) != "package.json" || setting.Foreign(file) {
			continue
		}
		project := r.with(nil, r.flags)
		switch project.base = dir; {
		case named.Has(dir) && !seen[dir]:
			_, project.layers[0] = r.home(dir)
			seen[dir] = true
		case isConfig && !seen[dir] && named.Has(file):
			project.layers[0] = r.tree.Value(file)
		default:
			continue
		}
		read(project)
	}
}

func vitestProject(r *reading, projects *value.Value) {
	s := r.add(jsTests)
	if projects != nil {
		s.Sources = append(s.Sources, projects.Place)
	}
	base := r.resolve(r.base, r.get("dir").Str())
	r.pick(s, base, selector{path: "include", fallback: vitestFiles}, selector{path: "exclude", drops: true, adds: true})
	r.pickOperands(s, substring)
	r.titles(s, "testNamePattern", "")
	r.shard(s)
	r.turn(s, nil, vitestKnobs...)
	checksTypes := r.get("typecheck.enabled").True() || r.flags.Get("typecheck").True()
	if checksTypes {
		r.turn(s, nil, knob{concern: setting.Strictness, path: "typecheck.ignoreSourceErrors", scale: laxIfOn, fallback: "false", soft: true})
	}
	r.replaced(s, "runner")
	r.doubles(s, r.viteAliases())
	r.setupFiles(s, "setupFiles|globalSetup")
	expression(s, "tag", "tagsFilter", r.get("tagsFilter"))
	name := cmp.Or(r.get("name.label"), r.get("name")).Str()
	r.pickProject(s, "project", name)
	if checksTypes {
		types := r.add(jsTests)
		types.Settings = s.Settings
		r.pick(types, base, selector{path: "typecheck.include", fallback: vitestTypeFiles}, selector{path: "typecheck.exclude", drops: true})
		r.pickOperands(types, substring)
		r.pickProject(types, "project", name)
	}
}

// pickProject empties a setup whose project the command does not select. A project whose name is not known is kept.
func (r *reading) pickProject(s *setting.Setup, flag, name string) {
	selected := find(r.flags, flag)
	if selected == nil || name == "" || selected.Is(value.Unknown) {
		return
	}
	if !only(glob, ".", selected).Has(name) {
		s.Files = append(s.Files, setting.Filter{Origin: origin("--"+flag, selected)})
	}
}

// shard notes a fixed share of the tests. One that a CI matrix varies takes nothing away.
func (r *reading) shard(s *setting.Setup) {
	if v := r.get("shard|test-shard"); v.Is(value.String) && v.Text != "1/1" || v.Get("current").Is(value.Number) && v.Get("total").Str() != "1" {
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: skips + "shard", Origin: origin("shard", v), Mild: true})
	}
}

func vitestCoverage(r *reading) {
	// A --coverage flag stands where the config has a whole section.
	enabled := r.get("coverage.enabled")
	if flag := r.flags.Get("coverage"); flag != nil && !flag.Is(value.Map) {
		enabled = flag
	}
	s := r.measure(enabled)
	if s == nil {
		return
	}
	r.floors(s, "coverage.thresholds|coverage", "", nil)
	if all := r.get("coverage.thresholds.100|coverage.100"); all.True() {
		perfect(s, all)
	}
	for _, field := range find(r.layers[0], "coverage.thresholds").Entries() {
		if field.Value.Is(value.Map) {
			r.with(field.Value).floors(s, "", "own ", only(glob, r.base, value.OfString(field.Key, field.Place)))
		}
	}
	r.measured(s, "coverage.enabled", enabled)
	r.turn(s, nil, knob{concern: setting.Coverage, name: "perFile", path: "coverage.thresholds.perFile", scale: strictIfOn},
		knob{concern: setting.Coverage, name: "all", path: "coverage.all", scale: strictIfOn, fallback: "true", soft: true})
	r.pick(s, r.base, selector{path: "coverage.include"}, selector{path: "coverage.exclude", drops: true, style: ignoreFile})
}

// measure starts the coverage setup of a test runner, or returns nil for a command that measures nothing.
func (r *reading) measure(enabled *value.Value) *setting.Setup {
	if !r.bare && !enabled.Is(value.Choice) && (knob{scale: strictIfOn}).level(enabled) == 0 {
		return nil
	}
	return r.add(jsCoverage)
}

// measured notes that a setup with floors is switched on, since they are nothing otherwise.
func (r *reading) measured(s *setting.Setup, label string, enabled *value.Value) {
	if slices.ContainsFunc(s.Settings, func(option setting.Setting) bool { return option.Level > 0 }) {
		option := knob{concern: setting.Coverage, name: "measuring", scale: strictIfOn, soft: true}.read(label, enabled, nil)
		option.Place = cmp.Or(option.Place, r.nearest(label))
		s.Settings = append(s.Settings, option)
	}
}

// perfect sets every floor to 100.
func perfect(s *setting.Setup, from *value.Value) {
	for i := range s.Settings {
		s.Settings[i].Level, s.Settings[i].Origin = 100, origin("100", from)
	}
}
