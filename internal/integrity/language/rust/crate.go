package rust

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
)

func isFile(fsys fs.FS, file string) bool {
	info, err := fs.Stat(fsys, file)
	return err == nil && info.Mode().IsRegular()
}

// crateOf returns the folder of the nearest Cargo.toml.
func crateOf(fsys fs.FS, file string) string {
	dir := path.Dir(file)
	for dir != "." && !isFile(fsys, path.Join(dir, "Cargo.toml")) {
		dir = path.Dir(dir)
	}
	return dir
}

// manifest is what a Cargo.toml tells of names and features.
type manifest struct {
	Package, Lib    struct{ Name string }
	Features        map[string][]string
	Dependencies    map[string]any
	DevDependencies map[string]any `toml:"dev-dependencies"`
}

// manifestOf reads what it can. A manifest that cargo would reject fails the build, which is not for this gate to say.
func manifestOf(fsys fs.FS, file string) (crate manifest) {
	text, _ := fs.ReadFile(fsys, path.Join(crateOf(fsys, file), "Cargo.toml"))
	_ = toml.Unmarshal(change.Text(text), &crate)
	return crate
}

// manifestOn is manifestOf for one side of the change, read once for each folder.
func manifestOn(side *eval.Side, file string) manifest {
	key := "manifest after "
	if side.Later() != nil {
		key = "manifest before "
	}
	return eval.OfChange(side, key+path.Dir(file), func(*change.Change) manifest { return manifestOf(side.FS, file) })
}

// enabledBy returns a feature and all that it turns on.
func (crate manifest) enabledBy(feature string) []string { return reachable(crate.Features, feature) }

// enablers returns a feature and all that turn it on.
func (crate manifest) enablers(feature string) []string {
	reversed := map[string][]string{}
	for name, others := range crate.Features {
		for _, other := range others {
			reversed[other] = append(reversed[other], name)
		}
	}
	return reachable(reversed, feature)
}

func reachable(edges map[string][]string, first string) []string {
	found, seen := []string{first}, map[string]bool{first: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges[found[i]] {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found
}

// renamed returns the name that a later manifest has for a feature: that of the only new one, or of the only new one that enables the same.
func (crate manifest) renamed(feature string, later manifest) string {
	enables, declared := crate.Features[feature]
	if _, remains := later.Features[feature]; remains || !declared {
		return feature
	}
	var added []string
	for name := range later.Features {
		if _, old := crate.Features[name]; !old && name != "default" {
			added = append(added, name)
		}
	}
	if len(added) > 1 {
		added = slices.DeleteFunc(added, func(name string) bool { return !slices.Equal(later.Features[name], enables) })
	}
	if len(added) != 1 {
		return feature
	}
	return added[0]
}

func (crate manifest) isNamed(name string) bool {
	return name == crate.Lib.Name || name == strings.ReplaceAll(crate.Package.Name, "-", "_")
}

// fetches reports whether a name is that of a dependency from outside the repository.
func (crate manifest) fetches(name string) bool {
	for _, all := range []map[string]any{crate.Dependencies, crate.DevDependencies} {
		for _, key := range []string{name, strings.ReplaceAll(name, "_", "-")} {
			if dependency, ok := all[key]; ok {
				table, _ := dependency.(map[string]any)
				return table["path"] == nil && table["workspace"] == nil
			}
		}
	}
	return false
}

// moduleFolder returns where the modules that a file declares are.
func moduleFolder(file string) string {
	if among(stem(file), "lib main mod") || among(path.Base(path.Dir(file)), "tests bin examples benches") && !strings.Contains(file, "src/tests/") {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, Extensions)
}

// moduleFiles lists where the module whose children are in a folder may be.
func moduleFiles(folder string) []string {
	return []string{folder + Extensions, path.Join(folder, "mod.rs"), path.Join(folder, "lib.rs"), path.Join(folder, "main.rs")}
}

// moduleFile returns the file of the module whose children are in a folder, or "".
func moduleFile(fsys fs.FS, folder string) string {
	for _, file := range moduleFiles(folder) {
		if isFile(fsys, file) {
			return file
		}
	}
	return ""
}

const libraries = "std core alloc tokio serde serde_json anyhow tempfile futures rand insta rstest proptest mockall approx pretty_assertions predicates assert_cmd " + primitives

// resolve finds a module's file or, for one that is inline or only handed on, that of the nearest module around it.
func resolve(fsys fs.FS, from, module string) (file string, own bool) {
	names := strings.Split(module, "::")
	folder := moduleFolder(from)
	switch {
	case module == "self":
		return from, true
	case names[0] == "crate":
		names, folder = names[1:], path.Join(crateOf(fsys, from), "src")
		if inside := strings.TrimPrefix(from, crateOf(fsys, from)+"/"); !strings.HasPrefix(inside, "src/") {
			folder = path.Dir(from)
		}
	case names[0] == "super":
		for folder = strings.TrimSuffix(strings.TrimSuffix(from, Extensions), "/mod"); len(names) > 0 && names[0] == "super"; {
			names, folder = names[1:], path.Dir(folder)
		}
	case among(names[0], libraries):
		return "", false
	case !isModuleName(names[0]): // the variants of an enum
		return from, true
	default:
		// In the folder of integration tests, a file that is named after the crate is no module of the others.
		local := moduleFile(fsys, path.Join(folder, names[0])) != ""
		if local && path.Base(folder) != "tests" {
			break
		}
		switch crate := manifestOf(fsys, from); {
		case crate.isNamed(names[0]):
			names, folder = names[1:], library(fsys, from)
		case local:
		case crate.fetches(names[0]):
			return "", false
		default:
			return throughGlob(fsys, from, names), true
		}
	}
	for n := len(names); n >= 0 && file == ""; n-- {
		file = moduleFile(fsys, path.Join(folder, path.Join(names[:n]...)))
	}
	return file, true
}

// throughGlob finds a module that a file sees by "use support::*", or returns "".
func throughGlob(fsys fs.FS, from string, names []string) string {
	for line := range strings.Lines(eval.TextOf(fsys, from)) {
		used, isUse := strings.CutPrefix(line, "use ")
		parent, isGlob := strings.CutSuffix(strings.TrimSpace(used), "::*;")
		if !isUse || !isGlob {
			continue
		}
		folder := strings.ReplaceAll(strings.TrimPrefix(parent, "crate::"), "::", "/")
		if file := moduleFile(fsys, path.Join(path.Dir(from), folder, path.Join(names...))); file != "" {
			return file
		}
	}
	return ""
}

// neighbours lists the shared test code near a file, whose macros it may use with no import.
func neighbours(fsys fs.FS, file string) (files []string) {
	for _, dir := range slices.Compact([]string{path.Dir(file), path.Dir(path.Dir(file))}) {
		nearer := len(files)
		for name := range strings.FieldsSeq(sharedNames) { // listing a folder for each of its files would be quadratic
			for _, other := range []string{path.Join(dir, name+Extensions), path.Join(dir, name, "mod.rs")} {
				if other != file && isFile(fsys, other) && role(other, "") != eval.Production {
					files = append(files, other)
				}
			}
		}
		slices.Sort(files[nearer:])
	}
	return files
}

// library returns the folder of the crate's production code, any of which may add methods to a type.
func library(fsys fs.FS, file string) string { return path.Join(crateOf(fsys, file), "src") }
