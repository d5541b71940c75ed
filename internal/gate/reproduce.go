package gate

import (
	"path/filepath"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Every command here is for a person to run in the project's folder, with their own PATH.

func (r *commandRun) reproduceCommand() string {
	if len(r.job.Steps) == 1 {
		return r.reproduceStep(r.job.Steps[0])
	}
	for _, step := range r.job.Steps {
		if strings.HasPrefix(r.command.Run, step.Line) && len(step.Calls) > 0 {
			return r.reproduceGate()
		}
	}
	return r.from(r.job.Dir(), r.command.Run)
}

func (r *commandRun) reproduceStep(step script.Step) string {
	for i, call := range step.Calls {
		if r.command.FromPreset {
			call = runner.OnlyChecking(call)
		}
		call = runner.Once(call)
		if len(call.Launcher) == 0 {
			call.Program = append(r.starter(call.Dir, call.Program[0]), call.Program[1:]...)
		} else {
			call.Launcher = append(r.starter(call.Dir, call.Launcher[0]), call.Launcher[1:]...)
		}
		step = step.With(i, call)
	}
	line := step.Show()
	if r.command.FromPreset && step.Plain && step.Calls[0].Name == "pytest" {
		line = "PYTHONPATH=" + runner.PythonSources(r.Change.Head, step.Dir) + " " + line
	}
	return r.from(step.Dir, line)
}

func (r *commandRun) reproduce(dir string, words []string) string {
	var quoted []string
	started := false
	for _, word := range words {
		spelled := []string{word}
		if !started && !strings.Contains(word, "=") {
			spelled, started = r.starter(dir, word), true
		}
		for _, s := range spelled {
			quoted = append(quoted, script.Quote(s))
		}
	}
	return r.from(dir, strings.Join(quoted, " "))
}

// starter returns the words that start a program which only our own PATH would find.
func (r *commandRun) starter(dir, program string) []string {
	key := [2]string{dir, program}
	if _, ok := r.programs[key]; !ok {
		r.programs[key], _ = runner.Find(r.Space.Root(), dir, program)
	}
	found := r.programs[key]
	local, err := filepath.Rel(filepath.Join(r.Space.Root(), dir), found)
	switch {
	case !strings.HasPrefix(found, r.Space.Root()) || err != nil || strings.ContainsAny(program, `/\`):
		return []string{program}
	case strings.Contains(found, "node_modules"):
		return []string{"npx", program}
	}
	return []string{filepath.ToSlash(local)}
}

func (r *commandRun) from(dir, line string) string {
	if relative := locate.Relative(r.Config.Folder, dir); relative != "." {
		return "cd " + script.Quote(relative) + " && " + line
	}
	return line
}
