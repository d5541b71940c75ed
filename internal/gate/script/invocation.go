package script

import (
	"slices"
	"strings"
)

// invocation is a command that runs package scripts.
type invocation struct {
	manager string
	scripts []string
	// passed counts the command's last words, which go to the script.
	passed int
	dir    string
	// everywhere runs the scripts in each member of the workspace; filters, in some.
	everywhere bool
	filters    []string
	// env holds the variables that the flags give the script.
	env []string
}

// A manager is a program that runs package scripts. A flag that its entry does
// not list may change what runs, so a command with one is left as it stands.
type manager struct {
	name string
	// verbs may stand before the script's name; with needsVerb, one must.
	verbs     []string
	needsVerb bool
	// everywhere, filter and dir hold the words that choose packages; inert, flags that choose nothing.
	everywhere, filter, dir, inert []string
	// workspace is set when scripts run in every member by default; several, when it takes many scripts.
	workspace, several bool
	// ownsFlags is set when flags after the script's name are still the manager's, up to "--".
	ownsFlags bool
}

var managers = []manager{
	{
		name: "npm", verbs: []string{"run", "run-script"}, needsVerb: true, ownsFlags: true,
		everywhere: []string{"--workspaces", "-ws", "--ws"}, filter: []string{"--workspace", "-w"}, dir: []string{"--prefix"},
		inert: []string{"--if-present", "--silent", "-s", "--quiet", "-q"},
	},
	{
		name: "pnpm", verbs: []string{"run"},
		everywhere: []string{"-r", "--recursive", "recursive"}, filter: []string{"--filter", "-F"}, dir: []string{"-C", "--dir"},
		inert: []string{"--if-present", "--silent", "-s", "--parallel", "--stream", "--sequential", "--aggregate-output", "--workspace-concurrency", "--no-bail", "--reporter"},
	},
	{
		name: "yarn", verbs: []string{"run", "foreach"},
		everywhere: []string{"workspaces"}, filter: []string{"workspace", "--include"}, dir: []string{"--cwd"},
		inert: []string{"--silent", "-s", "-A", "--all", "-p", "--parallel", "-t", "--topological", "--topological-dev", "-v", "--verbose", "-i", "-pt", "-Ap", "-At", "-Apt", "-vtp"},
	},
	{name: "bun", verbs: []string{"run"}, needsVerb: true},
	{name: "node", verbs: []string{"--run"}, needsVerb: true, ownsFlags: true},
	{
		name: "turbo", verbs: []string{"run"}, workspace: true, several: true, ownsFlags: true, filter: []string{"--filter", "-F"},
		inert: []string{"--parallel", "--continue", "--concurrency", "--force", "--no-cache", "--no-daemon", "--output-logs"},
	},
	{
		name: "lerna", verbs: []string{"run"}, needsVerb: true, workspace: true, ownsFlags: true, filter: []string{"--scope"},
		inert: []string{"--parallel", "--stream", "--no-bail", "--concurrency"},
	},
	{name: "run-s", several: true, ownsFlags: true, inert: []string{"-l", "-s", "--silent", "-n", "-c"}},
	{name: "run-p", several: true, ownsFlags: true, inert: []string{"-l", "-s", "--silent", "-n", "-c", "--aggregate-output"}},
	{name: "npm-run-all", several: true, ownsFlags: true, inert: []string{"-l", "-s", "--serial", "--sequential", "-p", "--parallel", "--silent", "-n", "-c", "--aggregate-output"}},
}

// cosmetic holds the flags that change only what a manager prints, whichever takes them.
var cosmetic = []string{
	"--no-color", "--loglevel", "--log-order", "--log-prefix", "--ui", "--no-progress", "--no-prefix", "--print-label",
	"--print-name", "--reporter-hide-prefix", "--use-stderr", "--foreground-scripts", "--interlaced",
}

// builtIn holds the managers' own commands, which win over a script of the same name.
var builtIn = []string{"install", "i", "ci", "add", "exec", "dlx", "audit", "check", "publish", "pack", "version", "link", "list"}

func readInvocation(words []string) (invocation, bool) {
	at := slices.IndexFunc(managers, func(m manager) bool { return m.name == Program(words[0]) })
	if at < 0 {
		return invocation{}, false
	}
	m := managers[at]
	run := invocation{manager: m.name, everywhere: m.workspace}
	verb := false
	for i := 1; i < len(words); i++ {
		word := words[i]
		flag, value, joined := strings.Cut(word, "=")
		named := len(run.scripts) > 0
		switch {
		case named && word == "--":
			run.passed = len(words) - i - 1
			return run, true
		case named && (!m.ownsFlags || !m.several && !strings.HasPrefix(word, "-")):
			run.passed = len(words) - i
			return run, true
		case slices.Contains(m.verbs, word) && !named:
			verb = true
		case slices.Contains(m.everywhere, word):
			run.everywhere = true
		case slices.Contains(m.filter, flag), slices.Contains(m.dir, flag):
			if !joined && i+1 < len(words) {
				i++
				value = words[i]
			}
			if strings.Contains(value, "...") || strings.ContainsAny(value, "[{$^") {
				return run, false
			}
			if slices.Contains(m.dir, flag) {
				run.dir = value
			} else {
				run.filters = append(run.filters, value)
			}
		case m.name == "pnpm" && word == "--color":
			run.env = append(run.env, "FORCE_COLOR=1")
		case slices.Contains(m.inert, flag), slices.Contains(cosmetic, flag):
		case m.name == "npm" && !verb && (word == "test" || word == "t"):
			run.scripts = []string{"test"}
		case strings.HasPrefix(word, "-"), !verb && (m.needsVerb || !m.several && slices.Contains(builtIn, word)):
			return run, false
		default:
			run.scripts = append(run.scripts, word)
		}
	}
	return run, len(run.scripts) > 0
}
