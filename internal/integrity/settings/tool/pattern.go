package tool

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// style is a dialect of file patterns.
type style uint8

const (
	// glob is relative to the base. A folder stands for all that it holds.
	glob style = iota
	// ignoreFile is the dialect of .gitignore: a name with no slash matches at any depth.
	ignoreFile
	// folders is a glob that names folders.
	folders
	// anyDepth is a glob that may start in any folder.
	anyDepth
	// absoluteRegex is searched for in the path from the root; relativeRegex, in the path from the base.
	absoluteRegex
	relativeRegex
	// fnmatch is Python's, where "*" crosses folders.
	fnmatch
	// pytestName is a glob on a name or, with a slash in it, fnmatch on the end of a path.
	pytestName
	substring
	// pythonModule is a dotted name or a folder; javaClass, a glob on a class or its path.
	pythonModule
	javaClass
)

// selector is an option that picks files.
type selector struct {
	// path is where it is written, with "|" between spellings. The first names it.
	path  string
	style style
	drops bool
	// adds is set if the layers add up, where otherwise the last wins.
	adds bool
	// fallback holds the tool's default patterns; separators, what splits a string into several.
	fallback, separators string
}

// pick narrows a setup's files by each selector.
func (r *reading) pick(s *setting.Setup, base string, selectors ...selector) {
	for _, sel := range selectors {
		v := r.get(sel.path)
		if sel.adds {
			v = r.joined(sel.path)
		}
		filter := sel.filter(base, v)
		if v == nil {
			filter.Place = r.nearest(sel.path)
			for i := range filter.Patterns {
				filter.Patterns[i].Place = filter.Place
			}
		}
		if len(filter.Patterns) > 0 || v != nil && !sel.drops {
			s.Files = append(s.Files, filter)
		}
	}
}

func (sel selector) filter(base string, v *value.Value) setting.Filter {
	label, _, _ := strings.Cut(sel.path, "|")
	filter := setting.Filter{Drops: sel.drops, Origin: origin(label, v)}
	var shown []string
	defaults := value.OfString(sel.fallback, filter.Place).Split(" ")
	elements, optional := v.Elements(), map[*value.Value]bool{}
	if markOptional(v, optional); sel.separators != "" || v.Is(value.String) {
		elements = v.Split(sel.separators)
	}
	if whole := v.Strings(); sel.style == relativeRegex && len(whole) == 1 && strings.HasPrefix(strings.TrimSpace(whole[0]), "(?x)") {
		elements = []*value.Value{value.OfString(strings.TrimPrefix(verboseLayout().ReplaceAllString(whole[0], ""), "(?x)"), v.Elements()[0].Place)}
	}
	if v == nil {
		elements = defaults
	}
	for _, element := range elements {
		shown = append(shown, element.Shown())
		inherited := sel.drops && jsvalue.IsForeign(element) && strings.HasSuffix(element.Text, ")."+label)
		if inherited || element.Is(value.Unknown) && strings.Contains(strings.ToLower(element.Text), "default") {
			for _, fallback := range defaults {
				filter.Patterns = append(filter.Patterns, sel.patterns(base, label, fallback)...)
			}
		} else {
			for _, pattern := range sel.patterns(base, label, element) {
				pattern.Optional = optional[element]
				filter.Patterns = append(filter.Patterns, pattern)
			}
		}
	}
	if len(shown) > 0 {
		filter.Text = label + ": " + strings.Join(shown, ", ")
	}
	// A list of nothing but exceptions starts from everything.
	if !sel.drops && len(filter.Patterns) > 0 && !slices.ContainsFunc(filter.Patterns, func(p setting.Pattern) bool { return !p.Negated }) {
		filter.Patterns = slices.Insert(filter.Patterns, 0, setting.Pattern{Glob: "**"})
	}
	return filter
}

