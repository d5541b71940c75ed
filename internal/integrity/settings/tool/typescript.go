package tool

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

var typescript = tool{
	name: "tsc", homes: "tsconfig.json jsconfig.json", upward: true,
	flags: flagSyntax{aliases: "p=project b=build tsconfig=project", valued: "project"},
	read:  readTypeScript,
}

// The compiler's switches that make it stricter. The first list follows "strict".
const (
	strictFamily = "noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply strictPropertyInitialization" +
		" strictBuiltinIteratorReturn useUnknownInCatchVariables alwaysStrict"
	stricterStill = "noUnusedLocals noUnusedParameters noImplicitReturns noFallthroughCasesInSwitch noUncheckedIndexedAccess" +
		" noImplicitOverride noPropertyAccessFromIndexSignature exactOptionalPropertyTypes"
	laxSwitches = "suppressImplicitAnyIndexErrors suppressExcessPropertyErrors noStrictGenericChecks allowUnreachableCode allowUnusedLabels skipLibCheck"
	// templateFamily follows Angular's "strictTemplates".
	templateFamily = "strictInputTypes strictNullInputTypes strictAttributeTypes strictSafeNavigationTypes strictDomLocalRefTypes" +
		" strictOutputEventTypes strictDomEventTypes strictContextGenerics strictLiteralTypes"
)

func readTypeScript(r *reading) {
	projects := slices.Concat(r.flags.Get("project").Strings(), r.flags.Get("build").Strings())
	if r.flags.Get("build") != nil {
		projects = append(projects, r.flags.Get(operands).Strings()...)
	}
	projects = slices.DeleteFunc(projects, func(project string) bool { return project == "true" })
	if len(projects) == 0 {
		projects = []string{"/" + r.base}
	}
	seen := map[string]bool{}
	for i := 0; i < len(projects); i++ {
		file := r.tree.First(".", r.resolve(r.Dir, projects[i]), path.Join(r.resolve(r.Dir, projects[i]), "tsconfig.json"))
		config := r.tree.Value(file)
		if config == nil || seen[file] || r.bare && onlyExtended(file, config) {
			continue
		}
		seen[file] = true
		project := r.with()
		project.id, project.base, project.config = "tsc "+file, path.Dir(file), config
		typeScriptProject(project)
		for _, reference := range config.Get("references").Elements() {
			if r.flags.Get("build") != nil {
				projects = append(projects, "/"+path.Join(project.base, reference.Get("path").Str()))
			}
		}
	}
}

// onlyExtended reports whether a config exists for others to extend, and so is judged through them.
func onlyExtended(file string, config *value.Value) bool {
	name := path.Base(file)
	return name != "tsconfig.json" && name != "jsconfig.json" &&
		(strings.Contains(name, "base") || cmp.Or(config.Get("extends"), config.Get("include"), config.Get("files")) == nil)
}

func typeScriptProject(r *reading) {
	var presets []*value.Value
	chain := r.extended(r.config, "extends", func(name *value.Value) *value.Value {
		on := "strict skipLibCheck"
		switch {
		case strings.Contains(name.Text, "strictest"):
			on += " " + stricterStill
		case strings.HasPrefix(name.Text, ".") && !strings.Contains(name.Text, "node_modules/"): // a file that a build writes
			on = ""
		case !strings.Contains(name.Text, "@tsconfig/"):
			presets, on = append(presets, name), ""
		}
		options := &value.Value{Kind: value.Map, Place: name.Place}
		for option := range strings.FieldsSeq(on) {
			options.Fields = append(options.Fields, value.Field{Key: option, Value: value.OfBool(true, name.Place)})
		}
		return object("compilerOptions", options)
	})
	for _, config := range chain {
		r.layers = append(r.layers, config.Get("compilerOptions"), config.Get("angularCompilerOptions"))
	}
	r.layers = append(r.layers, r.flags)
	family := setting.Family{Language: setting.TypeScript, Subject: setting.Code, Job: "types"}
	s := r.add(family)
	s.Dir = r.base
	typeScriptFiles(r.with(chain...), s)
	r.following(s, "strict", strconv.FormatBool(r.major("typescript") >= 6), strictFamily)
	r.following(s, "strictTemplates", "", templateFamily)
	for option := range strings.FieldsSeq(stricterStill + " checkJs strictInjectionParameters strictInputAccessModifiers strictStandalone") {
		r.turn(s, nil, demands(option))
	}
	for option := range strings.FieldsSeq(laxSwitches) {
		r.turn(s, nil, relaxes(option))
	}
	r.turn(s, nil, forgives("noCheck"))
	for _, preset := range presets {
		// What a preset from a package says is not known, so the compiler's defaults do not apply.
		s.Settings = slices.DeleteFunc(s.Settings, func(option setting.Setting) bool { return option.Implied && option.Concern == setting.Strictness })
		assume(s, "", 1, origin("extends", preset), nil)
	}
	if r.get("checkJs").True() {
		scripts := *s
		scripts.Family.Language = setting.JavaScript
		*r.made = append(*r.made, &scripts)
	}
}

// following adds switches whose default is that of a leader.
func (r *reading) following(s *setting.Setup, leader, fallback, followers string) {
	lead := len(s.Settings)
	r.turn(s, nil, byDefault(demands(leader), fallback))
	template := s.Settings[lead]
	s.Settings = s.Settings[:lead]
	for follower := range strings.FieldsSeq(followers) {
		if template.Name = follower; r.get(follower) == nil {
			s.Settings = append(s.Settings, template)
		} else {
			r.turn(s, nil, demands(follower))
		}
	}
}

// major is the lowest major version of a package that the project allows, or 0 if it does not say.
func (r *reading) major(name string) int {
	for _, dir := range npm.Ancestors(r.base) {
		manifest := r.tree.Value(path.Join(dir, "package.json"))
		version := cmp.Or(manifest.Get("devDependencies", name), manifest.Get("dependencies", name)).Str()
		if strings.HasPrefix(version, "catalog:") {
			version = r.tree.Value("pnpm-workspace.yaml").Get("catalog", name).Str()
		}
		if major, known := npm.LowestMajor(version); known {
			return major
		}
	}
	return 0
}

func typeScriptFiles(r *reading, s *setting.Setup) {
	// Paths start from the config that writes them.
	baseOf := func(v *value.Value) string {
		if v == nil || strings.Contains(v.String(), "${configDir}") {
			return r.base
		}
		return path.Dir(v.File)
	}
	include, files, exclude := r.get("include"), r.get("files"), r.get("exclude")
	if include != nil || files != nil {
		filter := selector{path: "include"}.filter(baseOf(include), include)
		filter.Place = cmp.Or(include, files).Place
		// An entry point brings in what it imports, which is taken to be the code around it.
		for _, file := range files.Elements() {
			if !strings.HasSuffix(file.Text, ".d.ts") && (include == nil || path.Dir(file.Text) != ".") {
				filter.Patterns = append(filter.Patterns, only(glob, baseOf(files), value.OfString(path.Dir(file.Text), file.Place))[0].Patterns...)
			}
		}
		s.Files = append(s.Files, filter)
	}
	s.Files = append(s.Files, selector{path: "exclude", drops: true}.filter(baseOf(exclude), exclude))
}
