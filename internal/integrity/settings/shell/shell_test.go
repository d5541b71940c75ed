package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// Each script runs "check". TestVerdictsAreThoseOfRealShells holds the verdicts to what shells do.
var scripts = []struct{ text, want string }{
	{"check", "gates"},
	{"a && check && b", "gates"},
	{"check && git diff --exit-code && b", "gates"},
	{"check && test -f out", "gates"},
	{"check || exit 1; b", "gates"},
	{"check || { echo no; exit $?; }", "muted"},
	{"check || true", "muted"},
	{"check || :", "muted"},
	{"check || echo failed", "muted"},
	{"check; exit 0", "muted"},
	{"check; b", "muted"},
	{"check; test -f out", "muted"},
	{"set -e; check; b", "gates"},
	{"set -e; set +e; check; b", "muted"},
	{"set -e; check && echo ok; b", "muted"},
	{"check | tee log", "muted"},
	{"set -euo pipefail; check | tee log; b", "gates"},
	{"check | tee log; exit ${PIPESTATUS[0]}", "gates"},
	{"check & wait", "muted"},
	{"check & pid=$!; b; wait $pid", "gates"},
	{"check; rc=$?; b; exit $rc", "gates"},
	{"rc=0; check || rc=1; b || rc=1; if [ $rc -ne 0 ]; then exit 1; fi", "gates"},
	{"rc=0; check || rc=$?; if [[ $rc != 0 ]]; then exit 1; fi", "gates"},
	{"check || [ $? -eq 5 ]", "gates"},
	{"if ! check; then echo no; exit 1; fi", "gates"},
	{"if ! check; then echo no; fi", "muted"},
	{"set -e; check || true; [ -f out ]", "muted"},
	{"set -e; trap 'exit 0' EXIT; check", "muted"},
	{"set -e; (cd web && check); b", "gates"},
	{"set -e; f() { \"$@\" || return 0; }; f check", "muted"},
	{"set -e; f() { \"$@\"; }; f check; b", "gates"},
	{"set -e; for d in a b; do (cd $d; check); done", "gates"},
	{"test -z \"$(check)\"", "gates"},
	{"echo $(check)", "muted"},
	{"T=check; exec ${T:-x}", "gates"},
	{"[ -n \"$SKIP\" ] || check", "sometimes"},
	{"if command -v check; then check; fi", "sometimes"},
	{"command -v check || exit 1; check", "gates"},
	{"exit 0; check", "absent"},
	{"true || check", "absent"},
	{"if false; then check; fi", "absent"},
	{"echo check # check", "absent"},
	{"check() { :; }; check", "absent"},
	{"check || exit 256", "muted"},
	{"set -e; done_() { b; exit 0; }; trap done_ EXIT; check", "muted"},
	{"set -e; done_() { rc=$?; [ $rc -eq 0 ] || exit $rc; exit 0; }; trap done_ EXIT; check", "gates"},
	{"trap 'exit 0' EXIT; trap - EXIT; check", "gates"},
	{"set -eo pipefail; { check; b; } | tee log", "gates"},
	{"set -e; { check; b; } | tee log", "muted"},
	{"set -e; export OUT=$(check); b", "muted"},
	{"set -e; OUT=$(check); b", "gates"},
	{"set -- --exclude; check; b", "muted"},
	{"set -e; f() { check; b; }; f || exit 1", "muted"},
	{"set -n; check", "absent"},
	{"while false; do check; done", "absent"},
	{"for d in; do check; done", "absent"},
}

func TestWhetherAFailureFailsTheScript(t *testing.T) {
	for _, script := range scripts {
		commands, err := Commands(Script{Text: script.text})
		got := "absent"
		switch i := slices.IndexFunc(commands, func(c Command) bool { return c.Words[0] == "check" }); {
		case i < 0:
		case !commands[i].CanFail:
			got = "muted"
		case !commands[i].Always:
			got = "sometimes"
		default:
			got = "gates"
		}
		if err != nil || got != script.want {
			t.Errorf("%s: got %s, %v; want %s", script.text, got, err, script.want)
		}
	}
}

