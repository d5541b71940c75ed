package pipeline

import (
	"cmp"
	"encoding/hex"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// session is a shell that runs scripts one after another. A script may change its folder and variables.
type session struct {
	*reader
	setup
	errexit bool
	steps   []step
}

// run adds the steps of a script.
func (s *session) run(script string) {
	// What is left of an expression stands as a variable of its own.
	script = expression.Replace(script, func(written string) string { return "${x" + hex.EncodeToString([]byte(written)) + "}" })
	key := strconv.FormatBool(s.errexit) + script
	if _, known := s.parts[key]; !known {
		s.parts[key] = shell.Parts(script, s.errexit)
	}
	if whole := shell.Canonical; s.parts[key] == nil && whole(script) != "" {
		s.steps = append(s.steps, opaque(whole(script), s.with("errexit", strconv.FormatBool(s.errexit))))
	}
	// A link that fails unnoticed skips the rest of its chain.
	var links []string
	for _, part := range s.parts[key] {
		if !part.Chained {
			links = nil
		}
		if s.full(s.setup) {
			return
		} else if len(links) > 0 || !s.configures(part) {
			s.command(part, links)
		}
		if !part.Counts {
			links = append(links, part.Text)
		}
	}
}

var (
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*=`) })
	// plumbing puts a folder of the user's own tools on the path, or tells where a cache is.
	plumbing = sync.OnceValue(func() *regexp.Regexp {
		const folder = `(?:\$HOME|~|\$GOPATH|\$\(go env GOPATH\))[\w./]*/bin`
		const cache = `^echo "?(?:::set-output name=[\w-]+::|[\w-]+=)\$\(\w+ (?:cache dir|config get cache|store path|env GO\w*CACHE)\)"?(?: >> ?"?\$GITHUB_OUTPUT"?)?$|`
		return regexp.MustCompile(cache + `^(?:echo "?` + folder + `"? >> ?"?\$GITHUB_PATH"?|export PATH="?(?:\$PATH:` + folder + `|` + folder + `:\$PATH)"?)$`)
	})
)

// configures follows a command that changes the session, and reports whether it is one.
func (s *session) configures(part shell.Part) bool {
	words := s.expand(part.Words)
	switch line := strings.Join(words, " "); {
	case plumbing().MatchString(part.Text):
	case len(words) == 0 || len(part.Commands) > 1:
		return false
	case words[0] == "cd" && len(words) == 2:
		s.setup = s.in(words[1])
	case words[0] == "set" && strings.Trim(strings.TrimSuffix(line[len("set"):], "o pipefail"), " -euxv") == "":
		if strings.HasSuffix(line, "pipefail") {
			s.setup = s.with("pipefail", "on")
		}
	case strings.HasPrefix(line, "rustup default ") || strings.HasPrefix(line, "rustup override set "):
		s.setup = s.at("rust", words[len(words)-1])
	case len(part.Commands) == 0 && !strings.Contains(part.Text, "=("):
		s.setup = s.assign(words)
	default:
		return false
	}
	return true
}

func (s setup) in(dir string) setup { return s.with("dir", path.Join(s.options["dir"], dir)) }

// assign sets the variables of words such as "A=b".
func (s setup) assign(words []string) setup {
	for _, word := range words {
		if name, content, sets := strings.Cut(word, "="); sets {
			s = s.variable(name, content)
		}
	}
	return s
}

// expand returns words without their quotes, and with the variables that are known.
func (s setup) expand(written []string) []string {
	line := strings.Join(written, " ")
	if !strings.ContainsAny(line, `$"'\`) {
		return written
	}
	env := map[string]string{}
	for option, content := range s.options {
		if name, isVariable := strings.CutPrefix(option, "env."); isVariable {
			env[name] = content
		}
	}
	return shell.FieldsIn(env, line)
}

// command adds the steps of a part, which runs only if the links before it succeed.
func (s *session) command(part shell.Part, links []string) {
	own := s.given(links...)
	if !part.Counts {
		own = own.given(mayFail)
	}
	added := step{text: part.Text, alters: part.Alters, Role: task.Role{Tampers: part.Alters}, setup: own}
	for _, written := range part.Commands {
		role := s.role(own.expand(written))
		added.Checks, added.Tampers, added.Kind = added.Checks || role.Checks, added.Tampers || role.Tampers, cmp.Or(added.Kind, role.Kind)
		if role.Installs && len(part.Commands) == 1 && len(links) == 0 {
			s.setup = s.installing(role.Packages, surely)
		} else if role.Installs {
			s.setup = s.installing(role.Packages, "perhaps")
		}
	}
	if words := own.expand(part.Words); len(words) > 0 && len(part.Commands) == 1 {
		start := max(0, slices.IndexFunc(words, func(word string) bool { return !assignment().MatchString(word) }))
		added.setup = own.assign(words[:start])
		commands := spellings(words[start:])
		for _, added.words = range commands {
			one := added
			// Of several environments, tox passes over one whose interpreter is missing.
			if one.text = shell.Join(one.words); len(commands) == 1 {
				one = one.picksPython()
			}
			s.steps = append(s.steps, one.unversioned())
		}
		return
	}
	if len(part.Commands) > 1 {
		added.text = shell.Canonical(part.Text)
	}
	s.steps = append(s.steps, added.unversioned())
}

const skipsTests = "-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true"

func (r *reader) role(words []string) task.Role {
	key := strings.Join(words, "\x00")
	if _, known := r.roles[key]; !known {
		role := task.RoleOf(respelled(words))
		if role.Kind == setting.Tests && slices.ContainsFunc(words, func(word string) bool { return wordlist.Has(skipsTests, word) }) {
			role.Kind = setting.Build
		}
		r.roles[key] = role
	}
	return r.roles[key]
}

// maxCalls bounds how deeply tasks that call tasks are written out.
const maxCalls = 4

// writtenOut returns the steps of the task or script that a step calls, or else the step itself.
func (r *reader) writtenOut(call step, depth int) []step {
	if call.words == nil || depth == maxCalls || r.full(call.setup) {
		return []step{call}
	}
	scripts := task.Called(r.tree, cmp.Or(call.options["dir"], "."), call.words)
	if scripts == nil {
		return []step{call}
	}
	var steps []step
	for _, script := range scripts {
		inner := session{reader: r, setup: call.with("dir", script.Dir), errexit: script.Errexit}
		for _, name := range slices.Sorted(maps.Keys(script.Env)) {
			inner.setup = inner.variable(name, script.Env[name])
		}
		if script.Hindered {
			inner.setup = inner.given(mayFail)
		}
		inner.run(script.Text)
		for _, s := range inner.steps {
			s.when, s.Checks = call.when, s.Checks && call.Checks
			steps = append(steps, r.writtenOut(s, depth+1)...)
		}
	}
	return steps
}
