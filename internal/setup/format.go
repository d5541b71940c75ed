package setup

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// formatters are the tools that would judge the files that init creates, with the arguments that make them write.
var formatters = [][]string{
	{"prettier", "--write", "--ignore-unknown"},
	{"biome", "format", "--write", "--no-errors-on-unmatched", "--files-ignore-unknown=true"},
	{"oxfmt", "--no-error-on-unmatched-pattern"},
}

// toFormat picks the files that init created. One that it extended keeps its
// layout, unless that fails the format gate, which now sees it as touched.
func (p *project) toFormat(steps []Step) []string {
	var created, extended []string
	for _, step := range steps {
		if step.Action == "created" {
			created = append(created, step.File)
		} else if step.Action == "extended" && path.Ext(step.File) != ".gitignore" {
			extended = append(extended, step.File)
		}
	}
	if len(extended) == 0 || p.Unformatted == nil || p.detected.Command(config.Format) == nil {
		return created
	}
	failing := p.Unformatted()
	return append(created, slices.DeleteFunc(extended, func(file string) bool { return !slices.Contains(failing, file) })...)
}

// format puts files in the project's own style, so that its format gate
// passes them. Where a formatter fails, that gate will say so.
func format(ctx context.Context, root, folder string, names []string) {
	if len(names) == 0 {
		return
	}
	for _, formatter := range formatters {
		for dir := folder; ; dir = path.Dir(dir) {
			if tool, err := exec.LookPath(filepath.Join(root, dir, "node_modules", ".bin", formatter[0])); err == nil {
				args := append([]string{tool}, formatter[1:]...)
				for _, file := range names {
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
