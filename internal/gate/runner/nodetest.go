package runner

import (
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// nodeCoverage is Node's own coverage. It is experimental and needs Node 20.11, so a project has to ask for it, by this flag or by a floor.
const nodeCoverage = "--experimental-test-coverage"

// nodeTestProvider prefers c8. Node's own coverage does not follow the source maps of a loader.
func nodeTestProvider(files fs.FS, call script.Call) Provider {
	wrapper, whole := wrapperProvider(files, call), script.Call{Args: slices.Concat(call.Program, call.Args)}
	loads := whole.Has("--import", "--loader", "--experimental-loader", "--require", "-r")
	if wrapper.Declared && (wrapper.Name == "c8" || wrapperAt(call) >= 0) || loads {
		return wrapper
	}
	return Provider{Name: nodeCoverage, Declared: whole.Has(nodeCoverage)}
}

func askNodeTest(r *request) {
	reporter := r.asset("node-test.mjs")
	own := []string{"--test-reporter", "--test-reporter-destination"}
	r.call.Program = script.Call{Args: r.call.Program}.WithoutValued(own...).Args
	// Node takes whatever follows the first file for more files.
	r.call = r.call.WithoutValued(own...).Prepend(
		"--test-reporter=spec", "--test-reporter-destination=stdout",
		"--test-reporter="+fileURL(reporter), "--test-reporter-destination="+r.file("results.jsonl"))
	r.readFile(r.file("results.jsonl"), readEvents)
	r.rerun = func(t Test) []string {
		return r.command(append(flagsOf(r.original, "--import", "--require"), r.relative(t))...)
	}
}

func coverNodeTest(r *request, provider string) {
	if provider != nodeCoverage {
		coverByWrapper(r, provider)
		return
	}
	// Each reporter needs a destination as soon as there are two.
	if !r.call.Has("--test-reporter") {
		r.call = r.call.Prepend("--test-reporter=spec")
	}
	if !r.call.Has("--test-reporter-destination") {
		r.call = r.call.Prepend("--test-reporter-destination=stdout")
	}
	r.call = r.call.Prepend(nodeCoverage, "--test-reporter=lcov", "--test-reporter-destination="+r.file("lcov.info"))
	r.coverageFile = r.await(r.file("lcov.info"))
}

// fileURL spells a path so that Node imports it on Windows too.
func fileURL(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}
