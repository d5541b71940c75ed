package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// cargoProvider is never declared: cargo test itself cannot measure.
func cargoProvider(fs.FS, script.Call) Provider { return Provider{Name: "cargo llvm-cov in its place"} }

func llvmCovRunsTests(_ fs.FS, call script.Call) bool {
	return len(call.Args) == 0 || call.Args[0] == "test" || strings.HasPrefix(call.Args[0], "-")
}

// askCargo reads the plain output: the JSON one needs a nightly switch, which changes what compiles.
func askCargo(r *request) {
	if r.Command.FromPreset {
		leaveNoCargoFiles(r)
	}
	r.call = r.call.Without("-q", "--quiet", "--no-fail-fast", "--nocapture", "--no-capture", "--show-output").Append("--no-fail-fast")
	output := &cargoOutput{tree: r.tree}
	r.stream, r.results = output.line, output.results
	r.rerun = func(t Test) []string {
		words := []string{"cargo", "test", "--workspace"}
		if strings.Contains(t.Titles[0], " ") {
			return append(words, "--doc")
		}
		return append(words, "--", "--exact", strings.Join(t.Titles, "::"))
	}
}

func coverCargo(r *request, _ string) {
	if r.call.Name == "cargo test" {
		r.unmeasured(Undeclared, cargoProvider(nil, r.call).Absence(r.call))
		return
	}
	r.call = r.call.Without("--lcov", "--json", "--html", "--text", "--cobertura", "--codecov").WithoutValued("--output-path").
		Append("--lcov", "--output-path="+r.file("lcov.info"))
	r.coverageFile = r.await(r.file("lcov.info"))
}

// leaveNoCargoFiles keeps Cargo from adding what git would list: a target folder
// or a lock file that the project neither commits nor ignores.
func leaveNoCargoFiles(r *request) {
	ignored := func(name string) bool {
		return slices.ContainsFunc(npm.Ancestors(r.call.Dir), func(dir string) bool {
			rules, _ := fs.ReadFile(r.Files, path.Join(dir, ".gitignore"))
			return strings.Contains(string(rules), name)
		})
	}
	if !ignored("target") && os.Getenv("CARGO_TARGET_DIR") == "" {
		r.env = append(r.env, "CARGO_TARGET_DIR="+r.file("target"))
	}
	lock := filepath.Join(r.space.Root(), r.call.Dir, "Cargo.lock")
	if _, err := os.Lstat(lock); errors.Is(err, fs.ErrNotExist) && !ignored("Cargo.lock") {
		r.after = func(context.Context) {
			if root, err := os.OpenRoot(r.space.Root()); err == nil {
				_ = root.Remove(filepath.Join(r.call.Dir, "Cargo.lock")) // Cargo may have failed before writing it.
				_ = root.Close()
			}
		}
	}
}
