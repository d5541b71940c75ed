package task

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// wrapper is a command that runs the rest of its line.
type wrapper struct {
	command string
	// valued lists its flags that take the next word; operands counts the words of its own that follow them.
	valued   string
	operands int
}

var wrappers = []wrapper{
	{command: "npx|pnpx|bunx|npm exec|npm x|pnpm dlx|yarn exec|yarn dlx|bun x|corepack", valued: "-p --package"},
	{command: "env|cross-env|sudo|time|nice|command|nohup|xvfb-run|xvfb-maybe|dbus-run-session|stdbuf|go tool", valued: "-u -n -s --server-args"},
	{command: "travis_retry"},
	{command: "xargs", valued: "-n -I -P -L"},
	{command: "timeout", valued: "-k -s", operands: 1},
	{command: "dotenv|dotenvx run|env-cmd", valued: "-e -f -c -v"},
	{command: "uv run|uvx|uv tool run|poetry run|pipenv run|pipx run|conda run|rye run", valued: "--with --group --extra --python -p --only-group --package --from -n --project --no-group" +
		" --directory --env-file --with-requirements --with-editable --no-extra --index"},
	{command: "istanbul cover|istanbul test|babel-istanbul cover", valued: "-x -i --report --dir --root --config --print"},
	{command: "go run", valued: "-modfile"},
	{command: "rustup run", operands: 1},
}

// measurers run the rest of their line too, and are checks of their own.
var measurers = []wrapper{
	{command: "nyc|c8", valued: "-r --reporter -x --exclude -n --include --lines --branches --functions --statements --src -o -c --config" +
		" --reports-dir --report-dir --temp-dir --temp-directory --nycrc-path -e --extension --require -i"},
	{command: "coverage run", valued: "--source --omit --include --rcfile --data-file --context"},
}

// uploaders only send a report to a service, whatever the script that runs them is called.
const uploaders = "coveralls codecov codecovcli"

// unwrap splits a command into a wrapper's own words and the command that it runs.
func unwrap(table []wrapper, words []string) (own, rest []string) {
	for _, w := range table {
		for spelling := range strings.SplitSeq(w.command, "|") {
			prefix := strings.Fields(spelling)
			if len(words) < len(prefix) || !slices.Equal(words[:len(prefix)], prefix) {
				continue
			}
			i := len(prefix)
			for i < len(words) && (strings.HasPrefix(words[i], "-") || strings.Contains(words[i], "=") || !shell.Known(words[i]) && !strings.Contains(words[i], "/")) {
				if wordlist.Has(w.valued, words[i]) {
					i++
				}
				i++
			}
			i = min(i+w.operands, len(words))
			return words[:i], words[i:]
		}
	}
	return nil, nil
}

