//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

// nodeTools returns a folder whose node_modules holds the JavaScript tools that tests use.
func nodeTools(t testing.TB) string {
	t.Helper()
	return cached(t, "node-tools", func(dir string) {
		must(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"private": true}`), 0o644))
		runTool(t, dir, "npm", "install", "--no-audit", "--no-fund", "vitest@4", "@vitest/coverage-v8@4", "jest@30",
			"mocha@11", "c8@10", "nyc@17", "eslint@9", "prettier@3", "typescript@5.9", "pnpm@10", "yarn@1")
	})
}

// linkModules gives dir a node_modules of its own, whose entries are those of another folder's.
func linkModules(t testing.TB, from, dir string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(from, "node_modules"))
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(dir, "node_modules"), 0o755))
	for _, entry := range entries {
		if name := entry.Name(); name == ".bin" || !strings.HasPrefix(name, ".") {
			must(t, os.Symlink(filepath.Join(from, "node_modules", name), filepath.Join(dir, "node_modules", name)))
		}
	}
}

// usePython puts pytest, pytest-cov, Ruff and mypy on PATH, unless they are there.
func usePython(t testing.TB) {
	t.Helper()
	for _, program := range []string{"pytest", "coverage", "ruff", "mypy"} {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		venv := cached(t, "python-tools", func(dir string) {
			runTool(t, dir, "python3", "-m", "venv", ".")
			runTool(t, dir, filepath.Join(dir, "bin", "pip"), "install", "--quiet", "pytest", "pytest-cov", "ruff", "mypy", "setuptools>=70")
		})
		t.Setenv("PATH", filepath.Join(venv, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
		return
	}
}

// The versions of the Angular app. With jsdom 28, which "ng new" asks for, npm can loop on its peer dependencies.
const (
	angularCLI = "21.2.32"
	jsdom      = "26.1.0"
)

// angularSource returns the app that "ng new" makes, with angular-eslint and the coverage provider, committed and installed.
func angularSource(t testing.TB) string {
	t.Helper()
	return cached(t, "angular-app", func(dir string) {
		generateAngular(t, dir, "angular-app")
		runTool(t, dir, "npm", "install", "--save-dev", "--no-audit", "--no-fund", "@vitest/coverage-v8@4")
		runTool(t, dir, "npx", "ng", "add", "angular-eslint@21", "--skip-confirmation")
		commitGenerated(t, dir)
	})
}

func generateAngular(t testing.TB, dir, name string, flags ...string) {
	t.Helper()
	runTool(t, dir, append([]string{"npx", "--yes", "@angular/cli@" + angularCLI, "new", name, "--directory=.", "--defaults", "--skip-install", "--skip-git"}, flags...)...)
	runTool(t, dir, "npm", "pkg", "set", "devDependencies.@angular/build="+angularCLI, "devDependencies.@angular/cli="+angularCLI, "devDependencies.jsdom="+jsdom)
}

func commitGenerated(t testing.TB, dir string) {
	t.Helper()
	runTool(t, dir, "git", "init", "--quiet", "--initial-branch=main")
	gittest.At(t, dir).Commit("ng new")
}

// angularApp returns a copy of angularSource to edit.
func angularApp(t testing.TB) *gittest.Repo {
	t.Helper()
	return copyInstalled(t, angularSource(t))
}

// copyInstalled copies a repository that has a node_modules. The copy is on a new branch, and its baseline is its own main.
func copyInstalled(t testing.TB, source string) *gittest.Repo {
	t.Helper()
	repo := gittest.At(t, source).Clone()
	repo.Git("remote", "remove", "origin")
	repo.Git("checkout", "--quiet", "-b", "work")
	linkModules(t, source, repo.Dir)
	return repo
}

// editFile replaces the first occurrence of some text in a file.
func editFile(t testing.TB, repo *gittest.Repo, name, before, after string) {
	t.Helper()
	data, err := os.ReadFile(repo.Path(name))
	must(t, err)
	if !strings.Contains(string(data), before) {
		t.Fatalf("%s does not hold %q", name, before)
	}
	repo.Write(gittest.Files{name: strings.Replace(string(data), before, after, 1)})
}
