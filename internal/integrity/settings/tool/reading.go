package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// reading is the work of turning one tool's config and flags into setups.
type reading struct {
	*Reader
	Invocation
	tool *tool
	// bare is set when no command starts the tool.
	bare bool
	id   string
	// base is the folder that paths in the config start from.
	base string
	// config is the config, or nil; layers are it, what it extends and the flags, in rising precedence.
	config *value.Value
	layers []*value.Value
	flags  *value.Value
	made   *[]*setting.Setup
}

func (reader *Reader) open(t *tool, invocation Invocation, bare bool) *reading {
	r := &reading{Invocation: invocation, Reader: reader, tool: t, bare: bare, base: invocation.Dir, made: new([]*setting.Setup)}
	r.flags = r.parseFlags(invocation.Args, invocation.At)
	var file string
	for dir := r.Dir; ; dir = path.Dir(dir) {
		if file, r.config = r.home(dir); file != "" {
			r.base = dir
			break
		}
		if bare || !t.upward || dir == "." {
			break
		}
	}
	r.id = t.name + " " + r.base
	if chosen := r.resolve(r.Dir, r.flags.Get("config").Str()); r.tree.Has(chosen) && chosen != file {
		r.id, r.base, r.config = t.name+" "+chosen, path.Dir(chosen), r.section(chosen)
		if t.flags.configKeepsBase {
			r.base = r.Dir
		}
	}
	if r.configless() {
		r.config = nil
	} else if written := r.flags.Get("config").Str(); strings.HasPrefix(written, "{") { // Jest takes a config's text for its path
		if inline, err := value.JSON(r.At.File, []byte(written)); err == nil {
			r.config = relocate(inline, r.At)
		}
	}
	r.layers = []*value.Value{r.config, r.flags}
	return r
}

// configless reports whether the command tells the tool to read no config.
func (r *reading) configless() bool {
	chosen := r.flags.Get("config")
	return r.flags.Get("isolated").True() || chosen.Str() == "false" || chosen.Is(value.String) && (chosen.Text == "" || chosen.Text == "/dev/null")
}

// overManifest lists the config, with what it extends, over the section of package.json that it would otherwise hide.
func (r *reading) overManifest() []*value.Value {
	chain := r.extended(r.config, "extends", nil)
	if section := r.tree.Value(path.Join(r.Dir, "package.json")).Get(r.tool.name); section != nil && section != r.config {
		return append(r.extended(section, "extends", nil), chain...)
	}
	return chain
}

// home finds the tool's config in a folder.
func (r *reading) home(dir string) (file string, config *value.Value) {
	for home := range strings.FieldsSeq(r.tool.homes) {
		name, section, _ := strings.Cut(home, "#")
		section, optional := strings.CutPrefix(section, "?")
		if file = r.tree.First(dir, r.tool.spellings(name)...); file == "" {
			continue
		}
		if config = sectionOf(r.tree.Value(file), section); config != nil {
			return file, config
		} else if optional || section == "" {
			return file, &value.Value{Kind: value.Map, Place: value.Place{File: file, Line: 1}}
		}
	}
	return "", nil
}

const usualExtensions = ".js .ts .mjs .mts .cjs .cts"

// spellings writes out the names in a list, with each script extension for ".*".
func (t *tool) spellings(list string) []string {
	var names []string
	for name := range strings.FieldsSeq(list) {
		if stem, script := strings.CutSuffix(name, ".*"); script {
			for extension := range strings.FieldsSeq(cmp.Or(t.extensions, usualExtensions)) {
				names = append(names, stem+extension)
			}
		} else {
			names = append(names, name)
		}
	}
	return names
}

// section reads a config that a flag names, as it would read the home of the same format.
func (r *reading) section(file string) *value.Value {
	for home := range strings.FieldsSeq(r.tool.homes) {
		name, section, _ := strings.Cut(home, "#")
		if config := sectionOf(r.tree.Value(file), strings.TrimPrefix(section, "?")); section != "" && config != nil && path.Ext(name) == path.Ext(file) {
			return config
		}
	}
	return r.tree.Value(file)
}

