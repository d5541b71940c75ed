package tool

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var goTest = tool{
	name: "go test",
	flags: flagSyntax{
		aliases: "test.run=run test.skip=skip test.short=short test.timeout=timeout",
		valued:  "run skip tags timeout count coverprofile coverpkg covermode bench p parallel exec vet format junitfile packages ldflags gcflags fuzz o",
	},
	read: func(r *reading) {
		r.layers = []*value.Value{r.parseFlags(shell.Fields(r.Env["GOFLAGS"]), r.At), r.flags}
		s := r.add(setting.Family{Language: setting.Go, Subject: setting.TestFiles})
		r.pick(s, r.Dir, selector{path: "test files", fallback: "**/*_test.go"})
		goPackages(r, s)
		r.titles(s, "-run", "-skip")
		short := narrows("-short")
		short.needle = "Short()"
		r.turn(s, nil, timeout("-timeout", "10m"), short, demands("-race"), forgives("-exec"), byDefault(demands("-vet"), "true"),
			knob{concern: setting.Patience, path: "--rerun-fails", scale: laxIfOn})
		for _, tag := range r.get("tags").Split(", ") {
			s.Settings = append(s.Settings, setting.Setting{Concern: setting.Selection, Name: "tag " + tag.Text, Level: 1, Origin: origin("-tags", tag), Needle: "go:build " + tag.Text})
		}
		if measured := r.get("coverpkg"); measured != nil {
			goPackages(r.with(object(operands, measured)), r.add(setting.Family{Language: setting.Go, Subject: setting.Sources}))
		}
	},
}

var goVet = tool{
	name: "go vet",
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.Go, Subject: setting.Code, Job: "vet"})
		goPackages(r, s)
		assume(s, "", 1, implied("every analyzer", r.At), nil)
		for _, flag := range r.flags.Entries() {
			if flag.Value.Text == "false" {
				rule(s, flag.Key, 0, origin("-"+flag.Key, flag.Value), nil)
			}
		}
	},
}

var filteredOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`grep +(?:-E +)?-\w*v\w* +(?:-[Ee] +)?(?:'([^']*)'|"([^"]*)"|([^\s|)]+))`)
})

// goPackages narrows a setup to the packages that its command names.
func goPackages(r *reading, s *setting.Setup) {
	named := cmp.Or(r.get(operands+"|packages"), value.OfString(".", r.At))
	if r.tool.name == "go test" && len(r.Args) == 0 {
		return
	}
	globs := &value.Value{Kind: value.List, Place: named.Place}
	for _, pkg := range named.Split(", ") {
		switch tree, recursive := strings.CutSuffix(pkg.Text, "..."); {
		case pkg.Is(value.Unknown) || !strings.HasPrefix(pkg.Text, "."):
			globs.Items = append(globs.Items, value.OfString("**", pkg.Place))
		case recursive:
			globs.Items = append(globs.Items, value.OfString(tree+"**", pkg.Place))
		default:
			globs.Items = append(globs.Items, value.OfString(strings.TrimSuffix(pkg.Text, "/")+"/*.go", pkg.Place))
		}
	}
	filter := selector{}.filter(r.Dir, globs)
	filter.Origin = origin("packages", named)
	s.Files = append(s.Files, filter)
	// The usual way to leave a package out is $(go list ./... | grep -v name).
	for _, match := range filteredOut().FindAllStringSubmatch(named.String(), -1) {
		pattern := strings.NewReplacer(`\|`, "|", "$", "/").Replace(strings.Join(match[1:], ""))
		s.Files = append(s.Files, selector{path: "grep -v", style: absoluteRegex, drops: true}.filter(r.Dir, value.OfString(pattern, named.Place)))
	}
}

var golangci = tool{
	name: "golangci-lint", homes: ".golangci.json .golangci.toml .golangci.yaml .golangci.yml", upward: true,
	flags: flagSyntax{aliases: "c=config D=linters.disable disable=linters.disable E=linters.enable enable=linters.enable", valued: "linters.disable linters.enable enableonly", configKeepsBase: true},
	read:  readGolangci,
}

const (
	standardLinters = "errcheck govet ineffassign staticcheck unused"
	// retiredLinters are gone from golangci-lint, so dropping them is upkeep.
	retiredLinters = "deadcode varcheck structcheck golint interfacer maligned scopelint ifshort nosnakecase exhaustivestruct exportloopref" +
		" execinquery gomnd tenv typecheck gosimple stylecheck megacheck wsl goerr113 gas vet vetshadow"
)

