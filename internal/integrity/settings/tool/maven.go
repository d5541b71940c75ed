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

var (
	javaTests    = setting.Family{Language: setting.Java, Subject: setting.TestFiles}
	javaCoverage = setting.Family{Language: setting.Java, Subject: setting.Sources}
	javaLint     = setting.Family{Language: setting.Java, Subject: setting.Code}
)

var maven = tool{name: "maven", homes: "pom.xml", companions: ".mvn/maven.config", read: readMaven}

// pom is a project with its parents and active profiles laid under it.
type pom struct {
	*reading
	// parts are the projects and profiles, in rising precedence.
	parts      []*value.Value
	properties *value.Value
	profile    string
}

func readMaven(r *reading) {
	if r.config == nil {
		return
	}
	chain := []*value.Value{r.config}
	for child := r.config; child.Get("parent") != nil && len(chain) < maxExtends; {
		target := path.Join(path.Dir(child.File), cmp.Or(child.At("parent.relativePath").Str(), ".."))
		parent := r.tree.Value(r.tree.First(".", target, path.Join(target, "pom.xml")))
		if parent == nil || parent.Get("artifactId").Str() != child.At("parent.artifactId").Str() {
			break
		}
		chain, child = slices.Insert(chain, 0, parent), parent
	}
	mavenProfile(r, chain, "")
	// What a profile demands when it is asked for is judged apart.
	for _, profile := range r.config.Get("profiles").All("profile") {
		if r.bare && strings.Contains(profile.String(), "jacoco") {
			mavenProfile(r, chain, profile.Get("id").Str())
		}
	}
}

func mavenProfile(r *reading, chain []*value.Value, extra string) {
	p := &pom{reading: r.with(chain...), profile: extra}
	line := mavenLineOf(r, extra)
	for _, project := range chain {
		p.parts = append(append(p.parts, project), line.activeProfiles(project)...)
	}
	for _, part := range p.parts {
		if part.Get("properties").Is(value.Map) {
			p.properties = value.Merge(p.properties, part.Get("properties"), false)
		}
	}
	p.properties = value.Merge(p.properties, line.given, false)
	p.properties = p.expand(p.properties, 0)
	if p.jacoco(); extra == "" {
		p.testPlugins()
		p.listedModules()
		p.analysers()
	}
}

// expand replaces ${name} by the property. A value that is one property takes that property's place.
func (p *pom) expand(v *value.Value, depth int) *value.Value {
	if v.Is(value.Map) {
		expanded := &value.Value{Kind: value.Map, Place: v.Place, Fields: slices.Clone(v.Fields)}
		for i := range expanded.Fields {
			expanded.Fields[i].Value = p.expand(v.Fields[i].Value, depth)
		}
		return expanded
	}
	before, rest, _ := strings.Cut(v.Str(), "${")
	name, after, closed := strings.Cut(rest, "}")
	property := p.properties.Get(name)
	switch {
	case !closed || depth > maxExtends || len(v.Text) > 1<<12:
		return v
	case property == nil && before+after == "":
		return nil // Maven leaves the parameter at its default
	case property == nil:
		return v
	case before+after == "":
		return p.expand(property, depth+1)
	}
	return p.expand(value.OfString(before+property.Str()+after, v.Place), depth+1)
}

// declarations lists the places that declare or manage a plugin, in rising precedence.
func (p *pom) declarations(artifact string, sections ...string) (found []*value.Value) {
	for _, section := range sections {
		for _, part := range p.parts {
			for _, plugin := range part.At(section).All("plugin") {
				if plugin.Get("artifactId").Str() == artifact {
					found = append(found, plugin)
				}
			}
		}
	}
	return found
}

const managedPlugins, usedPlugins = "build.pluginManagement.plugins", "build.plugins"

