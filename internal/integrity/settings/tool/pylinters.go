package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var mypy = tool{
	name: "mypy", homes: "mypy.ini#?mypy* .mypy.ini#?mypy* pyproject.toml#tool.mypy setup.cfg#mypy*",
	flags: flagSyntax{aliases: "configfile=config package=p", valued: "exclude p m disableerrorcode enableerrorcode", configKeepsBase: true},
	read:  readMypy,
}

// mypyStrict lists the switches that "strict" turns on.
const mypyStrict = "disallow_any_generics disallow_subclassing_any disallow_untyped_calls disallow_untyped_defs disallow_incomplete_defs" +
	" check_untyped_defs disallow_untyped_decorators warn_redundant_casts warn_unused_ignores warn_return_any strict_equality extra_checks" +
	" no_implicit_reexport"

var mypyKnobs = []knob{
	demands("warn_unreachable"), demands("disallow_any_explicit"), demands("disallow_any_unimported"), demands("disallow_any_expr"),
	byDefault(demands("strict_optional"), "true"), byDefault(demands("warn_no_return"), "true"),
	relaxes("ignore_errors"), relaxes("ignore_missing_imports"), relaxes("implicit_optional"), relaxes("allow_redefinition"),
	relaxes("allow_untyped_globals"),
}

func readMypy(r *reading) {
	// INI names each module's section [mypy-NAME]; TOML lists overrides.
	global, overrides := cmp.Or(r.config.Get(""), r.config), r.config.Get("overrides").Elements()
	for _, section := range r.config.Entries() {
		if modules, ok := strings.CutPrefix(section.Key, "-"); ok {
			overrides = append(overrides, value.Merge(object("module", value.OfString(modules, section.Place)), section.Value, false))
		}
	}
	r.layers = []*value.Value{withOpposites(global), withOpposites(r.flags), r.flags}
	s := r.add(pyTypes)
	r.following(s, "strict", "", mypyStrict)
	r.turn(s, nil, mypyKnobs...)
	assume(s, "error code ", 1, implied("the default error codes", s.Sources[0]), nil)
	mypyCodes(r, s, nil)
	for _, override := range overrides {
		where := setting.Files{selector{style: pythonModule, separators: ","}.filter(r.base, override.Get("module"))}
		o := r.with(withOpposites(override))
		for option := range strings.FieldsSeq(mypyStrict) {
			o.turn(s, where, demands(option))
		}
		// In an override, ignore_missing_imports speaks of the module that is imported.
		o.turn(s, where, slices.DeleteFunc(slices.Clone(mypyKnobs), func(k knob) bool { return k.path == "ignore_missing_imports" })...)
		mypyCodes(o, s, where)
	}
	if r.flags.Get("p") != nil && r.flags.Get(operands) == nil {
		r.with(r.flags).pick(s, r.Dir, selector{path: "-p", style: pythonModule})
	} else if !r.pickOperands(s, glob) {
		r.pick(s, r.base, selector{path: "files", separators: ","})
		s.Presumed = r.bare
	}
	r.pick(s, r.base, selector{path: "exclude", style: relativeRegex, drops: true, adds: true})
}

// withOpposites adds the usual spelling of each switch that a section sets by its opposite, such as allow_untyped_defs.
func withOpposites(section *value.Value) *value.Value {
	options := strings.Fields(mypyStrict)
	for _, k := range mypyKnobs {
		options = append(options, k.path)
	}
	for _, option := range options {
		opposite := "no_" + option
		if strings.HasPrefix(option, "allow_") {
			opposite = "dis" + option
		} else if strings.HasPrefix(option, "disallow_") || strings.HasPrefix(option, "no_") {
			opposite = strings.TrimPrefix(strings.TrimPrefix(option, "dis"), "no_")
		}
		if v := find(section, opposite); v != nil {
			section = value.Merge(section, object(option, value.OfBool(!v.True(), v.Place)), false)
		}
	}
	return section
}

func mypyCodes(r *reading, s *setting.Setup, where setting.Files) {
	for level, option := range []string{"disable_error_code", "enable_error_code"} {
		for _, code := range r.joined(option).Split(", ") {
			rule(s, "error code "+code.Text, float64(level), origin(option, code), where)
		}
	}
	if follows := r.get("follow_imports"); follows.Str() == "skip" && where == nil {
		rule(s, "error code follow_imports", 0, origin("follow_imports", follows), nil)
	}
}

var pyright = tool{
	name: "pyright", homes: "pyrightconfig.json pyproject.toml#tool.pyright pyproject.toml#tool.basedpyright",
	flags: flagSyntax{aliases: "p=config project=config"},
	read: func(r *reading) {
		s := r.add(pyTypes)
		mode := r.get("typeCheckingMode")
		from := origin("typeCheckingMode", mode)
		from.Place = cmp.Or(from.Place, s.Sources[0])
		rule(s, "typeCheckingMode", float64(slices.Index([]string{"off", "basic", "standard", "strict", "recommended", "all"}, cmp.Or(mode.Str(), "standard"))), from, nil)
		assume(s, "report", 2, from, nil)
		for _, field := range r.config.Entries() {
			if strings.HasPrefix(field.Key, "report") {
				rule(s, field.Key, severity(field.Value), origin(field.Key, field.Value), nil)
			}
		}
		if !r.pickOperands(s, glob) {
			r.pick(s, r.base, selector{path: "include"})
		}
		r.pick(s, r.base, selector{path: "exclude", drops: true}, selector{path: "ignore", drops: true})
	},
}