// offByDefault lists the checks that a linter runs only when it is told to.
var offByDefault = []struct{ linter, checks string }{
	{"govet", "atomicalign deepequalerrors fieldalignment findcall nilness reflectvaluecompare shadow sortslice unusedwrite"},
	{"staticcheck", "ST1000 ST1003 ST1016 ST1020 ST1021 ST1022"},
}

var defaultLimits = []struct{ linter, option, fallback string }{
	{"gocyclo", "min-complexity", "30"}, {"gocognit", "min-complexity", "30"}, {"cyclop", "max-complexity", "10"},
	{"funlen", "lines", "60"}, {"funlen", "statements", "40"}, {"lll", "line-length", "120"}, {"nestif", "min-complexity", "5"},
}

func readGolangci(r *reading) {
	s := r.add(setting.Family{Language: setting.Go, Subject: setting.Code, Job: "lint"})
	// A linter's name ends in a colon, so that one class of its messages can be named under it.
	switch preset := r.get("linters.default|default"); {
	case preset.Str() == "all" || r.get("linters.enable-all").True():
		rule(s, "*", 1, origin("default", cmp.Or(preset, r.get("linters.enable-all"))), nil)
	case wordlist.Has("none fast", preset.Str()) || r.get("linters.disable-all|disable-all").True():
		rule(s, "*", 0, implied("not enabled", r.nearest("linters.enable.*")), nil)
	default:
		rule(s, "*", 0, implied("not enabled", r.nearest("linters.enable.*")), nil)
		for linter := range strings.FieldsSeq(standardLinters) {
			rule(s, linter+":*", 1, implied(linter+": enabled by default", s.Sources[0]), nil)
		}
	}
	set := func(label string, linters *value.Value, level float64) {
		for _, linter := range linters.Split(",") {
			if !wordlist.Has(retiredLinters, linter.Text) {
				name, _, _ := strings.Cut(linter.Text, "_v") // exhaustruct_v5 succeeds exhaustruct
				rule(s, name+":*", level, origin(label, linter), nil)
			}
			if level > 0 && wordlist.Has("gofumpt goimports", linter.Text) { // each does all that gofmt does
				rule(s, "gofmt:*", level, origin(label, linter), nil)
			}
		}
	}
	set("enable", r.joined("linters.enable|formatters.enable"), 1)
	set("disable", r.joined("linters.disable"), 0)
	if kept := r.flags.Get("enableonly"); kept != nil {
		rule(s, "*", 0, origin("--enable-only", kept), nil)
		set("--enable-only", kept, 1)
	}
	golangciExclusions(r, s)
	settings := r.get("linters.settings|linters-settings")
	for _, known := range offByDefault {
		for check := range strings.FieldsSeq(known.checks) {
			if own := settings.Get(known.linter); !wordlist.ContainsAny(own.String(), `"enable-all"`, `"all"`, `"*"`, check) {
				rule(s, known.linter+":"+check+":", 0, implied("not enabled", r.nearest("linters.enable.*")), nil)
			}
		}
	}
	for _, known := range defaultLimits {
		if slices.Contains(r.get("linters.enable").Strings(), known.linter) {
			s.Settings = append(s.Settings, knob{concern: setting.Strictness, name: "limit of " + known.linter + ":" + known.option, scale: ceiling, soft: true, fallback: known.fallback}.
				read(known.linter+" "+known.option, nil, nil))
		}
	}
	for _, linter := range settings.Entries() {
		golangciSettings(r.with(linter.Value), s, linter.Key)
	}
	r.turn(s, nil, knob{concern: setting.Failure, path: "run.issues-exit-code|issues-exit-code", scale: strictIfOn, fallback: "1"},
		byDefault(demands("run.tests|tests"), "true"), relaxes("issues.new|new|issues.new-from-rev|new-from-rev|issues.new-from-merge-base|new-from-merge-base|issues.new-from-patch|new-from-patch"),
		relaxes("fast|fast-only|linters.fast"))
	if r.flags.Get(operands) != nil {
		goPackages(r.with(r.flags), s)
	}
}