// plugin returns a reading of a plugin's configuration, and the goals that it runs, or nil if it is not declared.
// The executions with one of the given ids are left out of the reading.
func (p *pom) plugin(artifact string, apart ...string) (configured *reading, goals *value.Value) {
	// A property gives the default of a parameter, so the configuration wins over it.
	configured = p.with(append(slices.Clone(p.layers), p.properties)...)
	declared := &value.Value{Kind: value.List}
	for _, plugin := range p.declarations(artifact, managedPlugins, usedPlugins) {
		configured.layers = append(configured.layers, p.expand(plugin.Get("configuration"), 0))
		for _, execution := range plugin.Get("executions").All("execution") {
			if !slices.Contains(apart, executionID(execution)) {
				configured.layers = append(configured.layers, p.expand(execution.Get("configuration"), 0))
			}
			if execution.Get("phase").Str() != "none" {
				declared.Items = append(declared.Items, execution.Get("goals").All("goal")...)
			}
		}
	}
	for _, plugin := range p.declarations(artifact, usedPlugins) {
		goals, declared.Place = declared, plugin.Place
	}
	return configured, goals
}

func executionID(execution *value.Value) string { return cmp.Or(execution.Get("id").Str(), "default") }

// children turns <a><b>1</b><b>2</b></a> into a list.
func children(v *value.Value) *value.Value {
	if !v.Is(value.Map) {
		if v.Str() == "" {
			return nil
		}
		return v
	}
	list := &value.Value{Kind: value.List, Place: v.Place}
	for _, field := range v.Fields {
		if !strings.HasPrefix(field.Key, "@") {
			list.Items = append(list.Items, field.Value)
		}
	}
	return list
}

func (p *pom) pickClasses(r *reading, s *setting.Setup, includes, excludes, fallback string) {
	r.with(object("includes", children(r.get(includes))), object("excludes", children(r.get(excludes)))).pick(s, p.Dir,
		selector{path: "includes", style: javaClass, fallback: fallback, separators: ","}, selector{path: "excludes", style: javaClass, drops: true, separators: ","})
}

func (p *pom) listedModules() {
	if modules := children(p.config.Get("modules")); modules != nil {
		for _, profile := range p.config.Get("profiles").All("profile") {
			modules.Items = append(modules.Items, children(profile.Get("modules")))
		}
		p.modules(modules)
	}
}

// modules notes that a build runs its own tests and those of the listed folders.
func (r *reading) modules(list *value.Value) {
	list.Items = append(list.Items, value.OfString("src", list.Place))
	r.add(setting.Family{Language: setting.Java, Subject: setting.TestFiles, Job: setting.Modules}).Files = setting.Files{selector{path: "modules"}.filter(r.Dir, list)}
}

func (p *pom) jacoco() {
	r, goals := p.plugin("jacoco-maven-plugin")
	if goals == nil {
		return
	}
	family := javaCoverage
	family.Job = p.profile
	s := r.add(family)
	s.Tool, s.Files = "jacoco", ownCode(p.Dir, "src/main")
	for _, rules := range r.all("rules") {
		for _, rule := range rules.All("rule") {
			for _, bound := range rule.Get("limits").All("limit") {
				name := cmp.Or(rule.Get("element").Str(), "BUNDLE") + " " + cmp.Or(bound.Get("counter").Str(), "INSTRUCTION")
				s.Settings = append(s.Settings, jacocoLimit(name, bound.Get("minimum"), bound.Get("maximum"), bound.Place))
			}
			p.pickClasses(r.with(rule), s, "includes", "excludes", "")
		}
	}
	for _, layer := range r.layers {
		p.pickClasses(r.with(layer), s, "includes", "excludes", "")
	}
	// The check is bound to the verify phase.
	reached := p.bare || slices.ContainsFunc(p.Args, func(arg string) bool { return wordlist.Has("verify install deploy jacoco:check", arg) })
	switch skip, halts := r.get("skip|jacoco.skip"), r.get("haltOnFailure|jacoco.haltOnFailure"); {
	case skip.True():
		disarm(s, origin("skip", skip))
	case halts != nil && !halts.True():
		disarm(s, origin("haltOnFailure", halts))
	case !reached:
		disarm(s, setting.Origin{Place: p.At, Text: "mvn " + strings.Join(p.Args, " ")})
	case slices.Contains(goals.Strings(), "check") && len(s.Settings) > 0:
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Coverage, Name: "the check runs", Level: 1, Origin: implied("goal: check", goals.Place)})
	}
	s.Sources = slices.Insert(s.Sources, 0, goals.Place)
}

