package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

const fallowVersion = "3.54.0"

func output(dir string, args ...string) string {
	var stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	if args[0] == "git" {
		cmd.Env = gittest.Env()
	}
	out, err := cmd.Output()
	if err != nil {
		panic(fmt.Sprintf("%s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr))
	}
	return strings.TrimSpace(string(out))
}

func build(dir string) string {
	binary, ldflags := filepath.Join(dir, "agent-verify"), "-s -w"
	if runtime.GOOS == "linux" {
		ldflags += " -extldflags -static"
	}
	output(".", "go", "build", "-tags", "netgo,osusergo", "-ldflags", ldflags, "-o", binary, "github.com/vanmarkic/agent-verifier/cmd/agent-verify")
	return binary
}

// fallowBinary is fallow's native program. Its launcher would add the start of Node to each run.
var fallowBinary = sync.OnceValue(func() string {
	dir := filepath.Join(must(os.UserCacheDir()), "agent-verifier-e2e", "fallow-"+fallowVersion)
	glob := filepath.Join(dir, "node_modules", "@fallow-cli", "*", "fallow")
	if found, _ := filepath.Glob(glob); len(found) == 0 {
		check(os.MkdirAll(dir, 0o755))
		output(dir, "npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "fallow@"+fallowVersion)
	}
	return must(filepath.Glob(glob))[0]
})

// fallow runs in its quickest mode. What it cached is removed before each run.
func (r *repo) fallow(base string) command {
	scratch := r.dir + ".fallow"
	return command{
		dir:  r.dir,
		args: []string{fallowBinary(), "audit", "--base", base, "--format", "json", "--quiet", "--only", "dupes", "--no-css"},
		env:  []string{"TMPDIR=" + scratch, "DO_NOT_TRACK=1", "FALLOW_TELEMETRY=off", "FALLOW_UPDATE_CHECK=off"},
		prepare: func() {
			check(os.RemoveAll(filepath.Join(r.dir, ".fallow")))
			check(os.RemoveAll(scratch))
			check(os.Mkdir(scratch, 0o755))
		},
		exits: []int{0, 1},
	}
}