// programName is the bare name of what a word starts: no folder, version or extension.
func programName(word string) string {
	if _, installed, ok := strings.Cut(word, " bin "); ok && strings.HasPrefix(word, "$(") { // $(yarn bin jest)
		word = strings.TrimSuffix(installed, ")")
	}
	name := path.Base(word)
	if at := strings.LastIndex(name, "@"); at > 0 {
		name = name[:at]
	}
	for _, suffix := range []string{".js", ".mjs", ".cmd", ".exe", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if strings.HasPrefix(name, "python") || name == "py" {
		return "python"
	}
	return name
}

// command follows one command. It returns it if it is not known.
func (f *follower) command(words []string, t trail) *setting.Run {
	if len(words) == 0 {
		return nil
	}
	first := words[0]
	words = append([]string{programName(first)}, words[1:]...)
	// A folder of the repository at the head of PATH comes before the real tool.
	if front, _, _ := strings.Cut(t.env["PATH"], ":"); front != "" && !strings.Contains(first, "/") && f.locate(front+"/"+first, t) != "" {
		first = front + "/" + first
	}
	if file := f.locate(first, t); file != "" && strings.Contains(first, "/") && !wordlist.Has("mvnw gradlew manage.py", words[0]) {
		return f.file(file, words, t)
	}
	if own, rest := unwrap(wrappers, words); own != nil {
		if i := slices.Index(rest, "--"); i > 0 && strings.HasSuffix(own[0], "istanbul") { // it stands before the command's own arguments
			rest = slices.Concat(rest[:i], rest[i+1:])
		}
		t.env = maps.Clone(t.env)
		for _, word := range own {
			if name, content, sets := strings.Cut(word, "="); sets && t.env != nil {
				t.env[name] = content
			} else if sets {
				t.env = map[string]string{name: content}
			}
		}
		return f.command(rest, t)
	}
	own, rest := unwrap(measurers, words)
	if own == nil || len(rest) > 0 && wordlist.Has("report check-coverage", rest[0]) {
		own, rest = words, nil
	}
	if check := f.tools.Recognise(tool.Invocation{Args: own, Env: t.env, Dir: t.dir, At: t.at}); check != nil {
		f.record(check, t)
		return f.command(rest, t)
	}
	if wordlist.Has("python node tsx ts-node bash sh zsh dash source . eval cross-env-shell", words[0]) {
		return f.interpreter(words, t)
	}
	// These take too many options to list, so the command is found by its name.
	if wordlist.Has("docker docker-compose podman nix nix-shell devbox mise pixi retry travis_wait", words[0]) {
		for i := 2; i < len(words); i++ {
			if tool.IsCheck(words[i:]) || wordlist.Has("npm pnpm yarn make tox", words[i]) {
				return f.command(words[i:], t)
			}
		}
	}
	if wordlist.Has(uploaders, words[0]) || f.packageManager(words, t) || f.taskRunner(words, t) {
		return nil
	}
	return f.guess(words[0], words, t)
}

// locate finds the file of the repository that a word names, or returns "".
func (f *follower) locate(word string, t trail) string {
	if shell.Known(word) {
		return f.tree.First(t.dir, word)
	}
	// A path that starts from a variable starts from the script's own folder, or from the root.
	rest := word[strings.LastIndexAny(word, "$)")+1:]
	_, rest, _ = strings.Cut(rest, "/")
	return f.tree.First(".", path.Join(path.Dir(t.at.File), rest), path.Join(t.dir, rest), rest)
}

// interpreter follows a command such as "bash script" or "python -m module".
func (f *follower) interpreter(words []string, t trail) *setting.Run {
	isShell := !wordlist.Has("python node tsx ts-node", words[0])
	if wordlist.Has("eval cross-env-shell", words[0]) {
		f.inline(strings.Join(words[1:], " "), t)
		return nil
	}
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-m" && words[0] == "python":
			return f.command(words[i+1:], t)
		case word == "--run" && words[0] == "node":
			return f.command(append([]string{"npm", "run"}, words[i+1:]...), t)
		case isShell && strings.HasPrefix(word, "-") && strings.HasSuffix(word, "c") && i+1 < len(words):
			f.inline(strings.Repeat("set -e; ", strings.Count(word, "e"))+words[i+1], t)
			return nil
		case isShell && word == "-n":
			return nil // the script is only parsed
		case wordlist.Has("-e -p -c --eval", word) && !isShell:
			return nil // a line of code in place of a check is no check
		case wordlist.Has("-W -X -r --require --import --loader -o", word):
			i++
		case strings.HasPrefix(word, "-"):
		case f.locate(word, t) != "" && path.Base(word) != "manage.py":
			t.errexit = isShell && slices.ContainsFunc(words[1:i], func(flag string) bool { return strings.Contains(flag, "e") })
			return f.file(f.locate(word, t), words[i:], t)
		default:
			return f.command(words[i:], t)
		}
	}
	return nil
}

// launched lists the tools that a script in another language is taken to run if it names them.
var launched = []string{"vitest", "jest", "mocha", "playwright test", "pytest", "unittest", "eslint", "mypy", "ruff", "tsc"}

// file follows a script of the repository.
func (f *follower) file(file string, words []string, t trail) *setting.Run {
	content := f.tree.Text(file)
	shebang, _, _ := strings.Cut(content, "\n")
	if isShellScript(file) || path.Ext(file) == "" && (strings.Contains(shebang, "sh") || !strings.HasPrefix(shebang, "#!")) {
		f.run(f.bookAs(file, &format{read: readShellScript}, nil), scriptName(file), append([]string{}, words[1:]...), t)
		return nil
	}
	kind := kindOf(file)
	asksForTests := len(words) > 1 && words[1] == "test"
	checks := kind != "" || asksForTests
	for _, name := range launched {
		if checks && strings.Contains(content, name) {
			check := f.tools.Recognise(tool.Invocation{Args: strings.Fields(name), Dir: t.dir, At: t.at})
			check.Text, check.Setups = shell.Join(words), nil
			f.record(check, t)
			return nil
		}
	}
	holdsTests := kind == setting.Tests && (strings.Contains(content, "assert") || strings.Contains(content, "node:test"))
	if holdsTests || asksForTests && path.Base(file) == "setup.py" && strings.Contains(content, "setuptools") {
		f.delegate(append([]string{file}, words[1:]...), setting.Tests, t)
		return nil
	}
	return f.guess(file, words, t)
}

