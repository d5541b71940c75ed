package runner

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Find returns the file that a program's name means for a command in dir, which is relative to root.
func Find(root, dir, program string) (string, bool) {
	folders := filepath.SplitList(searchPath(root, script.Step{Dir: dir}))
	if filepath.IsAbs(program) {
		folders = []string{""}
	} else if strings.ContainsAny(program, `/\`) {
		folders = []string{filepath.Join(root, dir)}
	}
	for _, folder := range folders {
		if name := filepath.Join(folder, program); filepath.IsAbs(name) {
			if found, err := exec.LookPath(name); err == nil {
				return found, true
			}
		}
	}
	return "", false
}

// NotFound returns the programs that a step starts first, or that we know in it, which cannot be found.
func NotFound(ctx context.Context, root string, step script.Step) []string {
	var missing []string
	for _, program := range step.Programs() {
		if _, ok := Find(root, step.Dir, program); !ok {
			missing = append(missing, program)
		}
	}
	for _, call := range step.Calls {
		first := call.Words()[0]
		if _, ok := Find(root, call.Dir, first); !ok {
			missing = append(missing, first)
		} else if _, ok := Find(root, call.Dir, call.Program[0]); !ok && first == "npx" {
			missing = append(missing, call.Program[0])
		} else if first == "cargo" || slices.Contains(call.Launcher, "-m") {
			// Only the launcher knows its subcommands and modules.
			if _, ok := version(ctx, root, call, "--help"); !ok {
				missing = append(missing, call.Name)
			}
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// version returns what a call's tool prints when given only a flag.
func version(ctx context.Context, root string, call script.Call, flag string) (string, bool) {
	var output strings.Builder
	result := process.Run(ctx, process.Spec{
		Args: slices.Concat(call.Launcher, call.Program, []string{flag}), Dir: filepath.Join(root, call.Dir),
		Env: append(os.Environ(), environment(root, script.Step{Dir: call.Dir})...), Output: &output, Timeout: time.Minute,
	})
	return output.String(), result.OK()
}