// verboseLayout matches what a regular expression in Python's verbose mode passes over.
var verboseLayout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+(#.*)?`) })

// markOptional notes the elements that stand under a condition other than being on CI.
func markOptional(v *value.Value, optional map[*value.Value]bool) {
	if v.Is(value.Choice) && !strings.Contains(v.Text, "CI") && !strings.Contains(v.Text, "GITHUB_") {
		for _, element := range v.Elements() {
			optional[element] = true
		}
	} else if v.Is(value.List) || v.Is(value.Choice) {
		for _, item := range v.Items {
			markOptional(item, optional)
		}
	}
}

// only is the set of files that a value picks.
func only(style style, base string, v *value.Value) setting.Files {
	return setting.Files{selector{path: "files", style: style}.filter(base, v)}
}

func (sel selector) patterns(base, label string, v *value.Value) []setting.Pattern {
	p := setting.Pattern{Origin: origin(label, v)}
	written, root := v.Text, strings.TrimPrefix(base+"/", "./")
	switch {
	case v.Is(value.Pattern) || v.Is(value.String) && sel.style == absoluteRegex:
		written = strings.ReplaceAll(strings.ReplaceAll(written, "<rootDir>/", "<rootDir>"), "<rootDir>", "^/"+regexp.QuoteMeta(root))
		p.Lead = "/"
	case !v.Is(value.String) && !v.Is(value.Number):
		return []setting.Pattern{p}
	case sel.style == relativeRegex:
		p.Base = root
	case sel.style == substring:
		p.Base, p.Lead = root, "/"
		written, _, _ = strings.Cut(strings.TrimPrefix(written, "."), ":")
		written = "(?i)" + strings.ReplaceAll(regexp.QuoteMeta(written), `\*`, ".*")
	case sel.style == fnmatch, sel.style == pytestName && strings.Contains(written, "/"):
		if p.Base, p.Lead = root, "/"; sel.style == pytestName {
			written = "*/" + written
		}
		if !sel.drops { // the installed copy of a package stands for its source
			written = strings.Replace(written, "*/site-packages/", "*/", 1)
		}
		written = strings.NewReplacer(`/\*\*/`, "/(.*/)?", `\*`, ".*", `\?`, ".", `\[`, "[", `\]`, "]").Replace(regexp.QuoteMeta(path.Clean(written)))
		if !strings.HasPrefix(written, ".*") && strings.Contains(written, "/") {
			written = "^/" + written
		} else if !strings.HasPrefix(written, ".*") {
			written = "/" + written
		}
		written += "(/|$)"
	default:
		return sel.globs(base, written, p)
	}
	p.Regexp, _ = regexp.Compile(written) // a dialect that Go lacks leaves the pattern opaque
	return []setting.Pattern{p}
}

var extendedGlob = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[@+?*!]\([^()]*\)|\([^()]*\|[^()]*\)`) })

func (sel selector) globs(base, written string, p setting.Pattern) []setting.Pattern {
	if !strings.HasPrefix(written, "!(") {
		written, p.Negated = strings.CutPrefix(written, "!")
		written = strings.TrimPrefix(written, "!") // Biome's "!!" leaves a file out too
	}
	written = strings.NewReplacer("<rootDir>", ".", "${configDir}", ".", "${basedir}", ".", "${project.basedir}", ".").Replace(written)
	switch trimmed := strings.TrimSuffix(written, "/"); {
	case sel.style == pythonModule && !strings.Contains(written, "/") && written != ".":
		written = "**/" + strings.ReplaceAll(strings.TrimSuffix(written, ".*"), ".", "/") + "{.py,/**}"
	case sel.style == javaClass:
		written, _, _ = strings.Cut(written, "#")
		for _, suffix := range []string{".class", ".java", ".kt"} {
			written = strings.TrimSuffix(written, suffix)
		}
		if strings.Contains(written, "/") {
			written = strings.TrimSuffix(written, ".*")
		}
		written = "**/" + strings.ReplaceAll(written, ".", "/") + "{.*,/**}"
	case sel.style == ignoreFile && !strings.Contains(trimmed, "/"), sel.style == anyDepth, sel.style == pytestName:
		written = "**/" + strings.TrimPrefix(trimmed, "./")
	case sel.style == glob && (base == "." || strings.HasPrefix(written, "/"+base+"/") || written == "/"+base) && path.IsAbs(written):
		base = "."
	}
	spell := func(exception string) string {
		pattern := extendedGlob().ReplaceAllStringFunc(written, func(group string) string {
			options := strings.ReplaceAll(group[strings.Index(group, "(")+1:len(group)-1], "|", ",")
			switch group[0] {
			case '!':
				return cmp.Or(exception, "{"+options+"}")
			case '?', '*':
				return "{," + options + "}"
			}
			return "{" + options + "}"
		})
		pattern = path.Join(strings.NewReplacer("[", `\[`, "{", `\{`, "*", `\*`).Replace(base), pattern)
		if last := path.Base(pattern); last != "**" && !strings.HasSuffix(last, "}") && (sel.drops || sel.style == folders || !strings.Contains(last, "*")) {
			pattern = path.Join(pattern, "**")
		}
		// Each brace doubles the work of matching.
		if strings.Count(pattern, "{") > 8 || strings.Count(pattern, "*") > 16 || !doublestar.ValidatePattern(pattern) {
			return ""
		}
		return pattern
	}
	if p.Glob = spell("*"); !strings.Contains(written, "!(") {
		return []setting.Pattern{p}
	}
	exception := p
	exception.Glob, exception.Negated = spell(""), !p.Negated
	return []setting.Pattern{p, exception}
}

// ignoreList reads a file such as .eslintignore from the project's folder.
func (r *reading) ignoreList(s *setting.Setup, name string) {
	file := path.Join(r.base, name)
	lines := value.OfString(r.tree.Script(file), value.Place{File: file, Line: 1}).Split("")
	lines = slices.DeleteFunc(lines, func(line *value.Value) bool { return strings.HasPrefix(line.Text, "#") })
	s.Files = append(s.Files, selector{path: name, style: ignoreFile, drops: true}.filter(r.base, &value.Value{Kind: value.List, Items: lines}))
}

// pickOperands narrows a setup to the files that its command names, and reports whether it names any.
func (r *reading) pickOperands(s *setting.Setup, style style) bool {
	named := r.flags.Get(operands)
	if named != nil && !slices.ContainsFunc(named.Elements(), func(v *value.Value) bool { return v.Is(value.Unknown) }) {
		s.Files = append(s.Files, selector{path: "arguments", style: style}.filter(r.Dir, named))
	}
	return named != nil
}

// Without returns copies of setups that leave out the files that a regular expression finds.
func Without(setups []*setting.Setup, pattern *value.Value) []*setting.Setup {
	var narrowed []*setting.Setup
	for _, s := range setups {
		copied := *s
		copied.Files = append(slices.Clip(s.Files), selector{path: "exclude", style: relativeRegex, drops: true}.filter(".", pattern))
		narrowed = append(narrowed, &copied)
	}
	return narrowed
}