// jacocoLimit reads a limit, which is a ratio or a percentage.
func jacocoLimit(name string, minimum, maximum *value.Value, at value.Place) setting.Setting {
	option := knob{concern: setting.Coverage, name: name}.read(name+" minimum", minimum, nil)
	if strings.HasSuffix(minimum.Str(), "%") {
		option.Level /= 100
	}
	if minimum == nil && maximum != nil {
		option = knob{concern: setting.Coverage, scale: ceiling}.read(name+" maximum", maximum, nil)
	}
	option.Place = cmp.Or(option.Place, at)
	return option
}

// analysers lists the plugins that check code, and the prefix of their properties.
var analysers = []struct{ artifact, prefix string }{
	{"maven-checkstyle-plugin", "checkstyle"}, {"spotbugs-maven-plugin", "spotbugs"}, {"maven-pmd-plugin", "pmd"},
	{"maven-enforcer-plugin", "enforcer"}, {"spotless-maven-plugin", "spotless.check"},
}

func (p *pom) analysers() {
	s := p.add(javaLint)
	s.Files = ownCode(p.Dir, "src")
	for _, analyser := range analysers {
		r, goals := p.plugin(analyser.artifact)
		if !slices.ContainsFunc(goals.Strings(), func(goal string) bool { return wordlist.Has("check enforce", goal) }) {
			continue
		}
		rule(s, analyser.prefix, 1, setting.Origin{Place: goals.Place, Text: analyser.artifact}, nil)
		fails := knob{concern: setting.Failure, scale: strictIfOn, fallback: "true", soft: true}
		allowed := limit("maxAllowedViolations", "0")
		allowed.soft = true
		for _, k := range []knob{forgives("skip"), fails.at("failOnViolation"), fails.at("failOnError"), fails.at("fail"), allowed} {
			k.name, k.path = analyser.prefix+" "+k.path, k.path+"|"+analyser.prefix+"."+k.path
			r.turn(s, nil, k)
		}
	}
	compiler, _ := p.plugin("maven-compiler-plugin")
	compiler.turn(s, nil, knob{concern: setting.Failure, path: "failOnError|maven.compiler.failOnError", scale: strictIfOn, fallback: "true"})
	if v := compiler.get("failOnWarning|maven.compiler.failOnWarning"); v.True() {
		rule(s, "-Werror", 1, origin("failOnWarning", v), nil)
	}
	for _, list := range compiler.all("compilerArgs|compilerArgument") {
		compilerFlags(s, children(list).Split(" "))
	}
}

func (k knob) at(path string) knob {
	k.path = path
	return k
}

func compilerFlags(s *setting.Setup, flags []*value.Value) {
	for _, flag := range flags {
		if wordlist.Has("-Werror -Xlint -Xlint:all -Xplugin:ErrorProne", strings.Split(flag.Text, ",")[0]) {
			rule(s, strings.TrimSuffix(strings.Split(flag.Text, ",")[0], ":all"), 1, setting.Origin{Place: flag.Place, Text: flag.Text}, nil)
		} else if check, isErrorProne := strings.CutPrefix(flag.Text, "-Xep:"); isErrorProne {
			// One that is no longer named is back at its default, which is not known.
			name, level, _ := strings.Cut(check, ":")
			rule(s, "-Xep:"+name, one(level != "OFF"), setting.Origin{Place: flag.Place, Text: flag.Text}, nil)
			s.Settings[len(s.Settings)-1].Soft = true
		}
	}
}
