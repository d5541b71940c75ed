package tool

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var mocha = tool{
	name: "mocha", declaredIn: "package.json", upward: true,
	homes: ".mocharc.cjs .mocharc.js .mocharc.mjs .mocharc.yaml .mocharc.yml .mocharc.jsonc .mocharc.json package.json#mocha",
	flags: flagSyntax{
		aliases: "g=grep f=fgrep i=invert t=timeout timeouts=timeout r=require R=reporter exclude=ignore", configKeepsBase: true,
		valued: "grep fgrep timeout require reporter ignore file spec extension import loader ui",
	},
	read: func(r *reading) {
		r.layers = r.overManifest()
		if options := r.Env["MOCHA_OPTIONS"]; options != "" {
			r.layers = append(r.layers, r.arguments(value.OfString(options, r.At)))
		}
		r.layers = append(r.layers, r.flags)
		s := r.add(jsTests)
		specs := selector{path: "spec|" + operands, adds: true, fallback: "test"}.filter(r.Dir, r.joined("spec|"+operands))
		for i, spec := range specs.Patterns {
			// A folder is read one level deep, unless told otherwise.
			if dir, whole := strings.CutSuffix(spec.Glob, "/**"); whole && !strings.HasSuffix(spec.Text, "**") && !r.get("recursive").True() {
				specs.Patterns[i].Glob = dir + "{,/*}"
			}
			if extensions := r.joined("extension").Split(",."); len(extensions) > 0 && !strings.ContainsAny(strings.TrimPrefix(path.Base(spec.Text), "spec: "), ".*") {
				specs.Patterns[i].Glob = strings.Replace(strings.Replace(specs.Patterns[i].Glob, "{,/*}", "/*", 1), "/**", "/**/*", 1) +
					".{" + strings.Join((&value.Value{Kind: value.List, Items: extensions}).Strings(), ",") + "}"
			}
		}
		specs.Place = cmp.Or(specs.Place, s.Sources[0])
		s.Files = append(s.Files, specs)
		r.pick(s, r.Dir, selector{path: "ignore|exclude", drops: true, adds: true})
		if r.get("invert").True() {
			r.titles(s, "", "grep|fgrep")
		} else {
			r.titles(s, "grep|fgrep", "")
		}
		r.setupFiles(s, "require|file")
		r.turn(s, nil, timeout("timeout|timeouts", "2000"), retries("retries"), forgives("passOnFailingTestSuite"), forgives("dryRun"),
			demands("forbidOnly"), demands("forbidPending"), demands("failZero"), demands("checkLeaks"))
	},
}

var playwright = tool{
	name: "playwright", homes: "playwright.config.*", extensions: ".ts .js .mts .mjs .cts .cjs",
	flags: flagSyntax{aliases: "c=config g=grep", valued: "grep grepinvert project reporter shard workers"},
	read: func(r *reading) {
		projects := r.get("projects").Elements()
		if len(projects) == 0 {
			projects = []*value.Value{nil}
		}
		for _, project := range projects {
			p := r.with(append(r.config.Elements(), project, r.flags)...)
			s := p.add(jsTests)
			dir := r.resolve(r.base, p.get("testDir").Str())
			p.pick(s, r.base, selector{path: "testDir", fallback: "."})
			p.pick(s, dir, selector{path: "testMatch", style: anyDepth, fallback: "*.@(spec|test).?(c|m)[jt]s?(x)"},
				selector{path: "testIgnore", style: anyDepth, drops: true})
			p.pickOperands(s, substring)
			p.titles(s, "grep", "grepInvert")
			p.shard(s)
			p.turn(s, nil, timeout("timeout", "30000"), retries("retries"), patience("expect.timeout", "5000"),
				patience("use.actionTimeout", ""), patience("use.navigationTimeout", ""),
				demands("forbidOnly"), demands("failOnFlakyTests"), forgives("ignoreSnapshots"), mildly(forgives("passWithNoTests")),
				narrows("onlyChanged"), narrows("lastFailed"), narrows("testList"), narrows("testListInvert"))
			for _, matcher := range []string{"expect.toHaveScreenshot.", "expect.toMatchSnapshot."} {
				p.turn(s, nil, limit(matcher+"maxDiffPixels", "0"), limit(matcher+"maxDiffPixelRatio", "0"), limit(matcher+"threshold", "0.2"))
			}
			update := p.get("updateSnapshots")
			if !wordlist.Has("all changed", update.Str()) {
				update = nil
			}
			p.with(object("updateSnapshots", update)).turn(s, nil, forgives("updateSnapshots"))
			if all := r.get("projects"); all != nil {
				s.Settings = append(s.Settings, setting.Setting{
					Concern: setting.Selection, Name: "projects", Level: float64(len(projects)), Mild: true, Soft: true,
					Origin: setting.Origin{Place: all.Place, Text: fmt.Sprint("projects: ", len(projects))},
				})
			}
			p.pickProject(s, "project", find(project, "name").Str())
		}
	},
}

