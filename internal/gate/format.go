package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/gotool"
)

// formatter holds the flags that make a formatter check one file, and mend it.
type formatter struct {
	tool, check, mend string
	// prints is set when it reports no line, and prints the formatted file if given no flag.
	prints bool
}

var formatters = []formatter{
	{"prettier", "--check", "--write", true},
	{"gofmt", "-d", "-w", true},
	{"ruff format", "--diff", "--", false},
	{"black", "--diff", "--", false},
}

// maxPlaced is how many unformatted files are formatted again to find their line.
const maxPlaced = 3

// formatSettings holds the names of the files that tell a formatter what to do.
var formatSettings = []string{".prettierrc*", "prettier.config.*", ".editorconfig", "biome.json*", "*rustfmt.toml"}

func (r *commandRun) findFormatSettings() bool {
	return slices.ContainsFunc(r.Change.Files, func(f change.File) bool {
		return slices.ContainsFunc(formatSettings, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(f.Path))
			return matched
		})
	})
}

// goIgnores reports whether a Go file is one that the go command itself passes over.
func goIgnores(file string) bool {
	return path.Ext(file) == ".go" && gotool.Foreign(file)
}

// onFile returns a formatter's call for one file, with the call's own settings file.
func onFile(call script.Call, file string, flags ...string) script.Call {
	name := locate.Relative(call.Dir, file)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	if settings := call.Value("--config"); settings != "" {
		flags = append([]string{"--config", settings}, flags...)
	}
	call.Args = slices.Concat(flags, []string{name})
	return call
}

func formatterOf(call script.Call) (formatter, bool) {
	at := slices.IndexFunc(formatters, func(f formatter) bool { return f.tool == call.Name })
	return formatters[max(at, 0)], at >= 0
}

// rateFormatting makes a warning of a file that was just as unformatted before the change, and says how to mend any other.
func (r *commandRun) rateFormatting(f *finding.Finding, call script.Call) {
	if tool, ok := formatterOf(call); ok {
		f.Reproduce = r.reproduce(call.Dir, onFile(call, f.File, tool.check).Words())
		f.Help = "Run: " + r.reproduce(call.Dir, onFile(call, f.File, tool.mend).Words())
	}
	if !r.touched[f.File] && !r.changesFormatSettings() {
		f.Severity, f.Summary, f.Help = finding.Info, f.Summary+" (the change does not touch it)", oldDebtHelp
	}
}

// placeFormatting finds the first line that a formatter would change, where it named only the file.
func (r *commandRun) placeFormatting(ctx context.Context, step script.Step, found []finding.Finding) {
	if !step.Plain {
		return
	}
	tool, ok := formatterOf(step.Calls[0])
	for i, f := range found[:min(len(found), maxPlaced)] {
		if !ok || !tool.prints || !failing(f) || f.File == "" || f.Column != 0 {
			continue
		}
		lines, n, wanted := r.sourceLines(f.File), 0, ""
		output := &diagnostic.Lines{Width: 1 << 20, Each: func(line string) {
			if wanted == "" && n < len(lines) && line == lines[n] {
				n++
			} else if wanted == "" {
				wanted = "+ " + line
			}
		}}
		job := r.job
		job.Command = config.Command{TimeoutMs: r.command.TimeoutMs}
		job.Steps, job.Output = []script.Step{step.With(0, onFile(step.Calls[0], f.File))}, output
		if outcome := runner.Run(ctx, r.Space, job); outcome.Process.OK() && wanted != "" && n < len(lines) {
			found[i].Line, found[i].Evidence = n+1, r.evidence([]string{f.Evidence, "- " + lines[n], wanted})
		}
	}
}
