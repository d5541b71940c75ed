package runner

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

func vitestRunsTests(_ fs.FS, call script.Call) bool {
	return len(call.Args) == 0 || !slices.Contains([]string{"bench", "list", "init"}, call.Args[0])
}

func vitestProvider(files fs.FS, call script.Call) Provider {
	return npmProvider(files, call.Dir, "@vitest/coverage-v8", "@vitest/coverage-istanbul")
}

func askVitest(r *request) {
	r.call = r.call.WithoutValued("--outputFile", "--outputFile.json")
	if !r.call.Has("--reporter") {
		r.call = r.call.Append("--reporter=default")
	}
	r.call = r.call.Append("--reporter=json", "--outputFile.json="+r.file("results.json"))
	if major, known := npm.Major(r.Files, r.call.Dir, "vitest"); (!known || major >= 3) && !r.call.Has("--includeTaskLocation") {
		r.call = r.call.Append("--includeTaskLocation")
	}
	r.readFile(r.file("results.json"), readVitest)
	r.rerun = func(t Test) []string {
		return r.command(slices.Concat([]string{"run"}, flagsOf(r.original, "--config", "-c", "--root"), []string{r.relative(t), "-t", titlePattern(t)})...)
	}
}

func coverVitest(r *request, provider string) {
	r.call = r.call.Without("--coverage", "--no-coverage", "--coverage.enabled").WithoutValued("--coverage.reportsDirectory").
		Append("--coverage.enabled", "--coverage.reporter=json", "--coverage.reportsDirectory="+r.file("coverage"))
	if strings.HasSuffix(provider, "istanbul") && !r.call.Has("--coverage.provider") {
		r.call = r.call.Append("--coverage.provider=istanbul")
	}
	r.coverageFile = r.await(r.file("coverage/coverage-final.json"))
}

func readVitest(data []byte, tree *locate.Tree) (Results, error) {
	return readJest(data, tree, Unfinished)
}