func TestVerdictsAreThoseOfRealShells(t *testing.T) {
	bin := t.TempDir()
	// A check that fails also prints, as gofmt -l does.
	for name, body := range map[string]string{"check": `: >"$MARK"; [ "$STATUS" = 0 ] || { echo wrong; exit 1; }`, "a": ":", "b": ":", "git": ":"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	shells := []string{"sh"}
	if _, err := exec.LookPath("bash"); err == nil {
		shells = append(shells, "bash")
	}
	dir, mark := t.TempDir(), filepath.Join(bin, "ran")
	if err := os.CopyFS(dir, fstest.MapFS{"out": {}, "web/x": {}, "a/x": {}, "b/x": {}}); err != nil {
		t.Fatal(err)
	}
	run := func(shell, text, status string) (passed, checked bool) {
		command := exec.CommandContext(t.Context(), shell, "-c", text)
		command.Dir, command.Env = dir, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "MARK=" + mark, "STATUS=" + status}
		passed = command.Run() == nil
		return passed, os.Remove(mark) == nil
	}
	for _, shell := range shells {
		for _, script := range scripts {
			if shell == "sh" && slices.ContainsFunc([]string{"pipefail", "PIPESTATUS", "[["}, func(s string) bool { return strings.Contains(script.text, s) }) {
				continue
			}
			healthy, checked := run(shell, script.text, "0")
			passed, _ := run(shell, script.text, "1")
			if !healthy || checked != (script.want != "absent") || passed != (script.want == "absent" || script.want == "muted") {
				t.Errorf("%s -c %q: passes %t, runs the check %t, passes when it fails %t; want %s", shell, script.text, healthy, checked, passed, script.want)
			}
		}
	}
}

func TestWords(t *testing.T) {
	commands, err := Commands(Script{Text: "F='-a -b'; L=(x 'y z')\ncd web\nK=1 run $F \"$F\" \"${L[@]}\" \"$@\" $U a\\ b", Args: []string{"p"}})
	if err != nil {
		t.Fatal(err)
	}
	got := commands[0]
	if words := strings.Join(got.Words, "|"); words != "run|-a|-b|-a -b|x|y z|p|$U|a b" || got.Dir != "web" || got.Line != 3 || got.Env["K"] != "1" {
		t.Errorf("got %+v", got)
	}
	if words := []string{"-m", "not slow", "it's"}; !slices.Equal(Fields(Join(words)), words) {
		t.Errorf("Join(%q) = %s", words, Join(words))
	}
}

func TestEndlessScriptsAreRefused(t *testing.T) {
	for _, text := range []string{"f() { f; f; }; f", strings.Repeat("(", 200) + "a" + strings.Repeat(" )", 200)} {
		if _, err := Commands(Script{Text: text}); err == nil {
			t.Errorf("no error for %.30s", text)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for _, script := range scripts {
		f.Add(script.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		commands, _ := Commands(Script{Text: text})
		for _, command := range commands {
			if len(command.Words) == 0 {
				t.Errorf("a command without words in %q", text)
			}
		}
	})
}

func TestPartsKnowWhoseFailureCounts(t *testing.T) {
	for script, want := range map[string][]bool{
		"a\nb": {true, true}, "a\nb && c": {true, true, true}, "a && b\nc": {false, true, true}, "! a\nb": {false, true},
		"if a; then b && c; fi\nd": {false, true}, "set +e\na": nil, "a\nexit $?": nil,
	} {
		var got []bool
		for _, part := range Parts(script, true) {
			got = append(got, part.Counts)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", script, got, want)
		}
	}
}

func TestPartsKnowWhatOutlastsThem(t *testing.T) {
	for script, want := range map[string]bool{
		"A=1 a": false, "a >/dev/null 2>&1 <b": false, "a > b": true, "(a >> b)": true, "A=1": true, "export A": true, "a() { b; }": true, "a &": true,
	} {
		if got := Parts(script, true)[0].Alters; got != want {
			t.Errorf("%q gives %v, want %v", script, got, want)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add("A=1 go test -tags 'x y' ./... && go vet\n")
	f.Add("if a; then cat <<E\n$(b)\nE\nfi > `c`")
	f.Fuzz(func(t *testing.T, script string) {
		for _, part := range Parts(script, true) {
			if slices.ContainsFunc(part.Commands, func(words []string) bool { return len(words) == 0 }) {
				t.Error("a command has no words")
			}
		}
	})
}