var cypress = tool{
	name: "cypress", homes: "cypress.config.* cypress.json",
	flags: flagSyntax{aliases: "config=overrides c=overrides configfile=config C=config s=spec", valued: "spec overrides"},
	read: func(r *reading) {
		component := r.flags.Get("component").True()
		if !component {
			cypressTests(r, "e2e", "cypress/e2e/**/*.cy.*")
		}
		if component || r.bare && find(r.config, "component") != nil {
			r.id += " component"
			cypressTests(r, "component", "**/*.cy.*")
		}
	},
}

// cypressTests reads one type of testing, which has a section of its own and its own default pattern.
func cypressTests(r *reading, section, specs string) {
	overrides := &value.Value{Kind: value.Map, Place: r.At}
	for _, pair := range r.flags.Get("overrides").Split(",") {
		key, content, _ := strings.Cut(pair.Text, "=")
		overrides.Fields = append(overrides.Fields, value.Field{Key: key, Value: word(content, r.At)})
	}
	r.layers = []*value.Value{r.config, find(r.config, section), overrides}
	s := r.with(r.layers[:2]...).add(jsTests)
	r.pick(s, r.base, selector{path: "specPattern", fallback: specs}, selector{path: "excludeSpecPattern", style: anyDepth, drops: true})
	// --spec picks among the files that the pattern allows.
	r.with(r.flags).pick(s, r.Dir, selector{path: "--spec", separators: ","})
	tries := r.get("retries")
	if tries.Is(value.Map) {
		tries = tries.Get("runMode")
	}
	r.with(object("retries", tries)).turn(s, nil, retries("retries"))
	r.turn(s, nil, timeout("defaultCommandTimeout", "4000"), patience("pageLoadTimeout", "60000"),
		patience("requestTimeout", "5000"), patience("responseTimeout", "30000"))
}

var jasmine = tool{
	name: "jasmine", homes: "spec/support/jasmine.mjs spec/support/jasmine.json spec/support/jasmine.js jasmine.json",
	flags: flagSyntax{configKeepsBase: true},
	read: func(r *reading) {
		s := r.add(jsTests)
		if !r.pickOperands(s, glob) {
			r.pick(s, r.resolve(r.base, r.get("spec_dir").Str()), selector{path: "spec_files"})
		}
		r.titles(s, "filter", "")
		r.turn(s, nil, demands("failSpecWithNoExpectations|env.failSpecWithNoExpectations"))
	},
}

var ava = tool{
	name: "ava", homes: "ava.config.* package.json#ava", declaredIn: "package.json",
	flags: flagSyntax{aliases: "m=match T=timeout", valued: "match timeout"},
	read: func(r *reading) {
		s := r.add(jsTests)
		r.pick(s, r.base, selector{path: "files", fallback: "test.* test-* **/*.{spec,test}.* **/{test,tests,__tests__}/**"})
		// A name that starts with one underscore is a helper's, whatever the patterns say.
		helpers := value.OfString("**/_[^_]*", s.Sources[0])
		s.Files = append(s.Files, selector{path: "helpers", drops: true}.filter(r.base, helpers))
		r.pickOperands(s, glob)
		r.titles(s, "match", "")
		r.setupFiles(s, "require")
		r.turn(s, nil, timeout("timeout", "10s"), byDefault(demands("failWithoutAssertions"), "true"))
	},
}

