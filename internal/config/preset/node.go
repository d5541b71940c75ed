package preset

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// nodeProject is a package, with the members of its workspace.
type nodeProject struct {
	*draft
	root    npm.Package
	members []npm.Package
	manager string
}

func readNodeProject(d *draft) (nodeProject, error) {
	root, err := npm.Read(d.files, ".")
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return nodeProject{d, root, root.Members(d.files), root.Manager(d.files)}, err
}

func fillNode(d *draft) error {
	p, err := readNodeProject(d)
	if err != nil {
		return err
	}
	p.install()
	p.format()
	p.lint()
	p.typecheck()
	p.unit()
	if run := p.script("build"); run != "" {
		d.add(config.Build, run)
		// Without a script of the root's that knows better, members find each other through what they build.
		for _, name := range []string{config.Typecheck, config.Unit} {
			own := slices.ContainsFunc(d.Commands, func(c config.Command) bool {
				return c.Name == name && slices.ContainsFunc(script.Calls(script.Expand(d.files, ".", c.Run)), func(call script.Call) bool { return call.Dir != "." })
			})
			if own && p.importsBuiltMembers() {
				d.after(config.Build, name)
			}
		}
	}
	return nil
}

func (p nodeProject) berry() bool {
	return p.has(".yarnrc.yml") || p.mentions("\n__metadata:", "yarn.lock")
}

func (p nodeProject) install() {
	switch {
	case p.manager == "npm" && p.has("package-lock.json", "npm-shrinkwrap.json"):
		p.add(config.Install, "npm ci --no-audit --no-fund")
	case p.manager == "npm" && p.root.Has("devDependencies"), p.manager == "npm" && (p.root.Has("dependencies") || len(p.members) > 0):
		p.add(config.Install, "npm install --no-package-lock --no-audit --no-fund")
	case p.manager == "yarn" && p.berry():
		p.add(config.Install, "yarn install --immutable")
	case p.manager != "npm" && p.has("pnpm-lock.yaml", "yarn.lock", "bun.lock*"):
		p.add(config.Install, p.manager+" install --frozen-lockfile")
	case p.manager != "npm":
		p.add(config.Install, p.manager+" install --no-lockfile")
	}
}

// script returns the command for the first of the names that the root has, or else that its members have.
func (p nodeProject) script(names ...string) string {
	has := func(pkg npm.Package, name string) bool {
		text := pkg.Script(name)
		// npm init writes the first; the second would start us again.
		return text != "" && !strings.Contains(text, "no test specified") && !strings.Contains(text, "agent-verify")
	}
	for _, name := range names {
		if has(p.root, name) {
			return p.manager + " run " + name
		}
	}
	var lines []string
	covered := map[string]bool{}
	for _, name := range names {
		needed := false
		for _, member := range p.members {
			if has(member, name) && !covered[member.Dir] {
				covered[member.Dir], needed = true, true
			}
		}
		if needed {
			lines = append(lines, p.inMembers(name))
		}
	}
	return strings.Join(lines, " && ")
}

// only is script, for a script that starts tools of one role and nothing else.
func (p nodeProject) only(role script.Role, names ...string) string {
	run := p.script(names...)
	if slices.ContainsFunc(script.Expand(p.files, ".", run), func(s script.Step) bool { return !s.Plain || s.Calls[0].Role != role }) {
		return ""
	}
	return run
}

// inMembers runs a script in each member that has it, those that the change adds too.
func (p nodeProject) inMembers(name string) string {
	switch {
	case p.manager == "pnpm":
		return "pnpm -r run " + name
	case p.manager == "yarn" && p.berry():
		return "yarn workspaces foreach -A -t run " + name
	}
	// Yarn 1 fails on a member that lacks the script.
	return "npm run " + name + " --workspaces --if-present"
}

// importsBuiltMembers reports whether a member depends on another whose entry point is not in the repository.
func (p nodeProject) importsBuiltMembers() bool {
	return slices.ContainsFunc(p.members, func(m npm.Package) bool {
		used := slices.ContainsFunc(p.members, func(other npm.Package) bool { return other.DependsOn(m.Text("name")) })
		return used && m.Script("build") != "" && slices.ContainsFunc(m.Entries(), func(entry string) bool { return !p.has(path.Join(m.Dir, entry)) })
	})
}

