package value

import (
	"strings"

	"gopkg.in/ini.v1"
)

// INI reads the dialect of Python's configparser into a Map of sections. Keys
// that stand before any section, as in .npmrc and .properties files, are
// under the section "".
func INI(file string, text []byte) (*Value, error) {
	if err := CheckSize(file, text); err != nil {
		return nil, err
	}
	plain, lines := outlineINI(string(text))
	parsed, err := ini.LoadSources(ini.LoadOptions{
		AllowPythonMultilineValues: true,
		AllowBooleanKeys:           true,
		IgnoreContinuation:         true,
		IgnoreInlineComment:        true,
		PreserveSurroundedQuote:    true,
		ChildSectionDelimiter:      "\x00",
		ReaderBufferSize:           len(plain) + 1,
	}, []byte(plain))
	if err != nil {
		return nil, &Error{Place{file, 1}, err}
	}
	root := &Value{Kind: Map, Place: Place{file, 1}}
	for _, section := range parsed.Sections() {
		name := section.Name()
		if name == ini.DefaultSection {
			name = ""
		}
		table := &Value{Kind: Map, Place: Place{file, max(1, lines[iniKey{name, ""}])}}
		for _, key := range section.Keys() {
			at := Place{file, max(table.Line, lines[iniKey{name, key.Name()}])}
			content := strings.TrimRight(key.Value(), " \t\n")
			table.Fields = append(table.Fields, Field{key.Name(), at, Of(String, content, at)})
		}
		if name != "" || len(table.Fields) > 0 {
			root.Fields = append(root.Fields, Field{name, table.Place, table})
		}
	}
	return root, nil
}

type iniKey struct{ section, name string }

// outlineINI finds the line of each key, which the library does not keep. It
// also rewrites what the library reads unlike configparser: a value goes on
// past blank lines and comments, and keys may be indented.
func outlineINI(text string) (plain string, at map[iniKey]int) {
	at = map[iniKey]int{}
	lines := strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n") // Python reads a lone CR as a line end
	section, keyIndent := "", -1
	for i, line := range lines {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
			lines[i] = " "
		case keyIndent >= 0 && indent > keyIndent:
			lines[i] = " " + content
		case content[0] == '[':
			section, _, _ = strings.Cut(content[1:], "]")
			lines[i], keyIndent, at[iniKey{section, ""}] = content, -1, i+1
		default:
			name := content[:strings.IndexAny(content+"=", "=:")]
			lines[i], keyIndent, at[iniKey{section, strings.TrimSpace(name)}] = content, indent, i+1
		}
	}
	return strings.Join(lines, "\n") + "\n", at
}