// sectionOf finds a section. One that ends in "*" gathers the sections of INI that start so, under the rest of their names.
func sectionOf(root *value.Value, section string) *value.Value {
	prefix, gathers := strings.CutSuffix(section, "*")
	if !gathers {
		return find(root, section)
	}
	gathered := &value.Value{Kind: value.Map}
	for _, field := range root.Entries() {
		if rest, ok := strings.CutPrefix(field.Key, prefix); ok {
			field.Key = rest
			gathered.Fields, gathered.Place = append(gathered.Fields, field), cmp.Or(gathered.Place, field.Place)
		}
	}
	if len(gathered.Fields) == 0 {
		return nil
	}
	return gathered
}

func (r *reading) inUse() bool {
	if r.config != nil || r.tree.First(r.Dir, r.tool.spellings(r.tool.companions)...) != "" {
		return true
	}
	for manifest := range strings.FieldsSeq(r.tool.declaredIn) {
		text := r.tree.Text(path.Join(r.Dir, manifest))
		if manifest == "package.json" && strings.Contains(text, `"`+r.tool.name+`":`) || manifest != "package.json" && text != "" {
			return true
		}
	}
	return false
}

// with is the same reading on other layers.
func (r *reading) with(layers ...*value.Value) *reading {
	other := *r
	other.layers = layers
	return &other
}

// resolve gives the path in the repository of a path in a config. Those that scripts compute start at "/".
func (r *reading) resolve(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean("." + name)
	}
	return path.Join(dir, name)
}

// add starts a setup.
func (r *reading) add(family setting.Family) *setting.Setup {
	s := &setting.Setup{Tool: r.tool.name, Family: family, Dir: r.Dir, ID: r.id}
	s.Presumed = r.bare && r.tool.declaredIn == "package.json" && !slices.ContainsFunc(r.layers, func(layer *value.Value) bool { return layer != nil && layer != r.flags })
	for _, layer := range slices.Backward(append([]*value.Value{r.config}, r.layers...)) {
		if layer != nil && layer != r.flags && !slices.Contains(s.Sources, layer.Place) {
			s.Sources = append(s.Sources, layer.Place)
		}
	}
	s.Sources = append(s.Sources, r.At)
	if family.Subject == setting.TestFiles {
		none := setting.Origin{Place: s.Sources[0], Text: "no filter", Implied: true}
		s.Settings = []setting.Setting{
			{Concern: setting.Selection, Name: runs + "*", Level: 1, Origin: none},
			{Concern: setting.Selection, Name: skips + "*", Level: 1, Origin: none},
		}
	}
	*r.made = append(*r.made, s)
	return s
}

// maxExtends bounds a chain of configs that extend one another.
const maxExtends = 16

// extended lists a config after those that it extends. It passes one that is not in the repository to foreign.
func (r *reading) extended(config *value.Value, key string, foreign func(*value.Value) *value.Value) []*value.Value {
	var chain []*value.Value
	budget := maxExtends
	var visit func(config *value.Value)
	visit = func(config *value.Value) {
		for _, parent := range find(config, key).Elements() {
			target := r.tree.Locate(parent.Str())
			if target == "" {
				target = r.resolve(path.Dir(parent.File), strings.TrimPrefix(parent.Str(), "<rootDir>/"))
			}
			file := r.tree.First(".", target, target+".json", target+".js", target+".cjs", target+"/tsconfig.json", target+"/index.js", target+"/jest-preset.js")
			if budget--; file != "" && budget > 0 {
				visit(r.section(file))
			} else if foreign != nil {
				chain = append(chain, foreign(parent))
			}
		}
		chain = append(chain, config)
	}
	visit(config)
	return chain
}

// The families of tools.
var (
	jsTests    = setting.Family{Language: setting.JavaScript, Subject: setting.TestFiles}
	jsCoverage = setting.Family{Language: setting.JavaScript, Subject: setting.Sources}
	jsLint     = setting.Family{Language: setting.JavaScript, Subject: setting.Code, Job: "lint"}
	pyTests    = setting.Family{Language: setting.Python, Subject: setting.TestFiles}
	pyLint     = setting.Family{Language: setting.Python, Subject: setting.Code, Job: "lint"}
	pyTypes    = setting.Family{Language: setting.Python, Subject: setting.Code, Job: "types"}
	sizes      = setting.Family{Job: "size"}
)

func object(key string, v *value.Value) *value.Value {
	if v == nil {
		return nil
	}
	return &value.Value{Kind: value.Map, Place: v.Place, Fields: []value.Field{{Key: key, Place: v.Place, Value: v}}}
}
