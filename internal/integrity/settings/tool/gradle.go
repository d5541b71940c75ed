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

var gradle = tool{
	name: "gradle", homes: "build.gradle.kts build.gradle", companions: "gradle.properties settings.gradle settings.gradle.kts",
	flags: flagSyntax{aliases: "x=excludetask", valued: "excludetask tests"},
	read:  readGradle,
}

// gradleRunsTests reports whether a command names a task that runs tests, and does not exclude it.
// Excluding check leaves out only the tests that no other task asks for.
func gradleRunsTests(args []string) bool {
	named, checks, unchecked := false, false, false
	for i, arg := range args {
		arg, excluded := strings.CutPrefix(arg, "--exclude-task=")
		excluded = excluded || i > 0 && wordlist.Has("-x --exclude-task", args[i-1])
		switch task := arg[strings.LastIndex(arg, ":")+1:]; {
		case excluded && task == "test":
			return false
		case excluded:
			unchecked = unchecked || task == "check"
		case wordlist.Has("build buildNeeded buildDependents check", task):
			checks = true
		case !strings.HasPrefix(arg, "-"):
			prepares := strings.HasSuffix(task, "Classes") || strings.HasPrefix(task, "compile") || strings.HasPrefix(task, "clean") || strings.HasPrefix(task, "assemble")
			named = named || strings.Contains(strings.ToLower(task), "test") && !prepares
		}
	}
	return named || checks && !unchecked
}

// statement is one line of a build script: the names that lead to it, and its literals.
type statement struct {
	value.Place
	path   string
	values *value.Value
}

// in reports whether any name on the path holds one of the words, whatever its case.
func (s statement) in(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(s.path), word) })
}

// sets reports whether the statement's last name is one of the list.
func (s statement) sets(list string) bool {
	return wordlist.Has(list, s.path[strings.LastIndex(s.path, " ")+1:])
}

func (s statement) last() *value.Value {
	if len(s.values.Items) == 0 {
		return nil
	}
	return s.values.Items[len(s.values.Items)-1]
}

func (s statement) origin() setting.Origin {
	return setting.Origin{Place: cmp.Or(s.last(), s.values).Place, Text: strings.TrimSpace(s.path + ": " + strings.Join(s.values.Strings(), ", "))}
}

// gradleScript lists a script's statements, with those of the scripts that it applies.
func (r *reading) gradleScript(script *value.Value, follow bool) []statement {
	var statements []statement
	properties := r.tree.Value(r.tree.Nearest(r.Dir, "gradle.properties")).Get("")
	for _, item := range script.Elements() {
		s := statement{item.Place, item.Get("path").Str(), item.Get("values")}
		if s.values == nil {
			continue
		}
		// What follows a setting's name may be a property.
		cut := strings.LastIndex(s.path, " ")
		if property := cmp.Or(properties.Get(s.last().Str()), properties.Get(s.path[cut+1:])); property != nil && cut > 0 {
			s.path = s.path[:cut]
			s.values = &value.Value{Kind: value.List, Place: property.Place, Items: []*value.Value{property}}
		}
		if applied := path.Join(r.Dir, strings.NewReplacer("$rootDir", "", "${rootDir}", "").Replace(s.last().Str())); follow && s.sets("from") && strings.Contains(applied, ".gradle") {
			statements = append(statements, r.gradleScript(r.tree.Value(applied), false)...)
		}
		statements = append(statements, s)
	}
	return statements
}

func readGradle(r *reading) {
	tests, measured, lint := r.add(javaTests), r.add(javaCoverage), r.add(javaLint)
	measured.Tool = "jacoco"
	always := func(s *setting.Setup, concern setting.Concern, name string) {
		s.Settings = append(s.Settings, setting.Setting{Concern: concern, Name: name, Level: 1, Origin: implied("not set", s.Sources[0])})
	}
	always(tests, setting.Failure, "off:*")
	r.turn(tests, nil, retries("maxRetries"))
	gradleModules(r)
	statements := append(gradleInherited(r), r.gradleScript(r.config, true)...)
	for _, checker := range strings.Fields(gradleCheckers) {
		if wordlist.Has("compile lint", checker) || r.mayApply(statements, checker) {
			always(lint, setting.Failure, "off:"+checker+":*")
		}
	}
	if !r.mayApply(statements, "jacoco", "kover") {
		*r.made = slices.DeleteFunc(*r.made, func(s *setting.Setup) bool { return s == measured })
	}
	for i, s := range statements {
		switch {
		case s.in("dependencies"):
		case s.in("jacoco", "kover") || strings.HasPrefix(s.last().Str(), "jacoco"):
			gradleCoverage(r, measured, statements, i)
		case s.checker() != "":
			gradleLint(lint, s)
		case s.in("test"):
			gradleTests(tests, s)
		}
	}
	for _, s := range statements {
		if off := s.sets("enabled isEnabled failOnViolation isFailOnViolation") && s.last().Str() == "false" || s.sets("onlyIf"); off && s.in("verif") {
			disarm(measured, s.origin())
		}
	}
	keepOnly(tests, "title", origin("--tests", r.flags.Get("tests")), r.flags.Get("tests").Strings())
	for _, excluded := range r.flags.Get("excludetask").Elements() {
		if task := (statement{path: excluded.Text}); task.in("verif") {
			disarm(measured, origin("-x", excluded))
		} else if checker := task.checker(); checker != "" && checker != "compile" {
			lint.Settings = append(lint.Settings, setting.Setting{Concern: setting.Failure, Name: "off:" + checker + ":" + excluded.Text, Origin: origin("-x", excluded)})
		}
	}
}

