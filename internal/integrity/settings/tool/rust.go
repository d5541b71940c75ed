package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

var (
	rustTests = setting.Family{Language: setting.Rust, Subject: setting.TestFiles}
	rustLint  = setting.Family{Language: setting.Rust, Subject: setting.Code}
)

// cargoManifest reads what a manifest says of tests and lints, whichever command runs them.
var cargoManifest = tool{
	name: "cargo", homes: "Cargo.toml", companions: "clippy.toml .clippy.toml .config/nextest.toml " + CargoConfigs,
	read: func(r *reading) {
		if r.config.Get("package") != nil {
			cargoLints(r)
			cargoTargets(r)
		}
		if members := r.config.At("workspace.members"); members != nil {
			cargoWorkspace(r, members)
		}
		s := r.add(setting.Family{Language: setting.Rust, Subject: setting.TestFiles, Job: "profiles"})
		for _, option := range []string{"overflow-checks", "debug-assertions"} {
			r.turn(s, nil, byDefault(demands("profile.dev."+option+"|profile.test."+option), "true"))
		}
		for _, profile := range []string{"default", "ci"} {
			nextest := r.tree.Value(path.Join(r.Dir, ".config/nextest.toml"))
			p := r.with(nextest.At("profile.default"), nextest.Get("profile", profile))
			tries := p.with(object("retries", cmp.Or(p.get("retries.count"), p.get("retries"))))
			k := retries("retries")
			k.name += ":" + profile
			tries.turn(s, nil, k)
			p.turn(s, nil, patience("slow-timeout.period", ""), patience("slow-timeout.terminate-after", ""))
			expression(s, "nextest "+profile, "default-filter", p.get("default-filter"))
		}
		for _, target := range r.cargoConfig().Get("target").Entries() {
			if runner := target.Value.Get("runner"); wordlist.Has("true echo /bin/true /usr/bin/true", strings.Join(runner.Strings(), " ")) {
				r.layers = append(r.layers, object("runner", runner))
			}
		}
		r.turn(s, nil, forgives("runner"))
	},
}

// CargoConfigs lists the names of Cargo's own config. The older one wins.
const CargoConfigs = ".cargo/config .cargo/config.toml"

func (r *reading) cargoConfig() *value.Value {
	return r.tree.Value(r.tree.Nearest(r.Dir, strings.Fields(CargoConfigs)...))
}

// ownCode is the files of a crate or module, without those of the ones nested in it.
func ownCode(dir, names string) setting.Files {
	return setting.Files{selector{path: "folders", fallback: names}.filter(dir, nil)}
}

var lintLevels = []string{"allow", "warn", "deny", "forbid"}

// retiredLints have left Clippy, so dropping them is upkeep.
const retiredLints = "assign_ops extend_from_slice match_on_vec_items misaligned_transmute mismatched_target_os option_map_or_err_ok" +
	" pub_enum_variant_names range_step_by_zero regex_macro replace_consts should_assert_eq unsafe_vector_initialization" +
	" unstable_as_mut_slice unstable_as_slice unused_collect wrong_pub_self_convention"

// lint adds a lint of rustc or Clippy at a level.
func lint(s *setting.Setup, name, level string, from setting.Origin) {
	name = strings.ReplaceAll(name, "-", "_")
	rank := float64(max(0, slices.Index(lintLevels, strings.Replace(level, "expect", "allow", 1))))
	rule(s, name, rank, from, nil)
	s.Settings[len(s.Settings)-1].Soft = wordlist.Has(retiredLints, strings.TrimPrefix(name, "clippy::"))
	if wordlist.Has("clippy::all clippy::pedantic clippy::nursery clippy::restriction clippy::cargo", name) && rank > 0 {
		assume(s, "clippy::", 1, from, nil)
	}
}

func lintFlags(s *setting.Setup, args []string, at value.Place) {
	for i, arg := range args {
		for _, level := range lintLevels {
			short := "-" + strings.ToUpper(level[:1])
			name, attached := strings.CutPrefix(arg, "--"+level+"=")
			if !attached {
				name, attached = strings.CutPrefix(arg, short)
			}
			if (arg == short || arg == "--"+level) && i+1 < len(args) {
				name, attached = args[i+1], true
			}
			if attached && name != "" {
				lint(s, name, level, setting.Origin{Place: at, Text: short + " " + name})
			}
		}
		if strings.HasPrefix(arg, "--cap-lints") {
			rule(s, "*", 0, setting.Origin{Place: at, Text: "--cap-lints"}, nil)
		}
	}
}

