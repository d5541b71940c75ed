package definition

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// tightening lists the flags with which a command checks no less.
type tightening struct {
	command, switches string
	// valued lists those that take the next word; features, those whose next word lists Cargo features.
	valued, features string
	// floors lists those whose number, after "=", may rise.
	floors string
}

var tightenings = []tightening{
	{command: "go test", switches: "-race -shuffle=on -vet=all -benchmem -v -cover -covermode=atomic", valued: "-bench"},
	{command: "cargo clippy", switches: cargoSwitches + " --tests --all-targets -Dwarnings", valued: "-D", features: "--features"},
	{command: "cargo", switches: cargoSwitches, features: "--features --optional-deps"},
	{command: "cross", switches: cargoSwitches, features: "--features"},
	{command: "npm", switches: "--engine-strict --no-audit --no-fund"},
	{command: "pytest", switches: "--strict-markers --strict-config -Werror -v -vv -ra --color=yes --cov-branch", floors: "--cov-fail-under"},
	{command: "coverage report", switches: "-m --show-missing", floors: "--fail-under"},
	{command: "mypy", switches: "--strict"},
	{command: "eslint", switches: "--max-warnings=0 --report-unused-disable-directives"},
}

const cargoSwitches = "--all --workspace --all-features --locked --no-fail-fast --verbose"

// parts takes a script apart. Each expression stands as a variable of its own.
func parts(script string, errexit bool) []shell.Part {
	return shell.Parts(expression().ReplaceAllStringFunc(script, func(written string) string {
		return "${x" + hex.EncodeToString([]byte(written)) + "}"
	}), errexit)
}

// isHarmlessScript reports whether a new script leaves what runs after it as it was. One with a shell of its own may change folder.
func isHarmlessScript(script string, ownShell bool) bool {
	all := parts(script, true)
	return len(all) > 0 && !slices.ContainsFunc(all, func(part shell.Part) bool { return !isHarmless(part, ownShell) })
}

func isHarmless(part shell.Part, ownShell bool) bool {
	return !part.Alters && !slices.ContainsFunc(part.Commands, func(words []string) bool {
		return !task.Harmless(words) && (!ownShell || !wordlist.Has("cd pushd popd set exit", words[0]))
	})
}

// checksMore reports whether a script only gains harmless commands, and flags that tighten.
func (g growth) checksMore(before, after string) bool {
	follows := func(old, now shell.Part) bool {
		same := old.Text == now.Text || old.Words != nil && (tightened(old.Words, now.Words, g.retired) || installsMore(old.Words, now.Words))
		return same && (now.Counts || !old.Counts && now.Chained == old.Chained)
	}
	// A link that fails unnoticed would skip the rest of its chain.
	mayAdd := func(now shell.Part, _ bool) bool { return (now.Counts || !now.Chained) && isHarmless(now, false) }
	old, now := parts(before, g.errexit), parts(after, g.errexit)
	// A command that names a deleted package may go, unless it changes folder for those after it.
	old = slices.DeleteFunc(old, func(part shell.Part) bool {
		return g.retired.names(part.Text) && !strings.HasPrefix(part.Text, "cd ") && !g.retired.names(after)
	})
	return len(old) > 0 && extends(old, now, follows, mayAdd)
}

// installsMore reports whether an installer only gains packages.
func installsMore(before, after []string) bool {
	isPackage := func(word string, _ bool) bool { return !strings.HasPrefix(word, "-") }
	return task.Installs(before) && task.Installs(after) && extends(before, after, func(old, now string) bool { return old == now }, isPackage)
}

// tightened reports whether a command is as it was, but for flags that tighten.
func tightened(before, after []string, gone retired) bool {
	line := strings.Join(task.Unwrapped(before), " ") + " "
	known := slices.IndexFunc(tightenings, func(t tightening) bool { return strings.HasPrefix(line, t.command+" ") })
	if known < 0 {
		return slices.Equal(before, after)
	}
	// What launches the command stays as it is.
	start := slices.Index(before, strings.Fields(line)[0])
	if start < 0 || len(after) < start || !slices.Equal(before[:start], after[:start]) {
		return slices.Equal(before, after)
	}
	before, after = before[start:], after[start:]
	t, previous := tightenings[known], ""
	for ; len(after) > 0; after = after[1:] {
		word := after[0]
		switch {
		case len(before) > 0 && t.upholds(previous, before[0], word, gone):
			before, previous = before[1:], word
		case t.mayTakeValue(previous):
			return false
		case wordlist.Has(t.switches, word):
		case t.features != "" && strings.HasPrefix(word, "--features=") && plainNames().MatchString(word[len("--features="):]):
		case wordlist.Has(t.valued+" "+t.features, word) && len(after) > 1 && plainNames().MatchString(after[1]):
			after = after[1:]
		default:
			return false
		}
	}
	return len(before) == 0
}

// upholds reports whether a word asks for all that the old one in its place did.
func (t tightening) upholds(previous, old, now string, gone retired) bool {
	flag, was, _ := strings.Cut(old, "=")
	is, sameFlag := strings.CutPrefix(now, flag+"=")
	switch {
	case old == now:
		return true
	case sameFlag && wordlist.Has(t.floors, flag):
		before, errBefore := strconv.ParseFloat(was, 64)
		after, errAfter := strconv.ParseFloat(is, 64)
		return errBefore == nil && errAfter == nil && after >= before
	case wordlist.Has(t.features, flag) && was != "":
		return now == "--all-features" || sameFlag && gone.moreFeatures(was, is)
	}
	return wordlist.Has(t.features, previous) && gone.moreFeatures(old, now)
}

// mayTakeValue reports whether a flag that is put after a word might be read as something else.
func (t tightening) mayTakeValue(word string) bool {
	isFlag := strings.HasPrefix(word, "-") && !strings.Contains(word, "=")
	return word == "" || word[0] == '$' || isFlag && !wordlist.Has(t.switches, word)
}

var plainNames = sync.OnceValue(func() *regexp.Regexp {
	const names = `[\w.][\w./-]*(?:[ ,]+\w[\w./-]*)* *`
	return regexp.MustCompile(`^(?:` + names + `|"` + names + `"|'` + names + `')$`)
})

// moreFeatures reports whether a list of names keeps all that it had, and that the project still has.
func (r retired) moreFeatures(before, after string) bool {
	names := func(list string) []string {
		return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(`"', `, r) })
	}
	kept := map[string]bool{}
	for _, name := range names(after) {
		kept[name] = true
	}
	return plainNames().MatchString(after) && !slices.ContainsFunc(names(before), func(name string) bool { return !kept[name] && !slices.Contains(r.features, name) })
}

// listsFeatures reports whether a variable is named as a list of Cargo features to turn on.
func (g growth) listsFeatures(name string) bool {
	words := strings.Split(name, "_")
	negative := slices.ContainsFunc(words, func(word string) bool {
		return wordlist.Has("NO SKIP SKIPPED EXCLUDE EXCLUDED DISABLE DISABLED IGNORE IGNORED", word)
	})
	return g.features && !negative && words[len(words)-1] == "FEATURES"
}
