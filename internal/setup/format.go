package setup

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// formatters are the tools that would judge the files that init creates, with the arguments that make them write.
var formatters = [][]string{
	{"prettier", "--write", "--ignore-unknown"},
	{"biome", "format", "--write", "--no-errors-on-unmatched", "--files-ignore-unknown=true"},
	{"oxfmt", "--no-error-on-unmatched-pattern"},
}

// format puts new files in the project's own style, so that its format gate
// passes them. Where a formatter fails, that gate will say so.
func format(ctx context.Context, root, folder string, created []string) {
	if len(created) == 0 {
		return
	}
	for _, formatter := range formatters {
		for dir := folder; ; dir = path.Dir(dir) {
			if tool, err := exec.LookPath(filepath.Join(root, dir, "node_modules", ".bin", formatter[0])); err == nil {
				args := append([]string{tool}, formatter[1:]...)
				for _, file := range created {
					args = append(args, filepath.Join(root, file))
				}
				process.Run(ctx, process.Spec{Args: args, Dir: filepath.Join(root, folder), Env: os.Environ(), Output: io.Discard, Timeout: time.Minute})
				break
			}
			if dir == "." {
				break
			}
		}
	}
}
