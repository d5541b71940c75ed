package gate

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Lack is something that a command needs and that cannot be found.
type Lack struct {
	// Problem is a sentence without its full stop; Fix says what to do.
	Problem, Fix string
	// Coverage is set when only the coverage gate needs it.
	Coverage bool
	// Fatal is set when a run would fail for want of it. Otherwise the run lists it as not checked.
	Fatal bool
}

// Lacks returns what a command would miss in the checkout at root, whose files
// are given. It runs no gate; it may ask a tool for its version.
func Lacks(ctx context.Context, root string, files fs.FS, cfg config.Config, command config.Command) []Lack {
	var lacks []Lack
	add := func(l Lack) {
		if !slices.Contains(lacks, l) {
			lacks = append(lacks, l)
		}
	}
	steps := script.Expand(files, runner.Job{Command: command, Folder: cfg.Folder}.Dir(), command.Run)
	for _, step := range steps {
		for _, name := range runner.NotFound(ctx, root, step) {
			add(Lack{
				Problem: name + " cannot be found", Fix: "Install the project's dependencies, or put " + strings.Fields(name)[0] + " on PATH.",
				Fatal: !command.FromPreset || !command.Optional,
			})
		}
	}
	if command.Coverage != "" || len(lacks) > 0 {
		return lacks
	}
	for _, call := range runner.Runners(files, steps) {
		p := runner.ProviderOf(files, call)
		switch found := p.Found(ctx, root, files, call); {
		case p.Declared && !found:
			add(Lack{Problem: p.Name + " is not installed", Fix: "Install the project's dependencies.", Coverage: true, Fatal: true})
		case !p.Declared && (!found || !cfg.Coverage.Demanded):
			add(Lack{Problem: p.Absence(call), Fix: p.Remedy(), Coverage: true, Fatal: cfg.Coverage.Demanded})
		}
	}
	return lacks
}
