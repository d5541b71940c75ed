package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const eslintrcHomes = ".eslintrc.js .eslintrc.cjs .eslintrc.yaml .eslintrc.yml .eslintrc.json .eslintrc"

var eslint = tool{
	name: "eslint", homes: "eslint.config.* " + eslintrcHomes + " package.json#eslintConfig", companions: ".eslintignore", upward: true,
	extensions: ".js .mjs .cjs .ts .mts .cts",
	flags:      flagSyntax{aliases: "c=config f=format", valued: "ext rule ignorepattern ignorepath format maxwarnings cachelocation", configKeepsBase: true},
	read:       readESLint,
}

var oxlint = tool{
	name: "oxlint", homes: ".oxlintrc.json oxlint.config.*", upward: true,
	flags: flagSyntax{aliases: "c=config", valued: "ignorepattern A D W"},
	read: func(r *reading) {
		s := r.add(jsLint)
		assume(s, "", 1, implied("the default rules", r.At), nil)
		eslintrc(r, s, r.config, nil)
		for _, category := range find(r.config, "categories").Entries() {
			rule(s, "category "+category.Key, severity(category.Value), origin(category.Key, category.Value), nil)
		}
		r.pickOperands(s, glob)
		r.turn(s, nil, demands("deny-warnings"), limit("max-warnings", ""))
	},
}

func readESLint(r *reading) {
	s := r.add(jsLint)
	if r.config != nil && !strings.Contains(r.config.File, "eslintrc") && (jsvalue.IsScript(r.config.File) || r.config.Is(value.List)) && !legacyShape(r.config) {
		flatConfig(r, s, r.config, nil)
	} else {
		cascade(r, s)
		r.ignoreList(s, ".eslintignore")
		extensions(r, s)
	}
	for i, option := range s.Settings {
		s.Settings[i].Needle = pluginNeedle(option.Name)
	}
	for _, flag := range r.flags.Get("rule").Elements() {
		if rules, err := value.YAML(r.At.File, []byte(flag.Text)); err == nil {
			eslintRules(r, s, relocate(rules, r.At), nil)
		}
	}
	r.pickOperands(s, glob)
	r.with(r.flags).pick(s, r.Dir, selector{path: "ignore-pattern", style: ignoreFile, drops: true})
	r.with(r.flags).turn(s, nil, limit("max-warnings", ""), relaxes("quiet"), byDefault(demands("eslintrc|config-lookup"), "true"))
}

// extensions keeps to the files that --ext names. It has no say over an operand that is a file or a glob.
func extensions(r *reading, s *setting.Setup) {
	listed := r.flags.Get("ext")
	isFolder := func(operand string) bool { return len(r.tree.Under(path.Join(r.Dir, operand))) > 0 }
	if listed == nil || slices.ContainsFunc(r.flags.Get(operands).Strings(), func(operand string) bool { return !isFolder(operand) }) {
		return
	}
	filter := setting.Filter{Origin: origin("--ext", listed)}
	for _, extension := range listed.Split(",") {
		filter.Patterns = append(filter.Patterns, setting.Pattern{Glob: "**/*." + strings.TrimPrefix(extension.Text, "."), Origin: filter.Origin})
	}
	s.Files = append(s.Files, filter)
}

// pluginNeedle is the text without which a file gives the rules of a runner's plugin nothing to check.
func pluginNeedle(rule string) string {
	switch plugin, _, _ := strings.Cut(strings.TrimPrefix(rule, "@"), "/"); plugin {
	case "cypress":
		return ".cy.| cy.|\tcy.|\ncy."
	case "playwright":
		return "playwright"
	}
	return ""
}

func legacyShape(config *value.Value) bool {
	return cmp.Or(config.Get("root"), config.Get("overrides"), config.Get("env"), config.Get("parser"), config.Get("parserOptions")) != nil
}

// cascade reads legacy configs, which apply from the outermost folder inwards.
func cascade(r *reading, s *setting.Setup) {
	var above []*value.Value
	for dir, config := r.base, r.config; dir != "." && !config.Get("root").True(); {
		dir = path.Dir(dir)
		if file := r.tree.First(dir, strings.Fields(eslintrcHomes)...); file != "" {
			config = r.tree.Value(file)
			above = append(above, config)
		}
	}
	for _, config := range slices.Backward(above) {
		eslintrc(r, s, config, nil)
	}
	eslintrc(r, s, r.config, nil)
	for _, file := range r.below(eslintrcHomes) {
		eslintrc(r, s, r.tree.Value(file), folder(path.Dir(file)))
	}
}