// gradleCheckers lists the words in the names of the tasks that check code.
const gradleCheckers = "checkstyle spotbugs pmd detekt ktlint spotless lint compile"

// checker returns the one of gradleCheckers that a statement is about, or "".
func (s statement) checker() string {
	for word := range strings.FieldsSeq(gradleCheckers) {
		if s.in(word) {
			return word
		}
	}
	return ""
}

// mayApply reports whether a project names one of the plugins, or may get it from a script that is not read.
func (r *reading) mayApply(statements []statement, plugins ...string) bool {
	if r.Dir != "." || len(r.tree.Under("buildSrc"))+len(r.tree.Under("build-logic")) > 0 {
		return true
	}
	return slices.ContainsFunc(statements, func(s statement) bool {
		return s.in(plugins...) || statement{path: s.last().Str()}.in(plugins...)
	})
}

// gradleInherited lists what the root's script says of every project under it.
func gradleInherited(r *reading) []statement {
	root := path.Dir(r.tree.Nearest(r.Dir, "settings.gradle.kts", "settings.gradle"))
	if root == r.Dir {
		return nil
	}
	return slices.DeleteFunc(r.gradleScript(r.tree.Value(r.tree.First(root, r.tool.spellings(r.tool.homes)...)), false), func(s statement) bool {
		return !strings.HasPrefix(s.path, "subprojects") && !strings.HasPrefix(s.path, "allprojects")
	})
}

// gradleModules reads which projects a build includes.
func gradleModules(r *reading) {
	script := r.tree.Value(r.tree.First(r.Dir, "settings.gradle.kts", "settings.gradle"))
	modules := &value.Value{Kind: value.List}
	for _, s := range r.gradleScript(script, false) {
		// A build that computes its projects, or moves them, has no list to go by.
		if s.in("projectdir", "each") {
			return
		}
		for _, name := range s.values.Items {
			if s.path == "include" {
				modules.Place, modules.Items = s.Place, append(modules.Items, value.OfString(strings.Trim(strings.ReplaceAll(name.Text, ":", "/"), "/"), name.Place))
			}
		}
	}
	if r.bare && len(modules.Items) > 0 {
		r.modules(modules)
	}
}

// switchedOff notes a statement that keeps a task from running or from failing.
// A task of the project's own counts only if it was there before.
func switchedOff(setup *setting.Setup, s statement, own string) {
	isFalse := s.last().Str() == "false"
	forgiven := s.sets("ignoreFailures isIgnoreFailures setIgnoreFailures dryRun") && !isFalse || s.sets("abortOnError") && isFalse
	disabled := s.sets("enabled isEnabled setEnabled") && isFalse || s.sets("onlyIf")
	off := forgiven || disabled && !s.in("report", "logging")
	option := setting.Setting{Concern: setting.Failure, Level: one(!off), Origin: s.origin(), Mild: s.sets("onlyIf") || strings.Contains(s.path, " if ")}
	if own != "" {
		option.Name, option.Soft = own, true
	} else {
		// A task is the same wherever it is configured from.
		words := strings.Fields(strings.NewReplacer("isignore", "ignore", "isenabled", "enabled").Replace(strings.ToLower(s.path)))
		if at := slices.IndexFunc(words, isSideTask); at >= 0 {
			words, option.Mild = []string{words[at], words[len(words)-1]}, true
		}
		option.Name = "off:" + s.checker() + ":" + strings.Join(words, " ")
	}
	if off || own != "" && !slices.ContainsFunc(setup.Settings, func(o setting.Setting) bool { return o.Name == own }) {
		setup.Settings = append(setup.Settings, option)
	}
}

// isSideTask reports whether a word names the task of an analyser for other code than the main sources.
func isSideTask(word string) bool {
	return slices.ContainsFunc([]string{"checkstyle", "pmd", "spotbugs"}, func(analyser string) bool {
		sources, named := strings.CutPrefix(word, analyser)
		return named && (strings.Contains(sources, "test") || sources == "jmh")
	})
}

