package definition

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Folder is where the verifier's config lives.
const Folder = ".agent-verify"

// ConfigNames lists the forms of the verifier's config.
var ConfigNames = []string{"config.json", "config.mjs", "config.js", "config.ts"}

// VerifierFolder returns the verifier's folder that a path lies in, or is, or "".
func VerifierFolder(file string) string {
	if i := strings.Index("/"+file+"/", "/"+Folder+"/"); i >= 0 {
		return file[:i+len(Folder)]
	}
	return ""
}

// Verifier compares each of the verifier's folders: its config by meaning, and any other file by content.
func Verifier(base, head *source.Tree, changed []change.File) []loosening.Edit {
	var folders []string
	for _, file := range slices.Concat(base.Under("."), head.Under(".")) {
		if strings.Contains(file, Folder) && VerifierFolder(file) != "" && !slices.Contains(folders, VerifierFolder(file)) {
			folders = append(folders, VerifierFolder(file))
		}
	}
	var edits []loosening.Edit
	for _, folder := range folders {
		before, oldInputs := verifierConfig(base, folder)
		after, inputs := verifierConfig(head, folder)
		config := cmp.Or(head.First(folder, ConfigNames...), base.First(folder, ConfigNames...))
		if found := differences("", before, after, value.Place{File: config}); len(found) > 0 {
			e := edit(setting.Policy, "The change alters the verifier's own config", found)
			if before == nil {
				e.Summary, e.Place = "The change introduces a config for the verifier", value.Place{File: config, Line: 1}
			} else if !head.Changed(e.File) {
				e.Place = value.Place{File: config, Line: 1}
			}
			// Accepting the finding puts the new config in force, so it must name all of it.
			e.Identity = after.String()
			edits = append(edits, e)
		}
		for _, file := range changed {
			if VerifierFolder(file.Path) == folder && !slices.Contains(inputs, file.Path) && !slices.Contains(oldInputs, file.Path) {
				edits = append(edits, companion(base, head, file)...)
			}
		}
	}
	return edits
}

// verifierConfig returns the meaning of a folder's config, and the files that it comes from.
func verifierConfig(tree *source.Tree, folder string) (meaning *value.Value, inputs []string) {
	var forms []*value.Value
	for _, name := range ConfigNames {
		file := path.Join(folder, name)
		if !tree.Has(file) {
			continue
		}
		module := tree.Module(file)
		inputs = append(inputs, module.Inputs...)
		form := module.Value
		if form.Is(value.Map) {
			form = spelledOut(form)
		}
		// Where the meaning cannot be had in full, the text stands for it.
		if form == nil || len(module.Effects) > 0 {
			var all strings.Builder
			for _, input := range module.Inputs {
				all.WriteString(strings.TrimSpace(tree.Text(input)))
			}
			form = value.OfString(all.String(), value.Place{File: file, Line: 1})
		}
		forms = append(forms, form)
	}
	if len(forms) > 1 {
		return &value.Value{Kind: value.List, Place: forms[0].Place, Items: forms}, inputs
	}
	return item(forms, 0), inputs
}

// spelledOut drops what a config says to editors only, and writes each command in its long form.
func spelledOut(config *value.Value) *value.Value {
	plain := &value.Value{Kind: value.Map, Place: config.Place}
	for _, field := range config.Fields {
		if field.Key == "commands" && field.Value.Is(value.Map) {
			field.Value = &value.Value{Kind: value.Map, Place: field.Value.Place, Fields: slices.Clone(field.Value.Fields)}
			for i, command := range field.Value.Fields {
				if command.Value.Is(value.String) {
					field.Value.Fields[i].Value = &value.Value{Kind: value.Map, Place: command.Place, Fields: []value.Field{{Key: "run", Place: command.Place, Value: command.Value}}}
				}
			}
		}
		if field.Key != "$schema" {
			plain.Fields = append(plain.Fields, field)
		}
	}
	return plain
}

// companion compares a file that lies beside the config, such as a script that a command runs.
func companion(base, head *source.Tree, file change.File) []loosening.Edit {
	meaning := func(tree *source.Tree) *value.Value {
		at := value.Place{File: file.Path, Line: 1}
		switch ext := path.Ext(file.Path); {
		case !tree.Has(file.Path):
			return nil
		case ext == ".sh":
			shebang, _, _ := strings.Cut(tree.Text(file.Path), "\n")
			if !strings.HasPrefix(shebang, "#!") {
				shebang = ""
			}
			return value.OfString(strings.TrimSpace(shebang+"\n"+shell.Canonical(tree.Text(file.Path))), at)
		case wordlist.Has(".json .jsonc .yml .yaml .toml", ext) && tree.Module(file.Path).Value != nil:
			return tree.Module(file.Path).Value
		}
		return value.OfString(tree.Text(file.Path), at)
	}
	found := differences("", meaning(base), meaning(head), value.Place{File: file.Path})
	if len(found) == 0 && file.Before == change.Regular && file.After == change.Regular {
		return nil
	} else if len(found) == 0 {
		found = []difference{{after: value.OfString("a link or a submodule: "+head.Link(file.Path), value.Place{}), at: value.Place{File: file.Path}}}
	}
	return []loosening.Edit{edit(setting.Policy, "The change alters a file in "+Folder, found)}
}
