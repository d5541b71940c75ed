package settings

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/definition"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// touchedFiles lists the changed files that settings may depend on. For a
// change to plain code it reads only the configs in the folders above that code.
func touchedFiles(c *change.Change) ([]string, error) {
	var touched []string
	above := map[string]string{}
	// A test may be moved to where a config leaves it out.
	losesTest := slices.ContainsFunc(c.Files, func(f change.File) bool { return f.After == change.Absent && setting.IsTest(f.Path) })
	for _, file := range c.Files {
		name := file.Path
		if definition.VerifierFolder(name) != "" || definition.MaySwap(name) ||
			!setting.Foreign(name) && (tool.IsConfig(name) || task.IsFile(name) || task.IsPipeline(name) || definition.IsManifest(name) || shareable(name)) {
			touched = append(touched, name)
			continue
		}
		if file.Before == change.Absent && setting.IsTest(name) && losesTest && c.Origin(name) != "" {
			touched = append(touched, name)
			continue
		}
		if !jsvalue.IsScript(name) && !slices.Contains([]string{".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ""}, path.Ext(name)) {
			continue
		}
		configs, err := configsAbove(c.Head, path.Dir(name), above)
		if err != nil {
			return nil, err
		}
		if strings.Contains(configs, everything) || !setting.Foreign(name) && mentions(configs, name) {
			touched = append(touched, name)
		}
	}
	return touched, nil
}

// shareable reports whether a file's name suggests that configs anywhere may build on it.
func shareable(file string) bool {
	name := path.Base(file)
	if ext := path.Ext(name); ext == ".gradle" || ext == ".kts" {
		return true
	} else if !jsvalue.IsScript(name) && ext != ".json" || setting.IsTest(file) && !strings.Contains(name, "config.") {
		return false
	}
	return slices.ContainsFunc([]string{"eslint", "vitest", "jest", "tsconfig", "typescript-config", "playwright", "karma", "mocha"}, func(word string) bool {
		return strings.Contains(name, word) || strings.Contains(path.Dir(file), word) && strings.Contains(file, "config")
	})
}

// configsAbove joins the text of the configs that could import a file in a folder.
func configsAbove(fsys fs.FS, dir string, known map[string]string) (string, error) {
	if text, ok := known[dir]; ok {
		return text, nil
	}
	var text string
	if dir != "." {
		var err error
		if text, err = configsAbove(fsys, path.Dir(dir), known); err != nil {
			return "", err
		}
	}
	for _, folder := range []string{dir, path.Join(dir, definition.Folder)} {
		entries, _ := fs.ReadDir(fsys, folder) // a folder that is not there holds no config
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			if !entry.Type().IsRegular() || folder == dir && !mayRefer(file) {
				continue
			}
			data, err := fs.ReadFile(fsys, file)
			if err != nil {
				return "", err
			}
			if folder != dir && jsvalue.IsScript(file) && imports(string(change.Text(data))) {
				text += everything
			}
			text += string(change.Text(data[:min(len(data), value.MaxBytes)]))
		}
	}
	known[dir] = text
	return text, nil
}

// everything marks the text of a config whose imports are followed to any depth, because nothing may slip past it.
const everything = "\x00"

// imports reports whether a script of the verifier's config may import more than defineConfig.
func imports(script string) bool {
	const own = "import { defineConfig } from '@vanmarkic/agent-verifier'"
	script = strings.ReplaceAll(strings.ReplaceAll(script, `"`, "'"), own, "")
	return strings.Contains(script, "import") || strings.Contains(script, "from") || strings.Contains(script, "require")
}

// mayRefer reports whether a config can name another file of settings.
func mayRefer(file string) bool {
	name := path.Base(file)
	return jsvalue.IsScript(name) && (tool.IsConfig(name) || shareable(name)) ||
		wordlist.Has("package.json tsconfig.json .eslintrc.json .gitlab-ci.yml Makefile justfile tox.ini pyproject.toml", name)
}

// mentions reports whether text names a file, as an import or a path would.
func mentions(text, file string) bool {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if !jsvalue.IsScript(name) {
		return strings.Contains(text, name) || stem != "" && (strings.Contains(text, "/"+stem+`'`) || strings.Contains(text, "/"+stem+`"`))
	}
	if stem == "index" {
		stem = path.Base(path.Dir(file))
	}
	for line := range strings.Lines(text) {
		has := func(marks ...string) bool {
			return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) })
		}
		if has(stem) && (has("from ", "require(", "import(", "extends", "preset") && has("/"+stem+"'", "/"+stem+`"`, "/"+stem+".", "/"+stem+"/index") ||
			has("--config", " -c ", "setup", "Setup") && has(name)) {
			return true
		}
	}
	return false
}

// scope says which settings are worth reading.
type scope struct {
	// near lists the folders of the touched manifests and moved tests. A pipeline counts for the root.
	near []string
	// wide is set if a touched file can be extended, imported or called from anywhere.
	wide bool
}

func scopeOf(base, head *source.Tree, touched []string) scope {
	var s scope
	for _, file := range touched {
		switch name := path.Base(file); {
		case definition.VerifierFolder(file) != "" || definition.IsManifest(file) && !tool.IsConfig(file) && !task.IsFile(file):
		case name == "pnpm-workspace.yaml" && base.Value(file).Get("packages").String() == head.Value(file).Get("packages").String():
		case name == "package.json" && sameButForVersions(base, head, file):
		case task.IsPipeline(file):
			s.near = append(s.near, ".")
		case name == "package.json" || setting.IsTest(file) && !base.Has(file) && !tool.IsConfig(file):
			s.near = append(s.near, path.Dir(file))
		default:
			s.wide = true
		}
	}
	slices.Sort(s.near)
	s.near = slices.Compact(s.near)
	return s
}

// holds reports whether the settings in a folder may bear on, or call, what was touched.
func (s scope) holds(dir string) bool {
	if name := path.Base(dir); name[0] == '.' { // .husky and .github speak for the folder above
		dir = path.Dir(dir)
	}
	return s.wide || dir == "." || slices.ContainsFunc(s.near, func(touched string) bool { return strings.HasPrefix(touched+"/", dir+"/") })
}

// reaches reports whether what was touched may also start a package's scripts in another way.
func (s scope) reaches(dir string) bool {
	return s.holds(dir) || slices.ContainsFunc(s.near, func(touched string) bool { return touched == "." || strings.HasPrefix(dir, touched+"/") })
}

// sameButForVersions reports whether a package.json differs only in the versions of itself and of what it depends on.
func sameButForVersions(base, head *source.Tree, file string) bool {
	outline := func(tree *source.Tree) string {
		var b strings.Builder
		for _, field := range tree.Value(file).Entries() {
			if strings.HasSuffix(strings.ToLower(field.Key), "dependencies") {
				for _, dependency := range field.Value.Entries() {
					b.WriteString(dependency.Key + " ")
				}
			} else if field.Key != "version" {
				b.WriteString(field.Key + field.Value.String())
			}
		}
		return b.String()
	}
	return outline(base) == outline(head)
}
