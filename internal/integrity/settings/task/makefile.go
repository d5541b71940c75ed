package task

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxExpansion bounds the text that one Makefile's variables may expand to.
const maxExpansion = 4 << 20

type makeReader struct {
	tree      *source.Tree
	book      *book
	variables map[string]*value.Value
	overrides map[string]string
	rules     []*makeRule
	// conditions holds the conditional that a line of a recipe stands in.
	conditions map[*value.Value]*setting.Origin
	included   []string
	spent      int
}

type makeRule struct {
	value.Place
	targets, needs string
	recipe         []*value.Value
}

var makeAssignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{1,3})?=\s*(.*)$`)
})

func readMakefile(tree *source.Tree, b *book, overrides map[string]string) {
	r := &makeReader{tree: tree, book: b, overrides: overrides, variables: map[string]*value.Value{}, conditions: map[*value.Value]*setting.Origin{}}
	r.read(b.file)
	special := map[string]*makeRule{}
	for _, rule := range r.rules {
		if old := special[rule.targets]; old != nil && rule.needs != "" {
			old.needs += " " + r.expand(rule.needs, "", 0)
		} else if strings.HasPrefix(rule.targets, ".") {
			special[rule.targets] = &makeRule{Place: rule.Place, needs: r.expand(rule.needs, "", 0)}
		}
	}
	for _, rule := range r.rules {
		for target := range strings.FieldsSeq(r.expand(rule.targets, "", 0)) {
			// Of pattern rules, those such as test-% are tasks. The rest make files.
			if !strings.HasPrefix(target, ".") && (!strings.Contains(target, "%") || strings.HasSuffix(target, "-%")) {
				r.target(target, rule, special)
			}
		}
	}
	if goal := r.expand("$(.DEFAULT_GOAL)", "", 0); goal != "" {
		b.first = []string{goal}
	} else if len(b.tasks) > 0 {
		b.first = []string{b.tasks[0].name}
	}
}

// logicalLines joins the lines that end in a backslash.
func logicalLines(file, content string) []*value.Value {
	var lines []*value.Value
	var pending []string
	for i, line := range strings.Split(content, "\n") {
		head, continues := strings.CutSuffix(line, "\\")
		if pending = append(pending, head); !continues {
			lines, pending = append(lines, value.OfString(strings.Join(pending, " "), value.Place{File: file, Line: i + 2 - len(pending)})), nil
		}
	}
	return lines
}

func (r *makeReader) read(file string) {
	if slices.Contains(r.included, file) || !r.tree.Has(file) {
		return
	}
	r.included = append(r.included, file)
	var rule *makeRule
	var defining *value.Value
	// Both branches of a conditional are read. Of two values, the first branch's is kept.
	otherwise := false
	var condition *setting.Origin
	for _, line := range logicalLines(file, r.tree.Script(file)) {
		content, _, _ := strings.Cut(line.Text, "#")
		content = strings.TrimSpace(content)
		directive, rest, _ := strings.Cut(content, " ")
		switch assignment := makeAssignment().FindStringSubmatch(content); {
		case defining != nil && directive == "endef":
			defining = nil
		case defining != nil:
			defining.Text += line.Text + "\n"
		case rule != nil && strings.HasPrefix(line.Text, "\t"):
			rule.recipe = append(rule.recipe, value.OfString(strings.TrimSpace(line.Text), line.Place))
			r.conditions[rule.recipe[len(rule.recipe)-1]] = condition
		case content == "":
		case wordlist.Has("ifeq ifneq ifdef ifndef else endif", directive):
			if otherwise, condition = directive == "else", nil; directive != "endif" {
				condition = &setting.Origin{Place: line.Place, Text: content}
			}
		case directive == "define":
			defining = value.OfString("", line.Place)
			r.variables[strings.TrimRight(rest, " :=")] = defining
		case wordlist.Has("include -include sinclude", directive):
			for name := range strings.FieldsSeq(r.expand(rest, "", 0)) {
				r.read(path.Join(r.book.dir, name))
			}
		case assignment != nil:
			if rule = nil; !otherwise && !r.offersOverride(condition, assignment[4]) || r.variables[assignment[2]] == nil {
				r.assign(assignment[2], assignment[3], value.OfString(assignment[4], line.Place))
			}
		case strings.Contains(content, ":") && !strings.HasPrefix(content, "$(eval"):
			rule = r.rule(content, line.Place)
		}
	}
}

// offersOverride reports whether a value is the variable that its conditional asks for, and that nothing is known to set.
func (r *makeReader) offersOverride(condition *setting.Origin, content string) bool {
	name := strings.Trim(content, "$(){}")
	return condition != nil && condition.Text == "ifdef "+name && r.expand(content, "", 0) == ""
}

func (r *makeReader) rule(content string, at value.Place) *makeRule {
	targets, needs, _ := strings.Cut(content, ":")
	needs, inline, _ := strings.Cut(strings.TrimPrefix(needs, ":"), ";")
	if assignment := makeAssignment().FindStringSubmatch(strings.TrimSpace(needs)); assignment != nil {
		r.variables[strings.TrimSpace(targets)+":"+assignment[2]] = value.OfString(assignment[4], at)
		return nil
	}
	rule := &makeRule{Place: at, targets: strings.TrimSpace(targets), needs: strings.TrimSpace(needs)}
	if inline != "" {
		rule.recipe = []*value.Value{value.OfString(strings.TrimSpace(inline), at)}
	}
	r.rules = append(r.rules, rule)
	return rule
}

func (r *makeReader) assign(name, operator string, v *value.Value) {
	switch old := r.variables[name]; {
	case operator == "?" && old != nil:
		return
	case operator == "+" && old != nil:
		v.Text = old.Text + " " + v.Text
	case operator == "!":
		v.Text = "$(shell " + v.Text + ")"
	case strings.HasPrefix(operator, ":"):
		v.Text = strings.NewReplacer("$("+name+")", old.Str(), "${"+name+"}", old.Str()).Replace(v.Text)
	}
	if r.spent += len(v.Text); r.spent < maxExpansion {
		r.variables[name] = v
		r.book.variables = append(r.book.variables, value.Field{Key: name, Value: v})
	}
}

func (r *makeReader) target(name string, rule *makeRule, special map[string]*makeRule) {
	t := r.book.byName[name]
	if t == nil {
		t = r.book.add(&task{name: name, label: fmt.Sprintf("the make target %q", name), Origin: setting.Origin{Place: rule.Place}})
	}
	if len(rule.recipe) > 0 { // a later recipe replaces an earlier one
		t.Place, t.steps = rule.Place, slices.DeleteFunc(t.steps, func(s step) bool { return s.call == "" })
	}
	for need := range strings.FieldsSeq(r.expand(rule.needs, name, 0)) {
		t.steps = append(t.steps, step{call: need})
	}
	options := r.expand("$(SHELL) $(.SHELLFLAGS)", name, 0)
	template := step{
		muted: r.muting(name, special), pipefail: strings.Contains(options, "pipefail"), env: map[string]string{},
		errexit: slices.ContainsFunc(strings.Fields(options), func(word string) bool { return word == "errexit" || word[0] == '-' && strings.Contains(word, "e") }),
	}
	for _, variable := range []string{"GOFLAGS", "PYTEST_ADDOPTS", "RUSTFLAGS"} {
		template.env[variable] = r.expand("$("+variable+")", name, 0)
	}
	maps.DeleteFunc(template.env, func(_, content string) bool { return content == "" })
	if len(r.tree.Under(path.Join(r.book.dir, name))) > 0 && (special[".PHONY"] == nil || !wordlist.Has(special[".PHONY"].needs, name)) {
		template.guarded = &setting.Origin{Place: rule.Place, Text: name + " is not .PHONY, and a folder has its name"}
	}
	for i, line := range rule.recipe {
		for command := range strings.SplitSeq(strings.TrimSpace(r.expand(line.Text, name, 0)), "\n") {
			s, plain := template, strings.TrimLeft(command, "@+- \t")
			s.guarded = cmp.Or(s.guarded, r.conditions[line])
			if strings.Contains(command[:len(command)-len(plain)], "-") {
				s.muted = &setting.Origin{Place: line.Place, Text: "-" + plain}
			}
			if s.lines = []*value.Value{value.OfString(plain, line.Place)}; special[".ONESHELL"] != nil && i > 0 {
				last := &t.steps[len(t.steps)-1]
				last.lines = append(last.lines, s.lines...)
			} else {
				t.steps = append(t.steps, s)
			}
		}
	}
}

// muting finds what, outside its recipe, keeps a target from failing.
func (r *makeReader) muting(target string, special map[string]*makeRule) *setting.Origin {
	flags, program := r.variables["MAKEFLAGS"], r.variables["SHELL"]
	switch ignore := special[".IGNORE"]; {
	case ignore != nil && (ignore.needs == "" || wordlist.Has(ignore.needs, target)):
		return &setting.Origin{Place: ignore.Place, Text: strings.TrimSpace(".IGNORE: " + ignore.needs)}
	case slices.ContainsFunc(strings.Fields(flags.Str()), func(flag string) bool { return disarmsMake(flag) || disarmsMake("-"+flag) }):
		return originOf("MAKEFLAGS", flags)
	case program != nil && wordlist.Has("true echo :", path.Base(program.Text)):
		return originOf("SHELL", program)
	}
	return nil
}

// disarmsMake reports whether a flag has make ignore failures or run no recipe. Its switches of one letter may be joined, as in -ik.
func disarmsMake(flag string) bool {
	letters, dashed := strings.CutPrefix(flag, "-")
	return wordlist.Has("--ignore-errors --dry-run --just-print --recon --touch", flag) ||
		dashed && strings.ContainsAny(letters, "int") && strings.Trim(letters, "Beiknrstw") == ""
}

// expand replaces make's variables and functions by shell text.
func (r *makeReader) expand(content, target string, depth int) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(content, "$")
		b.WriteString(before)
		if r.spent += len(before) + 16; !found || rest == "" || depth > maxCalls || r.spent > maxExpansion {
			return b.String()
		}
		end := 1
		switch rest[0] {
		case '$':
			b.WriteByte('$')
		case '@':
			b.WriteString(target)
		case '(', '{':
			end = closing(rest)
			b.WriteString(r.reference(rest[1:max(1, end-1)], target, depth+1))
		default:
			b.WriteString("$unknown")
		}
		content = rest[end:]
	}
}

// closing returns the offset that follows the bracket which matches the first.
func closing(content string) int {
	open := 0
	for i := range len(content) {
		if c := content[i]; c == '(' || c == '{' {
			open++
		} else if c == ')' || c == '}' {
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return len(content)
}

func (r *makeReader) reference(inside, target string, depth int) string {
	name, rest, isFunction := strings.Cut(inside, " ")
	arguments := strings.Split(rest, ",")
	switch given, overridden := r.overrides[name]; {
	case overridden:
		return given
	case name == "shell" && (strings.HasPrefix(rest, "which ") || strings.HasPrefix(rest, "command -v ")):
		return strings.Fields(strings.Replace(rest, "command -v", "which", 1) + " ?")[1]
	case name == "shell":
		return "$(" + r.expand(rest, target, depth) + ")"
	case name == "call":
		body := r.variables[strings.TrimSpace(arguments[0])].Str()
		for i, argument := range arguments[:min(len(arguments), 10)] {
			body = strings.NewReplacer(fmt.Sprintf("$(%d)", i), argument, fmt.Sprintf("${%d}", i), argument, fmt.Sprintf("$%d", i), argument).Replace(body[:min(len(body), 1<<14)])
		}
		return r.expand(body, target, depth)
	case name == "foreach" && len(arguments) > 2:
		return r.expand(strings.ReplaceAll(strings.Join(arguments[2:], ","), "$("+arguments[0]+")", "$$unknown"), target, depth)
	case wordlist.Has("info warning error if", name):
		return ""
	case isFunction || strings.Contains(name, ":") || name == "MAKEFILE_LIST":
		return "$unknown"
	}
	if v := cmp.Or(r.variables[target+":"+name], r.variables[name]); v != nil {
		return r.expand(v.Text, target, depth)
	}
	// What make, or a file that is not in the repository, would define.
	switch name {
	case "MAKE", "GO", "PYTHON", "CARGO", "NPM", "RM":
		return strings.ToLower(name)
	case "CURDIR", "PWD":
		return "."
	}
	return ""
}
