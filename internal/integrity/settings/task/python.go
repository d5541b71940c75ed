package task

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var (
	toxSubstitution = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })
	toxName         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\{[^{}]*\}|[^,\s])+`) })
	toxFactor       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w!{},.-]+:\s+`) })
)

func readTox(tree *source.Tree, b *book, _ map[string]string) {
	root := tree.Value(b.file)
	if path.Ext(b.file) == ".toml" {
		toxTOML(b, root)
		return
	}
	for _, section := range root.Entries() {
		if strings.HasPrefix(section.Key, "testenv") {
			own := value.Merge(root.Get("testenv"), section.Value, false)
			toxEnvironment(b, section.Key, section.Place, own, toxLines(root, own.Get("commands"), 0))
		}
	}
	toxDefault(b, cmp.Or(root.At("tox.envlist"), root.At("tox.env_list")))
}

func toxLines(root, commands *value.Value, depth int) []*value.Value {
	if commands == nil || depth > 2 {
		return nil
	}
	var lines []*value.Value
	for _, line := range logicalLines(commands.File, commands.Text) {
		line.Line += commands.Line - 1
		line.Text = toxFactor().ReplaceAllString(strings.TrimSpace(line.Text), "")
		if section, key, ok := strings.Cut(strings.Trim(line.Text, "{[}"), "]"); ok && strings.HasPrefix(line.Text, "{[") {
			lines = append(lines, toxLines(root, root.Get(section, key), depth+1)...)
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

func toxTOML(b *book, root *value.Value) {
	base := root.Get("env_run_base")
	if base == nil && root.Get("env") == nil {
		return
	}
	for _, section := range append([]value.Field{{Place: root.Place, Value: base}}, root.Get("env").Entries()...) {
		own := value.Merge(base, section.Value, false)
		var lines []*value.Value
		for _, command := range cmp.Or(own.Get("commands"), &value.Value{}).Items {
			var words []string
			for _, word := range command.Elements() {
				words = append(words, cmp.Or(word.Get("default"), word).Strings()...)
			}
			lines = append(lines, value.OfString(shell.Join(words), command.Place))
		}
		toxEnvironment(b, strings.TrimSuffix("testenv:"+section.Key, ":"), section.Place, own, lines)
	}
	toxDefault(b, root.Get("env_list"))
}

func toxEnvironment(b *book, name string, at value.Place, section *value.Value, lines []*value.Value) {
	t := b.add(&task{name: name, label: "tox's [" + name + "]", Origin: setting.Origin{Place: at}})
	// Every environment is called testenv, so only its own name says whether it is a check.
	own := strings.TrimPrefix(name, "testenv:")
	t.hidden = own != name && kindOf(own) == "" && !says(own, gateWords+" style")
	env := map[string]string{}
	for _, line := range cmp.Or(section.Get("setenv"), section.Get("set_env")).Split("") {
		key, content, _ := strings.Cut(line.Text, "=")
		env[strings.TrimSpace(key)] = strings.TrimSpace(content)
	}
	for _, line := range lines {
		content := line.Text
		for range 2 {
			content = toxSubstitution().ReplaceAllStringFunc(content, func(reference string) string {
				switch key, fallback, _ := strings.Cut(strings.Trim(reference, "{}"), ":"); key {
				case "posargs":
					return fallback
				case "toxinidir", "tox_root":
					return "."
				case "envpython", "env_python":
					return "python"
				}
				return "$unknown"
			})
		}
		s := step{lines: []*value.Value{value.OfString(strings.TrimLeft(content, "-! "), line.Place)}, env: env, appends: strings.Contains(line.Text, "{posargs")}
		if ignored := section.Get("ignore_outcome"); ignored.True() {
			s.muted = originOf("ignore_outcome", ignored)
		} else if strings.HasPrefix(content, "-") {
			s.muted = &setting.Origin{Place: line.Place, Text: line.Text}
		}
		t.steps = append(t.steps, s)
	}
}

func toxDefault(b *book, list *value.Value) {
	if len(b.tasks) == 0 {
		return
	}
	t := &task{name: "tox", label: "tox", Origin: setting.Origin{Place: cmp.Or(list, value.OfString("", b.tasks[0].Place)).Place}}
	for _, name := range toxEnvironments(b, cmp.Or(strings.Join(list.Strings(), ","), "py")) {
		t.steps = append(t.steps, step{call: name})
	}
	b.first = []string{b.add(t).name}
}

// toxEnvironments names the sections that a list such as "py312,lint" runs.
func toxEnvironments(b *book, list string) []string {
	var names []string
	for _, name := range toxName().FindAllString(list, -1) {
		found := len(names)
		for _, t := range b.tasks {
			// Both the name and the section may have braces, and a name may be one factor of several.
			own := strings.TrimPrefix(t.name, "testenv:")
			if own != t.name && strings.Count(name+own, "{") < 8 && (doublestar.MatchUnvalidated(name, own) || doublestar.MatchUnvalidated(own, name) || strings.HasPrefix(own, name+"-")) {
				names = append(names, t.name)
			}
		}
		if !shell.Known(name) {
			names = append(names, "tox")
		} else if len(names) == found || strings.HasPrefix(name, "py") && strings.Contains(name, "{") {
			names = append(names, "testenv")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readPyproject reads tox's settings, and the scripts of Poe, taskipy, PDM and Hatch.
func readPyproject(tree *source.Tree, b *book, _ map[string]string) {
	tools := tree.Value(b.file).Get("tool")
	toxTOML(b, tools.Get("tox"))
	scripts := slices.Concat(tools.At("poe.tasks").Entries(), tools.At("taskipy.tasks").Entries(), tools.At("pdm.scripts").Entries())
	for _, environment := range tools.At("hatch.envs").Entries() {
		for _, script := range environment.Value.Get("scripts").Entries() {
			script.Key = strings.TrimPrefix(environment.Key+":"+script.Key, "default:")
			scripts = append(scripts, script)
		}
	}
	for _, script := range scripts {
		b.add(&task{name: script.Key, label: fmt.Sprintf("the script %q", script.Key), Origin: setting.Origin{Place: script.Place}})
	}
	for _, script := range scripts {
		t, body := b.byName[script.Key], script.Value
		for _, line := range cmp.Or(body.Get("cmd"), body.Get("shell"), body.Get("sequence"), body.Get("composite"), body).Elements() {
			line = cmp.Or(line.Get("cmd"), line.Get("ref"), line)
			plain := toxSubstitution().ReplaceAllStringFunc(strings.TrimPrefix(line.Text, "- "), func(reference string) string {
				_, fallback, _ := strings.Cut(strings.Trim(reference, "{}"), ":")
				return fallback
			})
			s := step{lines: []*value.Value{value.OfString(plain, line.Place)}}
			// A Hatch script names the others of its environment without it.
			for _, name := range []string{plain, script.Key[:strings.Index(script.Key, ":")+1] + plain} {
				if b.byName[name] != nil && name != script.Key {
					s.call = name
				}
			}
			if ignored := body.Get("ignore_fail"); ignored.True() || ignored.Str() == "return_zero" {
				s.muted = originOf("ignore_fail", ignored)
			} else if strings.HasPrefix(line.Text, "- ") {
				s.muted = &setting.Origin{Place: line.Place, Text: line.Text}
			}
			t.steps = append(t.steps, s)
		}
	}
}

var (
	noxLandmark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^def (\w+)|^[ \t]+\w+\.run\(`) })
	noxArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#.*|\w+=|f?"[^"\n]*"|f?'[^'\n]*'`) })
)

// readNoxfile reads the literal words of each session.run call.
func readNoxfile(tree *source.Tree, b *book, _ map[string]string) {
	content := tree.Script(b.file)
	var t *task
	at, counted := value.Place{File: b.file, Line: 1}, 0
	for _, match := range noxLandmark().FindAllStringSubmatchIndex(content, -1) {
		at.Line, counted = at.Line+strings.Count(content[counted:match[0]], "\n"), match[0]
		if match[2] >= 0 {
			name := content[match[2]:match[3]]
			t, b.first = b.add(&task{name: name, label: fmt.Sprintf("the nox session %q", name), Origin: setting.Origin{Place: at}}), append(b.first, name)
			continue
		}
		call := content[match[1]-1 : min(len(content), match[1]+1<<12)]
		call = call[:closing(call)]
		var words []string
		for _, token := range noxArgument().FindAllString(call, -1) {
			if strings.HasSuffix(token, "=") {
				break
			}
			switch token[0] {
			case 'f':
				words = append(words, toxSubstitution().ReplaceAllString(token[2:len(token)-1], "$$unknown"))
			case '"', '\'':
				words = append(words, token[1:len(token)-1])
			}
		}
		s := step{lines: []*value.Value{value.OfString(shell.Join(words), at)}}
		if _, codes, lenient := strings.Cut(call, "success_codes="); lenient && (strings.Contains(codes, "1") || strings.Contains(codes, "range")) {
			s.muted = &setting.Origin{Place: at, Text: "success_codes=" + strings.Join(strings.Fields(strings.TrimRight(codes, "), \n")), " ")}
		}
		if t != nil {
			t.steps = append(t.steps, s)
		}
	}
}
