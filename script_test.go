package verifier_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vanmarkic/agent-verifier/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agent-verify": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

// TestScripts uses the command as a person would, on real git repositories.
func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

func runScripts(t *testing.T, dir string) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(goCache)), "GOTOOLCHAIN=local", "HOME="+env.WorkDir,
				"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+env.WorkDir,
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
				"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"baseline": baseline, "commit": commit, "exits": exits, "json": checkJSON, "replace": replace,
		},
	})
}

// baseline commits the working directory as the branch main, and starts the branch work.
func baseline(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	commit(ts, false, nil)
	ts.Check(ts.Exec("git", "checkout", "-q", "-b", "work"))
}

func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "step"))
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o644))
}

// exits CODE ARGS... runs agent-verify. A report that it prints must fit the published schema.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("agent-verify", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if out := ts.ReadFile("stdout"); strings.Contains(out, "\n  \"primaryFailure\"") {
		ts.Check(fitsReportSchema([]byte(out)))
	}
}

// json PATH=VALUE... checks the last output; PATH:NAME sets a variable. A list has a "length".
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	for _, arg := range args {
		path, want, compare := strings.Cut(arg, "=")
		if !compare {
			if path, want, _ = strings.Cut(arg, ":"); want == "" {
				ts.Fatalf("%q neither checks nor sets anything", arg)
			}
		}
		got := fmt.Sprint(follow(document, path))
		if !compare {
			ts.Setenv(want, got)
		} else if got != want {
			ts.Fatalf("%s is %s, want %s", path, got, want)
		}
	}
}

// follow finds a list's element by its index, its name or its code.
func follow(node any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		list, isList := node.([]any)
		object, _ := node.(map[string]any)
		if node = object[key]; isList && key == "length" {
			node = len(list)
		}
		for i, item := range list {
			if entry, _ := item.(map[string]any); strconv.Itoa(i) == key || entry["name"] == key || entry["code"] == key {
				node = item
				break
			}
		}
	}
	return node
}
