package preset

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gotool"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

func fillGo(d *draft) error {
	modules, err := goModules(d.files)
	if err != nil {
		return err
	}
	if !d.has("vendor/modules.txt") {
		d.add(config.Install, inEach(modules, "go mod download")...)
	}
	d.add(config.Format, "gofmt -l .")
	d.add(config.Lint, inEach(modules, "go vet ./...")...)
	// Without -o, a module of one program leaves its binary in the tree.
	d.add(config.Typecheck, inEach(modules, "go build -buildvcs=false -o "+os.DevNull+" ./...")...)
	d.add(config.Unit, inEach(modules, "go test ./...")...)
	return nil
}

// HoldsNoGoModules reports whether the preset looks for no module in folders of a name.
func HoldsNoGoModules(name string) bool {
	return gotool.PassesOver(name) || name == "node_modules" || name == "examples"
}

// goModules returns the root module and each one below it that has tests, since ./... stops at a module's edge.
func goModules(files fs.FS) ([]string, error) {
	isModule, hasCode, hasTests := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var sources []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && HoldsNoGoModules(base):
			return fs.SkipDir
		case base == "go.mod":
			isModule[path.Dir(name)] = true
		case path.Ext(name) == ".go":
			sources = append(sources, name)
		}
		return nil
	})
	for _, source := range sources {
		dirs := npm.Ancestors(path.Dir(source))
		if at := slices.IndexFunc(dirs, func(dir string) bool { return isModule[dir] }); at >= 0 {
			hasCode[dirs[at]] = true
			hasTests[dirs[at]] = hasTests[dirs[at]] || strings.HasSuffix(source, "_test.go")
		}
	}
	var modules []string
	for dir := range hasCode {
		if dir == "." || hasTests[dir] {
			modules = append(modules, dir)
		}
	}
	if slices.Sort(modules); len(modules) == 0 {
		modules = []string{"."}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // The change is the one that brings the project's folder.
	}
	return modules, err
}
