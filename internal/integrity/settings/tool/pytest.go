package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const pythonManifests = "pyproject.toml setup.cfg setup.py tox.ini pytest.ini"

var pytest = tool{
	name: "pytest", upward: true, declaredIn: pythonManifests,
	homes: "pytest.toml#?pytest .pytest.toml#?pytest pytest.ini .pytest.ini pyproject.toml#tool.pytest.ini_options pyproject.toml#tool.pytest" +
		" tox.ini#pytest setup.cfg#tool:pytest",
	flags: flagSyntax{
		aliases: "c=config o=overrideini W=filterwarnings lf=lastfailed co=collectonly", joins: true, optional: "cov",
		valued: "k m p n r ignore ignoreglob deselect overrideini filterwarnings rootdir covconfig covreport junitxml basetemp",
	},
	read: readPytest,
}

// pytestLayers puts addopts between the config and the command line, as pytest does.
func pytestLayers(r *reading) {
	config := cmp.Or(r.config.Get("pytest"), r.config)
	overrides := &value.Value{Kind: value.Map, Place: r.At}
	for _, override := range r.flags.Get("overrideini").Elements() {
		key, content, _ := strings.Cut(override.Text, "=")
		overrides.Fields = append(overrides.Fields, value.Field{Key: key, Value: value.OfString(content, r.At)})
	}
	r.layers = []*value.Value{config, r.arguments(r.with(config, overrides).get("addopts"))}
	for _, flags := range []*value.Value{overrides, r.arguments(value.OfString(r.Env["PYTEST_ADDOPTS"], r.At))} {
		if len(flags.Fields) > 0 {
			r.layers = append(r.layers, flags)
		}
	}
	r.layers = append(r.layers, r.flags)
}

func readPytest(r *reading) {
	pytestLayers(r)
	s := r.add(pyTests)
	if nodes := r.joined(operands); nodes == nil {
		r.pick(s, r.base, selector{path: "testpaths", separators: " "})
	} else if r.get("pyargs") == nil {
		pytestNodes(r, s, nodes)
	}
	r.pick(s, r.base, selector{path: "python_files", style: pytestName, fallback: "test_*.py *_test.py", separators: " "},
		selector{path: "norecursedirs", style: anyDepth, drops: true, separators: " "})
	r.pick(s, r.Dir, selector{path: "--ignore", drops: true, adds: true}, selector{path: "--ignore-glob", style: fnmatch, drops: true, adds: true})
	for _, node := range r.joined("deselect").Elements() {
		file, name, _ := strings.Cut(node.Text, "::")
		name, _, _ = strings.Cut(name, "[")
		s.Settings = append(s.Settings, setting.Setting{
			Concern: setting.Selection, Name: skips + node.Text + ":", Origin: origin("--deselect", node),
			Where: only(glob, r.base, value.OfString(file, node.Place)), Needle: name[strings.LastIndex(name, ":")+1:],
		})
	}
	expression(s, "keyword", "-k", r.get("k"))
	expression(s, "marker", "-m", r.get("m"))
	pytestPrefixes(r, s, "python_functions", "test")
	pytestPrefixes(r, s, "python_classes", "Test")
	r.turn(s, nil, timeout("timeout", ""), retries("reruns|retries"), narrows("last-failed"), forgives("collect-only"),
		forgives("suppress-tests-failed-exit-code"), mildly(forgives("suppress-no-test-exit-code")), forgives("snapshot-update"),
		demands("xfail_strict|strict_xfail|strict"), demands("strict-markers|strict"), demands("strict-config|strict"),
		knob{concern: setting.Selection, path: "doctest-modules", scale: strictIfOn, mild: true})
	for _, plugin := range r.joined("p").Elements() {
		// These plugins are the ones that collect tests.
		if wordlist.Has("no:python no:unittest", plugin.Text) {
			s.Settings = append(s.Settings, setting.Setting{
				Concern: setting.Selection, Name: skips + plugin.Text, Origin: origin("-p", plugin), Needle: strings.TrimPrefix(plugin.Text[3:], "python"),
			})
		}
	}
	for _, filter := range r.joined("filterwarnings").Split("") {
		// Ignoring one message, or one module's, is upkeep. Ignoring a whole category is not.
		if category, whole := strings.CutPrefix(filter.Text, "ignore::"); whole && !strings.ContainsAny(category, ":.") {
			rule(s, "warnings are errors:"+category, 0, origin("filterwarnings", filter), nil)
		} else if wordlist.Has("error ignore default", filter.Text) {
			rule(s, "warnings are errors:*", one(filter.Text == "error"), origin("filterwarnings", filter), nil)
		}
	}
	if !r.bare && r.get("cov") != nil && r.get("cov").Text != "false" {
		invocation := r.Invocation
		invocation.Args = nil
		if file := r.get("cov-config").Str(); file != "" {
			invocation.Args = []string{"--rcfile", file}
		}
		measured := r.open(r.peer("coverage"), invocation, false)
		measured.made = r.made
		pythonCoverage(measured, r.layers[1:], true)
	}
}

// pytestNodes reads arguments such as tests/test_a.py::test_b.
func pytestNodes(r *reading, s *setting.Setup, named *value.Value) {
	files := &value.Value{Kind: value.List, Place: named.Place}
	var tests []string
	for _, node := range named.Elements() {
		file, test, _ := strings.Cut(node.Text, "::")
		if node.Is(value.Unknown) {
			return
		}
		if files.Items = append(files.Items, value.OfString(file, node.Place)); test != "" {
			tests = append(tests, node.Text)
		}
	}
	s.Files = append(s.Files, selector{path: "arguments"}.filter(r.Dir, files))
	keepOnly(s, "node", origin("arguments", named), tests)
}

