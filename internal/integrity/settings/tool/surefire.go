package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// testPlugin is one of Maven's plugins that run tests.
type testPlugin struct {
	name, goal string
	// builtIn is the id of the execution that Maven adds by itself.
	builtIn string
	// skip lists the options that turn it off, and tests is the one that names what to run.
	skip, tests, classes string
}

func (t testPlugin) artifact() string { return "maven-" + t.name + "-plugin" }

// forgiving lists the options with which no test fails the build.
func (t testPlugin) forgiving() []string {
	return strings.Split(t.skip+"|testFailureIgnore|maven.test.failure.ignore", "|")
}

func (p *pom) testPlugins() {
	for _, plugin := range []testPlugin{
		{"surefire", "test", "default-test", "skipTests|skip|skipExec|maven.test.skip|maven.test.skip.exec", "test", "Test* *Test *Tests *TestCase"},
		{"failsafe", "integration-test", "", "skipITs|skipTests|skip|maven.test.skip", "it.test", "IT* *IT *ITCase"},
	} {
		_, goals := p.plugin(plugin.artifact())
		if goals == nil && plugin.builtIn == "" {
			continue
		}
		executions := p.executions(plugin)
		for _, r := range executions {
			s := p.execution(plugin, r)
			if plugin.name == "failsafe" {
				s.Settings = append(s.Settings, failsafeVerifies(goals))
			}
			// One that keeps to some groups does not make up for another group that is left out.
			for _, other := range executions {
				if kept := children(r.get("groups")); kept != nil && other != r {
					p.leaveOutGroups(plugin, s, other, kept.Str())
				}
			}
		}
	}
}

// executions returns a reading of each execution of a plugin that can fail the build or, if none can, of the first.
func (p *pom) executions(plugin testPlugin) []*reading {
	ids, phases := strings.Fields(plugin.builtIn), map[string]*value.Value{}
	for _, declared := range p.declarations(plugin.artifact(), managedPlugins, usedPlugins) {
		for _, execution := range declared.Get("executions").All("execution") {
			id := executionID(execution)
			phases[id] = cmp.Or(p.expand(execution.Get("phase"), 0), phases[id])
			if slices.Contains(children(execution.Get("goals")).Strings(), plugin.goal) && !slices.Contains(ids, id) && len(ids) < maxExtends {
				ids = append(ids, id)
			}
		}
	}
	if len(ids) == 0 {
		ids = []string{""}
	}
	var all, live []*reading
	for i, id := range ids {
		r, _ := p.plugin(plugin.artifact(), slices.Delete(slices.Clone(ids), i, i+1)...)
		if phase := phases[id]; phase != nil && phase.Text != plugin.goal && !p.reaches(phase.Text) {
			r.layers = append(r.layers, object("skip", value.OfBool(true, phase.Place)))
		}
		if all = append(all, r); !slices.ContainsFunc(plugin.forgiving(), func(option string) bool { return r.get(option).True() }) {
			live = append(live, r)
		}
	}
	if len(live) == 0 {
		return all[:1]
	}
	return live
}

// reaches reports whether the command goes as far as a phase in which tests may run.
func (p *pom) reaches(phase string) bool {
	lifecycle := strings.Fields("test prepare-package package pre-integration-test integration-test post-integration-test verify install deploy")
	at := slices.Index(lifecycle, phase)
	return at >= 0 && at <= slices.Index(lifecycle, "verify") &&
		(p.bare || slices.ContainsFunc(p.Args, func(arg string) bool { return slices.Contains(lifecycle[at:], arg) }))
}

func (p *pom) execution(plugin testPlugin, r *reading) *setting.Setup {
	s := r.add(javaTests)
	s.Tool, s.ID, s.Files = plugin.name, s.ID+plugin.name, ownCode(p.Dir, "src/test src/it")
	p.with(object("testSourceDirectory", p.expand(p.config.At("build.testSourceDirectory"), 0))).pick(s, p.Dir, selector{path: "testSourceDirectory"})
	includes, excludes := "includes|"+plugin.name+".includes", "excludes|"+plugin.name+".excludes"
	if children(r.get(plugin.tests)) != nil { // it overrides both lists
		p.pickClasses(r.with(object("includes", r.get(plugin.tests))), s, includes, excludes, "")
	} else {
		p.pickClasses(r, s, includes, excludes, plugin.classes)
	}
	engines := children(r.get("excludeJUnit5Engines|" + plugin.name + ".excludeJUnit5Engines"))
	leaveOutEngines(s, origin("excludeJUnit5Engines", engines), engines.Strings())
	expression(s, "tag", "groups", children(r.get("groups")))
	p.leaveOutGroups(plugin, s, r, "")
	for _, option := range plugin.forgiving() {
		r.with(object(option, children(r.get(option)))).turn(s, nil, forgives(option))
	}
	r.turn(s, nil, retries("rerunFailingTestsCount|"+plugin.name+".rerunFailingTestsCount"),
		timeout("forkedProcessTimeoutInSeconds|"+plugin.name+".timeout", ""), byDefault(demands("enableAssertions"), "true"))
	return s
}

// leaveOutGroups notes the groups that an execution excludes, but for those that an expression names.
func (p *pom) leaveOutGroups(plugin testPlugin, s *setting.Setup, r *reading, named string) {
	excluded := r.get("excludedGroups")
	for _, group := range excluded.Split(",|") {
		if !wordlist.Spells(named, group.Text) {
			leaveOut(s, "tag", origin("excludedGroups", excluded), []string{group.Text})
			s.Settings[len(s.Settings)-1].Mild = p.leftToProfile(plugin, group.Text)
		}
	}
}

// leftToProfile reports whether a profile is there to run a group. Builds ask for profiles in more ways than can be read.
func (p *pom) leftToProfile(plugin testPlugin, group string) bool {
	others := &pom{}
	for _, part := range p.parts {
		others.parts = append(others.parts, part.Get("profiles").All("profile")...)
	}
	return slices.ContainsFunc(others.declarations(plugin.artifact(), managedPlugins, usedPlugins), func(declared *value.Value) bool {
		excluded := declared.At("configuration.excludedGroups")
		return excluded != nil && !strings.Contains(excluded.Str(), group) && !strings.Contains(excluded.Str(), "${")
	})
}

// failsafeVerifies notes whether a failed integration test fails the build, which only the verify goal makes it do.
// With neither goal, a parent that is not in the repository may declare both.
func failsafeVerifies(goals *value.Value) setting.Setting {
	names := goals.Strings()
	verifies := slices.Contains(names, "verify") || !slices.Contains(names, "integration-test")
	from := setting.Origin{Place: goals.Place, Text: "goals: " + strings.Join(names, ", ")}
	return setting.Setting{Concern: setting.Failure, Name: "goals", Level: one(verifies), Origin: from, Soft: true}
}
