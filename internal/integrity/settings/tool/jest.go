package tool

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

var jest = tool{
	name: "jest", homes: "jest.config.* jest.config.json package.json#jest", declaredIn: "package.json",
	flags: flagSyntax{
		aliases: "c=config t=testnamepattern o=onlychanged f=onlyfailures w=maxworkers collectcoverage=coverage",
		valued:  "testnamepattern coveragethreshold rootdir shard maxworkers env changedsince",
		greedy:  "testpathignorepatterns testpathpattern testpathpatterns testmatch testregex roots collectcoveragefrom coveragepathignorepatterns selectprojects ignoreprojects projects modulepathignorepatterns",
	},
	read: readJest,
}

var jestKnobs = []knob{
	timeout("testTimeout", "5000"), mildly(forgives("passWithNoTests")), narrows("onlyChanged"), narrows("changedSince"),
	narrows("onlyFailures"), narrows("lastCommit"), narrows("findRelatedTests"), mildly(narrows("filter")),
	{concern: setting.Failure, path: "testFailureExitCode", scale: strictIfOn, fallback: "1", soft: true},
}

func readJest(r *reading) {
	r.layers = append(r.extended(r.config, "preset", nil), r.flags)
	if inline, err := value.JSON(r.At.File, []byte(r.flags.Get("coveragethreshold").Str())); err == nil {
		r.layers = append(r.layers, object("coverageThreshold", relocate(inline, r.At)))
	}
	r.base = r.resolve(r.base, r.get("rootDir").Str())
	defer r.widenToRoot()
	jestCoverage(r)
	projects := r.get("projects")
	if projects == nil {
		jestProject(r)
		return
	}
	read := func(project *reading) {
		// Of what is read here, a project takes only the timeout from the root.
		project.layers = slices.Concat([]*value.Value{object("testTimeout", r.get("testTimeout"))}, r.extended(project.layers[0], "preset", nil), []*value.Value{r.flags})
		project.base = r.resolve(project.base, strings.Replace(project.get("rootDir").Str(), "<rootDir>", ".", 1))
		jestProject(project)
	}
	for _, project := range projects.Elements() {
		if !project.Is(value.String) {
			read(r.with(project))
		}
	}
	r.eachProject(projects, read)
}

// widenToRoot gives the setups the folder that their config names as its root, where that lies above the config's own.
func (r *reading) widenToRoot() {
	if r.config == nil || !slices.Contains(npm.Ancestors(path.Dir(r.config.File))[1:], r.base) {
		return
	}
	for _, s := range *r.made {
		s.Dir = r.base
	}
}

// relocate moves a value that was read from a flag to the flag's place.
func relocate(v *value.Value, at value.Place) *value.Value {
	v.Place = at
	for _, field := range v.Fields {
		relocate(field.Value, at)
	}
	for _, item := range v.Items {
		relocate(item, at)
	}
	return v
}

func jestProject(r *reading) {
	s := r.add(jsTests)
	matching := selector{path: "testMatch", fallback: "**/__tests__/**/*.?([mc])[jt]s?(x) **/?(*.)+(spec|test).?([mc])[jt]s?(x)"}
	if r.get("testRegex") != nil {
		matching = selector{path: "testRegex", style: absoluteRegex}
	}
	r.pick(s, r.base, matching, selector{path: "roots", fallback: "."},
		selector{path: "testPathIgnorePatterns", style: absoluteRegex, drops: true},
		selector{path: "modulePathIgnorePatterns", style: absoluteRegex, drops: true},
		selector{path: "testPathPatterns|testPathPattern", style: absoluteRegex})
	r.pickOperands(s, substring)
	r.titles(s, "testNamePattern", "")
	r.shard(s)
	r.turn(s, nil, jestKnobs...)
	name := cmp.Or(r.get("displayName.name"), r.get("displayName")).Str()
	r.pickProject(s, "selectProjects", name)
	if ignored := r.get("ignoreProjects"); slices.Contains(ignored.Strings(), name) {
		s.Files = append(s.Files, setting.Filter{Origin: origin("--ignoreProjects", ignored)})
	}
	typed := r.get("globals.ts-jest")
	for _, transform := range r.get("transform").Entries() {
		if parts := transform.Value.Elements(); len(parts) > 1 && parts[0].Text == "ts-jest" {
			typed = parts[1]
		}
	}
	r.with(r.config, typed).turn(s, nil, knob{concern: setting.Strictness, path: "diagnostics", scale: strictIfOn, fallback: "true"}, relaxes("diagnostics.warnOnly"))
	r.replaced(s, "testResultsProcessor", "runner", "testRunner", "testSequencer")
	r.doubles(s, r.all("moduleNameMapper"))
	r.setupFiles(s, "setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown")
}

// replaced notes options that put code of the repository's own in charge of running tests or of their results.
func (r *reading) replaced(s *setting.Setup, options ...string) {
	for _, option := range options {
		v := r.get(option)
		if written := v.Str(); !strings.HasPrefix(written, ".") && !strings.HasPrefix(written, "<rootDir>") && !strings.HasPrefix(written, "/") || strings.Contains(written, "node_modules") {
			v = nil
		}
		r.with(object(option, v)).turn(s, nil, mildly(forgives(option)))
	}
}

func jestCoverage(r *reading) {
	s := r.measure(r.get("collectCoverage|coverage"))
	if s == nil {
		return
	}
	thresholds := r.with(r.get("coverageThreshold"))
	if thresholds.layers[0] == nil || thresholds.layers[0].Is(value.String) {
		thresholds = r
	}
	global := len(s.Settings)
	thresholds.floors(s, "global", "", nil)
	if preset := sharedConfig(r.config); preset != nil && r.get("coverageThreshold") == nil {
		for i := global; i < len(s.Settings); i++ {
			floor := &s.Settings[i]
			floor.Level, floor.Mild, floor.Text = math.NaN(), true, "the floor of "+preset.Text+", which is not known"
		}
	}
	// Files that have floors of their own leave the global ones.
	for _, field := range thresholds.layers[0].Entries() {
		if field.Key != "global" && thresholds != r && field.Value.Is(value.Map) {
			first := len(s.Settings)
			r.with(field.Value).floors(s, "", "", only(glob, r.base, value.OfString(field.Key, field.Place)))
			// Naming only some of the floors is the usual way to raise them for a folder.
			if len(field.Value.Fields) > 0 {
				s.Settings = append(s.Settings[:first], slices.DeleteFunc(s.Settings[first:], func(o setting.Setting) bool { return o.Implied })...)
			}
		}
	}
	r.measured(s, "collectCoverage", r.get("collectCoverage|coverage"))
	r.turn(s, nil, knob{concern: setting.Coverage, name: "untested files count", path: "collectCoverageFrom", scale: strictIfOn, fallback: "false", soft: true})
	r.pick(s, r.base, selector{path: "collectCoverageFrom"}, selector{path: "coveragePathIgnorePatterns", style: absoluteRegex, drops: true})
}

// sharedConfig returns the config from a package that a Jest config is, or spreads. Jest's own and ts-jest's set no floor.
func sharedConfig(config *value.Value) *value.Value {
	for _, v := range append(config.All(value.Spread), config) {
		if jsvalue.IsForeign(v) && strings.Contains(v.Text, "jest") && !wordlist.ContainsAny(v.Text, `"jest"`, `"jest-config"`, `"ts-jest`, `"jest-preset-angular`) {
			return v
		}
	}
	return nil
}
