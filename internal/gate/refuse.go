package gate

import (
	"path"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// refuse fails a gate before it starts, if its command would pass for the wrong reason.
func (r *commandRun) refuse() bool {
	for _, step := range r.job.Steps {
		for _, call := range step.Calls {
			f := finding.Finding{Code: r.code(), Line: 1, Reproduce: r.reproduceStep(step)}
			switch {
			case r.removes(call):
				f.File = path.Join(call.Dir, "package.json")
				f.Summary = "The change removes " + call.Package + ", which " + r.command.Name + " runs"
				f.Help = "Keep the dependency. To move to another tool, name it under commands in the config."
			case r.code() == finding.TypecheckFailed && call.EmptyProject(r.Change.Head) != "":
				f.File = call.EmptyProject(r.Change.Head)
				f.Summary = call.Name + " checks nothing: " + f.File + " lists no files of its own"
				f.Help = "Run " + call.Name + " -b, or " + call.Name + " -p on each project that the file references."
			default:
				continue
			}
			f.Fingerprint = finding.Fingerprint(f.Code, f.File, f.Summary)
			r.fail(report.GateFailed, f)
			return true
		}
	}
	return false
}

// removes reports whether the change drops the package of a call. It may still be in node_modules, until the next install.
func (r *commandRun) removes(call script.Call) bool {
	return call.Package != "" && r.command.FromPreset &&
		npm.Declared(r.Change.Base, call.Dir, call.Package) && !npm.Declared(r.Change.Head, call.Dir, call.Package)
}
