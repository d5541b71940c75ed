package shell

import (
	"slices"
	"strings"
	"testing"
)

// Each script runs "check". The verdicts are what bash does when it fails.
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
