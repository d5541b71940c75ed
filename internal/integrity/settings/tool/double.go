package tool

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// doubled starts the name of a setting that says whether tests get the real module of a name.
const doubled = "double:"

// assertionModules are the packages that decide whether a test passes.
const assertionModules = "vitest @jest/globals expect chai assert assert/strict node:assert node:assert/strict"

var namesDouble = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)mock|stub|fake|noop|dummy|double|\bempty|\b_*(tests?|spec|testing)_*/`)
})

// viteAliases lists the aliases of Vitest's own section, and of the Vite config around it.
func (r *reading) viteAliases() []*value.Value {
	whole := r.config
	if whole != nil && find(whole, "test") == nil {
		whole = r.tree.Value(whole.File)
	}
	return append(r.all("alias"), find(whole, "resolve.alias"))
}

// doubles notes the project's modules that aliases replace for every test.
func (r *reading) doubles(s *setting.Setup, aliases []*value.Value) {
	s.Settings = append(s.Settings, setting.Setting{Concern: setting.Subjects, Name: doubled + "*", Level: 1, Origin: implied("the real module", s.Sources[0])})
	for _, table := range aliases {
		for _, field := range table.Entries() {
			r.alias(s, field.Key, field.Value, field.Place)
		}
		for _, item := range table.Elements() {
			if key := item.Get("find"); key != nil {
				r.alias(s, key.Text, item.Get("replacement"), key.Place)
			}
		}
	}
}

// script finds the file that a config names, with or without its extension, or returns "".
func (r *reading) script(named string) string {
	target := r.resolve(r.base, strings.TrimPrefix(named, "<rootDir>/"))
	return r.tree.First(".", target, target+".ts", target+".js")
}

// alias notes one alias, if it leads from a module of the project to what is named as a double.
func (r *reading) alias(s *setting.Setup, key string, targets *value.Value, at value.Place) {
	specifier := strings.NewReplacer(`\`, "", "^", "", "$", "").Replace(key)
	for _, target := range targets.Elements() {
		// The folders above the project say nothing of a file in it.
		if !namesDouble().MatchString(strings.Replace(target.String(), "/"+r.base+"/", "/", 1)) || namesDouble().MatchString(specifier+"/") || strings.Contains(target.Text, "node_modules") {
			continue
		}
		from := setting.Origin{Place: at, Text: key + ": " + target.Shown()}
		if wordlist.Has(assertionModules, specifier) && r.script(target.Str()) != "" {
			s.Settings = append(s.Settings, setting.Setting{Concern: setting.Subjects, Name: doubled + specifier, Origin: from, Needle: specifier})
			continue
		}
		// An alias to a folder, or one with a wildcard, stands for each file there.
		modules := []string{specifier}
		if folder, _, _ := strings.Cut(strings.TrimPrefix(target.Str(), "<rootDir>/"), "$"); namesDouble().MatchString(folder + "/") {
			modules = append(modules, r.tree.Under(r.resolve(r.base, folder))...)
		}
		for _, module := range modules {
			if name := moduleName(module); !r.isPackage(specifier) && r.hasModule(name) {
				s.Settings = append(s.Settings, setting.Setting{Concern: setting.Subjects, Name: doubled + name, Origin: from, Needle: "/" + name, Mild: true})
			}
		}
	}
}

// moduleName is the last part of a path, a specifier or a pattern for one, without extensions. An index goes by its folder.
func moduleName(specifier string) string {
	name := strings.TrimLeft(path.Base(specifier), ".*+?()@~#")
	if end := strings.IndexAny(name, "(["); end >= 0 {
		name = name[:end]
	}
	if setting.JavaScript.Has(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if name == "index" {
		return path.Base(path.Dir(specifier))
	}
	return name
}

func (r *reading) hasModule(name string) bool {
	return name != "" && slices.ContainsFunc(r.tree.Under(r.base), func(file string) bool {
		return strings.Contains(file, name) && moduleName(file) == name && jsCoverage.About(strings.TrimPrefix(file, r.base+"/"))
	})
}

// isPackage reports whether a specifier names a dependency, or a part of one.
func (r *reading) isPackage(specifier string) bool {
	manifest := r.tree.Value(r.tree.Nearest(r.base, "package.json"))
	for name := specifier; name != path.Dir(name); name = path.Dir(name) {
		if cmp.Or(manifest.Get("dependencies", name), manifest.Get("devDependencies", name), manifest.Get("peerDependencies", name)) != nil {
			return true
		}
	}
	return false
}
