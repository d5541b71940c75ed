package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// split marks where an expansion breaks into fields.
const split = "\x00"

func (w *walker) assign(assigns []*syntax.Assign, s state) state {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		content := w.word(a.Value, s)
		if a.Array != nil {
			for _, element := range a.Array.Elems {
				content += split + w.word(element.Value, s) + split
			}
		}
		if a.Append {
			content = s.vars[a.Name.Value] + content
		}
		if len(content) > maxWord {
			content = "$" + a.Name.Value
		}
		s = s.with(a.Name.Value, content)
	}
	return s
}

func (w *walker) fields(words []*syntax.Word, s state) []string {
	var fields []string
	for _, word := range words {
		text := w.parts(word.Parts, s, false)
		if _, bare := word.Parts[0].(*syntax.ParamExp); text == "" && !bare {
			fields = append(fields, "")
		}
		fields = append(fields, strings.FieldsFunc(text, func(r rune) bool { return r == 0 })...)
	}
	w.steps += len(fields) / 8
	return fields
}

func (w *walker) word(word *syntax.Word, s state) string {
	if word == nil {
		return ""
	}
	return w.parts(word.Parts, s, true)
}

func (w *walker) parts(parts []syntax.WordPart, s state, quoted bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(p.Value, quoted))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(w.parts(p.Parts, s, true))
		case *syntax.ParamExp:
			text := w.parameter(p, s)
			if !quoted && !strings.Contains(text, "$(") {
				text = strings.Join(strings.Fields(text), split)
			}
			w.steps += len(text) / 64
			b.WriteString(text)
		case *syntax.CmdSubst:
			b.WriteString("$(" + strings.Trim(w.text(p), "$()`") + ")")
		default:
			b.WriteString(w.text(p))
		}
	}
	return b.String()
}

func unescape(literal string, quoted bool) string {
	var b strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		b.WriteByte(literal[i])
	}
	return b.String()
}

func (w *walker) parameter(p *syntax.ParamExp, s state) string {
	if p.Param == nil || p.Length || p.Excl || p.Slice != nil || p.Repl != nil {
		return "$unknown"
	}
	name := p.Param.Value
	content, known := s.vars[name]
	switch position, err := strconv.Atoi(name); {
	case name == "?":
		content, known = code(s.failing), true
	case name == "@" || name == "*":
		content, known = split+strings.Join(s.args, split)+split, true
		if len(s.args) == 0 && p.Exp != nil {
			content = ""
		}
	case err == nil && position > 0:
		if known = s.args != nil; position <= len(s.args) {
			content = s.args[position-1]
		}
	}
	if p.Exp != nil {
		switch p.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			// A default is what runs unless someone says otherwise. An empty one only appeases set -u.
			if fallback := w.word(p.Exp.Word, s); content == "" && fallback != "" {
				return fallback
			}
		default:
			known = false
		}
	}
	if !known {
		return "$" + name
	}
	return content
}
