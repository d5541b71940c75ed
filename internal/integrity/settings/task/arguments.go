package task

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// parsed is the command line of a task runner.
type parsed struct {
	operands []string
	flags    map[string][]string
	// rest is what follows "--".
	rest []string
}

// parse splits a command line. It stops after so many operands, if that is not negative, and leaves the rest alone.
func parse(words []string, valued string, operands int) parsed {
	p := parsed{flags: map[string][]string{}}
	for i := 0; i < len(words); i++ {
		name, given, attached := strings.Cut(words[i], "=")
		switch {
		case len(p.operands) == operands:
			p.rest = words[i:]
			return p
		case words[i] == "--":
			p.rest = words[i+1:]
			return p
		case !strings.HasPrefix(name, "-"):
			p.operands = append(p.operands, words[i])
		case !attached && wordlist.Has(valued, name) && i+1 < len(words):
			i++
			p.flags[name] = append(p.flags[name], words[i])
		default:
			p.flags[name] = append(p.flags[name], given)
		}
	}
	return p
}

// all returns what any of the flags was given.
func (p parsed) all(names string) []string {
	var given []string
	for name := range strings.FieldsSeq(names) {
		given = append(given, p.flags[name]...)
	}
	return given
}

func (p parsed) has(names string) bool { return len(p.all(names)) > 0 }

func (p parsed) one(names string) string { return append(p.all(names), "")[0] }
