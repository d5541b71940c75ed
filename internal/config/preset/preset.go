// Package preset works out a project's checks from the files of its baseline.
package preset

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Generic is the preset that brings no commands.
const Generic = "generic"

type stack struct {
	name string
	// markers holds the files of which any one shows the stack.
	markers       []string
	fill          func(*draft) error
	invalidateAll []string
}

// stacks is in the order of detection: a Go, Rust or Python project often keeps a package.json for its docs.
func stacks() []stack {
	locks := []string{"**/package.json", "package-lock.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", "tsconfig*.json"}
	pythonFiles := []string{"pyproject.toml", "setup.cfg", "setup.py", "*requirements*.txt", "uv.lock", "poetry.lock"}
	return []stack{
		{"angular-21", []string{"angular.json"}, fillAngular, append([]string{"angular.json"}, locks...)},
		{"go", []string{"go.mod", "go.work"}, fillGo, []string{"**/go.mod", "**/go.sum", "go.work"}},
		{"rust", []string{"Cargo.toml"}, fillRust, []string{"**/Cargo.toml", "Cargo.lock", "rust-toolchain*"}},
		{"python", []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "manage.py"}, fillPython, pythonFiles},
		{"node", []string{"package.json"}, fillNode, locks},
		{"python", []string{"*requirements*.txt", "Pipfile", "conftest.py", "test_*.py", "tests/test_*.py"}, fillPython, pythonFiles},
		{Generic, nil, func(*draft) error { return nil }, nil},
	}
}

// Detect names the preset for a baseline, which is rooted at the project's folder.
func Detect(baseline fs.FS) string {
	d := draft{files: baseline}
	for _, s := range stacks() {
		if d.has(s.markers...) {
			return s.name
		}
	}
	return Generic
}

// Load returns what a preset brings to a baseline.
func Load(name string, baseline fs.FS) (config.Preset, error) {
	at := slices.IndexFunc(stacks(), func(s stack) bool { return s.name == name })
	if at < 0 {
		return config.Preset{}, fmt.Errorf("there is no preset %q", name)
	}
	d := &draft{files: baseline, Preset: config.Preset{Name: name, InvalidateAll: stacks()[at].invalidateAll, Absent: map[string]finding.Unchecked{}}}
	if err := stacks()[at].fill(d); err != nil {
		return config.Preset{}, finding.Errorf(finding.ConfigInvalid,
			"Mend that file on the baseline, or name another preset.", "preset %s cannot read the baseline: %w", name, err)
	}
	return d.Preset, nil
}

// draft is a preset being filled in.
type draft struct {
	config.Preset
	files fs.FS
}

// add adds a command that runs each of the lines in turn.
func (d *draft) add(name string, lines ...string) *config.Command {
	d.Commands = append(d.Commands, config.Command{Name: name, Run: strings.Join(lines, " && ")})
	return &d.Commands[len(d.Commands)-1]
}

func (d *draft) absent(name, why string) { d.Absent[name] = finding.Unchecked{What: name, Why: why} }

// after makes some commands wait for another.
func (d *draft) after(first string, names ...string) {
	for i, c := range d.Commands {
		if slices.Contains(names, c.Name) {
			d.Commands[i].DependsOn = append(d.Commands[i].DependsOn, first)
		}
	}
}

// has reports whether any of the patterns matches a file.
func (d *draft) has(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := fs.Glob(d.files, pattern)
		return len(found) > 0
	})
}

// mentions reports whether a file that one of the patterns matches holds some text.
func (d *draft) mentions(text string, patterns ...string) bool {
	for _, pattern := range patterns {
		found, _ := fs.Glob(d.files, pattern)
		for _, file := range found {
			if data, _ := fs.ReadFile(d.files, file); strings.Contains(string(data), text) {
				return true
			}
		}
	}
	return false
}

// automation holds the files in which a project runs its own checks.
var automation = []string{".github/workflows/*", ".gitlab-ci.yml", "Makefile", "justfile", "tox.ini", "noxfile.py"}

// inEach returns the line once for each folder.
func inEach(dirs []string, line string) []string {
	var lines []string
	for _, dir := range dirs {
		if dir == "." {
			lines = append(lines, line)
		} else {
			lines = append(lines, "(cd "+script.Quote(dir)+" && "+line+")")
		}
	}
	return lines
}