// below lists the configs with one of the names in the folders under the base, outermost first.
func (r *reading) below(names string) []string {
	var files []string
	for _, file := range r.tree.Under(r.base) {
		if wordlist.Has(names, path.Base(file)) && path.Dir(file) != r.base && !setting.Foreign(file) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return files
}

func folder(dir string) setting.Files { return only(glob, dir, value.OfString(".", value.Place{})) }

func eslintrc(r *reading, s *setting.Setup, config *value.Value, where setting.Files) {
	if config == nil {
		return
	}
	base := path.Dir(config.File)
	var apply func(config *value.Value, where setting.Files)
	apply = func(config *value.Value, where setting.Files) {
		for _, layer := range r.extended(config, "extends", func(name *value.Value) *value.Value { return name }) {
			if !layer.Is(value.Map) {
				eslintPreset(r, s, layer, where)
				continue
			}
			eslintRules(r, s, layer.Get("rules"), where)
			s.Files = append(s.Files, selector{path: "ignorePatterns", style: ignoreFile, drops: true}.filter(base, layer.Get("ignorePatterns")))
			for _, override := range layer.Get("overrides").Elements() {
				if len(where) < maxExtends {
					apply(override, slices.Concat(where, only(ignoreFile, base, override.Get("files")),
						setting.Files{selector{style: ignoreFile, drops: true}.filter(base, override.Get("excludedFiles"))}))
				}
			}
		}
	}
	apply(config, where)
}

func flatConfig(r *reading, s *setting.Setup, config *value.Value, where setting.Files) {
	for _, block := range config.Elements() {
		switch {
		case block.Is(value.Unknown) && strings.HasSuffix(block.Text, "globalIgnores") && len(block.Items) > 0:
			s.Files = append(s.Files, selector{path: "ignores", drops: true}.filter(r.base, block.Items[0]))
		case block.Is(value.Unknown) && strings.HasSuffix(block.Text, ".config") && strings.Contains(block.Text, "FlatCompat") && len(block.Items) > 0:
			eslintrc(r, s, block.Items[0], where)
		case block.Is(value.Unknown):
			// A call such as compat.extends("a") or preset({rules}) is what its arguments say, and more.
			if !strings.Contains(block.Text, "FlatCompat") {
				eslintPreset(r, s, block, where)
			}
			flatConfig(r, s, &value.Value{Kind: value.List, Items: slices.DeleteFunc(slices.Clone(block.Items), func(argument *value.Value) bool {
				return argument.Is(value.Unknown) && !strings.HasPrefix(argument.Text, "import(")
			})}, where)
		case block.Is(value.String):
			eslintPreset(r, s, block, where)
		case block.Is(value.Map):
			flatBlock(r, s, block, where)
		}
	}
}

func flatBlock(r *reading, s *setting.Setup, block *value.Value, where setting.Files) {
	base := r.resolve(r.base, block.Get("basePath").Str())
	ignores := selector{path: "ignores", drops: true}.filter(base, block.Get("ignores"))
	if !slices.ContainsFunc(block.Fields, func(f value.Field) bool { return !wordlist.Has("ignores name basePath", f.Key) }) {
		s.Files = append(s.Files, ignores)
		return
	}
	if files := block.Get("files"); files != nil {
		where = slices.Concat(where, only(glob, base, files))
	}
	if len(ignores.Patterns) > 0 {
		where = slices.Concat(where, setting.Files{ignores})
	}
	flatConfig(r, s, &value.Value{Kind: value.List, Items: append(block.All(value.Spread), block.Get("extends"))}, where)
	eslintRules(r, s, block.Get("rules"), where)
	for _, option := range block.Get("linterOptions").Entries() {
		rule(s, "option "+option.Key, severity(option.Value), origin(option.Key, option.Value), where)
	}
}

// severity rates "off", "warn" and "error" as ESLint numbers them.
func severity(v *value.Value) float64 {
	laxest := 2.0
	for _, alternative := range v.Alternatives() {
		if alternative.Is(value.List) && len(alternative.Items) > 0 {
			laxest = min(laxest, severity(alternative.Items[0]))
		} else if written := cmp.Or(alternative.Get("level"), alternative).Str(); alternative == nil || alternative.Is(value.Null) || wordlist.Has("off 0 allow false none ignore", written) {
			laxest = 0
		} else if wordlist.Has("warn 1 warning info information", written) {
			laxest = min(laxest, 1)
		}
	}
	return laxest
}

func eslintRules(r *reading, s *setting.Setup, rules *value.Value, where setting.Files) {
	for _, field := range rules.Entries() {
		if field.Key == value.Spread {
			eslintPreset(r, s, field.Value, where)
			continue
		}
		// A rule that typescript-eslint extends is the same rule, and so is one that moved to a plugin.
		name := strings.NewReplacer("import-x/", "import/", "@stylistic/js/", "", "@stylistic/", "", "node/", "n/").Replace(field.Key)
		name, where := forTests(name, where)
		bare := strings.TrimPrefix(name, typeScriptPlugin)
		if wordlist.Has(extendedRules, bare) {
			if name == bare && severity(field.Value) == 0 && (rules.Get(typeScriptPlugin+bare) != nil || usesExtension(s, bare)) {
				continue
			}
			name = bare
		}
		from := origin(field.Key, field.Value)
		from.Place = field.Place
		if level := field.Value.Elements(); len(level) > 0 {
			from.Place = level[0].Place
		}
		rule(s, name, severity(field.Value), from, where)
		added := &s.Settings[len(s.Settings)-1]
		added.Soft, added.Utmost = wordlist.Has(retiredRules, bare), utmost(field.Value, severity)
		ruleOptions(s, name, field.Value, where)
	}
}

// forTests gives the rules of Jest's and Vitest's plugins one name, and keeps those of any test library to the tests.
func forTests(name string, where setting.Files) (string, setting.Files) {
	plugin, own, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	if wordlist.Has("jest vitest", plugin) {
		name = "vitest/" + own
	} else if !wordlist.Has("mocha jasmine ava playwright cypress testing-library jest-dom", plugin) {
		return name, where
	}
	tests := setting.Filter{Patterns: []setting.Pattern{{Glob: "**/*{test,Test,spec,Spec,e2e,cy}*{,/**}"}}}
	return name, slices.Concat(where, setting.Files{tests})
}

// usesExtension reports whether typescript-eslint's version of a core rule is on, so that the core rule must be off.
func usesExtension(s *setting.Setup, name string) bool {
	return slices.ContainsFunc(s.Settings, func(option setting.Setting) bool {
		return option.Name == name && option.Level > 0 && strings.Contains(option.Text, "typescript-eslint")
	})
}

// ruleOptions reads the options that every linter spells alike: a maximum, and lists of exceptions.
func ruleOptions(s *setting.Setup, name string, v *value.Value, where setting.Files) {
	if severity(v) == 0 {
		return
	}
	soft := func(option string, level float64, from setting.Origin) {
		rule(s, name+":"+option, level, from, where)
		s.Settings[len(s.Settings)-1].Soft = true
	}
	soft("allows *", 1, origin(name, v))
	for i, option := range v.Elements() {
		if i > 0 && option.Is(value.Number) && (strings.Contains(name, "max-") || strings.Contains(name, "complexity")) {
			soft("max", knob{scale: ceiling}.level(option), origin(name, option))
		}
		for _, field := range cmp.Or(option.Get("options"), option).Entries() {
			switch key := strings.ToLower(field.Key); {
			case strings.HasPrefix(key, "max") || key == "code":
				soft(strings.Replace(key, "maximum", "max", 1), knob{scale: ceiling}.level(field.Value), origin(name+" "+field.Key, field.Value))
			case strings.HasPrefix(key, "allow") || strings.HasPrefix(key, "except") || strings.Contains(key, "ignore"):
				for _, exception := range field.Value.Elements() {
					if exception.Text != "false" && exception.Text != "^_" {
						soft("allows "+key+exception.String(), 0, origin(name+" "+field.Key, field.Value))
					}
				}
			}
		}
	}
}