var ruff = tool{
	name: "ruff", homes: ".ruff.toml ruff.toml pyproject.toml#tool.ruff", upward: true, declaredIn: "pyproject.toml",
	flags: flagSyntax{valued: "select ignore extendselect extendignore exclude extendexclude perfileignores outputformat"},
	read: func(r *reading) {
		if r.bare && r.config == nil && (r.Dir != "." || !strings.Contains(r.tree.Text("pyproject.toml"), "ruff")) {
			return
		}
		r.layers = r.extended(r.config, "extend", nil)
		for _, inline := range r.flags.Get("config").Strings() {
			if options, err := value.TOML(r.At.File, []byte(inline)); err == nil {
				r.layers = append(r.layers, relocate(options, r.At))
			}
		}
		r.layers = append(r.layers, r.flags)
		s := r.add(pyLint)
		ruffRules(r, s, nil)
		// The nearest config governs a file, whatever those above it say.
		for _, file := range r.below("ruff.toml .ruff.toml") {
			nested := r.with(r.extended(r.tree.Value(file), "extend", nil)...)
			nested.base = path.Dir(file)
			ruffRules(nested, s, folder(nested.base))
		}
		r.pick(s, r.base, selector{path: "exclude|extend-exclude|lint.exclude", style: ignoreFile, drops: true, adds: true, separators: ","}, selector{path: "include", style: ignoreFile})
		r.pickOperands(s, glob)
		r.turn(s, nil, limit("lint.mccabe.max-complexity|mccabe.max-complexity", "10"), limit("lint.pylint.max-args", "5"),
			limit("lint.pylint.max-branches", "12"), limit("lint.pylint.max-statements", "50"), limit("lint.pylint.max-returns", "6"), forgives("fix-only"),
			knob{concern: setting.Strictness, path: "lint.preview|preview", scale: strictIfOn, soft: true})
	},
}

func ruffRules(r *reading, s *setting.Setup, where setting.Files) {
	codes(s, r.nearest("lint.select"), value.OfString(r.ruffDefaults(), value.Place{}), nil, nil, where)
	for _, layer := range r.layers {
		l := r.with(layer)
		codes(s, r.At, l.get("lint.select|select"), l.joined("lint.extend-select|extend-select"), l.joined("lint.ignore|ignore|lint.extend-ignore|extend-ignore"), where)
	}
	for _, table := range r.all("lint.per-file-ignores|per-file-ignores|lint.extend-per-file-ignores|extend-per-file-ignores") {
		for _, field := range table.Entries() {
			codes(s, r.At, nil, nil, field.Value, slices.Concat(where, only(ignoreFile, r.base, value.OfString(field.Key, field.Place))))
		}
	}
}

// codes reads rule codes such as E501, where the longest prefix decides. Selected, if set, replaces what was there.
func codes(s *setting.Setup, at value.Place, selected, added, ignored *value.Value, where setting.Files) {
	type choice struct {
		name  string
		level float64
		from  setting.Origin
	}
	var choices []choice
	if selected != nil {
		rule(s, "*", 0, implied("select: "+strings.Join(selected.Strings(), ", "), cmp.Or(selected.Place, at)), where)
	}
	for i, list := range []*value.Value{selected, added, ignored} {
		for _, code := range list.Split(", ") {
			from := origin([]string{"select", "select", "ignore"}[i], code)
			from.Place, from.Implied = cmp.Or(from.Place, at), list.File == ""
			// E is not a prefix of ERA, so letters end in a bar. PL alone stands for four groups.
			letters := strings.TrimRight(code.Text, "0123456789")
			names := []string{letters + "|" + code.Text[len(letters):]}
			switch code.Text {
			case "ALL":
				names = []string{""}
			case "PL":
				names = []string{"PLC|", "PLE|", "PLR|", "PLW|"}
			}
			for _, name := range names {
				choices = append(choices, choice{strings.Replace(name, "TCH|", "TC|", 1) + "*", one(i < 2), from})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return len(a.name) - len(b.name) })
	for _, c := range choices {
		rule(s, c.name, c.level, c.from, where)
	}
}

var pylint = tool{
	name:  "pylint",
	homes: "pylintrc pylintrc.toml#tool.pylint .pylintrc .pylintrc.toml#tool.pylint pyproject.toml#tool.pylint setup.cfg#pylint* tox.ini#pylint*",
	flags: flagSyntax{aliases: "rcfile=config d=disable e=enable", valued: "disable enable ignore", configKeepsBase: true},
	read: func(r *reading) {
		// Pylint takes an option from whichever section it stands in.
		r.layers = []*value.Value{r.config}
		for _, section := range r.config.Entries() {
			r.layers = append(r.layers, section.Value)
		}
		r.layers = append(r.layers, r.flags)
		s := r.add(pyLint)
		assume(s, "message ", 1, implied("the default messages", s.Sources[0]), nil)
		for level, option := range []string{"disable", "enable"} {
			for _, message := range r.joined(option).Split(", ") {
				rule(s, "message "+strings.Replace(message.Text+":", "all:", "*", 1), float64(level), origin(option, message), nil)
			}
		}
		r.turn(s, nil, knob{concern: setting.Strictness, path: "fail-under", fallback: "10"}, forgives("exit-zero"), relaxes("errors-only"),
			limit("max-args", "5"), limit("max-branches", "12"), limit("max-statements", "50"), limit("max-locals", "15"), limit("max-line-length", "100"))
		r.pick(s, r.base, selector{path: "ignore", style: ignoreFile, drops: true, separators: ","}, selector{path: "ignore-paths", style: relativeRegex, drops: true, separators: ","})
		r.pickOperands(s, pythonModule)
	},
}