func (p nodeProject) format() {
	run := p.script("format:check", "check:format", "check-format", "format-check", "fmt:check", "prettier:check", "lint:format", "lint:prettier")
	// A script that would rewrite files is usable if it is only a formatter that we can turn to checking.
	run = cmp.Or(run, p.only(script.Formats, "format", "fmt", "prettier"))
	// The lint script may be where the project says which files are formatted.
	for _, step := range script.Expand(p.files, ".", p.script("lint")) {
		if run == "" && step.Plain && step.Dir == "." && step.Calls[0].Role == script.Formats {
			run = step.Line
		}
	}
	switch {
	case run != "":
		p.add(config.Format, run)
	case p.root.DependsOn("prettier"):
		p.add(config.Format, "prettier --check .")
	case p.root.DependsOn("@biomejs/biome"):
		p.add(config.Format, "biome format --max-diagnostics=none .")
	default:
		p.absent(config.Format, "the baseline has no formatter (Prettier, Biome or a format:check script)")
	}
}

func (p nodeProject) lint() {
	switch run := p.script("lint:check", "lint"); {
	case run != "":
		p.add(config.Lint, run)
	case p.root.DependsOn("eslint") && (p.has("eslint.config.*", ".eslintrc*") || p.root.Has("eslintConfig")):
		p.add(config.Lint, "eslint .")
	default:
		p.absent(config.Lint, "the baseline has no linter (ESLint or a lint script)")
	}
}

func (p nodeProject) typecheck() {
	run := p.script("typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "lint:types")
	run = cmp.Or(run, p.only(script.Types, "check", "types", "tsc"))
	steps := script.Expand(p.files, ".", run)
	// Generators leave "tsc --noEmit" on a config that only references others, where it checks nothing.
	hollow := len(steps) == 1 && steps[0].Plain && steps[0].Calls[0].EmptyProject(p.files) != ""
	if run != "" && !hollow {
		p.add(config.Typecheck, run)
		return
	}
	var lines []string
	for _, pkg := range p.members {
		if line := strings.Join(p.compile(pkg), " && "); line != "" {
			lines = append(lines, inEach([]string{pkg.Dir}, line)...)
		}
	}
	// A root config that lists files or projects speaks for the whole workspace. One that does not is only a base.
	if own, _ := npm.ReadTSConfig(p.files, "tsconfig.json"); len(lines) == 0 || own.Include != nil || len(own.References) > 0 {
		lines = p.compile(p.root)
	}
	if len(lines) > 0 {
		p.add(config.Typecheck, lines...).Volunteered = true
	}
}

// compile returns the commands that check a package's types and write nothing.
func (p nodeProject) compile(pkg npm.Package) []string {
	own, err := npm.ReadTSConfig(p.files, npm.TSConfigPath(pkg.Dir))
	if err != nil || !npm.Declared(p.files, pkg.Dir, "typescript") {
		return nil
	}
	compiler := "tsc"
	if npm.Declared(p.files, pkg.Dir, "vue-tsc") {
		compiler = "vue-tsc"
	}
	projects := []string{"tsconfig.json"}
	if own.Empty() {
		projects = nil
		for _, reference := range own.References {
			projects = append(projects, npm.TSConfigPath(reference.Path))
		}
	}
	var lines []string
	for _, project := range projects {
		// A project that references others needs their declarations built.
		if config, _ := npm.ReadTSConfig(p.files, path.Join(pkg.Dir, project)); len(config.References) > 0 {
			return []string{compiler + " -b"}
		}
		lines = append(lines, compiler+" -p "+script.Quote(project)+" --noEmit --incremental false --composite false --tsBuildInfoFile null")
	}
	return lines
}

func (p nodeProject) unit() {
	all, unit := p.script("test"), p.script("test:unit")
	known := func(run string) bool { return script.Plays(script.Expand(p.files, ".", run), script.Tests) }
	switch {
	case unit != "" && (all == "" || !known(all) && known(unit)):
		p.add(config.Unit, unit)
	case all != "":
		p.add(config.Unit, all)
	case p.root.DependsOn("vitest"):
		p.add(config.Unit, "vitest run")
	case p.root.DependsOn("jest"):
		p.add(config.Unit, "jest")
	case p.root.DependsOn("mocha"):
		p.add(config.Unit, "mocha")
	default:
		p.absent(config.Unit, "the baseline has no test script and no test runner")
	}
}
