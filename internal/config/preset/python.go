package preset

import (
	"io/fs"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/python"
)

func fillPython(d *draft) error {
	project := python.Read(d.files, ".")
	ruff := project.Uses("ruff") || project.Says("[tool.ruff") || d.has("ruff.toml", ".ruff.toml")
	black := project.Uses("black") || project.Says("[tool.black")
	mypy := project.Says("[tool.mypy") || project.Says("[mypy") || d.has("mypy.ini", ".mypy.ini") || project.Uses("mypy")
	tools := []string{"pytest"}
	if project.Uses("pytest-cov") || project.Says("--cov") {
		tools = append(tools, "pytest-cov")
	} else if project.Uses("coverage") {
		tools = append(tools, "coverage")
	}

	switch {
	case black:
		tools = append(tools, "black")
		d.add(config.Format, "black --check .")
	case ruff && !project.Uses("yapf") && !project.Uses("autopep8"):
		d.add(config.Format, "ruff format --check --no-cache .")
	default:
		d.absent(config.Format, "the baseline has no formatter (Ruff or Black)")
	}
	switch {
	case ruff:
		tools = append(tools, "ruff")
		d.add(config.Lint, "ruff check --no-fix --no-cache .")
	case project.Uses("flake8"):
		tools = append(tools, "flake8")
		d.add(config.Lint, "flake8 --extend-exclude=.venv,venv")
	default:
		d.absent(config.Lint, "the baseline has no linter (Ruff or flake8)")
	}
	if mypy {
		tools = append(tools, "mypy")
		d.add(config.Typecheck, strings.TrimSpace("mypy "+mypyTargets(d, project))).Volunteered = true
	} else {
		d.absent(config.Typecheck, "the baseline has no type checker (mypy)")
	}
	if d.has("manage.py") && !project.Uses("pytest-django") {
		d.add(config.Unit, "python3 manage.py test")
	} else {
		d.add(config.Unit, "pytest")
	}
	d.add(config.Install, pythonInstall(d, project, tools)...)
	return nil
}

// mypyTargets names what to check, unless the project's settings do.
func mypyTargets(d *draft, project python.Project) string {
	if project.TableHas("[tool.mypy]", "files", "packages", "modules") || project.TableHas("[mypy]", "files", "packages", "modules") {
		return ""
	}
	if d.has("src/*.py", "src/*/*.py") {
		return "src"
	}
	var packages []string
	found, _ := fs.Glob(d.files, "*/__init__.py")
	for _, file := range found {
		if dir, _, _ := strings.Cut(file, "/"); dir != "tests" && dir != "test" {
			packages = append(packages, script.Quote(dir))
		}
	}
	if len(packages) == 0 {
		return "."
	}
	return strings.Join(packages, " ")
}

// pythonInstall fills .venv, where every gate looks first. It runs only under isolation, and so on Linux.
func pythonInstall(d *draft, project python.Project, tools []string) []string {
	var wanted []string
	files, _ := fs.Glob(d.files, "*requirements*.txt")
	for _, file := range files {
		if !strings.Contains(file, "doc") {
			wanted = append(wanted, "-r "+script.Quote(file))
		}
	}
	if d.has("setup.py") || project.Says("[project") || project.Says("[tool.poetry") {
		// pip only warns of an extra that the project does not have.
		wanted = append(wanted, "-e '.[dev,test,tests,testing]'")
	}
	for _, group := range []string{"dev", "test", "tests", "typing"} {
		if project.TableHas("[dependency-groups]", group) {
			wanted = append(wanted, "--group "+group)
		}
	}
	pip := ".venv/bin/pip install --quiet --disable-pip-version-check "
	lines := []string{"python3 -m venv .venv"}
	if project.Says("[dependency-groups") {
		lines = append(lines, pip+"'pip>=25.1'")
	}
	lines = append(lines, pip+strings.Join(append(wanted, tools...), " "))
	// A lock file's own tool installs the versions that the project means, if the image has it.
	for _, locker := range []struct{ file, tool, line string }{
		{"uv.lock", "uv", "uv sync --locked --all-groups"},
		{"poetry.lock", "poetry", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"},
	} {
		if d.has(locker.file) {
			return []string{"if command -v " + locker.tool + " >/dev/null; then " + locker.line + "; else " + strings.Join(lines, " && ") + "; fi"}
		}
	}
	return lines
}
