package runner

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/python"
)

// pytestProvider prefers the plugin. coverage.py alone does not see the workers of pytest-xdist.
func pytestProvider(files fs.FS, call script.Call) Provider {
	project := python.Read(files, call.Dir)
	plugin := call.Has("--cov") || project.Uses("pytest-cov") || project.Says("--cov")
	parallel := call.Has("-n", "--numprocesses") || project.Says("-n") || project.Says("--numprocesses")
	if !plugin && !parallel && len(call.Launcher) == 0 && project.Uses("coverage") {
		return Provider{Name: "coverage", Declared: true}
	}
	return Provider{Name: "pytest-cov", Declared: plugin}
}

func coverPytest(r *request, provider string) {
	r.env = append(r.env, "COVERAGE_FILE="+r.file("raw"))
	r.coverageFile = r.await(r.file("coverage.xml"))
	if provider == "coverage" {
		coverByCoveragePy(r)
		return
	}
	// A floor in the project's coverage settings binds only the runs that the project itself measures.
	if !r.call.Has("--cov") && !python.Read(r.Files, r.call.Dir).Says("--cov") {
		r.call = r.call.Append("--cov", "--cov-fail-under=0")
	}
	r.call = r.call.Without("--no-cov").Append("--cov-report=xml:" + r.file("coverage.xml"))
	// Only pytest knows which plugins its interpreter has.
	r.retry = func(ran Ran) bool {
		if !slices.ContainsFunc(ran.Preview, func(line string) bool {
			return strings.Contains(line, "error: unrecognized arguments:") && strings.Contains(line, " --cov")
		}) {
			return false
		}
		if p := pytestProvider(r.Files, r.original); p.Declared {
			r.unmeasured(NotInstalled, p.Name+" is not installed")
		} else {
			r.unmeasured(Undeclared, p.Absence(r.original))
		}
		r.Coverage = false
		return true
	}
}

func coverByCoveragePy(r *request) {
	if _, found := Find(r.space.Root(), r.call.Dir, "coverage"); !found {
		r.coverageFile = nil
		r.unmeasured(NotInstalled, "coverage is not installed")
		return
	}
	r.call.Launcher, r.call.Program = []string{"coverage", "run", "--parallel-mode", "-m"}, []string{"pytest"}
	r.after = func(ctx context.Context) {
		// If either fails, the report is missing, and the log says why.
		for _, args := range [][]string{{"combine", "-q"}, {"xml", "-q", "-i", "--fail-under=0", "-o", r.file("coverage.xml")}} {
			r.space.Run(ctx, process.Spec{
				Args: append([]string{"coverage"}, args...), Dir: r.call.Dir, Output: r.Output, Timeout: 5 * time.Minute,
				Env: slices.Concat(environment(r.space.Root(), script.Step{Dir: r.call.Dir}), r.env),
			})
		}
	}
}