// manifestLints adds the lints of a crate's manifest, or of its workspace if it inherits them or is no crate.
func manifestLints(r *reading, s *setting.Setup) {
	manifest := r.tree.Value(path.Join(r.Dir, "Cargo.toml"))
	lints := manifest.Get("lints")
	if lints.Get("workspace").True() || manifest.Get("package") == nil {
		for _, dir := range npm.Ancestors(r.Dir) {
			if workspace := r.tree.Value(path.Join(dir, "Cargo.toml")).Get("workspace"); workspace != nil {
				lints = workspace.Get("lints")
				break
			}
		}
	}
	assume(s, "", 1, implied("the default level", s.Sources[0]), nil)
	if lints != nil {
		s.Sources = slices.Insert(s.Sources, 0, lints.Place)
	}
	for _, group := range lints.Entries() {
		for _, field := range group.Value.Entries() {
			lint(s, strings.TrimPrefix(group.Key+"::"+field.Key, "rust::"), cmp.Or(field.Value.Get("level"), field.Value).Str(), origin(field.Key, field.Value))
		}
	}
	for _, section := range append(r.cargoConfig().Get("target").Entries(), value.Field{Value: r.cargoConfig().Get("build")}) {
		if flags := section.Value.Get("rustflags"); flags != nil {
			lintFlags(s, strings.Fields(strings.Join(flags.Strings(), " ")), flags.Place)
			s.Sources = append(s.Sources, flags.Place)
		}
	}
}

func cargoLints(r *reading) {
	limits := r.tree.Value(r.tree.Nearest(r.Dir, "clippy.toml", ".clippy.toml"))
	s := r.with(limits, r.config).add(rustLint)
	s.Files = ownCode(r.Dir, "src tests")
	manifestLints(r, s)
	r.with(limits).turn(s, nil, limit("too-many-arguments-threshold", "7"), limit("type-complexity-threshold", "250"))
	for _, field := range limits.Entries() {
		if strings.HasSuffix(field.Key, "-threshold") || strings.HasPrefix(field.Key, "max-") {
			s.Settings = append(s.Settings, knob{concern: setting.Strictness, scale: ceiling, soft: true}.read(field.Key, field.Value, nil))
		}
	}
}

const cargoValued = "package exclude features skip test bin example bench target manifestpath profile E j testthreads"

var cargoTest = tool{
	name:  "cargo test",
	flags: flagSyntax{aliases: "p=package F=features all=workspace filterset=E", valued: cargoValued},
	read:  readCargoTest,
}

func readCargoTest(r *reading) {
	s := r.add(rustTests)
	s.Tool, s.ID = "cargo test", "cargo test "+r.Dir
	known := func(option string) *value.Value {
		if v := r.get(option); !slices.ContainsFunc(v.Elements(), func(v *value.Value) bool { return v.Is(value.Unknown) }) {
			return v
		}
		return nil
	}
	r.with(object("filter", known(operands)), object("--skip", known("skip"))).titles(s, "filter", "--skip")
	cargoPackages(r, s, known("package"))
	for _, excluded := range known("exclude").Elements() {
		s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: skips + excluded.Text + ":", Origin: origin("--exclude", excluded), Mild: !r.crateExisted(excluded.Text)})
	}
	expression(s, "nextest", "-E", r.get("E"))
	targets := slices.Concat(known("test").Strings(), known("bin").Strings(), known("example").Strings(), known("bench").Strings())
	for _, flag := range []string{"lib", "bins", "examples", "benches", "doc", "ignored"} {
		if r.get(flag) != nil {
			targets = append(targets, "--"+flag)
		}
	}
	if r.get("tests|all-targets") == nil {
		keepOnly(s, "target", setting.Origin{Place: r.At, Text: "only: " + strings.Join(targets, " ")}, targets)
	}
	r.turn(s, nil, retries("retries"), knob{concern: setting.Selection, path: "--all-features", scale: strictIfOn, mild: true, needle: "feature"})
}

// crateExisted reports whether a folder of the crate's name was there before the change.
func (r *reading) crateExisted(name string) bool {
	return slices.ContainsFunc(r.tree.Under(r.Dir), func(file string) bool {
		return strings.HasSuffix("/"+file, "/"+name+"/Cargo.toml") && !r.tree.Changed(file)
	})
}

var clippy = tool{
	name:  "clippy",
	flags: flagSyntax{valued: cargoValued + " A W D F"},
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.Rust, Subject: setting.Code, Job: "flags"})
		manifestLints(r, s)
		lintFlags(s, slices.Concat(strings.Fields(r.Env["RUSTFLAGS"]), r.Args), r.At)
		r.turn(s, nil, demands("--all-targets"))
	},
}

var rustCoverage = tool{
	name: "cargo coverage", homes: "tarpaulin.toml .tarpaulin.toml",
	flags: flagSyntax{aliases: "p=package all=workspace", valued: cargoValued + " ignorefilenameregex out o outputpath", greedy: "excludefiles"},
	read: func(r *reading) {
		if !r.bare {
			flags := value.Merge(r.flags, object(operands, &value.Value{Kind: value.List}), false)
			readCargoTest(r.with(flags))
		}
		r.layers = nil
		for _, section := range r.config.Entries() {
			r.layers = append(r.layers, section.Value)
		}
		r.layers = append(r.layers, r.flags)
		s := r.add(setting.Family{Language: setting.Rust, Subject: setting.Sources})
		r.turn(s, nil, knob{concern: setting.Coverage, name: "lines", path: "fail-under|fail-under-lines"},
			knob{concern: setting.Coverage, path: "fail-under-functions"}, knob{concern: setting.Coverage, path: "fail-under-regions"})
		r.pick(s, r.Dir, selector{path: "exclude-files", style: fnmatch, drops: true, adds: true}, selector{path: "ignore-filename-regex", style: absoluteRegex, drops: true})
	},
}
