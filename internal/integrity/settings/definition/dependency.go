package definition

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const lockfiles = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb go.sum Cargo.lock poetry.lock uv.lock Pipfile.lock pdm.lock gradle.lockfile"

// manifests says where each kind of manifest lists dependencies: paths with "*" for any key.
var manifests = []struct{ names, paths string }{
	{"package.json", "dependencies devDependencies peerDependencies optionalDependencies overrides resolutions pnpm.overrides pnpm.patchedDependencies"},
	{"pnpm-workspace.yaml", "catalog catalogs.* overrides patchedDependencies"},
	{"Cargo.toml", "dependencies dev-dependencies build-dependencies workspace.dependencies target.*.dependencies target.*.dev-dependencies patch.*"},
	{"pyproject.toml", "project.dependencies project.optional-dependencies.* dependency-groups.* build-system.requires tool.uv.dev-dependencies tool.uv.sources" +
		" tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies"},
	{"setup.cfg", "options.install_requires"},
	{"Pipfile", "packages dev-packages"},
	{"libs.versions.toml", "versions libraries plugins"},
}

func isRequirements(file string) bool {
	return wordlist.Has(".txt .in", path.Ext(file)) && (strings.Contains(path.Base(file), "requirements") || path.Base(path.Dir(file)) == "requirements")
}

// IsManifest reports whether a file lists dependencies, or says where they come from.
func IsManifest(file string) bool {
	name := path.Base(file)
	return wordlist.Has(lockfiles+" go.mod pom.xml build.gradle build.gradle.kts .npmrc .yarnrc.yml", name) || isRequirements(file) || path.Ext(name) == ".patch" ||
		slices.ContainsFunc(manifests, func(m struct{ names, paths string }) bool { return m.names == name })
}

// Dependencies lists the manifests whose dependencies differ, and the lock files that differ on their own.
func Dependencies(base, head *source.Tree, changed []change.File) []loosening.Edit {
	var edits, locks []loosening.Edit
	for _, file := range changed {
		at := value.Place{File: file.Path}
		if !IsManifest(file.Path) || setting.Foreign(file.Path) {
			continue
		}
		if wordlist.Has(lockfiles, path.Base(file.Path)) {
			locks = append(locks, loosening.Edit{Concern: setting.Dependency, Place: at, Summary: "The change alters a lock file", Identity: head.Digest(file.Path)})
		} else if found := differences("", dependencies(base, file.Path), dependencies(head, file.Path), at); len(found) > 0 {
			e := edit(setting.Dependency, "The change alters dependencies", found)
			if !head.Has(file.Path) {
				e.Line = 0
			}
			edits = append(edits, e)
		}
	}
	if len(edits) == 0 {
		return locks
	}
	return edits
}

// dependencies reads a manifest into a Map from each name to its version or source.
func dependencies(tree *source.Tree, file string) *value.Value {
	all := &value.Value{Kind: value.Map, Place: value.Place{File: file, Line: 1}}
	index := map[string]int{}
	add := func(name string, v *value.Value) {
		if i, again := index[name]; !again {
			index[name], all.Fields = len(all.Fields), append(all.Fields, value.Field{Key: name, Place: v.Place, Value: v})
		} else if old := all.Fields[i].Value; old.String() != v.String() && len(old.Text) < 1<<10 {
			all.Fields[i].Value = value.OfString(old.Shown()+", "+v.Shown(), v.Place)
		}
	}
	switch name := path.Base(file); {
	case !tree.Has(file):
	case name == "go.mod":
		goModules(tree, file, add)
	case isRequirements(file):
		requirements(value.OfString(tree.Text(file), all.Place), add)
	case name == "pom.xml":
		mavenArtifacts(tree.Module(file).Value, add)
	case strings.HasPrefix(name, "build.gradle"):
		for _, statement := range tree.Module(file).Value.Elements() {
			if words := statement.Get("path").Str(); strings.Contains(words, "dependencies ") || strings.HasPrefix(words, "plugins ") {
				coordinates := cmp.Or(strings.Join(statement.Get("values").Strings(), ":"), words[strings.Index(words, " ")+1:])
				add(coordinates[:max(strings.LastIndex(coordinates, ":"), min(len(coordinates), strings.Index(coordinates+":", ":")))], value.OfString(coordinates, statement.Place))
			}
		}
	}
	for _, manifest := range manifests {
		for dotted := range strings.FieldsSeq(manifest.paths) {
			if manifest.names == path.Base(file) && tree.Has(file) {
				tables(tree.Module(file).Value, strings.Split(dotted, "."), add)
			}
		}
	}
	return all
}

func tables(v *value.Value, keys []string, add func(string, *value.Value)) {
	switch {
	case len(keys) == 0 && !v.Is(value.Map):
		requirements(v, add)
	case len(keys) > 0 && keys[0] != "*":
		tables(v.Get(keys[0]), keys[1:], add)
	default:
		for _, field := range v.Entries() {
			if len(keys) == 0 {
				add(field.Key, field.Value)
			} else {
				tables(field.Value, keys[1:], add)
			}
		}
	}
}

// requirements reads lines such as "pytest>=8".
func requirements(v *value.Value, add func(string, *value.Value)) {
	for _, line := range v.Split("") {
		written, _, _ := strings.Cut(line.Str(), "#")
		written = strings.Join(strings.Fields(strings.TrimSuffix(written, "\\")), "")
		if written != "" && !strings.HasPrefix(written, "--hash") {
			add(strings.ToLower(written[:strings.IndexAny(written+"=", "<>=!~[;@")]), value.OfString(written, line.Place))
		}
	}
}

func goModules(tree *source.Tree, file string, add func(string, *value.Value)) {
	parsed, err := modfile.Parse(file, []byte(tree.Text(file)), nil)
	if err != nil {
		add("go.mod", value.OfString(tree.Digest(file), value.Place{File: file, Line: 1}))
		return
	}
	for _, required := range parsed.Require {
		add(required.Mod.Path, value.OfString(required.Mod.Version, value.Place{File: file, Line: required.Syntax.Start.Line}))
	}
	for _, replaced := range parsed.Replace {
		add(replaced.Old.Path, value.OfString("=> "+replaced.New.String(), value.Place{File: file, Line: replaced.Syntax.Start.Line}))
	}
}

func mavenArtifacts(project *value.Value, add func(string, *value.Value)) {
	for _, artifact := range slices.Concat(project.Get("dependencies").All("dependency"), project.At("dependencyManagement.dependencies").All("dependency"),
		project.At("build.plugins").All("plugin"), project.At("build.pluginManagement.plugins").All("plugin")) {
		version := cmp.Or(artifact.Get("version"), value.OfString("managed", artifact.Place))
		add(artifact.Get("artifactId").Str(), cmp.Or(project.Get("properties", strings.Trim(version.Text, "${}")), version))
	}
}