var nodeTest = tool{
	name:  "node --test",
	flags: flagSyntax{valued: "import require r loader testnamepattern testskippattern testreporter testreporterdestination testcoverageexclude testcoverageinclude"},
	read: func(r *reading) {
		s := r.add(jsTests)
		if !r.pickOperands(s, glob) {
			r.pick(s, r.Dir, selector{path: "arguments", fallback: "**/*[._-]test.* **/test-* **/test.* **/test/**"})
		}
		r.titles(s, "test-name-pattern", "test-skip-pattern")
		r.turn(s, nil, timeout("test-timeout", ""), narrows("test-only"))
		r.shard(s)
		if s = r.measure(r.get("experimental-test-coverage")); s != nil {
			for _, metric := range []string{"lines", "branches", "functions"} {
				r.turn(s, nil, knob{concern: setting.Coverage, name: metric, path: "test-coverage-" + metric})
			}
			r.pick(s, r.Dir, selector{path: "test-coverage-include"}, selector{path: "test-coverage-exclude", drops: true})
		}
	},
}

var bunTest = tool{
	name: "bun test", homes: "bunfig.toml#test",
	flags: flagSyntax{aliases: "t=testnamepattern", valued: "testnamepattern preload pathignorepatterns"},
	read: func(r *reading) {
		s := r.add(jsTests)
		r.pick(s, r.base, selector{path: "include", fallback: "**/*[._]{test,spec}.*"}, selector{path: "root", fallback: "."},
			selector{path: "pathIgnorePatterns", drops: true})
		r.setupFiles(s, "preload")
		r.pickOperands(s, substring)
		r.titles(s, "test-name-pattern", "")
		r.turn(s, nil, timeout("timeout", "5000"), retries("retry"), mildly(forgives("pass-with-no-tests")))
		if s = r.measure(r.get("coverage")); s != nil {
			// One number is the floor of both lines and functions.
			shares := r.get("coverageThreshold")
			if shares.Is(value.Number) {
				shares = value.Merge(object("lines", shares), object("functions", shares), false)
			}
			r.with(object("coverageThreshold", shares)).floors(s, "coverageThreshold", "share of ", nil)
			r.pick(s, r.base, selector{path: "coveragePathIgnorePatterns", style: ignoreFile, drops: true})
		}
	},
}

var karma = tool{
	name: "karma", homes: "karma.conf.* .config/karma.conf.js .config/karma.conf.ts karma.config.*",
	read: func(r *reading) {
		if file := r.resolve(r.Dir, r.flags.Get(operands).Str()); r.tree.Has(file) && !strings.HasPrefix(path.Base(file), "karma.conf.") {
			r.id, r.base, r.config = "karma "+file, path.Dir(file), r.tree.Value(file)
			r.layers[0] = r.config
		}
		base := r.resolve(r.base, r.get("basePath").Str())
		s := r.add(jsTests)
		if files := r.get("files").Elements(); len(files) > 0 {
			patterns := &value.Value{Kind: value.List, Place: files[0].Place}
			for _, file := range files {
				patterns.Items = append(patterns.Items, cmp.Or(file.Get("pattern"), file))
			}
			s.Files = only(glob, base, patterns)
		}
		r.pick(s, base, selector{path: "exclude", drops: true})
		r.turn(s, nil, timeout("client.jasmine.timeoutInterval|client.mocha.timeout", "5000"), patience("browserNoActivityTimeout", "30000"),
			knob{concern: setting.Failure, path: "failOnFailingTestSuite", scale: strictIfOn, fallback: "true", soft: true},
			knob{concern: setting.Failure, path: "failOnEmptyTestSuite", scale: strictIfOn, fallback: "true", soft: true, mild: true},
			demands("failOnSkippedTests"), demands("client.jasmine.failSpecWithNoExpectations"))
		r.titles(s, "client.mocha.grep", "")
		karmaCoverage(r, base)
	},
}

