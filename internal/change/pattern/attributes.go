package pattern

import (
	"slices"
	"strconv"
	"strings"
)

// The values of an attribute that is named with none.
const (
	Set   = "true"
	Unset = "false"
)

// WithAttributes returns l and then the lines of an attributes file in dir.
// Of macros it knows git's own, "binary".
func (l List) WithAttributes(dir string, file []byte) List {
	l = slices.Clip(l)
	for line := range strings.SplitSeq(string(file), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "[attr]") {
			continue
		}
		glob := strings.Fields(line)[0]
		length := len(glob)
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			glob, _ = strconv.Unquote(quoted)
			length = len(quoted)
		}
		if p := compile(dir, glob); !p.negated {
			p.words = strings.Fields(line[length:])
			l = append(l, p)
		}
	}
	return l
}

// Attributes returns the attributes of the file at path.
func (l List) Attributes(path string) map[string]string {
	values := map[string]string{}
	for i := range l {
		if !l[i].matches(path, false) {
			continue
		}
		for _, word := range l[i].words {
			switch name, value, hasValue := strings.Cut(word, "="); {
			case word == "binary":
				values["text"] = Unset
			case word[0] == '-':
				values[name[1:]] = Unset
			case word[0] == '!':
				delete(values, name[1:])
			case hasValue:
				values[name] = value
			default:
				values[name] = Set
			}
		}
	}
	return values
}
