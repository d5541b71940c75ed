package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Actions by how their names start.
const (
	// setUpActions install a language or a tool.
	setUpActions = "actions/setup- browser-actions/setup- pnpm/action-setup astral-sh/setup-uv oven-sh/setup-bun denoland/setup-deno" +
		" dtolnay/rust-toolchain actions-rs/toolchain actions-rust-lang/setup-rust-toolchain taiki-e/install-action snok/install-poetry" +
		" pdm-project/setup-pdm docker/setup- gradle/actions/setup-gradle extractions/setup-just"
	// idleActions keep a cache, or send a report.
	idleActions = "actions/cache actions/upload- swatinem/rust-cache codecov/ coverallsapp/ step-security/harden-runner" +
		" mozilla-actions/sccache-action"
	// scanners check something, and alter nothing.
	scanners = "github/codeql-action/ gradle/actions/wrapper-validation gradle/wrapper-validation-action actions/dependency-review-action" +
		" crate-ci/typos embarkstudios/cargo-deny-action obi1kenobi/cargo-semver-checks-action golang/govulncheck-action"
)

func isAmong(starts, name string) bool {
	return slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return strings.HasPrefix(name, start) })
}

var pin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w./-]+@[0-9a-f]{40})["']?[ \t]+#[ \t]*(?:tag=|pin@)?v?(\d+(?:\.\d+){0,2})(?:\s|$)`)
})

// notePins reads the comments that name the release of a commit. They are taken
// on trust, except for the action that gives the verdict.
func (r *reader) notePins(file string) {
	for _, match := range pin().FindAllStringSubmatch(r.tree.Text(file), -1) {
		if !strings.Contains(strings.ToLower(match[1]), "agent-verifier") {
			r.releases[match[1]] = match[2]
		}
	}
}

// action reads a step or job that uses an action or a workflow.
func (j *job) action(written *value.Value, own setup) {
	uses, inputs := j.fill(written.Get("uses").Str()), written.Get("with")
	name, ref, _ := strings.Cut(strings.ToLower(uses), "@")
	switch {
	case j.local(uses).At("runs.steps") != nil && j.depth < maxCalls:
		j.composite(j.local(uses), inputs, own)
	case name == "actions-rs/cargo":
		if toolchain := inputs.Get("toolchain"); toolchain != nil {
			own = own.at("rust", j.fill(toolchain.Str()))
		}
		if cross := j.fill(inputs.Get("use-cross").Str()); cross != "" && cross != "false" {
			own = own.with("cross", cross)
		}
		j.runs("cargo "+inputs.Get("command").Str()+" "+strings.ReplaceAll(inputs.Get("args").Str(), "\n", " "), session{setup: own})
	case name == "pre-commit/action":
		j.runs("pre-commit run "+cmp.Or(inputs.Get("extra_args").Str(), "--all-files"), session{setup: own})
	case name == "actions/checkout" && inputs.Get("path") == nil:
		after := own.with("checkout", "done")
		for _, input := range without(inputs, "persist-credentials fetch-depth fetch-tags token show-progress").Entries() {
			after = after.with("checkout."+input.Key, j.fill(flat(input.Value)))
		}
		j.keep(own, after)
	case isAmong(setUpActions, name):
		j.keep(own, j.setsUp(name, ref, inputs, own))
	case isAmong(idleActions, name) && !j.restoresSources(name, inputs):
	default:
		j.steps = append(j.steps, j.use(name, written, own.at(name, cmp.Or(j.releases[uses], ref))).unversioned())
		// An action that runs a script, as on a virtual machine, may do with it what it likes.
		if script := inputs.Get("run"); script != nil {
			j.runs(script.Str(), session{setup: own.with("within", name)})
		}
	}
}

// local returns the definition of an action of the repository, or nil.
func (j *job) local(uses string) *value.Value {
	if !strings.HasPrefix(uses, "./") {
		return nil
	}
	return j.tree.Value(j.tree.First(uses, "action.yml", "action.yaml"))
}

// composite reads the steps of a local action in its place. They do not take the job's defaults.
func (j *job) composite(action, inputs *value.Value, own setup) {
	inner := job{reader: j.reader, definition: action.Get("runs"), context: j.context, setup: own, within: j.within, depth: j.depth + 1}
	j.calls[call{j.within, action}] = true
	inner.knowProducers()
	inner.know("inputs.", value.Merge(defaultsOf(action.Get("inputs")), inputs, false))
	inner.add(action.At("runs.steps"))
	j.steps = append(j.steps, inner.steps...)
	j.keep(own, inner.setup)
}

// restoresSources reports whether an action is a cache that would replace files of the repository.
func (j *job) restoresSources(name string, inputs *value.Value) bool {
	return strings.HasPrefix(name, "actions/cache") && slices.ContainsFunc(strings.Fields(inputs.Get("path").Str()), func(written string) bool {
		fixed, _, _ := strings.Cut(written, "*")
		return fixed != "" && (j.tree.Has(path.Clean(fixed)) || len(j.tree.Under(path.Clean(fixed))) > 0)
	})
}

func (j *job) setsUp(name, ref string, inputs *value.Value, s setup) setup {
	if own := language(strings.TrimPrefix(name, "actions/setup-")); own != "" {
		s = s.at(own, "")
	} else if name == "dtolnay/rust-toolchain" {
		s = s.at("rust", ref)
	}
	for _, input := range inputs.Entries() {
		content, key := j.fill(flat(input.Value)), strings.TrimSuffix(input.Key, "-file")
		if key != input.Key {
			content = cmp.Or(j.versionIn(path.Clean(content)), content)
		}
		switch {
		case language(key) != "" || strings.HasSuffix(key, "version"):
			s = s.at(cmp.Or(language(key), name), content)
		case key == "tool":
			s = s.installing(strings.Fields(strings.ReplaceAll(content, ",", " ")), surely)
		case key == "architecture" && content != "x64" && content != "", key == "rustflags":
			s = s.with("installer."+key, content)
		}
	}
	return s
}

// versionIn returns the version that a set-up action reads from a file, or "".
func (j *job) versionIn(file string) string {
	if file == "go.mod" {
		return j.minimums()["go"]
	} else if text := strings.TrimSpace(j.tree.Text(file)); isNumbered(text) {
		return text
	}
	return ""
}

// use returns the step of an action that may check something. Its inputs are part
// of what it does, but for the fixed settings of what it is named as setting up.
func (j *job) use(name string, written *value.Value, s setup) step {
	var inputs []string
	setsUp := says(name, "setup install") && task.ActionCommand(written) == ""
	for _, input := range without(written.Get("with"), "run token github-token github_token repo-token").Entries() {
		if content := j.fill(flat(input.Value)); strings.HasSuffix(input.Key, "version") || input.Key == "toolchain" {
			s = s.at(cmp.Or(language(input.Key), name+" "+input.Key), content)
		} else if !setsUp || content != flat(input.Value) || says(input.Key, "script command args") {
			inputs = append(inputs, input.Key+"="+content)
		}
	}
	slices.Sort(inputs)
	used := opaque(strings.Join(append([]string{name}, inputs...), " "), s)
	if command := shell.Fields(task.ActionCommand(written)); len(command) > 0 {
		used.Role = j.role(command)
		used.Tampers = used.Tampers || len(shell.Parts(task.ActionCommand(written), true)) != 1
	}
	used.Tampers = used.Tampers && !isAmong(scanners, name)
	used.Checks = name != "actions/download-artifact"
	return used
}