// ownTask names the test task of the project's own, such as integrationTest, that a statement belongs to, or returns "".
func (s statement) ownTask() string {
	for word := range strings.FieldsSeq(s.path) {
		if strings.Contains(strings.ToLower(word), "test") &&
			!wordlist.Has("test Test tests testing JvmTestSuite testTask testLogging useTestNG excludeTestsMatching includeTestsMatching excludeTest", word) {
			return word
		}
	}
	return ""
}

func gradleTests(tests *setting.Setup, s statement) {
	switchedOff(tests, s, s.ownTask())
	switch {
	case s.sets("maxRetries"):
		tests.Settings = append(tests.Settings, retries("").read("maxRetries", s.last(), nil))
	case s.in("timeout") && s.last() != nil:
		tests.Settings = append(tests.Settings, patience("", "").read(s.path, s.last(), nil))
	case s.sets("useJUnitPlatform useTestNG"):
		tests.Settings = append(tests.Settings, setting.Setting{Concern: setting.Selection, Name: "test framework", Level: 1, Origin: s.origin(), Mild: true})
	case s.sets("failOnNoDiscoveredTests") && s.last().Str() == "false":
		tests.Settings = append(tests.Settings, setting.Setting{Concern: setting.Failure, Name: "off:failOnNoDiscoveredTests", Origin: s.origin(), Mild: true})
	case s.ownTask() != "": // it exists to run a part
	case s.sets("exclude excludes excludeTestsMatching excludeTest"):
		for _, pattern := range s.values.Elements() {
			leaveOut(tests, "class", origin("exclude", pattern), []string{pattern.Text})
			tests.Settings[len(tests.Settings)-1].Needle = needle(path.Base(strings.NewReplacer(".class", "", ".", "/").Replace(strings.TrimRight(pattern.Text, "*/."))))
		}
	case s.sets("excludeEngines"):
		leaveOutEngines(tests, s.origin(), s.values.Strings())
	case s.sets("excludeTags excludeCategories excludeGroups"):
		leaveOut(tests, "tag", s.origin(), s.values.Strings())
	case s.sets("include includes includeTestsMatching includeTags includeCategories includeGroups"):
		terms := s.values.Strings()
		// Several such statements add up, so only the first closes the door.
		if slices.ContainsFunc(tests.Settings, func(o setting.Setting) bool { return o.Name == runs+"class:*" }) {
			more := &setting.Setup{}
			keepOnly(more, "class", s.origin(), terms)
			tests.Settings = append(tests.Settings, more.Settings[min(1, len(more.Settings)):]...)
		} else {
			keepOnly(tests, "class", s.origin(), terms)
		}
	}
}

func gradleLint(lint *setting.Setup, s statement) {
	switchedOff(lint, s, "")
	compilerFlags(lint, s.values.Items)
	switch {
	case s.sets("allWarningsAsErrors warningsAsErrors"):
		rule(lint, "-Werror", one(s.last().True()), s.origin(), nil)
	case s.sets("maxWarnings maxErrors maxFailures maxIssues"):
		lint.Settings = append(lint.Settings, limit("", "").read(s.path, s.last(), nil))
	}
}

func gradleCoverage(r *reading, measured *setting.Setup, statements []statement, i int) {
	s := statements[i]
	// sibling finds a setting in the block of that name which holds the statement.
	sibling := func(block, name string) string {
		start := i
		for start > 0 && !statements[start].sets(block) {
			start--
		}
		for _, other := range statements[start+1:] {
			if other.sets(block) || !other.in(block) {
				break
			}
			if other.sets(name) {
				return other.last().Str()
			}
		}
		return ""
	}
	switch {
	case s.sets("minimum minBound minValue maximum") && s.last() != nil:
		name := cmp.Or(sibling("rule", "element"), "BUNDLE") + " " + cmp.Or(sibling("limit", "counter"), "INSTRUCTION")
		if s.sets("maximum") {
			measured.Settings = append(measured.Settings, jacocoLimit(name, nil, s.last(), s.Place))
		} else {
			measured.Settings = append(measured.Settings, jacocoLimit(name, s.last(), nil, s.Place))
		}
	case s.in("dependson", "finalizedby") && strings.HasSuffix(s.path+s.last().Str(), "Verification"):
		measured.Settings = append(measured.Settings, setting.Setting{Concern: setting.Coverage, Name: "the check runs", Level: 1, Origin: s.origin()})
	case s.sets("exclude excludes") || s.in("excludes classes", "excludes packages"):
		measured.Files = append(measured.Files, selector{path: "excludes", style: javaClass, drops: true}.filter(r.Dir, s.values))
	}
}