// mutedBy is the trail of a command that was told to ignore failures, if it was.
func (t trail) mutedBy(told bool, words []string) trail {
	if told {
		t.muted = append(slices.Clip(t.muted), setting.Origin{Place: t.at, Text: shell.Join(words)})
	}
	return t
}

// valuedFlags lists the flags of a task runner that take the next word.
func valuedFlags(runner string) string {
	switch runner {
	case "make", "gmake":
		return "-C --directory -f --file -I -o -W"
	case "task":
		return "-d --dir -t --taskfile -o --output"
	}
	return "-C --directory -f --file --justfile -d --dir -e -s --session --sessions -t --taskfile -c -m --hook-stage"
}

// taskRunner follows make and its like, and reports whether the command is one.
func (f *follower) taskRunner(words []string, t trail) bool {
	p := parse(words[1:], valuedFlags(words[0]), -1)
	names, overrides := []string{}, map[string]string{}
	for _, operand := range p.operands {
		if name, content, sets := strings.Cut(operand, "="); sets {
			overrides[name] = content
		} else if _, err := strconv.Atoi(operand); err != nil && (operand != "run" || wordlist.Has("make just task", words[0])) {
			names = append(names, operand)
		}
	}
	dir := path.Join(t.dir, p.one("-C --directory -d --dir"))
	var b *book
	switch words[0] {
	case "make", "gmake":
		file := f.tree.First(dir, strings.Fields(cmp.Or(p.one("-f --file"), makefiles))...)
		b, t = f.bookAs(file, &format{read: readMakefile}, overrides), t.mutedBy(slices.ContainsFunc(words[1:], disarmsMake), words)
	case "just":
		b, t = f.book(f.tree.Nearest(dir, strings.Fields(justfiles)...), overrides), t.mutedBy(p.has("-n --dry-run"), words)
	case "task":
		b, t = f.book(cmp.Or(f.tree.Nearest(dir, strings.Fields(taskfiles)...), f.tree.First(dir, "pyproject.toml")), overrides), t.mutedBy(p.has("-n --dry"), words)
	case "tox":
		b, t = f.book(f.tree.First(dir, "tox.ini", "tox.toml", "pyproject.toml"), nil), t.mutedBy(p.has("--notest"), words)
		names = toxEnvironments(b, strings.Join(p.all("-e -f -m"), ","))
	case "nox":
		b, names = f.book(f.tree.First(dir, "noxfile.py"), nil), append(p.all("-s -e --session --sessions"), names...)
		if slices.ContainsFunc(names, func(name string) bool { return !shell.Known(name) }) {
			names = nil // CI picks among them all
		}
	case "poe", "pdm", "hatch":
		if b = f.book(f.tree.First(dir, "pyproject.toml"), nil); len(names) == 0 || b.byName[names[0]] == nil {
			return len(words) > 2 && words[1] == "run" && f.command(words[2:], t) == nil
		}
	case "pre-commit", "pre_commit", "prek":
		if b, names = f.book(".pre-commit-config.yaml", nil), nil; !slices.Contains(words, "run") {
			return true
		}
	case "nx", "grunt", "gulp", "moon", "mage", "rake", "invoke", "inv", "mise", "rush", "cargo", "composer":
		if words[0] == "cargo" && len(words) > 1 && f.run(f.book(f.tree.Nearest(dir, strings.Fields(tool.CargoConfigs)...), nil), words[1], words[2:], t) {
			return true
		}
		kind := kindOf(strings.Join(slices.Concat(names, p.all("-t --target --targets")), " "))
		return f.delegate(words, kind, t)
	default:
		return false
	}
	if len(names) == 0 {
		names = b.first
	}
	for _, name := range names {
		if !f.run(b, name, p.rest, t) {
			f.guess(words[0]+" "+name, words, t)
		}
	}
	return true
}