// pytestPrefixes reads an option that says which functions or classes are tests.
func pytestPrefixes(r *reading, s *setting.Setup, option, fallback string) {
	v := r.get(option)
	var prefixes []string
	for _, pattern := range v.Split(" ") {
		prefix := strings.TrimRight(pattern.Text, "*_")
		if strings.HasPrefix(fallback, prefix) {
			return
		}
		prefixes = append(prefixes, prefix)
	}
	keepOnly(s, option, origin(option, v), prefixes)
}

var unittest = tool{
	name:  "unittest",
	flags: flagSyntax{aliases: "p=pattern s=startdirectory", valued: "pattern startdirectory k t", joins: true},
	read: func(r *reading) {
		s := r.add(pyTests)
		if named := r.flags.Get(operands).Strings(); len(named) == 0 || named[0] == "discover" {
			r.pick(s, r.Dir, selector{path: "pattern", style: anyDepth, fallback: "test*.py"}, selector{path: "start-directory"})
		} else {
			keepOnly(s, "name", origin("arguments", r.flags.Get(operands)), named)
		}
		r.titles(s, "-k", "")
	},
}

var coveragePy = tool{
	name: "coverage", declaredIn: pythonManifests,
	homes: ".coveragerc .coveragerc.toml#?tool.coverage setup.cfg#coverage:* tox.ini#coverage:* pyproject.toml#tool.coverage",
	flags: flagSyntax{aliases: "rcfile=config", valued: "m source omit include", configKeepsBase: true, subcommand: true},
	read: func(r *reading) {
		if !r.bare {
			pythonCoverage(r, []*value.Value{r.flags}, !slices.Contains(r.Args, "run"))
			return
		}
		tests := r.open(r.peer("pytest"), r.Invocation, true)
		pytestLayers(tests)
		// Without a config or a mention, nothing says that coverage is measured at all.
		if r.config != nil || tests.get("cov") != nil || strings.Contains(r.tree.Text(path.Join(r.Dir, "pyproject.toml")), "pytest-cov") {
			pythonCoverage(r, tests.layers[1:], true)
		}
	},
}

// usualExclusions are the lines that projects leave out of coverage because no test could reach them.
var usualExclusions = []string{
	"pragma", "TYPE_CHECKING", "__main__", "NotImplemented", "abstract", "overload", "Protocol", `\.\.\.`, `\.{3}`, "pass", "cover", "assert_never", "unreachable", "AssertionError", "__repr__", "if 0", "if False",
}

func pythonCoverage(r *reading, flags []*value.Value, enforced bool) {
	r.layers = append([]*value.Value{find(r.config, "run"), find(r.config, "report")}, flags...)
	for _, plugin := range r.get("plugins").Split(", ") {
		// This plugin measures branches, and demands 100% unless the project has a floor.
		if plugin.Text == "covdefaults" {
			r.layers = slices.Insert(r.layers, 0, object("fail_under", value.OfNumber(100, plugin.Place)), object("branch", value.OfBool(true, plugin.Place)))
		}
	}
	s := r.add(setting.Family{Language: setting.Python, Subject: setting.Sources})
	r.turn(s, nil, knob{concern: setting.Coverage, path: "fail_under|cov-fail-under"})
	// A floor is nothing unless pytest is asked to measure.
	measures := r.get("cov")
	if measures != nil && s.Settings[0].Level > 0 {
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Coverage, Name: "--cov", Level: 1, Origin: implied("--cov", measures.Place), Soft: !r.bare})
	}
	if !enforced {
		s.Settings = nil
	} else if measures.Str() == "false" {
		disarm(s, setting.Origin{Place: measures.Place, Text: "--no-cov"})
	}
	r.turn(s, nil, knob{concern: setting.Coverage, path: "branch|cov-branch", scale: strictIfOn, fallback: "false", soft: true})
	sources := r.joined("source|source_pkgs|source_dirs")
	if named := r.joined("cov"); named != nil && !slices.ContainsFunc(named.Elements(), func(v *value.Value) bool { return !v.Is(value.String) }) {
		sources = named
	}
	if slices.ContainsFunc(sources.Strings(), func(folder string) bool { return strings.Contains(folder, "${") }) {
		sources = nil // a variable may name any folder
	}
	r.with(object("source", sources)).pick(s, r.Dir, selector{path: "source", style: pythonModule, separators: ","})
	r.pick(s, r.Dir, selector{path: "include", style: fnmatch, separators: ","}, selector{path: "omit", style: fnmatch, drops: true, adds: true, separators: ","})
	s.Settings = append(s.Settings, setting.Setting{Concern: setting.Coverage, Name: setting.ExcludedLines + "*", Level: 1, Origin: implied("exclude_lines: without it", s.Sources[0])})
	for _, pattern := range r.joined("exclude_lines|exclude_also").Split("") {
		if !slices.ContainsFunc(usualExclusions, func(usual string) bool { return strings.Contains(pattern.Text, usual) }) {
			s.Settings = append(s.Settings, setting.Setting{
				Concern: setting.Coverage, Name: setting.ExcludedLines + pattern.Text + ":", Origin: origin("exclude_lines", pattern),
				Needle: cmp.Or(literalOf(pattern.Text), needle(pattern.Text)), Mild: needle(pattern.Text) == "",
			})
		}
	}
}