func karmaCoverage(r *reading, base string) {
	const check = "coverageReporter.check"
	s := r.add(jsCoverage)
	r.floors(s, check+".global|coverageIstanbulReporter.thresholds.global", "", nil)
	r.floors(s, check+".each|coverageIstanbulReporter.thresholds.each", "each file's ", nil)
	r.pick(s, base, selector{path: check + ".global.excludes", drops: true})
	if warns := r.get(check + ".emitWarning|coverageIstanbulReporter.thresholds.emitWarning"); warns.True() {
		disarm(s, origin("emitWarning", warns))
	}
	// Angular's builder adds the reporter itself.
	reporters := r.get("reporters")
	if reporters != nil && !strings.Contains(reporters.String(), "coverage") && !strings.Contains(r.get("frameworks").String()+r.get("plugins").String(), "angular") {
		disarm(s, origin("reporters", reporters))
	}
}

var nyc = tool{
	name: "nyc", homes: ".nycrc .nycrc.json .nycrc.yml .nycrc.yaml nyc.config.* package.json#nyc", declaredIn: "package.json",
	flags: istanbulFlags, read: readIstanbul,
}

var c8 = tool{
	name: "c8", homes: ".c8rc .c8rc.json .nycrc .nycrc.json package.json#c8", declaredIn: "package.json",
	flags: istanbulFlags, read: readIstanbul,
}

var istanbulFlags = flagSyntax{
	aliases: "x=exclude n=include a=all c=config nycrcpath=config", valued: "exclude include src r reporter", configKeepsBase: true,
}

func readIstanbul(r *reading) {
	// Both read .nycrc, and only one of them is in use.
	if uses := strings.Contains(r.tree.Text(path.Join(r.Dir, "package.json")), `"c8":`); r.bare && uses != (r.tool.name == "c8") && r.tree.First(r.Dir, ".nycrc", ".nycrc.json") != "" {
		return
	}
	r.layers = append(r.overManifest(), r.flags)
	s := r.add(jsCoverage)
	r.floors(s, "", "", nil)
	if lines := &s.Settings[0]; lines.Implied {
		lines.Level, lines.Text = 90, "lines: 90 (the default)"
	}
	// c8 counts each line as one statement, so the floor of the one is a floor of the other.
	if lines, statements := s.Settings[0], &s.Settings[3]; r.tool.name == "c8" && statements.Implied && lines.Name == "lines" {
		statements.Level, statements.Place, statements.Text = lines.Level, lines.Place, lines.Text
	}
	checks, all := r.get("check-coverage"), r.get("100")
	switch {
	case all.True():
		perfect(s, all)
	case checks.True() || slices.Contains(r.Args, "check-coverage"):
	case r.bare && checks == nil && !s.Settings[0].Implied:
		// Some command may well pass --check-coverage.
	default:
		why := origin("check-coverage", checks)
		why.Place = cmp.Or(why.Place, s.Sources[0])
		disarm(s, why)
	}
	r.turn(s, nil, knob{concern: setting.Coverage, name: "perFile", path: "per-file", scale: strictIfOn},
		knob{concern: setting.Coverage, path: "all", scale: strictIfOn, fallback: "false", soft: true})
	if r.bare && s.Settings[0].Level > 0 {
		r.turn(s, nil, knob{concern: setting.Coverage, path: "check-coverage", scale: strictIfOn, fallback: "false", soft: true})
	}
	r.pick(s, r.base, selector{path: "include"}, selector{path: "exclude", drops: true})
}

var stryker = tool{
	name:  "stryker",
	homes: "stryker.conf.json stryker.conf.* stryker.config.json stryker.config.* .stryker.conf.json .stryker.conf.* .stryker.config.json .stryker.config.*",
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.JavaScript, Subject: setting.Sources, Job: "mutation"})
		r.turn(s, nil, knob{concern: setting.Coverage, path: "thresholds.break"})
		r.pick(s, r.base, selector{path: "mutate"})
	},
}
