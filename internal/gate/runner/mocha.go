package runner

import (
	"io/fs"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

func askMocha(r *request) {
	reporter := r.asset("mocha.cjs", "__RESULTS__", literal(r.file("results.jsonl")))
	r.call = r.call.WithoutValued("--reporter", "-R").Append("--reporter=" + reporter)
	r.readFile(r.file("results.jsonl"), readEvents)
	r.rerun = func(t Test) []string {
		return r.command(append(slices.Clone(r.original.Args), "--grep", titlePattern(t))...)
	}
}

func wrapperAt(call script.Call) int {
	return slices.IndexFunc(call.Launcher, func(word string) bool { return slices.Contains([]string{"c8", "nyc"}, script.Program(word)) })
}

// wrapperProvider serves the runners that are measured from outside.
func wrapperProvider(files fs.FS, call script.Call) Provider {
	if at := wrapperAt(call); at >= 0 {
		return Provider{Name: script.Program(call.Launcher[at]), Declared: true}
	}
	return npmProvider(files, call.Dir, "c8", "nyc")
}

func coverByWrapper(r *request, wrapper string) {
	flags := []string{"--reporter=json", "--report-dir=" + r.file("coverage")}
	at := wrapperAt(r.call)
	if at < 0 {
		r.call.Launcher = slices.Concat([]string{wrapper}, flags, []string{"--temp-directory=" + r.file("raw")}, r.call.Launcher)
	} else {
		own := script.Call{Args: r.call.Launcher[at+1:]}.WithoutValued("--report-dir", "--reports-dir", "-o")
		// A later step may report from the raw data where it usually lies.
		if len(r.Steps) == 1 && !own.Has("--temp-directory", "--temp-dir", "-t") {
			flags = append(flags, "--temp-directory="+r.file("raw"))
		}
		r.call.Launcher = slices.Concat(r.call.Launcher[:at+1], flags, own.Args)
	}
	r.coverageFile = r.await(r.file("coverage/coverage-final.json"))
}
