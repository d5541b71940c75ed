package task

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// nxTool is a tool that Nx starts through an executor, or through a target that a plugin infers.
type nxTool struct {
	// executors and plugins are named without their scope, which was @nrwl before it was @nx.
	executors, plugins string
	// target is the name that the plugin gives, unless its option of that name says otherwise.
	target, option string
	command        string
	// config is the option that names the tool's config; flags, those that the executor hands on.
	config, flags string
}

var nxTools = []nxTool{
	{"jest:jest", "jest/plugin", "test", "targetName", "jest", "jestConfig",
		"passWithNoTests testNamePattern testPathPattern testPathPatterns testPathIgnorePatterns testTimeout updateSnapshot onlyChanged changedSince"},
	{"vite:test vitest:test @analogjs/vitest-angular:test @analogjs/platform:vitest", "vite/plugin vitest", "test", "testTargetName", "vitest run", "configFile",
		"passWithNoTests testNamePattern update"},
	{"eslint:lint linter:eslint @angular-eslint/builder:lint", "eslint/plugin", "lint", "targetName", "eslint", "eslintConfig", "maxWarnings quiet"},
	{"playwright:playwright", "playwright/plugin", "e2e", "targetName", "playwright test", "config", "grep grepInvert retries timeout passWithNoTests"},
	{"cypress:cypress", "cypress/plugin", "e2e", "targetName", "cypress run", "", "spec"},
	{executors: "angular:unit-test @angular/build:unit-test @angular/build:karma @angular-devkit/build-angular:karma", command: "ng test"},
}

// readNxProject reads the targets of a project.json, over the defaults and the plugins of nx.json.
func readNxProject(tree *source.Tree, b *book, _ map[string]string) {
	file := tree.Nearest(b.dir, "nx.json")
	workspace := tree.Value(file)
	if workspace == nil {
		return
	}
	project := nxProject{b, path.Dir(file)}
	for _, plugin := range workspace.Get("plugins").Elements() {
		for _, known := range nxTools {
			if wordlist.Has(known.plugins, unscoped(cmp.Or(plugin.Get("plugin"), plugin))) && (known.target == "lint" || hasConfigOf(tree, b.dir, known)) {
				name := cmp.Or(plugin.Get("options", known.option).Str(), known.target)
				project.add(name, plugin.Place, []step{{lines: []*value.Value{value.OfString(known.command, plugin.Place)}}})
			}
		}
	}
	for _, field := range tree.Value(b.file).Get("targets").Entries() {
		defaults := workspace.Get("targetDefaults")
		target := value.Merge(cmp.Or(defaults.Get(field.Value.Get("executor").Str()), defaults.Get(field.Key)), field.Value, false)
		// A target that names nothing to run only adds options to the one that is inferred.
		if cmp.Or(target.Get("executor"), target.Get("command")) != nil {
			project.add(field.Key, field.Place, project.steps(target))
		}
	}
}

func unscoped(name *value.Value) string {
	return strings.TrimPrefix(strings.TrimPrefix(name.Str(), "@nx/"), "@nrwl/")
}

func hasConfigOf(tree *source.Tree, dir string, known nxTool) bool {
	return slices.ContainsFunc(tree.Under(dir), func(file string) bool {
		return path.Dir(file) == dir && strings.HasPrefix(path.Base(file), known.command[:4]) && strings.Contains(path.Base(file), ".config.")
	})
}

type nxProject struct {
	book *book
	// root is the workspace's folder, from which the paths in options start.
	root string
}

func (p nxProject) add(name string, at value.Place, steps []step) {
	p.book.add(&task{name: name, label: fmt.Sprintf("the Nx target %q", name), Origin: setting.Origin{Place: at}, steps: steps})
}

// expand fills in the folders that an option refers to, as seen from the workspace's.
func (p nxProject) expand(option *value.Value) string {
	own := path.Clean(strings.TrimPrefix(p.book.dir+"/", p.root+"/"))
	return strings.NewReplacer("{projectRoot}", own, "{workspaceRoot}", ".").Replace(option.Str())
}

func (p nxProject) steps(target *value.Value) []step {
	var steps []step
	for _, needed := range target.Get("dependsOn").Elements() {
		if name := cmp.Or(needed.Get("target"), needed).Str(); name != "" {
			steps = append(steps, step{call: name})
		}
	}
	options, executor := target.Get("options"), target.Get("executor")
	for _, command := range cmp.Or(target.Get("command"), options.Get("command"), options.Get("commands")).Elements() {
		line := value.OfString(p.expand(cmp.Or(command.Get("command"), command)), command.Place)
		toTop := strings.Repeat("../", strings.Count(path.Join("top", p.book.dir), "/"))
		steps = append(steps, step{lines: []*value.Value{line}, dir: path.Join(toTop, p.root, p.expand(options.Get("cwd")))})
	}
	name := unscoped(executor)
	if name == "" || wordlist.Has("nx:noop nx:run-commands workspace:run-commands", name) {
		return steps
	}
	// An executor that is not known stands as a command of its name.
	words := []string{name}
	if name == "nx:run-script" {
		words = []string{"npm", "run", options.Get("script").Str()}
	} else if i := slices.IndexFunc(nxTools, func(known nxTool) bool { return wordlist.Has(known.executors, name) }); i >= 0 {
		words = p.command(nxTools[i], options)
	}
	return append(steps, step{lines: []*value.Value{value.OfString(shell.Join(words), executor.Place)}})
}

// command is the command line that does what an executor does.
func (p nxProject) command(known nxTool, options *value.Value) []string {
	words := strings.Fields(known.command)
	if config := options.Get(known.config); config != nil {
		words = append(words, "--config", "/"+path.Join(p.root, p.expand(config)))
	}
	for flag := range strings.FieldsSeq(known.flags) {
		for _, given := range options.Get(flag).Strings() {
			words = append(words, "--"+flag+"="+given)
		}
	}
	return words
}
