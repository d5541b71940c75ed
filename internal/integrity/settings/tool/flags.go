package tool

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// flagSyntax is how a tool's command line reads. Names are as fold gives them, separated by spaces.
type flagSyntax struct {
	// aliases are pairs such as "t=testNamePattern". The tool's flag for a config file is aliased to "config".
	aliases string
	// valued flags take the next word; optional ones, unless it is a flag; greedy ones, every word up to the next flag.
	valued, optional, greedy string
	// configKeepsBase is set if paths start from the working directory, wherever the config is.
	configKeepsBase bool
	// joins is set if a flag of one letter may hold its value, as in -kslow.
	joins bool
	// subcommand is set if the subcommand is kept, as the first operand.
	subcommand bool
}

const maxArguments = 2000

// operands is the key of the words that belong to no flag.
const operands = "operands"

// switches are flags of any tool that are known to take no value.
const switches = "coverage ci run verbose silent runinband i watch v vv q x s race short cover failfast recursive exit invert strict" +
	" fix cache quiet check noemit all checkcoverage workspace lib release locked allfeatures alltargets nofailfast test forceexit isolated"

// parseFlags reads a command line into the shape of a config: --a.b=1 is {a: {b: "1"}}.
func (r *reading) parseFlags(args []string, at value.Place) *value.Value {
	syntax := r.tool.flags
	flags := &value.Value{Kind: value.Map, Place: at}
	if len(args) > maxArguments {
		r.tree.Failures[at.File], args = fmt.Errorf("a command has more than the limit of %d arguments", maxArguments), nil
	}
	set := func(name string, v *value.Value) {
		keys := strings.SplitN(name, ".", 8)
		old := flags.Get(keys...)
		if old != nil && !old.Is(value.Bool) && !v.Is(value.Bool) {
			v = &value.Value{Kind: value.List, Place: at, Items: append(old.Elements(), v)}
		} else if old.Is(value.Map) {
			v = object("enabled", v)
		}
		for _, key := range slices.Backward(keys) {
			v = object(key, v)
		}
		flags = value.Merge(flags, v, false)
	}
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			continue
		}
		if !strings.HasPrefix(args[i], "-") {
			set(operands, word(args[i], at))
			continue
		}
		name, given, attached := syntax.split(args[i])
		follows := func() bool { return i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") }
		switch {
		case attached:
			set(name, word(given, at))
		case wordlist.Has(syntax.valued+" config", name) && i+1 < len(args), follows() && r.takes(name, args[i+1]):
			i++
			set(name, word(args[i], at))
		case strings.HasPrefix(args[i], "--no-") && !wordlist.Has(switches, name):
			set(name[2:], value.OfBool(false, at))
		case !wordlist.Has(syntax.greedy, name) || !follows():
			set(name, value.OfBool(true, at))
		}
		for wordlist.Has(syntax.greedy, name) && follows() {
			i++
			set(name, word(args[i], at))
		}
	}
	return flags
}

func (s flagSyntax) split(arg string) (name, given string, attached bool) {
	name, given, attached = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	alias := func(name string) string {
		for pair := range strings.FieldsSeq(s.aliases) {
			if long, ok := strings.CutPrefix(pair, name+"="); ok {
				return long
			}
		}
		return ""
	}
	if s.joins && len(arg) > 2 && arg[1] != '-' && wordlist.Has(s.valued+" config", cmp.Or(alias(arg[1:2]), arg[1:2])) {
		name, given, attached = arg[1:2], strings.TrimPrefix(arg[2:], "="), true
	}
	if len(name) > 1 {
		name = fold(name)
	}
	return cmp.Or(alias(name), name), given, attached
}

// takes guesses whether a flag that the table does not list owns the next word: it does unless that names code.
func (r *reading) takes(name, next string) bool {
	if next == "true" || next == "false" || wordlist.Has(r.tool.flags.optional, name) {
		return true
	}
	if wordlist.Has(switches+" "+r.tool.flags.greedy, name) {
		return false
	}
	target := path.Join(r.Dir, strings.TrimSuffix(next, "..."))
	_, err := strconv.ParseFloat(next, 64)
	return err == nil || strings.Contains(name, "config") || strings.Contains(name, "dir") || strings.Contains(name, "report") ||
		!strings.Contains(next, "*") && len(r.tree.Under(target)) == 0 && (!r.tree.Has(target) || !setting.Any.Has(target))
}

func word(arg string, at value.Place) *value.Value {
	if !shell.Known(arg) {
		return value.Of(value.Unknown, arg, at)
	}
	return value.OfString(arg, at)
}

// arguments reads an option that holds a command line, as one string or as a list.
func (r *reading) arguments(option *value.Value) *value.Value {
	if option == nil {
		return nil
	}
	var args []string
	for _, element := range option.Elements() {
		if option.Is(value.List) && !strings.HasPrefix(element.Text, "-") {
			args = append(args, element.Text)
		} else {
			args = append(args, shell.Fields(element.Text)...)
		}
	}
	flags := r.parseFlags(args, option.Place)
	// Give each flag the line on which it is written.
	lines := option.Split("")
	for _, field := range flags.Fields {
		for _, v := range field.Value.Elements() {
			i := slices.IndexFunc(lines, func(line *value.Value) bool {
				return v.Is(value.String) && strings.Contains(line.Text, v.Text) || v.Is(value.Bool) && strings.Contains(fold(line.Text), field.Key)
			})
			if i >= 0 {
				v.Place = lines[i].Place
			}
		}
	}
	return flags
}
