package runner

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// unattended holds the variables that every command gets: no prompt, no watch
// mode, no download by npx, no replayed result and no bytecode left behind.
var unattended = []string{
	"CI=true", "NG_CLI_ANALYTICS=false", "npm_config_yes=false", "npm_config_update_notifier=false",
	"TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DAEMON=false", "PYTHONDONTWRITEBYTECODE=1",
}

func environment(root string, step script.Step) []string {
	env := append(slices.Clone(unattended), "PATH="+searchPath(root, step))
	// Some tools colour their output under CI. Tests may check colours, so other runners are left alone.
	if len(step.Calls) > 0 && !slices.ContainsFunc(step.Calls, func(c script.Call) bool {
		return c.Role == script.Tests && c.Name != "vitest" && c.Name != "ng test"
	}) {
		env = append(env, "NO_COLOR=1")
	}
	return env
}

// searchPath puts the project's own tools, nearest first, before the machine's.
func searchPath(root string, step script.Step) string {
	scripts := "bin"
	if runtime.GOOS == "windows" {
		scripts = "Scripts"
	}
	var starts, folders []string
	for _, call := range step.Calls {
		starts = append(starts, call.Dir)
	}
	for _, start := range append(starts, step.Dir) {
		for _, dir := range npm.Ancestors(start) {
			for _, local := range []string{"node_modules/.bin", ".venv/" + scripts, "venv/" + scripts} {
				folder := filepath.Join(root, dir, local)
				// An earlier command of the same line may be the one that installs them.
				_, err := os.Stat(folder)
				if (err == nil || dir == start && len(step.Calls) > 0) && !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return strings.Join(append(folders, os.Getenv("PATH")), string(os.PathListSeparator))
}
