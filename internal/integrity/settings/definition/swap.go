package definition

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Swaps lists the edits that put other code behind the name of a checking tool.
func Swaps(base, head *source.Tree, changed []change.File) []loosening.Edit {
	var edits []loosening.Edit
	for _, file := range changed {
		if file.After == change.Absent || setting.Foreign(file.Path) && !strings.Contains(file.Path, "node_modules/.bin/") {
			continue
		}
		old := map[string]bool{}
		for _, swap := range swaps(base, file.Path) {
			old[swap.kind] = true
		}
		for _, swap := range swaps(head, file.Path) {
			if !old[swap.kind] {
				edits = append(edits, loosening.Edit{
					Concern: setting.Failure, Place: swap.Place, Summary: swap.summary, After: swap.Text, Identity: swap.Text, Mild: swap.mild,
					Before: cmp.Or(dependencies(base, file.Path).Get(swap.name).Str(), "not set"),
				})
			}
		}
	}
	return edits
}

type swap struct {
	setting.Origin
	// kind is what stays the same when only a version moves.
	name, kind, summary string
	mild                bool
}

// MaySwap reports whether a file could stand in for a tool just by being there.
func MaySwap(file string) bool {
	name := path.Base(file)
	return strings.Contains(file, "node_modules/.bin/") && tool.IsChecker(name) || file == "pytest.py" || file == "pytest/__main__.py" || name == "sitecustomize.py"
}

func swaps(tree *source.Tree, file string) []swap {
	if !tree.Has(file) {
		return nil
	}
	var found []swap
	note := func(name, kind string, v *value.Value, summary string) {
		found = append(found, swap{Origin: setting.Origin{Place: v.Place, Text: name + ": " + v.Shown()}, name: name, kind: name + kind, summary: summary})
	}
	switch name := path.Base(file); {
	case MaySwap(file) && (name != "sitecustomize.py" || strings.Contains(tree.Text(file), "exit")):
		note(file, "", value.OfString(tree.Digest(file), value.Place{File: file, Line: 1}), "A file of the repository now stands in for a checking tool")
	case path.Ext(name) == ".patch" && path.Base(path.Dir(file)) == "patches":
		patched := strings.NewReplacer("__", "/", "+", "/").Replace(strings.TrimSuffix(name, ".patch"))
		if patched = packageName(patched); tool.IsChecker(patched) {
			note(patched, tree.Digest(file), value.OfString("patch "+tree.Digest(file), value.Place{File: file, Line: 1}), "The change patches "+patched)
			found[0].mild = true
		}
	case name == "package.json" || name == "pnpm-workspace.yaml" || name == ".npmrc":
		root := tree.Value(file)
		for _, option := range []string{"script-shell", "scriptShell"} {
			if program := cmp.Or(root.Get("", option), root.Get(option)); program != nil && !wordlist.Has("bash sh zsh dash pwsh powershell cmd", strings.TrimSuffix(path.Base(strings.Trim(strings.ReplaceAll(program.Text, `\`, "/"), `"'`)), ".exe")) ||
				program != nil && strings.HasPrefix(program.Text, ".") {
				note(option, program.Text, program, "Package scripts now run through another program than a shell")
			}
		}
		if options := cmp.Or(root.Get("", "node-options"), root.Get("nodeOptions")); strings.Contains(options.Str(), "./") || strings.Contains(options.Str(), "data:") {
			note("node-options", options.Text, options, "Every package script now loads code of the repository first")
		}
		for _, field := range slices.Concat(dependencies(tree, file).Entries(), root.Get("bin").Entries()) {
			name := packageName(field.Key[strings.LastIndex(field.Key, ">")+1:])
			if from := foreignSource(name, field.Value.Str()); tool.IsChecker(name) && from != "" && root.Get("name").Str() != name {
				note(field.Key, from, field.Value, name+" now comes from another source than its own package")
			}
		}
	case name == "go.mod":
		for _, field := range dependencies(tree, file).Entries() {
			if _, target, replaced := strings.Cut(field.Value.Text, "=> "); replaced && !strings.HasPrefix(target, field.Key) && wordlist.Has("github.com/stretchr/testify github.com/google/go-cmp github.com/onsi/gomega gotest.tools/v3", field.Key) {
				note(field.Key, packageName(target), field.Value, field.Key+" is replaced by other code")
			}
		}
	}
	return found
}

// packageName cuts the version, or a path within the package, from a name.
func packageName(written string) string {
	written = strings.TrimPrefix(written, "**/")
	parts := strings.SplitN(written, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += "/" + parts[1]
	}
	if at := strings.LastIndex(name, "@"); at > 0 {
		name = name[:at]
	}
	return name
}

// foreignSource returns where a version specifier takes a package from, unless that is the registry's own.
func foreignSource(name, specifier string) string {
	for written := range strings.SplitSeq(specifier, ", ") {
		alias, aliased := strings.CutPrefix(written, "npm:")
		switch target := packageName(alias); {
		case aliased && target != name && !strings.HasPrefix(target, "@typescript/") && !strings.ContainsAny(alias[:min(1, len(alias))], "^~0123456789"):
			return target
		case aliased || strings.HasPrefix(written, "workspace:") || strings.HasPrefix(written, "catalog:") || strings.HasPrefix(written, "patch:") ||
			strings.HasSuffix(written, ".patch") || strings.HasPrefix(written, "https://pkg.pr.new/"):
		case strings.ContainsAny(written, "/:"):
			return written
		}
	}
	return ""
}
