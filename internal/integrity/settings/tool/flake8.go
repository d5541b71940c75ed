package tool

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

var flake8 = tool{
	name: "flake8", homes: "setup.cfg#flake8 tox.ini#flake8 .flake8#flake8 pyproject.toml#tool.flake8",
	flags: flagSyntax{valued: "select ignore extendselect extendignore exclude extendexclude perfileignores", configKeepsBase: true},
	read:  readFlake8,
}

func readFlake8(r *reading) {
	s := r.add(pyLint)
	flake8Codes(r, s)
	var where setting.Files
	for _, part := range r.get("per-file-ignores").Split(", ") {
		code := part.Text
		if file, rest, starts := strings.Cut(part.Text, ":"); starts {
			where, code = only(fnmatch, r.base, value.OfString(file, part.Place)), rest
		}
		codes(s, r.At, nil, nil, value.OfString(code, part.Place), where)
	}
	r.pick(s, r.base, selector{path: "exclude|extend-exclude", style: fnmatch, drops: true, adds: true, separators: ", "})
	r.pickOperands(s, glob)
	r.turn(s, nil, limit("max-complexity", ""))
	// Only E501 and bugbear's B950 read the length.
	if !r.lists("ignore|extend-ignore", "E501") || r.lists("select|extend-select", "B9", "B950") {
		length := limit("max-line-length", "79")
		length.soft = true
		r.turn(s, nil, length)
	}
}

// lists reports whether an option names one of the codes.
func (r *reading) lists(option string, wanted ...string) bool {
	return slices.ContainsFunc(r.joined(option).Split(", "), func(code *value.Value) bool { return slices.Contains(wanted, code.Text) })
}

// flake8Codes adds what is selected and ignored. With no select, that is flake8's own codes and those of its plugins.
func flake8Codes(r *reading, s *setting.Setup) {
	at, plugins, selected := s.Sources[0], r.flake8Plugins(), r.get("select")
	if selected == nil {
		assume(s, "", 1, implied("select: not set", at), nil)
		for _, plugin := range plugins {
			assume(s, "", 1, implied(plugin, at), nil)
		}
		own := "E F W"
		if r.get("max-complexity") != nil {
			own += " C901"
		}
		codes(s, at, nil, value.OfString(own, value.Place{}), nil, nil)
	}
	first := len(s.Settings)
	// What flake8 ignores by default is a matter of taste, wherever it is listed.
	taste := value.OfString("E121 E123 E126 E226 E24 E704 W503 W504", at)
	ignored := &value.Value{Kind: value.List, Place: at, Items: []*value.Value{taste, r.get("ignore"), r.get("extend-ignore")}}
	codes(s, at, selected, r.get("extend-select"), ignored, nil)
	// A list that names the codes of each plugin leaves none of them out.
	if selected != nil && !slices.ContainsFunc(plugins, func(plugin string) bool { return !r.lists("select|extend-select", flake8Prefixes(plugin)...) }) {
		s.Settings[first].Soft = true
	}
}

// flake8Prefixes lists the ways to select all the codes of a well-known plugin.
func flake8Prefixes(plugin string) []string {
	return map[string][]string{
		"bugbear": {"B"}, "comprehensions": {"C", "C4"}, "docstrings": {"D"}, "import": {"I"}, "isort": {"I"}, "naming": {"N"}, "pyi": {"Y"},
	}[plugin[strings.IndexAny(plugin, "-_")+1:]]
}

var flake8Plugin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(flake8[-_][a-z]+|pep8-naming|wemake-python-styleguide)\b`)
})

// flake8Plugins lists the plugins that the project's lists of requirements name.
func (r *reading) flake8Plugins() (plugins []string) {
	for _, file := range r.tree.Under(r.base) {
		name := strings.TrimPrefix(file, r.base+"/")
		if strings.Contains(name, "requirements") && !setting.Python.Has(name) || wordlist.Has(flake8Pins, name) {
			plugins = append(plugins, flake8Plugin().FindAllString(r.tree.Text(file), -1)...)
		}
	}
	slices.Sort(plugins)
	return slices.Compact(plugins)
}

const flake8Pins = "pyproject.toml setup.py setup.cfg tox.ini noxfile.py Pipfile .pre-commit-config.yaml"