func golangciExclusions(r *reading, s *setting.Setup) {
	r.pick(s, r.base, selector{
		path:  "exclusions.paths|linters.exclusions.paths|issues.exclude-dirs|issues.exclude-files|run.skip-dirs|run.skip-files|skip-dirs|exclude-dirs",
		style: relativeRegex, drops: true, adds: true,
	}, selector{path: "linters.exclusions.paths-except", style: relativeRegex})
	rule(s, "any linter:*", 1, implied("no such exclusion", s.Sources[0]), nil)
	// Version 1 applies the presets unless told not to.
	if r.get("version").Str() == "2" || r.get("issues.exclude-use-default").Str() == "false" {
		rule(s, "exclusion preset:*", 1, implied("no such preset", s.Sources[0]), nil)
	}
	for _, preset := range r.get("linters.exclusions.presets").Elements() {
		rule(s, "exclusion preset:"+preset.Text, 0, origin("presets", preset), nil)
	}
	for _, message := range r.get("issues.exclude").Elements() {
		rule(s, "any linter:"+message.Text+":", 0, origin("exclude", message), nil)
	}
	for _, exclusion := range r.joined("linters.exclusions.rules|issues.exclude-rules").Elements() {
		var where setting.Files
		if paths := exclusion.Get("path"); paths != nil {
			where = only(relativeRegex, r.base, paths)
		}
		if paths := exclusion.Get("path-except"); paths != nil {
			where = append(where, selector{style: relativeRegex, drops: true}.filter(r.base, paths))
		}
		messages := "*"
		if written := exclusion.Get("text").Str() + exclusion.Get("source").Str(); written != "" {
			messages = written + ":"
		}
		linters := exclusion.Get("linters").Strings()
		if len(linters) == 0 {
			linters = []string{"any linter"}
		}
		for _, linter := range linters {
			if wordlist.Has("gosimple stylecheck", linter) {
				linter = "staticcheck"
			}
			rule(s, linter+":"+messages, 0, origin("exclusion", exclusion), where)
		}
	}
}

func golangciSettings(r *reading, s *setting.Setup, linter string) {
	for _, field := range r.layers[0].Entries() {
		name := linter + ":" + field.Key
		switch {
		case field.Value.Is(value.Number) && (strings.HasPrefix(field.Key, "max") || wordlist.Has("min-complexity line-length lines statements threshold min-occurrences", field.Key)):
			s.Settings = append(s.Settings, knob{concern: setting.Strictness, name: "limit of " + name, scale: ceiling, soft: true}.read(linter+" "+field.Key, field.Value, nil))
		case field.Value.Is(value.Bool) && (strings.HasPrefix(field.Key, "check-") || field.Key == "enable-all"):
			rule(s, "option "+name, one(field.Value.True()), origin(linter+" "+field.Key, field.Value), nil)
		}
		if strings.HasPrefix(field.Key, "enable-all") && field.Value.True() {
			assume(s, "option "+linter+":", 1, origin(linter+" "+field.Key, field.Value), nil)
		}
		for _, item := range field.Value.Elements() {
			check := cmp.Or(item.Get("name"), item).Str()
			off := wordlist.Has("disable disabled-checks excludes exclude-functions disabled-tags", field.Key) || item.Get("disabled").True()
			if trimmed, negated := strings.CutPrefix(check, "-"); off || negated && field.Key == "checks" {
				rule(s, linter+":"+trimmed+":", 0, origin(linter+" "+field.Key, item), nil)
			} else if wordlist.Has("enable enabled-checks enabled-tags rules", field.Key) && check != "" {
				rule(s, "option "+linter+":"+check, 1, origin(linter+" "+field.Key, cmp.Or(item.Get("name"), item)), nil)
			}
		}
	}
}

var goCoverage = tool{
	name: "go-test-coverage", homes: ".testcoverage.yml .testcoverage.yaml .github/.testcoverage.yml",
	flags: flagSyntax{aliases: "c=config", configKeepsBase: true},
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.Go, Subject: setting.Sources, Job: "floors"})
		for _, scope := range []string{"file", "package", "total"} {
			r.turn(s, nil, knob{concern: setting.Coverage, path: "threshold." + scope + "|threshold-" + scope})
		}
		for _, override := range slices.Backward(r.get("override").Elements()) {
			r.with(override).turn(s, only(relativeRegex, r.base, value.OfString(strings.TrimSuffix(override.Get("path").Str(), "$"), override.Place)),
				knob{concern: setting.Coverage, name: "threshold.package", path: "threshold"})
		}
		r.pick(s, r.base, selector{path: "exclude.paths", style: relativeRegex, drops: true})
	},
}
